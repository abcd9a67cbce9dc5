#include "api/result.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_SUMMARY = 1024
};

bool result_complete(Blob *artifact, const cJSON *diagnostics)
{
    char *text = cJSON_PrintUnformatted(diagnostics);
    bool done = text && blob_append(artifact, STR("\0")) && blob_append(artifact, str_from(text));
    free(text);
    return done;
}

/* A NUL follows `artifact`. */
static Reply json_reply(Str artifact, Str diagnostics, const Digest *key, CacheState cache)
{
    if (strlen(artifact.data) != artifact.size || !is_valid_utf8(artifact))
        return reply_problem(HTTP_NOT_ACCEPTABLE,
                             "the result is not UTF-8 text, so JSON cannot hold it; fetch "
                             "/v1/results/%s without asking for JSON",
                             digest_text(key).text);

    cJSON *object = cJSON_CreateObject();
    cJSON *output = cJSON_CreateStringReference(artifact.data);
    char *list = strndup(diagnostics.data, diagnostics.size);
    bool built = cJSON_AddStringToObject(object, "key", digest_text(key).text) &&
                 cJSON_AddBoolToObject(object, "cached", cache == CACHE_STATE_HIT) &&
                 cJSON_AddRawToObject(object, "diagnostics", list) &&
                 cJSON_AddItemToObjectCS(object, "output", output);
    free(list);
    if (built)
        return reply_json(object);
    cJSON_Delete(output);
    cJSON_Delete(object);
    return reply_out_of_memory();
}

Reply result_reply(Blob *result, const Digest *key, CacheState cache, ResultForm form)
{
    const char *divider = memrchr(result->data, '\0', result->size);
    if (!divider)
        return reply_problem(HTTP_INTERNAL_ERROR, "the stored result is malformed");
    Str artifact = str_between(result->data, divider);

    Reply reply = {.status = HTTP_OK, .content_type = "text/plain; charset=utf-8"};
    if (form == RESULT_JSON) {
        reply =
            json_reply(artifact, str_between(divider + 1, result->data + result->size), key, cache);
    } else {
        reply.body = artifact;
        reply.owner = blob_retain(result);
    }
    if (reply.status == HTTP_OK) {
        reply.cache = cache;
        reply.key = digest_text(key);
    }
    return reply;
}

static const char *text_field(const cJSON *object, const char *name)
{
    const char *text = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(object, name));
    return text ? text : "";
}

static double number_field(const cJSON *object, const char *name)
{
    return cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(object, name));
}

Reply result_failure(HttpStatus status, cJSON *diagnostics)
{
    const cJSON *first = diagnostics ? diagnostics->child : NULL;
    while (first && strcmp(text_field(first, "severity"), severity_name(SEVERITY_ERROR)) != 0)
        first = first->next;

    char summary[MAX_SUMMARY] = "the compiler failed without a message";
    if (first)
        snprintf(summary, sizeof summary, "%s:%.0f:%.0f: %s", text_field(first, "file"),
                 number_field(first, "line"), number_field(first, "column"),
                 text_field(first, "message"));
    return reply_diagnostics(status, summary, diagnostics);
}
