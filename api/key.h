/* The keys of results. A key is a SHA-256 whose last byte gives way to what kind of result it
 * names, and in a team's cache the bytes before that to the team's mark. So the key alone is enough
 * to find a result, to label it, and to tell who may read it. */
#pragma once

#include "storage/digest.h"

typedef enum KeyKind {
    KEY_TEXT,
    KEY_JSON,
    KEY_BINARY,
} KeyKind;

/* Whose cache. Zeros stand for the common one. */
typedef struct Team {
    uint8_t mark[6];
} Team;

/* An empty name gives the common cache. */
Team team_named(Str name);
bool team_equal(Team a, Team b);

/* Each part has a fixed size or holds no NUL, so no two lists give the same bytes. A key that
 * `lacks_toolchain` names a request whose result may also depend on the device tools. */
Digest key_make(Team team, const Str *parts, size_t count, KeyKind kind, bool lacks_toolchain);

/* The key of what the toolchain with this identity makes of the request. */
Digest key_with_toolchain(const Digest *key, const Digest *identity);

Team key_team(const Digest *key);
KeyKind key_kind(const Digest *key);
bool key_lacks_toolchain(const Digest *key);
