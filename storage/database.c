#include "storage/database.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "storage/mappings.h"

#define DAMAGED "-damaged"
#define CREATE_TRIGGER                                                                             \
    "CREATE TRIGGER drop_contents AFTER DELETE ON entries"                                         \
    "    BEGIN DELETE FROM contents WHERE id = old.id; END"

enum {
    APPLICATION_ID = 0x4b696c6e, /* "Kiln" */
    BUSY_MILLISECONDS = 250,
    CLAIM_MILLISECONDS = 1000, /* a server that was just killed may still hold the file */
    GUEST_MILLISECONDS = 30000,
};

/* https://www.sqlite.org/fileformat.html#the_database_header. Numbers are big-endian. */
typedef struct FirstPage {
    char before_write_version[18];
    uint8_t write_version;
    char before_user_version[41];
    uint32_t user_version;
    uint32_t incremental_vacuum;
    uint32_t application_id;
    char rest[DATABASE_PAGE_SIZE - 72];
} FirstPage;

typedef struct Path {
    char text[PATH_MAX + sizeof "-journal"];
} Path;

static const char *const companions[] = {"-wal", "-shm", "-journal"};

/* One transaction, so that the file is either empty or recognizably ours. `used` changes with each
 * hit, and so lives apart from the value, which an update would copy. */
static const char schema[] =
    "PRAGMA page_size = %d;"
    "BEGIN;"
    "PRAGMA auto_vacuum = INCREMENTAL;"
    "PRAGMA application_id = %d;"
    "PRAGMA user_version = %d;"
    "CREATE TABLE entries(id INTEGER PRIMARY KEY, key BLOB NOT NULL UNIQUE,"
    "                     checksum INTEGER NOT NULL, used INTEGER NOT NULL);"
    "CREATE INDEX entries_by_use ON entries(used);"
    "CREATE TABLE contents(id INTEGER PRIMARY KEY, value BLOB NOT NULL);" CREATE_TRIGGER ";"
    "COMMIT;";

/* NORMAL may lose the last commits to a power cut, but not to a killed process. Debian's build
 * turns secure_delete on, which makes eviction many times slower. */
static const char settings[] = "PRAGMA journal_mode = WAL;"
                               "PRAGMA synchronous = NORMAL;"
                               "PRAGMA secure_delete = OFF;"
                               "PRAGMA temp_store = MEMORY;";

static Path companion(const Database *database, const char *suffix)
{
    Path path;
    snprintf(path.text, sizeof path.text, "%s%s", database->path, suffix);
    return path;
}

/* Reads without SQLite, which would replay or create a journal beside the file. */
static ssize_t read_first_page(const Database *database, FirstPage *page)
{
    *page = (FirstPage){0};
    return pread(database->file, page, sizeof *page, 0);
}

/* Either mark will do, since damage may have struck the other. */
static bool is_ours(const FirstPage *page)
{
    return ntohl(page->application_id) == APPLICATION_ID ||
           memmem(page, sizeof *page, CREATE_TRIGGER, strlen(CREATE_TRIGGER));
}

/* Too short to be anyone's database, and as far as it goes it is like ours. */
static bool is_stump(const FirstPage *page, size_t size)
{
    static const char start[] = "SQLite format 3\0\x20"; /* and the size of a page */
    return size < offsetof(FirstPage, rest) && memcmp(page, start, MIN(size, sizeof start)) == 0;
}

static bool claim(const Database *database, int patience)
{
    for (int waited = 0; flock(database->file, LOCK_EX | LOCK_NB) != 0; waited++) {
        if (errno != EWOULDBLOCK || waited == patience)
            return false;
        usleep(1000);
    }
    return true;
}

static const char *check_identity(const Database *database)
{
    FirstPage page;
    struct stat status;
    if (fstat(database->file, &status) != 0 || !S_ISREG(status.st_mode))
        return "it is not an acckiln cache";
    ssize_t size = read_first_page(database, &page);
    if (size < 0)
        return strerror(errno);
    if (!is_ours(&page) && !(is_stump(&page, (size_t)size) && database->role == DATABASE_OWNER))
        return "it is not an acckiln cache";
    int32_t version = (int32_t)ntohl(page.user_version);
    if (ntohl(page.application_id) == APPLICATION_ID && version > DATABASE_SCHEMA_VERSION)
        return database_status_text(DATABASE_IS_NEWER);
    /* The server of version 1 does not take turns. */
    if (database->role == DATABASE_GUEST && version == 1 && !claim(database, CLAIM_MILLISECONDS))
        return "an older server is using it";
    return NULL;
}

/* A failure shows when the file is opened. */
static void make_parents(const char *path)
{
    Path parent;
    for (const char *slash = path; *slash && (slash = strchr(slash + 1, '/'));) {
        snprintf(parent.text, sizeof parent.text, "%.*s", (int)(slash - path), path);
        mkdir(parent.text, S_IRWXU);
    }
}

static const char *open_file(Database *database, const char *path, int patience)
{
    static const int modes[] = {[DATABASE_OWNER] = O_RDWR | O_CREAT,
                                [DATABASE_GUEST] = O_RDWR,
                                [DATABASE_READER] = O_RDONLY};
    if (database->role == DATABASE_OWNER)
        make_parents(path);
    database->file = open(path, modes[database->role] | O_CLOEXEC | O_NONBLOCK, S_IRUSR | S_IWUSR);
    if (database->file < 0)
        return strerror(errno);
    if (database->role == DATABASE_OWNER && !claim(database, patience))
        return errno == EWOULDBLOCK ? "another server is using it" : strerror(errno);
    return check_identity(database);
}

const char *database_open(Database *database, const char *path, DatabaseRole role)
{
    /* Counting allocations takes a global lock. This has no effect once SQLite has been used. */
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    if (role == DATABASE_OWNER)
        mappings_guard();
    *database = (Database){.role = role};
    const char *reason = open_file(database, path, CLAIM_MILLISECONDS);
    /* SQLite gives names such as ":memory:" a meaning of their own; absolute paths have none. */
    return reason || (database->path = realpath(path, NULL)) ? reason : strerror(errno);
}

/* Zeros for a file that is missing. */
static struct stat status_of(const Database *database, const char *suffix)
{
    struct stat status;
    return stat(companion(database, suffix).text, &status) == 0 ? status : (struct stat){0};
}

bool database_is_replaced(const Database *database)
{
    struct stat own, named;
    if (stat(database->path, &named) != 0)
        return errno == ENOENT;
    return fstat(database->file, &own) == 0 &&
           (own.st_ino != named.st_ino || own.st_dev != named.st_dev);
}

void database_note_files(Database *database)
{
    database->log = status_of(database, "-wal").st_ino;
    database->index = status_of(database, "-shm").st_ino;
    database->lost_pages = mappings_lost();
}

bool database_is_disturbed(const Database *database)
{
    struct stat index = status_of(database, "-shm");
    return database->lost_pages != mappings_lost() || database->index != index.st_ino ||
           !index.st_size || database->log != status_of(database, "-wal").st_ino ||
           !status_of(database, "").st_size;
}

uint64_t database_log_size(const Database *database)
{
    return (uint64_t)status_of(database, "-wal").st_size;
}

/* Other threads may be reading the descriptor's number, so that stays. */
const char *database_reopen(Database *database)
{
    /* Our log would be played into the new file. */
    if (database->log && database->log == status_of(database, "-wal").st_ino)
        unlink(companion(database, "-wal").text);
    database->log = 0;
    Database fresh = {.role = database->role};
    const char *reason = open_file(&fresh, database->path, 0);
    if (!reason && dup3(fresh.file, database->file, O_CLOEXEC) < 0)
        reason = strerror(errno);
    database_close(&fresh);
    return reason;
}

void database_close(Database *database)
{
    /* Closing any descriptor of the file drops SQLite's own locks on it. */
    if (database->file >= 0)
        close(database->file);
    free(database->path);
}

/* Version 2 only adds a form of value, so version 1 needs no rewriting. The checkpoint puts the
 * new number where `check_identity` reads it. */
static int set_up(const Database *database, sqlite3 *connection, int64_t version)
{
    FirstPage page;
    bool is_empty = read_first_page(database, &page) == 0;
    /* SQLite would open the file, but never write to it. */
    if (version < 0 || page.write_version > 2 || !(is_empty || is_ours(&page)))
        return SQLITE_CORRUPT;
    int status = SQLITE_OK;
    if (version == 0)
        status = sql_run(connection, schema, DATABASE_PAGE_SIZE, APPLICATION_ID,
                         DATABASE_SCHEMA_VERSION);
    else if (version == 1 || ntohl(page.application_id) != APPLICATION_ID)
        status = sql_run(connection,
                         "PRAGMA user_version = %d; PRAGMA application_id = %d;"
                         "PRAGMA wal_checkpoint",
                         DATABASE_SCHEMA_VERSION, APPLICATION_ID);
    return status;
}

int database_connect(const Database *database, DatabaseRole role, sqlite3 **connection)
{
    int mode = role == DATABASE_READER ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE;
    int status = sqlite3_open_v2(database->path, connection, mode | SQLITE_OPEN_NOMUTEX, NULL);
    if (status != SQLITE_OK)
        return status;
    sqlite3_busy_timeout(*connection, BUSY_MILLISECONDS);
    /* The log and its index stay, since a full disk would have no room to make them again. */
    sqlite3_file_control(*connection, NULL, SQLITE_FCNTL_PERSIST_WAL, &(int){1});
    /* Until the file is known to be ours to change, closing must not change it. */
    sqlite3_db_config(*connection, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);

    int64_t version = 0;
    status = sql_integer(*connection, "PRAGMA user_version", &version);
    if (version > DATABASE_SCHEMA_VERSION)
        return DATABASE_IS_NEWER;
    if (status == SQLITE_OK && role == DATABASE_OWNER)
        status = set_up(database, *connection, version);
    if (status == SQLITE_OK && role != DATABASE_READER)
        status = sql_run(*connection, settings);
    if (status == SQLITE_OK && role == DATABASE_OWNER)
        sqlite3_db_config(*connection, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, NULL);
    return status;
}

const char *database_status_text(int status)
{
    return status == DATABASE_IS_NEWER ? "it was written by a newer acckiln"
           : sql_is_damage(status)     ? "the file is damaged"
                                       : sqlite3_errstr(status);
}

int database_set_aside(Database *database)
{
    for (size_t i = 0; i < COUNT_OF(companions); i++)
        if (unlink(companion(database, companions[i]).text) != 0 && errno != ENOENT)
            return SQLITE_IOERR;
    if (rename(database->path, companion(database, DAMAGED).text) != 0)
        return ftruncate(database->file, 0) == 0 ? SQLITE_OK : SQLITE_IOERR;
    if (database_reopen(database))
        return SQLITE_IOERR;
    fchmod(database->file, status_of(database, DAMAGED).st_mode | S_IRUSR | S_IWUSR);
    return SQLITE_OK;
}

int database_open_damaged(const Database *database)
{
    return open(companion(database, DAMAGED).text, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
}

void database_remove_damaged(const Database *database)
{
    unlink(companion(database, DAMAGED).text);
}

/* On the first byte, far from those that SQLite locks. */
static bool lock_turn(const Database *database, short type)
{
    return fcntl(database->file, F_OFD_SETLK, &(struct flock){.l_type = type, .l_len = 1}) == 0;
}

int database_take_turn(const Database *database)
{
    int patience = database->role == DATABASE_OWNER ? BUSY_MILLISECONDS : GUEST_MILLISECONDS;
    for (int waited = 0; !lock_turn(database, F_WRLCK); waited++) {
        if (waited == patience)
            return SQLITE_BUSY;
        usleep(1000);
    }
    return SQLITE_OK;
}

void database_end_turn(const Database *database)
{
    lock_turn(database, F_UNLCK);
    /* Long enough for a waiting server to notice. */
    if (database->role == DATABASE_GUEST)
        usleep(3000);
}

/* A file system that cannot reserve blocks finds out later. */
static int reserve(int file, uint64_t from, uint64_t to)
{
    if (to <= from || fallocate(file, FALLOC_FL_KEEP_SIZE, (off_t)from, (off_t)(to - from)) == 0)
        return SQLITE_OK;
    return errno == ENOSPC || errno == EDQUOT ? SQLITE_FULL : SQLITE_OK;
}

int database_reserve(const Database *database, uint64_t from, uint64_t to)
{
    return reserve(database->file, from, to);
}

void database_reserve_log(const Database *database, uint64_t size)
{
    int log = open(companion(database, "-wal").text, O_WRONLY | O_CLOEXEC);
    if (log < 0)
        return;
    reserve(log, 0, size);
    close(log);
}

uint64_t database_disk_size(const Database *database)
{
    struct stat status;
    uint64_t size = fstat(database->file, &status) == 0 ? (uint64_t)status.st_size : 0;
    for (size_t i = 0; i < COUNT_OF(companions); i++)
        size += (uint64_t)status_of(database, companions[i]).st_size;
    return size;
}
