/* Sizes are counted in the file's real pages, not in the sum of the values, so indexes and slack
 * cannot take the cache past its limit. */
#include "storage/writer.h"

#include <sys/param.h>
#include <time.h>

#include "storage/value.h"

enum {
    /* The pages that an insert may add beside its value's, by splitting those of the trees. */
    INSERT_MARGIN = 5 * DATABASE_PAGE_SIZE,
    NOTHING_LEFT = SQLITE_DONE,
};

static const char *const statement_text[WRITER_STATEMENT_COUNT] = {
    [WRITER_REMOVE] = "DELETE FROM entries WHERE key = ?",
    [WRITER_INSERT_ENTRY] = "INSERT INTO entries(key, checksum, used) VALUES(?, ?, ?)",
    [WRITER_INSERT_VALUE] = "REPLACE INTO contents(id, value) VALUES(last_insert_rowid(), ?)",
    [WRITER_READ_BACK] =
        "SELECT checksum, length(value) FROM entries CROSS JOIN contents USING (id) WHERE key = ?",
    [WRITER_TOUCH] = "UPDATE entries SET used = ? WHERE id = ?",
    [WRITER_FIND_OLDEST] = "SELECT id, key FROM entries WHERE used < ? ORDER BY used LIMIT 1",
};

int64_t writer_time_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

static void advance_clock(Writer *writer, int64_t time)
{
    if (time > writer->clock)
        writer->clock = time;
}

static int count_entries(Writer *writer)
{
    sqlite3 *connection = writer->transactions.connection;
    int64_t version = 0, count = 0;
    int status = sql_integer(connection, "PRAGMA data_version", &version);
    if (status != SQLITE_OK || version == writer->data_version)
        return status;
    /* Another process has pruned the file. */
    if (writer->hot && writer->data_version)
        hot_clear(writer->hot);
    writer->data_version = version;
    status = sql_integer(connection, "SELECT count(*) FROM entries", &count);
    writer->entries = count;
    return status;
}

int writer_open(Writer *writer, const Database *database, Shares shares)
{
    int status = transactions_open(&writer->transactions, database, shares);
    sqlite3 *connection = writer->transactions.connection;
    for (size_t i = 0; status == SQLITE_OK && i < WRITER_STATEMENT_COUNT; i++)
        status = sql_prepare(connection, statement_text[i], &writer->statements[i]);

    int64_t last_use = 0;
    if (status == SQLITE_OK)
        status = sql_integer(connection, "SELECT max(used) FROM entries", &last_use);
    advance_clock(writer, MAX(MIN(last_use, INT64_MAX / 2), writer_time_now()));
    return status != SQLITE_OK ? status : count_entries(writer);
}

void writer_close(Writer *writer)
{
    for (size_t i = 0; i < WRITER_STATEMENT_COUNT; i++) {
        sqlite3_finalize(writer->statements[i]);
        writer->statements[i] = NULL;
    }
    transactions_close(&writer->transactions);
    writer->entries = writer->data_version = 0;
}

/* A rollback leaves the count of entries unknown. */
static int finish(Writer *writer, int status)
{
    status = transaction_end(&writer->transactions, status);
    if (status != SQLITE_OK)
        writer->data_version = 0;
    return status;
}

static EntryUse *use_slot(Writer *writer, int64_t id)
{
    return &writer->uses[(uint64_t)id % WRITER_USE_SLOTS];
}

void writer_note_use(Writer *writer, int64_t id)
{
    EntryUse *use = use_slot(writer, id);
    use->time = ++writer->clock;
    use->id = id;
}

static int write_use(Writer *writer, EntryUse *use)
{
    sqlite3_stmt *touch = writer->statements[WRITER_TOUCH];
    sqlite3_bind_int64(touch, 2, atomic_exchange(&use->id, 0));
    sqlite3_bind_int64(touch, 1, use->time);
    return sql_finish(touch);
}

int writer_refresh(Writer *writer)
{
    advance_clock(writer, writer_time_now());
    int status = count_entries(writer);
    for (size_t i = 0; status == SQLITE_OK && i < WRITER_USE_SLOTS; i++) {
        if (!writer->uses[i].id)
            continue;
        status = transaction_spend(&writer->transactions, 0);
        if (status == SQLITE_OK)
            status = write_use(writer, &writer->uses[i]);
    }
    return finish(writer, status);
}

static int remove_entry(Writer *writer, const Digest *key, bool *was_there)
{
    sql_bind_bytes(writer->statements[WRITER_REMOVE], 1, digest_str(key));
    int status = sql_finish(writer->statements[WRITER_REMOVE]);
    *was_there = status == SQLITE_OK && sqlite3_changes(writer->transactions.connection) > 0;
    writer->entries -= *was_there;
    if (writer->hot)
        hot_remove(writer->hot, key);
    return status;
}

static int find_oldest(Writer *writer, int64_t before, int64_t *id, Digest *key)
{
    sqlite3_stmt *oldest = writer->statements[WRITER_FIND_OLDEST];
    sqlite3_bind_int64(oldest, 1, before);
    int status = sqlite3_step(oldest);
    if (status == SQLITE_ROW) {
        *id = sqlite3_column_int64(oldest, 0);
        Str bytes = sql_column_bytes(oldest, 1);
        memcpy(key->bytes, bytes.data, MIN(bytes.size, sizeof key->bytes));
        status = SQLITE_OK;
    }
    sqlite3_reset(oldest);
    return status;
}

/* An entry whose latest hit is not yet written gets that written instead, while `reprieves` last.
 */
static int evict_oldest(Writer *writer, int64_t before, int64_t *reprieves)
{
    int64_t id = 0;
    Digest key = {{0}};
    int status = transaction_spend(&writer->transactions, 0);
    if (status == SQLITE_OK)
        status = find_oldest(writer, before, &id, &key);
    if (status != SQLITE_OK)
        return status;
    if (use_slot(writer, id)->id == id && (*reprieves)-- > 0)
        return write_use(writer, use_slot(writer, id));

    bool was_there = false;
    status = remove_entry(writer, &key, &was_there);
    writer->evictions += was_there;
    return status == SQLITE_OK && !was_there ? SQLITE_CORRUPT : status;
}

static int evict_down_to(Writer *writer, uint64_t limit)
{
    for (int64_t reprieves = writer->entries;;) {
        FileSize size;
        int status = transaction_measure(&writer->transactions, &size);
        if (status != SQLITE_OK || size.in_use <= limit)
            return status;
        status = evict_oldest(writer, INT64_MAX, &reprieves);
        /* Only damage leaves many pages that no entry owns. */
        if (status == NOTHING_LEFT)
            return size.in_use > writer->transactions.shares.database / 2 ? SQLITE_CORRUPT
                                                                          : SQLITE_OK;
        if (status != SQLITE_OK)
            return status;
    }
}

/* Free pages are kept for reuse, unless the file is over the limit. Moving a page to fill a gap
 * rewrites it and the page that points to it. */
static int cut_file_to(Writer *writer, uint64_t limit)
{
    Transactions *transactions = &writer->transactions;
    for (uint64_t last_total = UINT64_MAX;;) {
        FileSize size;
        int status = transaction_measure(transactions, &size);
        if (status != SQLITE_OK || size.total <= limit || size.total >= last_total)
            return status;
        last_total = size.total;
        uint64_t step = MIN(size.total - limit, transactions->shares.log);
        status = transaction_spend(transactions, 2 * step);
        if (status == SQLITE_OK)
            status = sql_run(transactions->connection, "PRAGMA incremental_vacuum(%d)",
                             (int)howmany(step, DATABASE_PAGE_SIZE));
        if (status != SQLITE_OK)
            return status;
    }
}

/* A damaged tree or schema can take rows that no lookup finds, which would be misses for ever. */
static int read_back(Writer *writer, const CacheEntry *entry, int64_t checksum)
{
    sqlite3_stmt *row = writer->statements[WRITER_READ_BACK];
    sql_bind_bytes(row, 1, digest_str(&entry->key));
    bool is_found = sqlite3_step(row) == SQLITE_ROW && sqlite3_column_int64(row, 0) == checksum &&
                    (size_t)sqlite3_column_int64(row, 1) == entry->value.size;
    int status = sqlite3_reset(row);
    return status == SQLITE_OK && !is_found ? SQLITE_CORRUPT : status;
}

static int insert(Writer *writer, const CacheEntry *entry)
{
    bool was_there = false;
    int status = transaction_spend(&writer->transactions, entry->value.size);
    if (status == SQLITE_OK)
        status = remove_entry(writer, &entry->key, &was_there);

    int64_t checksum = value_checksum(digest_str(&entry->key), entry->value);
    sqlite3_stmt *row = writer->statements[WRITER_INSERT_ENTRY];
    sql_bind_bytes(row, 1, digest_str(&entry->key));
    sqlite3_bind_int64(row, 2, checksum);
    sqlite3_bind_int64(row, 3, ++writer->clock);
    if (status == SQLITE_OK)
        status = sql_finish(row);
    if (status == SQLITE_OK)
        status = sql_bind_bytes(writer->statements[WRITER_INSERT_VALUE], 1, entry->value);
    if (status == SQLITE_OK)
        status = sql_finish(writer->statements[WRITER_INSERT_VALUE]);
    writer->entries += status == SQLITE_OK;
    return status != SQLITE_OK ? status : read_back(writer, entry, checksum);
}

int writer_store(Writer *writer, const CacheEntry *entries, size_t count, uint64_t limit)
{
    int status = transaction_spend(&writer->transactions, 0);
    for (size_t i = 0; status == SQLITE_OK && i < count; i++) {
        /* Evicting first lets the value take the freed pages, so that the file need not grow. */
        size_t size = entries[i].value.size;
        uint64_t needed = size + size / 512 + INSERT_MARGIN;
        status = needed < limit / 2 ? evict_down_to(writer, limit - needed) : SQLITE_FULL;
        if (status == SQLITE_OK)
            status = insert(writer, &entries[i]);
    }
    if (status == SQLITE_OK)
        status = cut_file_to(writer, limit);
    return finish(writer, status);
}

int writer_shrink(Writer *writer, uint64_t limit, int64_t time)
{
    int status = SQLITE_OK;
    for (int64_t reprieves = 0; time && status == SQLITE_OK;)
        status = evict_oldest(writer, time, &reprieves);
    if (status == SQLITE_OK || status == NOTHING_LEFT)
        status = evict_down_to(writer, limit);
    FileSize size;
    if (status == SQLITE_OK)
        status = transaction_measure(&writer->transactions, &size);
    if (status == SQLITE_OK)
        status = cut_file_to(writer, size.in_use);
    return finish(writer, status);
}
