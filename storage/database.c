#include "storage/database.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#define APPLICATION_ID "Kiln"
#define APPLICATION_ID_NUMBER "0x4b696c6e"

enum {
    SCHEMA_VERSION = 1,
    APPLICATION_ID_OFFSET = 68, /* in SQLite's file header */
    BUSY_MILLISECONDS = 250,
    LOCK_ATTEMPTS = 50,
    LOCK_PAUSE_MICROSECONDS = 20000,
};

/* One transaction, so that the file is either empty or recognizably ours. `used` changes with each
 * hit, and so lives apart from the value, which an update would copy. */
static const char schema[] =
    "PRAGMA page_size = %d;"
    "BEGIN;"
    "PRAGMA auto_vacuum = INCREMENTAL;"
    "PRAGMA application_id = " APPLICATION_ID_NUMBER ";"
    "PRAGMA user_version = %d;"
    "CREATE TABLE entries(id INTEGER PRIMARY KEY, key BLOB NOT NULL UNIQUE,"
    "                     checksum INTEGER NOT NULL, used INTEGER NOT NULL);"
    "CREATE INDEX entries_by_use ON entries(used);"
    "CREATE TABLE contents(id INTEGER PRIMARY KEY, value BLOB NOT NULL);"
    "CREATE TRIGGER drop_contents AFTER DELETE ON entries"
    "    BEGIN DELETE FROM contents WHERE id = old.id; END;"
    "COMMIT;";

/* NORMAL may lose the last commits to a power cut, but not to a killed process. Debian's build
 * turns secure_delete on, which makes eviction many times slower. */
static const char settings[] = "PRAGMA journal_mode = WAL;"
                               "PRAGMA synchronous = NORMAL;"
                               "PRAGMA secure_delete = OFF;"
                               "PRAGMA temp_store = MEMORY;";

int sql_run(sqlite3 *connection, const char *sql)
{
    return sqlite3_exec(connection, sql, NULL, NULL, NULL);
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

int64_t database_checksum(const Digest *key, Str value)
{
    XXH64_hash_t seed = XXH3_64bits(key->bytes, sizeof key->bytes);
    return (int64_t)(XXH3_64bits_withSeed(value.data, value.size, seed) >> 1);
}

static int connect_to(const Database *database, int mode, sqlite3 **connection)
{
    int status = sqlite3_open_v2(database->path, connection, mode | SQLITE_OPEN_NOMUTEX, NULL);
    return status != SQLITE_OK ? status : sqlite3_busy_timeout(*connection, BUSY_MILLISECONDS);
}

int database_connect_reader(const Database *database, sqlite3 **connection)
{
    return connect_to(database, SQLITE_OPEN_READONLY, connection);
}

static int create_schema(Database *database)
{
    char sql[sizeof schema + 32];
    snprintf(sql, sizeof sql, schema, DATABASE_PAGE_SIZE, SCHEMA_VERSION);
    return sql_run(database->writer, sql);
}

int database_reset(Database *database)
{
    sqlite3_db_config(database->writer, SQLITE_DBCONFIG_RESET_DATABASE, 1, NULL);
    int status = sql_run(database->writer, "VACUUM");
    sqlite3_db_config(database->writer, SQLITE_DBCONFIG_RESET_DATABASE, 0, NULL);
    if (status == SQLITE_OK)
        status = create_schema(database);
    return status != SQLITE_OK ? status : sql_run(database->writer, settings);
}

/* Waits a moment, since a server that was just killed may still hold the lock. */
static bool take_lock(int file)
{
    for (int attempt = 1; flock(file, LOCK_EX | LOCK_NB) != 0; attempt++) {
        if (errno != EWOULDBLOCK || attempt == LOCK_ATTEMPTS)
            return false;
        usleep(LOCK_PAUSE_MICROSECONDS);
    }
    return true;
}

/* Reads the header without SQLite, which would replay or create a journal beside the file. */
static bool is_empty_or_ours(int file)
{
    struct stat status;
    if (fstat(file, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    char id[sizeof APPLICATION_ID] = "";
    return status.st_size == 0 || (pread(file, id, sizeof id - 1, APPLICATION_ID_OFFSET) > 0 &&
                                   strcmp(id, APPLICATION_ID) == 0);
}

/* These two return why they failed, or NULL. */
static const char *claim_file(Database *database, const char *path)
{
    database->lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (database->lock < 0)
        return strerror(errno);
    if (!take_lock(database->lock))
        return errno == EWOULDBLOCK ? "another server is using it" : strerror(errno);
    if (!is_empty_or_ours(database->lock))
        return "it is not an acckiln cache";
    /* SQLite gives names such as ":memory:" a meaning of their own; absolute paths have none. */
    database->path = realpath(path, NULL);
    return database->path ? NULL : strerror(errno);
}

static const char *open_writer(Database *database)
{
    int status = connect_to(database, SQLITE_OPEN_READWRITE, &database->writer);
    if (status != SQLITE_OK)
        return sqlite3_errstr(status);

    int64_t version = 0;
    status = sql_integer(database->writer, "PRAGMA user_version", &version);
    if (version > SCHEMA_VERSION) {
        sqlite3_db_config(database->writer, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
        return "it was written by a newer acckiln";
    }
    if (status == SQLITE_OK && version == 0)
        status = create_schema(database);
    if (status == SQLITE_OK)
        status = sql_run(database->writer, settings);
    if (sql_is_damage(status))
        status = database_reset(database);
    return status == SQLITE_OK ? NULL : sqlite3_errstr(status);
}

bool database_open(Database *database, const char *path, char error[static CACHE_MAX_ERROR])
{
    /* Counting allocations takes a global lock. This has no effect once SQLite has been used. */
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    *database = (Database){.lock = -1};
    const char *reason = claim_file(database, path);
    if (!reason)
        reason = open_writer(database);
    if (reason)
        snprintf(error, CACHE_MAX_ERROR, "%s", reason);
    return !reason;
}

void database_close(Database *database)
{
    sqlite3_close(database->writer);
    /* Last: closing any descriptor of the file drops SQLite's own locks on it. */
    if (database->lock >= 0)
        close(database->lock);
    free(database->path);
}
