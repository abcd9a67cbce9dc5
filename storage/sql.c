#include "storage/sql.h"

int sql_run(sqlite3 *connection, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *sql = sqlite3_vmprintf(format, args);
    va_end(args);
    int status = sql ? sqlite3_exec(connection, sql, NULL, NULL, NULL) : SQLITE_NOMEM;
    sqlite3_free(sql);
    return status;
}

int sql_prepare(sqlite3 *connection, const char *sql, sqlite3_stmt **statement)
{
    return sqlite3_prepare_v2(connection, sql, -1, statement, NULL);
}

int sql_integer(sqlite3 *connection, const char *sql, int64_t *value)
{
    sqlite3_stmt *statement = NULL;
    int status = sql_prepare(connection, sql, &statement);
    if (status != SQLITE_OK)
        return status;
    *value = sqlite3_step(statement) == SQLITE_ROW ? sqlite3_column_int64(statement, 0) : 0;
    return sqlite3_finalize(statement);
}

int sql_finish(sqlite3_stmt *statement)
{
    int status = sqlite3_step(statement);
    sqlite3_reset(statement);
    return status == SQLITE_DONE ? SQLITE_OK : status;
}

int sql_bind_bytes(sqlite3_stmt *statement, int index, Str bytes)
{
    return sqlite3_bind_blob64(statement, index, bytes.data, bytes.size, SQLITE_STATIC);
}

Str sql_column_bytes(sqlite3_stmt *statement, int index)
{
    const char *data = sqlite3_column_blob(statement, index);
    return data ? (Str){data, (size_t)sqlite3_column_bytes(statement, index)} : STR("");
}
