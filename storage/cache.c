/* Joins the memory, the readers and the writer, and turns their failures into misses and warnings.
 * While the file cannot be opened, the cache is offline and works from memory alone. A damaged file
 * is set aside, and its sound entries are copied to a new one bit by bit; until that is done,
 * lookups try both. */
#include "storage/cache.h"

#include <assert.h>
#include <errno.h>
#include <inttypes.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "storage/reader.h"
#include "storage/salvage.h"
#include "storage/writer.h"

enum {
    MAX_BATCH = 64,
    SALVAGE_STEP = 32 << 20, /* each second; new results wait for it */
    NO_FILE = SQLITE_DONE,
    SECONDS_BETWEEN_WARNINGS = 600,
};

typedef struct ReaderSlot {
    Reader reader;
    Reader former; /* of the damaged file, or zeros */
    atomic_bool is_busy;
} ReaderSlot;

struct Cache {
    CacheOptions options;
    Shares shares;
    Database database;
    Hot *hot;
    Writer writer;
    atomic_bool is_online;
    bool has_refused_file;  /* and has said why */
    atomic_bool is_damaged; /* as a reader found; the writer may still hold the page as it was */
    atomic_bool has_met_io_error;
    Salvage *salvage; /* NULL unless one is under way */
    uint64_t salvaged;
    _Atomic uint64_t faults;
    int warned_status; /* so that a lasting fault does not flood the log */
    time_t warned;
    time_t refreshed;
    ReaderSlot slots[];
};

static void go_offline(Cache *cache)
{
    cache->is_online = false;
    for (ReaderSlot *slot = cache->slots; slot < cache->slots + cache->options.readers; slot++) {
        while (slot->is_busy)
            sched_yield();
        reader_close(&slot->reader);
    }
    writer_close(&cache->writer);
    cache->is_damaged = false;
}

static int try_to_go_online(Cache *cache)
{
    int status = writer_open(&cache->writer, &cache->database, cache->shares);
    for (size_t i = 0; status == SQLITE_OK && i < cache->options.readers; i++)
        status = reader_open(&cache->slots[i].reader, &cache->database);
    database_note_files(&cache->database);
    if (status == SQLITE_OK)
        cache->is_online = true;
    else
        go_offline(cache);
    return status;
}

/* Closes the former readers. With `are_next`, the present ones take their place. */
static void retire_readers(Cache *cache, bool are_next)
{
    for (ReaderSlot *slot = cache->slots; slot < cache->slots + cache->options.readers; slot++) {
        while (atomic_exchange(&slot->is_busy, true))
            sched_yield();
        reader_close(&slot->former);
        if (are_next) {
            slot->former = slot->reader;
            slot->reader = (Reader){0};
        }
        slot->is_busy = false;
    }
}

static void end_salvage(Cache *cache)
{
    retire_readers(cache, false);
    salvage_close(cache->salvage);
    cache->salvage = NULL;
    cache->salvaged = 0;
    database_remove_damaged(&cache->database);
}

/* What is only in the log goes to the file first, as far as it can. */
static void let_go_of_file(Cache *cache, bool keeps_readers)
{
    cache->faults++;
    if (cache->is_online)
        transactions_empty_log(&cache->writer.transactions);
    if (keeps_readers)
        retire_readers(cache, true);
    go_offline(cache);
}

static int start_afresh(Cache *cache)
{
    cache->options.warn("the cache file is damaged; copying its sound entries to a new one");
    end_salvage(cache);
    let_go_of_file(cache, true);
    int status = database_set_aside(&cache->database);
    cache->salvage = salvage_open(database_open_damaged(&cache->database));
    if (!cache->salvage)
        end_salvage(cache);
    return status != SQLITE_OK ? status : try_to_go_online(cache);
}

/* `prune` cuts the log too, but tells the index, so that no read fails. */
static bool is_disturbed(Cache *cache)
{
    return database_is_disturbed(&cache->database) ||
           (atomic_exchange(&cache->has_met_io_error, false) &&
            database_log_size(&cache->database) < cache->writer.transactions.logged);
}

/* Follows what others do to the files. Whoever removes or cuts them means the entries to go. Their
 * folder may be on its way out too, so unless there is something to store, the log is not made
 * again at once, and the file not at all. */
static int follow_files(Cache *cache, bool has_entries)
{
    bool is_replaced = database_is_replaced(&cache->database), was_online = cache->is_online;
    if (was_online && (is_replaced || is_disturbed(cache))) {
        cache->options.warn("the cache's files were removed, replaced or cut; opening them anew");
        let_go_of_file(cache, false);
        hot_clear(cache->hot);
        if (is_replaced)
            end_salvage(cache);
    }
    if (!has_entries && (was_online != cache->is_online ||
                         (is_replaced && access(cache->database.path, F_OK) != 0)))
        return NO_FILE;
    const char *reason = is_replaced ? database_reopen(&cache->database) : NULL;
    if (reason && !cache->has_refused_file)
        cache->options.warn("cannot use %s as the cache: %s", cache->database.path, reason);
    cache->has_refused_file = reason != NULL;
    return reason ? SQLITE_CANTOPEN : SQLITE_OK;
}

static int ensure_online(Cache *cache, bool has_entries)
{
    int status = follow_files(cache, has_entries);
    if (status == SQLITE_OK && !cache->is_online)
        status = try_to_go_online(cache);
    return sql_is_damage(status) || cache->is_damaged ? start_afresh(cache) : status;
}

static void note_write(Cache *cache, int status)
{
    if (status == SQLITE_OK)
        return;
    if (sql_is_damage(status) && cache->is_online) {
        cache->is_damaged = true;
        return;
    }
    cache->faults++;
    if (status == SQLITE_IOERR)
        cache->has_met_io_error = true;
    time_t now = time(NULL);
    if (status == cache->warned_status && now < cache->warned + SECONDS_BETWEEN_WARNINGS)
        return;
    cache->warned_status = status;
    cache->warned = now;
    if (status == SQLITE_FULL)
        cache->options.warn("the disk is full, so the cache cannot grow");
    else
        cache->options.warn("cannot write to the cache: %s", database_status_text(status));
}

static int copy_batch(Cache *cache, int64_t *budget)
{
    CacheEntry entries[MAX_BATCH];
    Blob *values[MAX_BATCH];
    size_t count = 0;
    for (; count < MAX_BATCH && (values[count] = salvage_next(
                                     cache->salvage, ZSTD_compressBound(cache_largest_value(cache)),
                                     budget, &entries[count].key));
         count++)
        entries[count].value = blob_str(values[count]);
    int status =
        count ? writer_store(&cache->writer, entries, count, cache->shares.database) : SQLITE_OK;
    cache->salvaged += status == SQLITE_OK ? count : 0;
    while (count)
        blob_release(values[--count]);
    return status;
}

/* On a full disk the new file needs the room of the old one. */
static int go_on_salvaging(Cache *cache, int status)
{
    for (int64_t budget = SALVAGE_STEP;
         status == SQLITE_OK && budget > 0 && !salvage_is_done(cache->salvage);)
        status = copy_batch(cache, &budget);
    if (salvage_is_done(cache->salvage) || status == SQLITE_FULL || status == SQLITE_IOERR) {
        cache->options.warn("kept %" PRIu64 " entries of the damaged cache file", cache->salvaged);
        end_salvage(cache);
    }
    return status;
}

/* Also cuts a file that an earlier run let grow larger. */
static void refresh(Cache *cache)
{
    int status = ensure_online(cache, false);
    if (status == NO_FILE)
        return;
    if (cache->salvage)
        status = go_on_salvaging(cache, status);
    if (status == SQLITE_OK)
        status = writer_refresh(&cache->writer);
    if (status == SQLITE_OK && cache->writer.transactions.reserved > cache->shares.database) {
        status = writer_shrink(&cache->writer, cache->shares.database, 0);
        if (status == SQLITE_OK)
            status = transactions_empty_log(&cache->writer.transactions);
    }
    note_write(cache, status);
}

static void destroy(Cache *cache)
{
    go_offline(cache);
    retire_readers(cache, false);
    salvage_close(cache->salvage);
    database_close(&cache->database);
    hot_free(cache->hot);
    free(cache);
}

/* Returns why the cache cannot be used, or NULL. A full or failing disk is no such reason. */
static const char *start(Cache *cache)
{
    const char *reason = database_open(&cache->database, cache->options.path, DATABASE_OWNER);
    if (reason)
        return reason;
    cache->salvage = salvage_open(database_open_damaged(&cache->database)); /* of an earlier run */
    cache->writer.hot = cache->hot = hot_new(cache->options.memory);
    int status = cache->hot ? ensure_online(cache, true) : SQLITE_NOMEM;
    if (status != SQLITE_OK && status != SQLITE_FULL && status != SQLITE_IOERR &&
        status != SQLITE_BUSY)
        return database_status_text(status);
    refresh(cache);
    return NULL;
}

Cache *cache_open(const CacheOptions *options, char error[static CACHE_MAX_ERROR])
{
    assert(options->size >= CACHE_MIN_SIZE && options->readers > 0);
    Cache *cache = calloc(1, sizeof *cache + options->readers * sizeof(ReaderSlot));
    if (!cache) {
        snprintf(error, CACHE_MAX_ERROR, "out of memory");
        return NULL;
    }
    cache->options = *options;
    cache->shares = shares_of(options->size);
    const char *reason = start(cache);
    if (!reason)
        return cache;
    snprintf(error, CACHE_MAX_ERROR, "%s", reason);
    destroy(cache);
    return NULL;
}

void cache_close(Cache *cache)
{
    if (!cache)
        return;
    if (cache->is_online)
        refresh(cache);
    destroy(cache);
}

/* There is a reader for each thread that may ask, so this finds one without waiting. */
static ReaderSlot *take_slot(Cache *cache)
{
    for (size_t i = 0;; i = (i + 1) % cache->options.readers)
        if (!atomic_exchange(&cache->slots[i].is_busy, true))
            return &cache->slots[i];
}

static Found read_from_file(Cache *cache, const Digest *key, CacheForm form, size_t limit)
{
    Found found = {0};
    ReaderSlot *slot = take_slot(cache);
    int status = cache->is_online && slot->reader.find
                     ? reader_find(&slot->reader, key, form, limit, &found)
                     : SQLITE_OK;
    if (sql_is_damage(status))
        cache->is_damaged = true;
    if (status == SQLITE_IOERR)
        cache->has_met_io_error = true;
    if (slot->former.find && !found.value && !found.is_larger) {
        reader_find(&slot->former, key, form, limit, &found);
        found.id = 0;
    }
    slot->is_busy = false;

    if (status != SQLITE_OK || found.is_damaged) {
        cache->faults++;
        cache->options.warn("cannot read cache entry %s: %s", digest_text(key).text,
                            found.is_damaged ? "it is damaged" : database_status_text(status));
    }
    if (found.value && !found.is_of_version_1) /* the memory would not know that */
        hot_offer(cache->hot, key, form, found.id, found.value);
    return found;
}

Blob *cache_get_as(Cache *cache, const Digest *key, CacheForm form, size_t limit, CacheNotes *notes)
{
    Found found = {0};
    found.value = hot_get(cache->hot, key, form, &found.id);
    if (!found.value)
        found = read_from_file(cache, key, form, limit);
    if (found.value && found.id)
        writer_note_use(&cache->writer, found.id);
    if (notes)
        *notes = (CacheNotes){found.is_larger, found.is_of_version_1};
    return found.value;
}

size_t cache_largest_value(const Cache *cache)
{
    return cache->shares.largest_value;
}

/* SQLite also says "full" of a damaged page number beyond its limit, but then no call has failed.
 */
static int store_with_room(Cache *cache, const CacheEntry *packed, size_t count)
{
    errno = 0;
    int status = writer_store(&cache->writer, packed, count, cache->shares.database);
    return status == SQLITE_FULL && errno == 0 ? SQLITE_CORRUPT : status;
}

/* The database keeps the size that it has, and its log starts over in the room that it has. */
static int store_on_full_disk(Cache *cache, const CacheEntry *packed, size_t count)
{
    Transactions *transactions = &cache->writer.transactions;
    int status = transactions_checkpoint(transactions, 0);
    if (status == SQLITE_OK)
        status = writer_store(&cache->writer, packed, count, transactions->reserved);
    return status;
}

/* Returns whether the entries are in the file. */
static bool store(Cache *cache, const CacheEntry *packed, size_t count)
{
    int status = ensure_online(cache, true);
    if (status == SQLITE_OK)
        status = store_with_room(cache, packed, count);
    if (sql_is_damage(status)) {
        status = start_afresh(cache);
        if (status == SQLITE_OK)
            status = store_with_room(cache, packed, count);
    }
    note_write(cache, status);
    if (status == SQLITE_FULL && cache->is_online)
        status = store_on_full_disk(cache, packed, count);
    return status == SQLITE_OK;
}

static void keep_in_memory(Cache *cache, const Digest *key, CacheForm form, Str value)
{
    Blob *copy = value.size < cache->options.memory ? blob_copy(value) : NULL;
    if (copy)
        hot_add(cache->hot, key, form, 0, copy);
    blob_release(copy);
}

static void put_batch(Cache *cache, const CacheEntry *const *entries, Blob **values, size_t count)
{
    CacheEntry packed[MAX_BATCH];
    for (size_t i = 0; i < count; i++)
        packed[i] = (CacheEntry){entries[i]->key, blob_str(values[i])};
    bool is_stored = store(cache, packed, count);
    for (size_t i = 0; i < count; i++) {
        if (!is_stored) {
            Str frame = {values[i]->data, value_first_frame_size(packed[i].value)};
            keep_in_memory(cache, &entries[i]->key, CACHE_ZSTD, frame);
            keep_in_memory(cache, &entries[i]->key, CACHE_PLAIN, entries[i]->value);
        }
        blob_release(values[i]);
    }
}

Blob *cache_pack(const Cache *cache, Str value)
{
    return value.size <= cache_largest_value(cache) ? value_pack(value) : NULL;
}

void cache_put_packed(Cache *cache, const CacheEntry *entries, Blob *const *packed, size_t count)
{
    const CacheEntry *batch[MAX_BATCH];
    Blob *values[MAX_BATCH];
    size_t size = 0;
    for (const CacheEntry *entry = entries; entry < entries + count; entry++) {
        batch[size] = entry;
        values[size] = packed ? packed[entry - entries] : cache_pack(cache, entry->value);
        size += values[size] != NULL;
        if (size == MAX_BATCH || (size && entry == entries + count - 1)) {
            put_batch(cache, batch, values, size);
            size = 0;
        }
    }
}

void cache_maintain(Cache *cache)
{
    time_t now = time(NULL);
    if (now != cache->refreshed || cache->is_damaged)
        refresh(cache);
    cache->refreshed = now;
    if (cache->is_online)
        note_write(cache, transactions_checkpoint(&cache->writer.transactions, cache->shares.log));
}

CacheCounts cache_count(Cache *cache)
{
    return (CacheCounts){
        .entries = cache->is_online ? (uint64_t)cache->writer.entries : 0,
        .disk_bytes = database_disk_size(&cache->database),
        .memory_bytes = hot_bytes(cache->hot),
        .evictions = cache->writer.evictions,
        .faults = cache->faults,
    };
}
