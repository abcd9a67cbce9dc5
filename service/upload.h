/* A request's body on its way in, within the limits on one body and on all of them. The functions
 * that return false have set `*problem`. */
#pragma once

#include "service/service.h"

/* Starts as zeros. */
typedef struct Upload {
    Blob *body; /* NULL when there is none, or it is being dropped */
    bool is_hashed;
    Hasher hasher;
    uint64_t charged; /* to the budget for uploads */
} Upload;

/* `declared` is 0 when the length is not known. A body is hashed as it comes, while each piece is
 * still in the processor's cache. */
bool upload_begin(Upload *upload, Service *service, uint64_t declared, bool is_hashed,
                  Reply *problem);
bool upload_add(Upload *upload, Service *service, Str bytes, Reply *problem);

/* Frees the body and its share of the budget. */
void upload_release(Upload *upload, Service *service);
