/* Small helpers over SQLite. Throughout storage/, an int result is an SQLite result code. */
#pragma once

#include <sqlite3.h>

#include "core/base/str.h"

int sql_run(sqlite3 *connection, const char *format, ...) __attribute__((format(printf, 2, 3)));
int sql_prepare(sqlite3 *connection, const char *sql, sqlite3_stmt **statement);

/* Runs a query for one integer. */
int sql_integer(sqlite3 *connection, const char *sql, int64_t *value);

/* Runs a bound statement that returns no rows, and resets it. */
int sql_finish(sqlite3_stmt *statement);

int sql_bind_bytes(sqlite3_stmt *statement, int index, Str bytes);

/* Lasts until the statement moves on. */
Str sql_column_bytes(sqlite3_stmt *statement, int index);

/* Our SQL is fixed, so a missing column or a broken constraint is damage too. */
static inline bool sql_is_damage(int status)
{
    return status == SQLITE_CORRUPT || status == SQLITE_NOTADB || status == SQLITE_ERROR ||
           status == SQLITE_CONSTRAINT || status == SQLITE_TOOBIG;
}
