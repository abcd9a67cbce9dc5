/* gzip and zstd, as content codings. */
#pragma once

#include "storage/blob.h"

typedef enum Coding {
    CODING_IDENTITY,
    CODING_GZIP,
    CODING_ZSTD,
} Coding;

typedef enum InflateStatus {
    INFLATE_OK,
    INFLATE_TOO_LARGE,
    INFLATE_DAMAGED,
    INFLATE_OUT_OF_MEMORY,
} InflateStatus;

/* NULL for the identity. */
const char *coding_name(Coding coding);

/* The coding whose signature the bytes start with. */
Coding coding_detect(Str bytes);

/* Fills the blob's capacity and, like snprintf, only counts what does not fit: so a bomb is
 * measured without being held. Sets `*size` to the whole size, and gives up past `limit`. */
InflateStatus coding_inflate(Coding coding, Str input, Blob *output, uint64_t limit,
                             uint64_t *size);

/* Returns NULL when memory has run out. */
Blob *coding_deflate(Coding coding, Str input);
