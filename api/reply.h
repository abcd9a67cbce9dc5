/* An HTTP reply before it is sent, and the RFC 9457 problem documents that carry errors. */
#pragma once

#include "api/coding.h"
#include "api/json.h"
#include "storage/digest.h"

#define MEDIA_TYPE_JSON "application/json"
#define MEDIA_TYPE_TEXT "text/plain; charset=utf-8"

typedef enum HttpStatus {
    HTTP_OK = 200,
    HTTP_ACCEPTED = 202,
    HTTP_NO_CONTENT = 204,
    HTTP_NOT_MODIFIED = 304,
    HTTP_BAD_REQUEST = 400,
    HTTP_UNAUTHORIZED = 401,
    HTTP_FORBIDDEN = 403,
    HTTP_NOT_FOUND = 404,
    HTTP_METHOD_NOT_ALLOWED = 405,
    HTTP_TOO_LARGE = 413,
    HTTP_UNSUPPORTED_TYPE = 415,
    HTTP_UNPROCESSABLE = 422,
    HTTP_INTERNAL_ERROR = 500,
    HTTP_UNAVAILABLE = 503,
    HTTP_TIMEOUT = 504,
} HttpStatus;

typedef enum CacheState {
    CACHE_STATE_NONE,
    CACHE_STATE_HIT,
    CACHE_STATE_MISS,
} CacheState;

/* A reply of zeros means "none yet". */
typedef struct Reply {
    HttpStatus status;
    const char *content_type;
    Str body;
    Blob *owner;   /* a reference that keeps `body` alive; NULL for static text */
    Coding coding; /* that `body` already has */

    CacheState cache;
    DigestText key;    /* empty unless the reply is a result */
    const char *allow; /* the methods, for a 405 */
} Reply;

/* `text` is static. */
Reply reply_text(const char *content_type, Str text);

/* Takes over the blob. NULL means that memory has run out. */
Reply reply_blob(const char *content_type, Blob *body);

/* These take over the JSON value. */
Reply reply_json(cJSON *value);
Reply reply_diagnostics(HttpStatus status, const char *detail, cJSON *diagnostics);
Reply reply_with_list(HttpStatus status, const char *detail, const char *name, cJSON *list);

/* The arguments may hold any bytes. A long message is cut. */
Reply reply_problem(HttpStatus status, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Adds to the `detail` of a problem. */
void reply_add_advice(Reply *problem, const char *advice);

Reply reply_out_of_memory(void);
Reply reply_stopping(void);

/* Sets `*reply` to a problem and gives false, for functions that report failure that way. */
#define REFUSE(reply, status, ...) (*(reply) = reply_problem(status, __VA_ARGS__), false)

/* The two arguments of a "%.*s" conversion that quotes the start of a client's text. */
#define QUOTED_ARGS(str) (int)((str).size < 80 ? (str).size : 80), (str).data

Reply reply_copy(const Reply *reply);
void reply_release(Reply *reply);
