/* Bytes on the heap with a count of their owners, so that one copy of a large result can serve the
 * cache and many replies. A blob grows only while it has one owner. */
#pragma once

#include <stdatomic.h>

#include "core/base/str.h"

typedef struct Blob {
    char *data;
    size_t size;
    size_t capacity;
    atomic_size_t owners;
} Blob;

/* Returns an empty blob, or NULL when memory has run out. */
Blob *blob_new(size_t capacity);

/* Returns NULL when memory has run out. */
Blob *blob_copy(Str bytes);

/* Takes over a C string from malloc, even on failure. NULL gives NULL. */
Blob *blob_adopt(char *text);

/* Both accept NULL. */
Blob *blob_retain(Blob *blob);
void blob_release(Blob *blob);

/* Adds `size` bytes for the caller to fill, or returns NULL when memory has run out. */
char *blob_extend(Blob *blob, size_t size);

bool blob_append(Blob *blob, Str bytes);

static inline Str blob_str(const Blob *blob)
{
    return (Str){blob->data, blob->size};
}
