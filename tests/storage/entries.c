#include "tests/storage/entries.h"

#include <stdio.h>
#include <stdlib.h>

atomic_int warnings;
char open_error[CACHE_MAX_ERROR];

static void count_warning(const char *format, ...)
{
    (void)format;
    warnings++;
}

Cache *try_open(uint64_t size, uint64_t memory)
{
    warnings = 0;
    return cache_open(&(CacheOptions){PATH, size, 4, count_warning, memory}, open_error);
}

Cache *open_cache(uint64_t size)
{
    Cache *cache = try_open(size, 0);
    if (!cache)
        test_fail(__FILE__, __LINE__, "%s", open_error);
    return cache;
}

CacheEntry entry_for(int number, size_t size)
{
    char *value = test_alloc(size + sizeof(uint32_t));
    unsigned short state[3] = {(unsigned short)number};
    for (size_t i = 0; i < size; i += sizeof(uint32_t))
        memcpy(value + i, &(uint32_t){(uint32_t)jrand48(state)}, sizeof(uint32_t));
    snprintf(value, size, "value %d.", number);
    return (CacheEntry){digest_of(str_from(value)), {value, size}};
}

void put(Cache *cache, int number)
{
    CacheEntry entry = entry_for(number, VALUE_SIZE);
    cache_put(cache, &entry, 1);
}

bool has_entry(Cache *cache, CacheEntry entry)
{
    Blob *value = cache_get(cache, &entry.key);
    bool found = value != NULL;
    CHECK(!found || str_equal(blob_str(value), entry.value));
    blob_release(value);
    return found;
}

bool has(Cache *cache, int number)
{
    return has_entry(cache, entry_for(number, VALUE_SIZE));
}

void fill(uint64_t size, int count)
{
    Cache *cache = open_cache(size);
    for (int i = 0; i < count; i++)
        put(cache, i);
    cache_close(cache);
}

size_t size_on_disk(void)
{
    return file_size(PATH) + file_size(PATH "-wal") + file_size(PATH "-shm");
}

sqlite3 *connect_and_run(const char *sql)
{
    sqlite3 *connection = NULL;
    CHECK_EQUAL(sqlite3_open(PATH, &connection), SQLITE_OK);
    CHECK_EQUAL(sqlite3_exec(connection, sql, NULL, NULL, NULL), SQLITE_OK);
    return connection;
}
