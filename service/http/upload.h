/* A request's body on its way in, within the limits on one body and on all of them. The functions
 * that return false have set `*problem`. */
#pragma once

#include "api/reply.h"
#include "service/http/budget.h"
#include "service/http/headers.h"

/* Starts as zeros, a charge and a limit. */
typedef struct Upload {
    Charge charge;
    uint64_t limit;
    Blob *body;    /* NULL when there is none, or it is being dropped */
    Coding coding; /* that `body` still has */
    bool is_hashed;
    Hasher hasher;
} Upload;

/* A body is hashed as it comes, while each piece is still in the processor's cache. */
bool upload_begin(Upload *upload, const Headers *headers, bool is_hashed, Reply *problem);
bool upload_add(Upload *upload, Str bytes, Reply *problem);

/* Inflates a complete body, unless it holds more than `size` bytes. Returns true if it did. */
bool upload_try_inflate(Upload *upload, uint64_t size);
bool upload_inflate(Upload *upload, Reply *problem);

/* Frees the body and its share of the budget. */
void upload_release(Upload *upload);
