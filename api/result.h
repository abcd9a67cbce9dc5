/* A result as the cache holds it: the artifact, a NUL, then its warnings and remarks as a JSON
 * array. JSON has no NUL, so the last one divides the two, and a raw reply is the start of the
 * stored bytes with no copy and no parsing. */
#pragma once

#include "api/key.h"
#include "api/reply.h"

typedef enum ResultForm {
    RESULT_RAW,
    RESULT_JSON,
    RESULT_ZSTD, /* of a blob that is the artifact alone, compressed */
} ResultForm;

/* Turns an artifact into a result, in place. Returns false when memory has run out. */
bool result_complete(Blob *artifact, const cJSON *diagnostics);

/* What stands before and after the last NUL. Returns false if there is none. */
bool result_divide(const Blob *result, Str *artifact, Str *diagnostics);

Reply result_reply(Blob *result, const Digest *key, KeyKind kind, CacheState cache,
                   ResultForm form);

/* The problem for a job that ended with errors; takes over the diagnostics. */
Reply result_failure(HttpStatus status, cJSON *diagnostics);
