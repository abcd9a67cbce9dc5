/* Finds results in the cache. What the device tools made is filed under their identity, so this
 * knows whose results may be served: those of the builders' toolchains or, after a restart with no
 * node up, of the ones noted in the cache before it. */
#pragma once

#include <pthread.h>

#include "api/key.h"
#include "service/builders/builders.h"
#include "storage/cache.h"

/* What a result needs to be found, and to tell a client which releases made it. */
typedef struct KnownTools {
    Digest identity;
    char flang[TOOLCHAIN_MAX_VERSION], ptxas[TOOLCHAIN_MAX_VERSION];
} KnownTools;

typedef struct Identities {
    KnownTools items[BUILDERS_MAX_TOOLCHAINS];
    size_t count;
} Identities;

typedef struct Catalog {
    Cache *cache;
    Builders *builders;
    bool has_nodes;
    atomic_bool has_looked; /* until then, asking for toolchains may block */
    Identities remembered;  /* from before the restart */
    Identities noted;       /* by `catalog_note`, at this time: */
    Milliseconds noted_at;

    pthread_mutex_t lock; /* for the rest */
    Identities recent;    /* those of now, and then those that have left */
} Catalog;

typedef struct Lookup {
    Blob *value; /* NULL for a miss, or if it is larger than the limit */
    Digest key;
    bool is_larger;
    bool is_of_version_1; /* then it is text, and of no team, whatever its key seems to say */
} Lookup;

void catalog_init(Catalog *catalog, Cache *cache, Builders *builders, bool has_nodes);

size_t catalog_toolchains(Catalog *catalog, ToolchainInfo list[static BUILDERS_MAX_TOOLCHAINS]);
Identities catalog_identities(Catalog *catalog);

/* As `cache_get_as`, for any key. */
Lookup catalog_find(Catalog *catalog, const Digest *key, CacheForm form, size_t limit);

/* The same, but what tools made that have left since will also do. For a client that polls. */
Lookup catalog_find_recent(Catalog *catalog, const Digest *key, CacheForm form, size_t limit);

/* The tools that made the result with the key `made`, for the request with `key`. Their release of
 * flang is "unknown" if they left the builders long ago. */
KnownTools catalog_tools_of(Catalog *catalog, const Digest *key, const Digest *made);

/* Notes the nodes' identities in the cache if they are news. For the thread that writes. */
void catalog_note(Catalog *catalog);
