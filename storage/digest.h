/* SHA-256 digests, which name sources, compiler builds and cache entries. */
#pragma once

#include <nettle/sha2.h>

#include "core/base/str.h"

typedef struct Digest {
    uint8_t bytes[SHA256_DIGEST_SIZE];
} Digest;

typedef struct DigestText {
    char text[2 * SHA256_DIGEST_SIZE + 1];
} DigestText;

typedef struct sha256_ctx Hasher;

Hasher hasher_start(void);
void hasher_add(Hasher *hasher, Str bytes);
Digest hasher_finish(Hasher *hasher);

Digest digest_of(Str bytes);
DigestText digest_text(const Digest *digest);

/* Reads exactly 64 hexadecimal digits, in either case. */
bool digest_parse(Str text, Digest *digest);

static inline Str digest_str(const Digest *digest)
{
    return (Str){(const char *)digest->bytes, sizeof digest->bytes};
}

static inline bool digest_equal(const Digest *a, const Digest *b)
{
    return str_equal(digest_str(a), digest_str(b));
}
