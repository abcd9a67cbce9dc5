#include "storage/admin.h"

#include <stdlib.h>
#include <sys/param.h>

#include "storage/reader.h"
#include "storage/writer.h"

enum {
    MICROSECONDS = 1000000,
    /* Pruning works as if in a cache of this size at most, which keeps each of its turns short. */
    PRUNING_SIZE = 128 << 20,
    /* Schema version 1 counted uses, and no count reaches the microseconds of this year. */
    YEAR_2001 = 1000000000,
};

typedef struct Visit {
    Database database;
    Reader reader;
} Visit;

static const char *text_of_status(int status)
{
    return status == SQLITE_OK ? NULL : database_status_text(status);
}

static const char *visit_begin(Visit *visit, const char *path)
{
    visit->reader = (Reader){0};
    const char *reason = database_open(&visit->database, path, DATABASE_READER);
    return reason ? reason : text_of_status(reader_open(&visit->reader, &visit->database));
}

static void visit_end(Visit *visit)
{
    reader_close(&visit->reader);
    database_close(&visit->database);
}

static int64_t seconds_of_use(int64_t used)
{
    return used / MICROSECONDS < YEAR_2001 ? 0 : used / MICROSECONDS;
}

static int read_stats(Visit *visit, CacheStats *stats)
{
    const struct {
        const char *sql;
        int64_t *value;
    } queries[] = {
        {"PRAGMA user_version", &stats->schema_version},
        {"PRAGMA freelist_count", &stats->free_bytes},
        {"SELECT count(*) FROM entries", &stats->entries},
        {"SELECT min(used) FROM entries", &stats->oldest_use},
        {"SELECT max(used) FROM entries", &stats->newest_use},
    };
    int status = SQLITE_OK;
    for (size_t i = 0; status == SQLITE_OK && i < COUNT_OF(queries); i++)
        status = sql_integer(visit->reader.connection, queries[i].sql, queries[i].value);
    stats->disk_bytes = (int64_t)database_disk_size(&visit->database);
    stats->free_bytes *= DATABASE_PAGE_SIZE;
    stats->oldest_use = seconds_of_use(stats->oldest_use);
    stats->newest_use = seconds_of_use(stats->newest_use);
    return status;
}

const char *admin_stats(const char *path, CacheStats *stats)
{
    *stats = (CacheStats){0};
    Visit visit;
    const char *reason = visit_begin(&visit, path);
    if (!reason)
        reason = text_of_status(read_stats(&visit, stats));
    visit_end(&visit);
    return reason;
}

static void check_row(sqlite3_stmt *row, CacheCheck *check, void (*report)(const Digest *))
{
    Str key = sql_column_bytes(row, 1), stored = sql_column_bytes(row, 3);
    bool is_indexed = sqlite3_column_int(row, 4);
    if (is_indexed && value_checksum(key, stored) == sqlite3_column_int64(row, 2)) {
        check->sound++;
        check->stored_bytes += (int64_t)stored.size;
        check->result_bytes +=
            (int64_t)(value_is_packed(stored) ? value_plain_size(stored) : stored.size);
        return;
    }
    Digest digest = {{0}};
    memcpy(digest.bytes, key.data, MIN(key.size, sizeof digest.bytes));
    check->damaged++;
    report(&digest);
}

static int check_entries(sqlite3 *connection, CacheCheck *check, void (*report)(const Digest *))
{
    sqlite3_stmt *next = NULL;
    int status = sql_prepare(connection,
                             "SELECT id, key, checksum, value,"
                             "       id IS (SELECT id FROM entries WHERE key = entry.key) "
                             "FROM entries AS entry LEFT JOIN contents USING (id) "
                             "WHERE id > ? ORDER BY id LIMIT 1",
                             &next);
    for (int64_t last = 0; status == SQLITE_OK; sqlite3_reset(next)) {
        sqlite3_bind_int64(next, 1, last);
        status = sqlite3_step(next);
        if (status != SQLITE_ROW)
            break;
        int64_t id = sqlite3_column_int64(next, 0);
        status = id > last ? SQLITE_OK : SQLITE_CORRUPT;
        last = id;
        check_row(next, check, report);
    }
    sqlite3_finalize(next);
    return status == SQLITE_DONE ? SQLITE_OK : status;
}

const char *admin_verify(const char *path, CacheCheck *check, void (*report)(const Digest *damaged))
{
    *check = (CacheCheck){0};
    Visit visit;
    const char *reason = visit_begin(&visit, path);
    if (!reason)
        reason = text_of_status(check_entries(visit.reader.connection, check, report));
    visit_end(&visit);
    return reason;
}

static int prune(Writer *writer, const Database *database, uint64_t size, int64_t seconds)
{
    uint64_t pruning_size = MAX(MIN(database_disk_size(database), PRUNING_SIZE), CACHE_MIN_SIZE);
    int status = writer_open(writer, database, shares_of(pruning_size));
    if (status == SQLITE_OK)
        status =
            writer_shrink(writer, size, seconds ? writer_time_now() - seconds * MICROSECONDS : 0);
    if (status == SQLITE_OK)
        status = transactions_empty_log(&writer->transactions);
    writer_close(writer);
    return status;
}

const char *admin_prune(const char *path, uint64_t size, int64_t seconds, uint64_t *evicted)
{
    Database database;
    const char *reason = database_open(&database, path, DATABASE_GUEST);
    Writer *writer = calloc(1, sizeof *writer);
    if (!reason)
        reason = text_of_status(writer ? prune(writer, &database, size, seconds) : SQLITE_NOMEM);
    *evicted = writer ? writer->evictions : 0;
    free(writer);
    database_close(&database);
    return reason;
}
