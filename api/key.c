#include "api/key.h"

enum {
    LAST = sizeof(Digest) - 1,
    LACKS_TOOLCHAIN = 0x10,
};

Digest key_make(const Str *parts, size_t count, KeyKind kind, bool lacks_toolchain)
{
    Hasher hasher = hasher_start();
    for (size_t i = 0; i < count; i++) {
        hasher_add(&hasher, parts[i]);
        hasher_add(&hasher, STR("\0"));
    }
    Digest key = hasher_finish(&hasher);
    key.bytes[LAST] = (uint8_t)(kind | (lacks_toolchain ? LACKS_TOOLCHAIN : 0));
    return key;
}

Digest key_with_toolchain(const Digest *key, const Digest *identity)
{
    const Str parts[] = {STR("toolchain"), digest_str(key), digest_str(identity)};
    return key_make(parts, COUNT_OF(parts), key_kind(key), false);
}

KeyKind key_kind(const Digest *key)
{
    return (KeyKind)(key->bytes[LAST] & ~LACKS_TOOLCHAIN);
}

bool key_lacks_toolchain(const Digest *key)
{
    return key->bytes[LAST] & LACKS_TOOLCHAIN;
}
