/* Sizes are counted in the file's real pages, not in the sum of the values, so indexes and slack
 * cannot take the cache past its limit. */
#include "storage/writer.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/param.h>

enum {
    MAX_LOG_SIZE = 8 << 20,
    MAX_COMMIT_SIZE = 512 << 20,
};

static const char *const statement_text[WRITER_STATEMENT_COUNT] = {
    [WRITER_REMOVE] = "DELETE FROM entries WHERE key = ?",
    [WRITER_INSERT_ENTRY] = "INSERT INTO entries(key, checksum, used) VALUES(?, ?, ?)",
    [WRITER_INSERT_VALUE] = "REPLACE INTO contents(id, value) VALUES(last_insert_rowid(), ?)",
    [WRITER_TOUCH] = "UPDATE entries SET used = ? WHERE id = ?",
    [WRITER_EVICT] = "DELETE FROM entries WHERE id = (SELECT id FROM entries ORDER BY used)",
};

/* Setting this hook also turns off SQLite's own checkpoints, which never restart a log that has
 * a steady stream of readers. */
static int note_log_size(void *user, sqlite3 *connection, const char *name, int pages)
{
    (void)connection;
    (void)name;
    ((Writer *)user)->log_size = (uint64_t)pages * DATABASE_PAGE_SIZE;
    return SQLITE_OK;
}

int writer_open(Writer *writer, const Database *database, uint64_t cache_size)
{
    writer->connection = database->writer;
    /* The log holds up to its limit, then one more commit with the index pages that it touches. */
    writer->log_limit = MIN(cache_size / 16, MAX_LOG_SIZE);
    writer->largest_commit = MIN(cache_size / 8, MAX_COMMIT_SIZE);
    writer->database_limit = cache_size - 3 * writer->log_limit - writer->largest_commit;
    sqlite3_wal_hook(writer->connection, note_log_size, writer);

    char sql[64];
    snprintf(sql, sizeof sql, "PRAGMA journal_size_limit = %" PRIu64, 2 * writer->log_limit);
    int status = sql_run(writer->connection, sql);
    for (size_t i = 0; status == SQLITE_OK && i < WRITER_STATEMENT_COUNT; i++)
        status = sql_prepare(writer->connection, statement_text[i], &writer->statements[i]);

    int64_t last_use = 0;
    if (status == SQLITE_OK)
        status = sql_integer(writer->connection, "SELECT max(used) FROM entries", &last_use);
    writer->clock = last_use;
    return status;
}

void writer_close(Writer *writer)
{
    for (size_t i = 0; i < WRITER_STATEMENT_COUNT; i++) {
        sqlite3_finalize(writer->statements[i]);
        writer->statements[i] = NULL;
    }
}

void writer_note_use(Writer *writer, int64_t id)
{
    Use *use = &writer->uses[(uint64_t)id % WRITER_USE_SLOTS];
    use->time = ++writer->clock;
    use->id = id;
    writer->has_uses = true;
}

static int write_uses(Writer *writer)
{
    if (!atomic_exchange(&writer->has_uses, false))
        return SQLITE_OK;
    sqlite3_stmt *touch = writer->statements[WRITER_TOUCH];
    int status = SQLITE_OK;
    for (Use *use = writer->uses; status == SQLITE_OK && use < writer->uses + WRITER_USE_SLOTS;
         use++) {
        if (!use->id)
            continue;
        sqlite3_bind_int64(touch, 2, atomic_exchange(&use->id, 0));
        sqlite3_bind_int64(touch, 1, use->time);
        status = sql_finish(touch);
    }
    return status;
}

typedef struct FileSize {
    uint64_t total;
    uint64_t in_use;
} FileSize;

static int measure(Writer *writer, FileSize *size)
{
    int64_t pages = 0, free_pages = 0;
    int status = sql_integer(writer->connection, "PRAGMA page_count", &pages);
    if (status == SQLITE_OK)
        status = sql_integer(writer->connection, "PRAGMA freelist_count", &free_pages);
    size->total = (uint64_t)pages * DATABASE_PAGE_SIZE;
    size->in_use = (uint64_t)(pages - free_pages) * DATABASE_PAGE_SIZE;
    return status;
}

static int evict_down_to(Writer *writer, uint64_t limit, FileSize *size)
{
    for (;;) {
        int status = measure(writer, size);
        if (status != SQLITE_OK || size->in_use <= limit)
            return status;
        status = sql_finish(writer->statements[WRITER_EVICT]);
        if (status != SQLITE_OK || sqlite3_changes(writer->connection) == 0)
            return status;
    }
}

/* Free pages are kept for reuse, unless the file is over its limit. */
static int keep_within_limit(Writer *writer)
{
    FileSize size;
    int status = evict_down_to(writer, writer->database_limit, &size);
    if (status != SQLITE_OK || size.total <= writer->database_limit)
        return status;
    char sql[64];
    snprintf(sql, sizeof sql, "PRAGMA incremental_vacuum(%" PRIu64 ")",
             howmany(size.total - writer->database_limit, DATABASE_PAGE_SIZE));
    return sql_run(writer->connection, sql);
}

/* Evicting first lets the new values take the freed pages, so that none has to be moved. */
static int make_room(Writer *writer, const CacheEntry *entries, size_t count)
{
    uint64_t needed = 0;
    for (size_t i = 0; i < count; i++)
        needed += entries[i].value.size;
    FileSize size;
    return evict_down_to(writer, writer->database_limit - needed - 2 * DATABASE_PAGE_SIZE, &size);
}

static int insert(Writer *writer, const CacheEntry *entry)
{
    sqlite3_stmt **statements = writer->statements;
    sql_bind_bytes(statements[WRITER_REMOVE], 1, digest_str(&entry->key));
    sql_bind_bytes(statements[WRITER_INSERT_ENTRY], 1, digest_str(&entry->key));
    sqlite3_bind_int64(statements[WRITER_INSERT_ENTRY], 2,
                       database_checksum(&entry->key, entry->value));
    sqlite3_bind_int64(statements[WRITER_INSERT_ENTRY], 3, ++writer->clock);
    int status = sql_bind_bytes(statements[WRITER_INSERT_VALUE], 1, entry->value);
    for (size_t i = WRITER_REMOVE; status == SQLITE_OK && i <= WRITER_INSERT_VALUE; i++)
        status = sql_finish(statements[i]);
    return status;
}

static int end_transaction(Writer *writer, int status)
{
    if (status == SQLITE_OK)
        status = sql_run(writer->connection, "COMMIT");
    if (!sqlite3_get_autocommit(writer->connection))
        sql_run(writer->connection, "ROLLBACK");
    return status;
}

int writer_checkpoint(Writer *writer)
{
    if (writer->log_size < writer->log_limit)
        return SQLITE_OK;
    /* Writing over the old log is faster than growing a new one, so it is cut only when large. */
    bool is_large = writer->log_size > 2 * writer->log_limit;
    int mode = is_large ? SQLITE_CHECKPOINT_TRUNCATE : SQLITE_CHECKPOINT_RESTART;
    int status = sqlite3_wal_checkpoint_v2(writer->connection, NULL, mode, NULL, NULL);
    if (status == SQLITE_OK)
        writer->log_size = 0;
    return status;
}

int writer_commit(Writer *writer, const CacheEntry *entries, size_t count)
{
    /* While another program's read pins the log, nothing is added to it. */
    int status = writer_checkpoint(writer);
    if (status == SQLITE_OK)
        status = sql_run(writer->connection, "BEGIN IMMEDIATE");
    if (status == SQLITE_OK)
        status = write_uses(writer);
    if (status == SQLITE_OK && count)
        status = make_room(writer, entries, count);
    for (size_t i = 0; status == SQLITE_OK && i < count; i++)
        status = insert(writer, &entries[i]);
    if (status == SQLITE_OK)
        status = keep_within_limit(writer);
    return end_transaction(writer, status);
}
