#include "storage/digest.h"

#include <nettle/base16.h>

Hasher hasher_start(void)
{
    Hasher hasher;
    sha256_init(&hasher);
    return hasher;
}

void hasher_add(Hasher *hasher, Str bytes)
{
    sha256_update(hasher, bytes.size, (const uint8_t *)bytes.data);
}

Digest hasher_finish(Hasher *hasher)
{
    Digest digest;
    sha256_digest(hasher, sizeof digest.bytes, digest.bytes);
    return digest;
}

Digest digest_of(Str bytes)
{
    Hasher hasher = hasher_start();
    hasher_add(&hasher, bytes);
    return hasher_finish(&hasher);
}

DigestText digest_text(const Digest *digest)
{
    DigestText hex = {""};
    base16_encode_update(hex.text, sizeof digest->bytes, digest->bytes);
    return hex;
}

bool digest_parse(Str text, Digest *digest)
{
    struct base16_decode_ctx decoder;
    base16_decode_init(&decoder);
    size_t size = 0;
    /* The decoder skips white space, so the size of its output needs a check too. */
    return text.size == 2 * sizeof digest->bytes &&
           base16_decode_update(&decoder, &size, digest->bytes, text.size, text.data) &&
           size == sizeof digest->bytes;
}
