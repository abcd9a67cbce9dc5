/* Joins the readers and the writer, and turns their failures into misses and warnings. */
#include "storage/cache.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

#include "storage/reader.h"
#include "storage/writer.h"

struct Cache {
    CacheOptions options;
    Database database;
    Writer writer;
    int write_status; /* of the last write, so that a lasting fault is reported once */
    Reader readers[];
};

static int start_afresh(Cache *cache)
{
    cache->options.warn("the cache file is damaged; emptying it");
    writer_close(&cache->writer);
    int status = database_reset(&cache->database);
    if (status != SQLITE_OK)
        return status;
    return writer_open(&cache->writer, &cache->database, cache->options.size);
}

static int open_connections(Cache *cache)
{
    int status = writer_open(&cache->writer, &cache->database, cache->options.size);
    if (sql_is_damage(status))
        status = start_afresh(cache);
    for (size_t i = 0; status == SQLITE_OK && i < cache->options.readers; i++)
        status = reader_open(&cache->readers[i], &cache->database);
    return status;
}

static void note_write(Cache *cache, int status)
{
    if (status != SQLITE_OK && status != cache->write_status)
        cache->options.warn("cannot write to the cache: %s", sqlite3_errstr(status));
    cache->write_status = status;
}

static void commit(Cache *cache, const CacheEntry *entries, size_t count)
{
    int status = writer_commit(&cache->writer, entries, count);
    /* A reset that failed has left no statements, which SQLite calls misuse. */
    if (sql_is_damage(status) || status == SQLITE_MISUSE) {
        status = start_afresh(cache);
        if (status == SQLITE_OK)
            status = writer_commit(&cache->writer, entries, count);
    }
    note_write(cache, status);
}

static void destroy(Cache *cache)
{
    for (size_t i = 0; i < cache->options.readers; i++)
        reader_close(&cache->readers[i]);
    writer_close(&cache->writer);
    database_close(&cache->database);
    free(cache);
}

Cache *cache_open(const CacheOptions *options, char error[static CACHE_MAX_ERROR])
{
    assert(options->size >= CACHE_MIN_SIZE && options->readers > 0);
    Cache *cache = calloc(1, sizeof *cache + options->readers * sizeof(Reader));
    if (!cache) {
        snprintf(error, CACHE_MAX_ERROR, "out of memory");
        return NULL;
    }
    cache->options = *options;
    if (database_open(&cache->database, options->path, error)) {
        int status = open_connections(cache);
        if (status == SQLITE_OK) {
            commit(cache, NULL, 0); /* shrinks a file that an earlier run let grow larger */
            cache_maintain(cache);
            return cache;
        }
        snprintf(error, CACHE_MAX_ERROR, "%s", sqlite3_errstr(status));
    }
    destroy(cache);
    return NULL;
}

void cache_close(Cache *cache)
{
    if (!cache)
        return;
    cache_maintain(cache);
    destroy(cache);
}

/* There is a reader for each thread that may ask, so this finds one without waiting. */
static Reader *take_reader(Cache *cache)
{
    for (size_t i = 0;; i = (i + 1) % cache->options.readers)
        if (!atomic_exchange(&cache->readers[i].busy, true))
            return &cache->readers[i];
}

Blob *cache_get(Cache *cache, const Digest *key)
{
    Found found;
    Reader *reader = take_reader(cache);
    int status = reader_find(reader, key, &found);
    reader->busy = false;

    if (found.value)
        writer_note_use(&cache->writer, found.id);
    if (status != SQLITE_OK)
        cache->options.warn("cannot read cache entry %s: %s", digest_text(key).text,
                            sqlite3_errstr(status));
    return found.value;
}

size_t cache_largest_value(const Cache *cache)
{
    return cache->writer.largest_commit;
}

void cache_put(Cache *cache, const CacheEntry *entries, size_t count)
{
    for (size_t first = 0, end = 0; first < count; first = end) {
        size_t room = cache_largest_value(cache);
        while (end < count && entries[end].value.size <= room)
            room -= entries[end++].value.size;
        if (end > first)
            commit(cache, entries + first, end - first);
        else
            end++;
    }
}

void cache_maintain(Cache *cache)
{
    if (cache->writer.has_uses)
        commit(cache, NULL, 0);
    int status = writer_checkpoint(&cache->writer);
    if (status != SQLITE_OK)
        note_write(cache, status);
}
