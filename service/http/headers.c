#include "service/http/headers.h"

#include <ctype.h>
#include <stddef.h>
#include <stdlib.h>
#include <strings.h>

typedef enum Repeat {
    REPEAT_CONFLICTS,
    REPEAT_IS_IGNORED,
    REPEAT_ADDS, /* to a list */
} Repeat;

typedef struct KnownHeader {
    const char *name;
    size_t offset;
    Repeat repeat;
} KnownHeader;

/* The lines of one header so far. */
typedef struct Joined {
    const KnownHeader *header;
    Blob *text;
    struct Joined *next;
} Joined;

static const KnownHeader known_headers[] = {
    {MHD_HTTP_HEADER_ACCEPT, offsetof(Headers, accept), REPEAT_ADDS},
    {MHD_HTTP_HEADER_ACCEPT_ENCODING, offsetof(Headers, accept_encoding), REPEAT_ADDS},
    {MHD_HTTP_HEADER_AUTHORIZATION, offsetof(Headers, authorization), REPEAT_CONFLICTS},
    {MHD_HTTP_HEADER_CONTENT_ENCODING, offsetof(Headers, content_encoding), REPEAT_CONFLICTS},
    {MHD_HTTP_HEADER_CONTENT_LENGTH, offsetof(Headers, content_length), REPEAT_CONFLICTS},
    {MHD_HTTP_HEADER_CONTENT_TYPE, offsetof(Headers, content_type), REPEAT_CONFLICTS},
    {MHD_HTTP_HEADER_EXPECT, offsetof(Headers, expect), REPEAT_IS_IGNORED},
    {"X-Forwarded-For", offsetof(Headers, forwarded_for), REPEAT_ADDS},
    {MHD_HTTP_HEADER_HOST, offsetof(Headers, host), REPEAT_CONFLICTS},
    {MHD_HTTP_HEADER_IF_NONE_MATCH, offsetof(Headers, if_none_match), REPEAT_ADDS},
    {MHD_HTTP_HEADER_ORIGIN, offsetof(Headers, origin), REPEAT_CONFLICTS},
    {MHD_HTTP_HEADER_PREFER, offsetof(Headers, prefer), REPEAT_ADDS},
    {HEADER_REQUEST_ID, offsetof(Headers, request_id), REPEAT_IS_IGNORED},
    {MHD_HTTP_HEADER_TRANSFER_ENCODING, offsetof(Headers, transfer_encoding), REPEAT_CONFLICTS},
};

/* Without memory for both, the later line stands alone. */
static const char *join(Headers *headers, const KnownHeader *known, const char *earlier,
                        const char *value)
{
    Joined *joined = headers->joined;
    while (joined && joined->header != known)
        joined = joined->next;
    if (!joined && (joined = malloc(sizeof *joined))) {
        *joined = (Joined){known, blob_copy(str_from(earlier)), headers->joined};
        headers->joined = joined;
    }
    Blob *text = joined ? joined->text : NULL;
    if (!text || !blob_append(text, STR(",")) ||
        !blob_append(text, (Str){value, strlen(value) + 1}))
        return value;
    text->size--; /* the NUL stays behind it */
    return text->data;
}

static enum MHD_Result note_header(void *user, enum MHD_ValueKind kind, const char *name,
                                   const char *value)
{
    (void)kind;
    Headers *headers = user;
    for (size_t i = 0; value && i < COUNT_OF(known_headers); i++) {
        const KnownHeader *known = &known_headers[i];
        if (strcasecmp(name, known->name) != 0)
            continue;
        const char **field = (const char **)((char *)headers + known->offset);
        if (!*field)
            *field = value;
        else if (known->repeat == REPEAT_ADDS)
            *field = join(headers, known, *field, value);
        else if (known->repeat == REPEAT_CONFLICTS && strcmp(*field, value) != 0)
            headers->conflict = known->name;
    }
    return MHD_YES;
}

Headers headers_read(struct MHD_Connection *connection)
{
    Headers headers = {0};
    MHD_get_connection_values(connection, MHD_HEADER_KIND, note_header, &headers);
    return headers;
}

void headers_release(Headers *headers)
{
    for (Joined *joined; (joined = headers->joined);) {
        headers->joined = joined->next;
        blob_release(joined->text);
        free(joined);
    }
}

/* The library has refused a length that is not a number. */
uint64_t headers_body_size(const Headers *headers)
{
    return headers->content_length ? strtoull(headers->content_length, NULL, 10) : 0;
}

static bool is_word(Str text, const char *word)
{
    text = str_trim(text);
    return text.size == strlen(word) && strncasecmp(text.data, word, text.size) == 0;
}

bool header_is(const char *value, const char *word)
{
    return value && is_word((Str){value, strcspn(value, ";")}, word);
}

double header_weight(const char *list, const char *word)
{
    for (const char *at = list; at && *at; at += strspn(at, ",")) {
        size_t name_size = strcspn(at, ";,"), size = strcspn(at, ",");
        if (is_word((Str){at, name_size}, word)) {
            const char *equals = memchr(at + name_size, '=', size - name_size);
            return equals && tolower(equals[-1]) == 'q' ? strtod(equals + 1, NULL) : 1;
        }
        at += size;
    }
    return 0;
}

bool header_coding(const char *header, Coding *coding)
{
    *coding = header_is(header, "zstd")                                  ? CODING_ZSTD
              : header_is(header, "gzip") || header_is(header, "x-gzip") ? CODING_GZIP
                                                                         : CODING_IDENTITY;
    return *coding || !header || header_is(header, "identity");
}

Coding header_best_coding(const char *header)
{
    double zstd = header_weight(header, "zstd"), gzip = header_weight(header, "gzip");
    return zstd > 0 && zstd >= gzip ? CODING_ZSTD : gzip > 0 ? CODING_GZIP : CODING_IDENTITY;
}
