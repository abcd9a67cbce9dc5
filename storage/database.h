/* The cache's file: its identity, its schema, and who may write to it. */
#pragma once

#include <sys/types.h>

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
    /* As `database_note_files` found them. */
    ino_t log, index;
    unsigned lost_pages;
} Database;

/* The owner creates it, and the folders on the way. Returns why the file must be left alone, or
 * NULL. Call `database_close` either way, and only after closing every connection. */
const char *database_open(Database *database, const char *path, DatabaseRole role);
void database_close(Database *database);

/* Close `*connection` whether or not this succeeds. `role` is the database's own or a reader's. */
int database_connect(const Database *database, DatabaseRole role, sqlite3 **connection);
const char *database_status_text(int status);

/* Whether the path leads to no file now, or to another. */
bool database_is_replaced(const Database *database);

/* Whether, since the first was called with connections open, the log or its index has been taken
 * from under them, or the file or the index has been cut. */
void database_note_files(Database *database);
bool database_is_disturbed(const Database *database);

uint64_t database_log_size(const Database *database);

/* Goes on with what is at the path now, as `database_open` would. There must be no connection. */
const char *database_reopen(Database *database);

/* Starts an empty file, and keeps the damaged one beside it if it can be renamed. Connections that
 * only read may go on with that one; there must be no other. */
int database_set_aside(Database *database);

/* A descriptor of the file that was set aside, or -1. */
int database_open_damaged(const Database *database);
void database_remove_damaged(const Database *database);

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
