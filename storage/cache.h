/* A map from digests to bytes in one SQLite file, which drops the least recently used entries to
 * stay within a size. Whatever goes wrong with the file costs a miss, never a wrong value.
 *
 * Any thread may call `cache_get`, which never waits for a write. The other functions belong to one
 * thread at a time. */
#pragma once

#include "storage/blob.h"
#include "storage/digest.h"

enum {
    CACHE_MAX_ERROR = 512,
    CACHE_MIN_SIZE = 1 << 20,
};

typedef struct Cache Cache;

typedef struct CacheOptions {
    const char *path;
    uint64_t size;  /* bytes, for the database and its write-ahead log together */
    size_t readers; /* how many threads may call `cache_get` at once */
    /* Told of faults that the cache has worked around. Called from any thread. */
    void (*warn)(const char *format, ...) __attribute__((format(printf, 1, 2)));
} CacheOptions;

typedef struct CacheEntry {
    Digest key;
    Str value;
} CacheEntry;

/* Creates the file if it is missing. Returns NULL, and leaves the file as it was, if it is some
 * other file, has a newer schema or is in use by another process. */
Cache *cache_open(const CacheOptions *options, char error[static CACHE_MAX_ERROR]);
void cache_close(Cache *cache);

/* Returns NULL for a miss. */
Blob *cache_get(Cache *cache, const Digest *key);

/* Stores entries in as few commits as fit. When it returns, they outlive a killed process. Values
 * above `cache_largest_value` are left out. */
void cache_put(Cache *cache, const CacheEntry *entries, size_t count);
size_t cache_largest_value(const Cache *cache);

/* Does the writing that no request should wait for. Call it after puts, and about once a second. */
void cache_maintain(Cache *cache);
