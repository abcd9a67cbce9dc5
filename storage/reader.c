#include "storage/reader.h"

int reader_open(Reader *reader, const Database *database)
{
    int status = database_connect_reader(database, &reader->connection);
    if (status != SQLITE_OK)
        return status;
    return sql_prepare(reader->connection, "SELECT id, checksum FROM entries WHERE key = ?",
                       &reader->find);
}

void reader_close(Reader *reader)
{
    sqlite3_finalize(reader->find);
    sqlite3_close(reader->connection);
}

/* Reads straight into the blob, where a SELECT would assemble a copy first. */
static int read_value(Reader *reader, Found *found)
{
    sqlite3_blob *stored = NULL;
    int status =
        sqlite3_blob_open(reader->connection, "main", "contents", "value", found->id, 0, &stored);
    if (status != SQLITE_OK)
        return status;
    int size = sqlite3_blob_bytes(stored);
    found->value = blob_new((size_t)size);
    status = found->value
                 ? sqlite3_blob_read(stored, blob_extend(found->value, (size_t)size), size, 0)
                 : SQLITE_NOMEM;
    sqlite3_blob_close(stored);
    return status;
}

int reader_find(Reader *reader, const Digest *key, Found *found)
{
    *found = (Found){0};
    sql_bind_bytes(reader->find, 1, digest_str(key));
    if (sqlite3_step(reader->find) != SQLITE_ROW)
        return sqlite3_reset(reader->find);

    found->id = sqlite3_column_int64(reader->find, 0);
    int64_t checksum = sqlite3_column_int64(reader->find, 1);
    int status = read_value(reader, found);
    /* Only now, so that both reads see one snapshot. */
    sqlite3_reset(reader->find);

    if (status == SQLITE_OK && database_checksum(key, blob_str(found->value)) != checksum)
        status = SQLITE_CORRUPT;
    if (status != SQLITE_OK) {
        blob_release(found->value);
        found->value = NULL;
    }
    return status;
}
