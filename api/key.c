#include "api/key.h"

enum {
    LAST = sizeof(Digest) - 1,
    MARK = LAST - sizeof(Team),
    /* In the last byte. */
    KIND = 0x0f,
    LACKS_TOOLCHAIN = 0x10,
    HAS_MARK = 0x20,
};

Team team_named(Str name)
{
    Team team = {0};
    if (name.size) {
        Digest digest = digest_of(name);
        memcpy(team.mark, digest.bytes, sizeof team.mark);
        team.mark[0] |= 1;
    }
    return team;
}

bool team_equal(Team a, Team b)
{
    return memcmp(a.mark, b.mark, sizeof a.mark) == 0;
}

Digest key_make(Team team, const Str *parts, size_t count, KeyKind kind, bool lacks_toolchain)
{
    Hasher hasher = hasher_start();
    for (size_t i = 0; i < count; i++) {
        hasher_add(&hasher, parts[i]);
        hasher_add(&hasher, STR("\0"));
    }
    Digest key = hasher_finish(&hasher);
    key.bytes[LAST] = (uint8_t)(kind | (lacks_toolchain ? LACKS_TOOLCHAIN : 0));
    if (team.mark[0]) {
        memcpy(&key.bytes[MARK], team.mark, sizeof team.mark);
        key.bytes[LAST] |= HAS_MARK;
    }
    return key;
}

Digest key_with_toolchain(const Digest *key, const Digest *identity)
{
    const Str parts[] = {STR("toolchain"), digest_str(key), digest_str(identity)};
    return key_make(key_team(key), parts, COUNT_OF(parts), key_kind(key), false);
}

Team key_team(const Digest *key)
{
    Team team = {0};
    if (key->bytes[LAST] & HAS_MARK)
        memcpy(team.mark, &key->bytes[MARK], sizeof team.mark);
    return team;
}

KeyKind key_kind(const Digest *key)
{
    return (KeyKind)(key->bytes[LAST] & KIND);
}

bool key_lacks_toolchain(const Digest *key)
{
    return key->bytes[LAST] & LACKS_TOOLCHAIN;
}
