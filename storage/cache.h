/* A map from digests to bytes in one SQLite file, which drops the least recently used entries to
 * stay within a size. Values are compressed on disk, and recent hits are also kept in memory.
 * Whatever goes wrong with the file costs a miss, never a wrong value.
 *
 * Any thread may get and count, and never waits for a write. The other functions belong to one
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
    size_t readers; /* how many threads may get at once */
    /* Told of faults that the cache has worked around. Called from any thread. */
    void (*warn)(const char *format, ...) __attribute__((format(printf, 1, 2)));
    uint64_t memory; /* bytes, for recent hits */
} CacheOptions;

typedef struct CacheEntry {
    Digest key;
    Str value;
} CacheEntry;

typedef enum CacheForm {
    CACHE_PLAIN,
    CACHE_ZSTD, /* one frame, of the value up to its last NUL */
    CACHE_FORM_COUNT,
} CacheForm;

typedef struct CacheNotes {
    bool is_larger;
    bool is_of_version_1;
} CacheNotes;

typedef struct CacheCounts {
    uint64_t entries;
    uint64_t disk_bytes;
    uint64_t memory_bytes;
    uint64_t evictions; /* since the cache was opened, as are the faults */
    uint64_t faults;    /* failed reads and writes */
} CacheCounts;

/* Creates the file if it is missing. Returns NULL, and leaves the file as it was, if it is some
 * other file, has a newer schema or is in use by another server. */
Cache *cache_open(const CacheOptions *options, char error[static CACHE_MAX_ERROR]);
void cache_close(Cache *cache);

/* Returns NULL for a miss. Also returns NULL, and notes `is_larger`, rather than read or inflate
 * more than `limit` bytes. `notes` may be NULL. */
Blob *cache_get_as(Cache *cache, const Digest *key, CacheForm form, size_t limit,
                   CacheNotes *notes);

static inline Blob *cache_get(Cache *cache, const Digest *key)
{
    return cache_get_as(cache, key, CACHE_PLAIN, SIZE_MAX, NULL);
}

/* The compressing part of a put, which any thread may do. NULL for a value that is left out. */
Blob *cache_pack(const Cache *cache, Str value);

/* Stores entries in as few commits as fit. When it returns, they outlive a killed process. Values
 * above `cache_largest_value` are left out. Takes over the blobs of `packed`, which is NULL or has
 * what `cache_pack` gave for each entry. */
void cache_put_packed(Cache *cache, const CacheEntry *entries, Blob *const *packed, size_t count);

static inline void cache_put(Cache *cache, const CacheEntry *entries, size_t count)
{
    cache_put_packed(cache, entries, NULL, count);
}

size_t cache_largest_value(const Cache *cache);

/* Does the writing that no request should wait for. Call it after puts, and about once a second. */
void cache_maintain(Cache *cache);

CacheCounts cache_count(Cache *cache);
