#include "api/result.h"

#include <nettle/base64.h>
#include <stdio.h>
#include <stdlib.h>

#include "toolchain/json_fields.h"

enum {
    MAX_SUMMARY = 1024,
    ENVELOPE_SIZE = 256,
};

bool result_complete(Blob *artifact, const cJSON *diagnostics)
{
    char *text = cJSON_PrintUnformatted(diagnostics);
    bool done = text && blob_append(artifact, STR("\0")) && blob_append(artifact, str_from(text));
    free(text);
    return done;
}

bool result_divide(const Blob *result, Str *artifact, Str *diagnostics)
{
    const char *divider = memrchr(result->data, '\0', result->size);
    if (!divider)
        return false;
    *artifact = str_between(result->data, divider);
    *diagnostics = str_between(divider + 1, result->data + result->size);
    return true;
}

static bool append_base64(Blob *json, Str bytes)
{
    char *room = blob_append(json, STR(",\"encoding\":\"base64\",\"output\":\""))
                     ? blob_extend(json, BASE64_ENCODE_RAW_LENGTH(bytes.size))
                     : NULL;
    if (room)
        base64_encode_raw(room, bytes.size, (const uint8_t *)bytes.data);
    return room && blob_append(json, STR("\""));
}

static bool append_output(Blob *json, Str artifact, KeyKind kind)
{
    if (kind == KEY_BINARY || !is_valid_utf8(artifact))
        return append_base64(json, artifact);
    return blob_append(json, STR(",\"output\":")) && json_append_string(json, artifact);
}

static Reply json_reply(Str artifact, Str diagnostics, const Digest *key, KeyKind kind,
                        CacheState cache)
{
    char start[ENVELOPE_SIZE];
    snprintf(start, sizeof start,
             "{\"key\":\"%s\",\"cached\":%s,\"diagnostics\":", digest_text(key).text,
             cache == CACHE_STATE_HIT ? "true" : "false");
    Blob *json = blob_new(ENVELOPE_SIZE + diagnostics.size + artifact.size + artifact.size / 8);
    if (json && blob_append(json, str_from(start)) && blob_append(json, diagnostics) &&
        append_output(json, artifact, kind) && blob_append(json, STR("}\n")))
        return reply_blob(MEDIA_TYPE_JSON, json);
    blob_release(json);
    return reply_out_of_memory();
}

static const char *media_type(KeyKind kind)
{
    return kind == KEY_BINARY ? "application/octet-stream"
           : kind == KEY_JSON ? MEDIA_TYPE_JSON
                              : MEDIA_TYPE_TEXT;
}

Reply result_reply(Blob *result, const Digest *key, KeyKind kind, CacheState cache, ResultForm form)
{
    Str artifact = blob_str(result), diagnostics = {0};
    if (form != RESULT_ZSTD && !result_divide(result, &artifact, &diagnostics))
        return reply_problem(HTTP_INTERNAL_ERROR, "the stored result is malformed");

    Reply reply;
    if (form == RESULT_JSON) {
        reply = json_reply(artifact, diagnostics, key, kind, cache);
    } else {
        reply = reply_blob(media_type(kind), blob_retain(result));
        reply.body = artifact;
        reply.coding = form == RESULT_ZSTD ? CODING_ZSTD : CODING_IDENTITY;
    }
    if (reply.status == HTTP_OK) {
        reply.cache = cache;
        reply.key = digest_text(key);
    }
    return reply;
}

Reply result_failure(HttpStatus status, cJSON *diagnostics)
{
    const cJSON *first = diagnostics ? diagnostics->child : NULL;
    while (first && strcmp(json_text_field(first, "severity"), severity_name(SEVERITY_ERROR)) != 0)
        first = first->next;

    char summary[MAX_SUMMARY] = "the compiler failed without a message";
    if (first)
        snprintf(summary, sizeof summary, "%s:%u:%u: %s", json_text_field(first, "file"),
                 json_number_field(first, "line"), json_number_field(first, "column"),
                 json_text_field(first, "message"));
    return reply_diagnostics(status, summary, diagnostics);
}
