/* The cache's file: its identity, its schema, and who may write to it. */
#pragma once

#include "storage/sql.h"

enum {
    DATABASE_PAGE_SIZE = 8192,
    DATABASE_SCHEMA_VERSION = 2,
    DATABASE_IS_NEWER = SQLITE_MISMATCH, /* a status that our SQL cannot cause */
};

typedef enum DatabaseRole {
    DATABASE_OWNER, /* the one server, which may create, upgrade and empty the file */
    DATABASE_GUEST, /* a command that writes beside it */
    DATABASE_READER,
} DatabaseRole;

typedef struct Database {
    char *path;
    int file; /* holds the locks */
    DatabaseRole role;
} Database;

/* Returns why the file must be left alone, or NULL. Call `database_close` either way, and only
 * after closing every connection. */
const char *database_open(Database *database, const char *path, DatabaseRole role);
void database_close(Database *database);

/* Close `*connection` whether or not this succeeds. `role` is the database's own or a reader's. */
int database_connect(const Database *database, DatabaseRole role, sqlite3 **connection);
const char *database_status_text(int status);

/* Empties the file, however damaged it is. This process must have no connection to it. */
int database_wipe(const Database *database);

/* SQLite 3.40 can corrupt its log when one connection writes while another checkpoints, so the
 * server and the commands do either only in their turn. */
int database_take_turn(const Database *database);
void database_end_turn(const Database *database);

/* Take disk blocks ahead of use: for the database between two sizes, and for the start of the
 * log. */
int database_reserve(const Database *database, uint64_t from, uint64_t to);
void database_reserve_log(const Database *database, uint64_t size);

/* With the log and its index. */
uint64_t database_disk_size(const Database *database);
