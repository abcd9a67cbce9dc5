#include "storage/reader.h"

#include <sys/param.h>

int reader_open(Reader *reader, const Database *database)
{
    int status = database_connect(database, DATABASE_READER, &reader->connection);
    if (status != SQLITE_OK)
        return status;
    reader->inflater = ZSTD_createDCtx();
    if (!reader->inflater)
        return SQLITE_NOMEM;
    /* SQLite finds a length without reading the value. */
    return sql_prepare(reader->connection,
                       "SELECT id, checksum, CASE WHEN length(value) <= ?2 THEN value END "
                       "FROM entries CROSS JOIN contents USING (id) WHERE key = ?1",
                       &reader->find);
}

void reader_close(Reader *reader)
{
    sqlite3_finalize(reader->find);
    sqlite3_close(reader->connection);
    ZSTD_freeDCtx(reader->inflater);
    *reader = (Reader){0};
}

/* Leaves the packed value in `found`. */
static int read_row(sqlite3_stmt *row, const Digest *key, size_t limit, Found *found)
{
    found->id = sqlite3_column_int64(row, 0);
    found->is_larger = sqlite3_column_type(row, 2) == SQLITE_NULL && limit != SIZE_MAX;
    if (found->is_larger)
        return SQLITE_OK;
    Str stored = sql_column_bytes(row, 2);
    found->is_damaged = value_checksum(digest_str(key), stored) != sqlite3_column_int64(row, 1);
    if (found->is_damaged)
        return SQLITE_OK;
    found->is_of_version_1 = !value_is_packed(stored);
    found->value = found->is_of_version_1 ? value_pack(stored) : blob_copy(stored);
    return found->value ? SQLITE_OK : SQLITE_NOMEM;
}

static int unpack(Reader *reader, size_t limit, Found *found)
{
    Blob *packed = found->value;
    found->is_larger = value_plain_size(blob_str(packed)) > limit;
    found->value = found->is_larger ? NULL : value_unpack(reader->inflater, blob_str(packed));
    blob_release(packed);
    return found->value || found->is_larger ? SQLITE_OK : SQLITE_NOMEM;
}

int reader_find(Reader *reader, const Digest *key, CacheForm form, size_t limit, Found *found)
{
    *found = (Found){0};
    sql_bind_bytes(reader->find, 1, digest_str(key));
    sqlite3_bind_int64(reader->find, 2, (int64_t)MIN(limit, INT64_MAX));
    if (sqlite3_step(reader->find) != SQLITE_ROW)
        return sqlite3_reset(reader->find);
    int status = read_row(reader->find, key, limit, found);
    /* Before inflating, since an open read holds checkpoints up. */
    sqlite3_reset(reader->find);

    if (!found->value)
        return status;
    if (form == CACHE_PLAIN)
        return unpack(reader, limit, found);
    found->value->size = value_first_frame_size(blob_str(found->value));
    return SQLITE_OK;
}
