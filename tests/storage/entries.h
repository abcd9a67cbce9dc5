/* A cache in the working directory, and numbered entries to put in it. */
#pragma once

#include <sqlite3.h>

#include "storage/cache.h"
#include "tests/storage/support.h"

#define PATH "cache.db"

enum {
    MEBIBYTE = 1 << 20,
    VALUE_SIZE = 30000,
};

/* Of the cache that was opened last. */
extern atomic_int warnings;
extern char open_error[CACHE_MAX_ERROR];

/* `open_cache` keeps nothing in memory, so that each hit is the file's. */
Cache *try_open(uint64_t size, uint64_t memory);
Cache *open_cache(uint64_t size);

/* The value starts with "value NUMBER." and does not compress. */
CacheEntry entry_for(int number, size_t size);
void put(Cache *cache, int number);

/* A value that is there must be the right one. */
bool has_entry(Cache *cache, CacheEntry entry);
bool has(Cache *cache, int number);

/* Opens the cache, puts the entries from 0 and closes it. */
void fill(uint64_t size, int count);

size_t size_on_disk(void);
sqlite3 *connect_and_run(const char *sql);
