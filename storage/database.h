/* The cache's file: its identity, its schema, and small helpers over SQLite. Functions that return
 * int give an SQLite result code. */
#pragma once

#include <sqlite3.h>

#include "storage/cache.h"

enum {
    DATABASE_PAGE_SIZE = 8192
};

typedef struct Database {
    char *path;
    int lock; /* a descriptor of the file, which keeps other servers out */
    /* SQLite 3.40 can corrupt its log when two connections write and checkpoint at once. */
    sqlite3 *writer;
} Database;

/* Call `database_close` whether or not this succeeds. */
bool database_open(Database *database, const char *path, char error[static CACHE_MAX_ERROR]);
void database_close(Database *database);

int database_connect_reader(const Database *database, sqlite3 **connection);

/* Empties the file, however damaged it is. */
int database_reset(Database *database);

/* Covers the key too, so that a damaged index cannot lead to another entry's value. */
int64_t database_checksum(const Digest *key, Str value);

int sql_run(sqlite3 *connection, const char *sql);
int sql_prepare(sqlite3 *connection, const char *sql, sqlite3_stmt **statement);

/* Runs a query for one integer. */
int sql_integer(sqlite3 *connection, const char *sql, int64_t *value);

/* Runs a bound statement that returns no rows, and resets it. */
int sql_finish(sqlite3_stmt *statement);

int sql_bind_bytes(sqlite3_stmt *statement, int index, Str bytes);

/* Our SQL is fixed, so a missing column or a broken constraint is damage too. */
static inline bool sql_is_damage(int status)
{
    return status == SQLITE_CORRUPT || status == SQLITE_NOTADB || status == SQLITE_ERROR ||
           status == SQLITE_CONSTRAINT;
}
