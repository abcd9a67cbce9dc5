/* What a client asks to have compiled, read from a query or from JSON, and its cache key. The
 * functions that return false have set `*problem`. */
#pragma once

#include "api/reply.h"

enum {
    REQUEST_MAX_FILE_NAME = 4096
};

/* Starts as zeros. */
typedef struct CompileRequest {
    char *pipeline;  /* in normal form; NULL for no pass */
    char *file_name; /* NULL for the default */
    bool generic;
    bool debuginfo;
    bool has_digest;
    Digest digest;  /* of the source */
    Blob *source;   /* NULL in a lookup by digest */
    unsigned given; /* a bit for each field already set */
} CompileRequest;

/* `value.data` is NULL for a parameter with no "=". */
bool request_set_parameter(CompileRequest *request, Str name, Str value, Reply *problem);

/* Sets the source and the other fields that the JSON object has. A NUL must follow `body`. */
bool request_read_json(CompileRequest *request, Str body, Reply *problem);

/* Takes over the source, and holds its digest against the one that the client stated. */
bool request_set_source(CompileRequest *request, Blob *source, Digest digest, Reply *problem);

Str request_pipeline(const CompileRequest *request);
Str request_file_name(const CompileRequest *request);

/* Covers everything that can change the result. `compiler` is the fingerprint of the build. */
Digest request_key(const CompileRequest *request, const Digest *compiler);

void request_release(CompileRequest *request);
