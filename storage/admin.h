/* Looking at a cache and pruning it, from a process other than its server's, which may be running.
 * None of this creates, upgrades or empties a file. Each function returns why it failed, or NULL.
 */
#pragma once

#include "storage/digest.h"

typedef struct CacheStats {
    int64_t schema_version;
    int64_t entries;
    int64_t disk_bytes;
    int64_t free_bytes; /* inside the database */
    /* In seconds since 1970; 0 if there is no entry, or if schema version 1 recorded the use. */
    int64_t oldest_use, newest_use;
} CacheStats;

const char *admin_stats(const char *path, CacheStats *stats);

typedef struct CacheCheck {
    int64_t sound, damaged;             /* entries */
    int64_t stored_bytes, result_bytes; /* of the sound ones */
} CacheCheck;

/* Checks each entry as a hit would, in reads too short to hold up a server. */
const char *admin_verify(const char *path, CacheCheck *check,
                         void (*report)(const Digest *damaged));

/* Evicts what has gone unused for `seconds`, unless that is 0, and then until the database fits in
 * `size` bytes. Gives all free space back. */
const char *admin_prune(const char *path, uint64_t size, int64_t seconds, uint64_t *evicted);
