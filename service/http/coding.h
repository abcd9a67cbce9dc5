/* gzip and zstd, as content codings. */
#pragma once

#include "api/reply.h"

typedef enum InflateStatus {
    INFLATE_OK,
    INFLATE_TOO_LARGE,
    INFLATE_DAMAGED,
    INFLATE_OUT_OF_MEMORY,
} InflateStatus;

/* NULL for the identity. */
const char *coding_name(Coding coding);

/* Reads Content-Encoding, which may be NULL. Returns false for a coding that is not ours. */
bool coding_parse(const char *header, Coding *coding);

/* The best that Accept-Encoding allows. */
Coding coding_choose(const char *header);

/* The coding whose signature the bytes start with. */
Coding coding_detect(Str bytes);

/* Fills the blob's capacity and, like snprintf, only counts what does not fit: so a bomb is
 * measured without being held. Sets `*size` to the whole size, and gives up past `limit`. */
InflateStatus coding_inflate(Coding coding, Str input, Blob *output, uint64_t limit,
                             uint64_t *size);

/* Returns NULL when memory has run out. */
Blob *coding_deflate(Coding coding, Str input);
