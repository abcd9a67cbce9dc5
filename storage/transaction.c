#include "storage/transaction.h"

#include <sys/param.h>

enum {
    MAX_LOG_SIZE = 8 << 20,
    MAX_VALUE_SIZE = 512 << 20,
    /* An entry is in two tables and two indexes, and in the map of pages. */
    ROWS_COST = 5 * DATABASE_PAGE_SIZE,
    /* What a full disk must leave us, since evicting is writing too. */
    LOG_RESERVE = 1 << 20,
};

/* The log takes its share, then a transaction of one more share and a value. The third share
 * covers its headers and its index. */
Shares shares_of(uint64_t cache_size)
{
    uint64_t log = MIN(cache_size / 16, MAX_LOG_SIZE), value = MIN(cache_size / 8, MAX_VALUE_SIZE);
    return (Shares){cache_size - 3 * log - value, log, value};
}

/* Setting this hook also turns off SQLite's own checkpoints, which never restart a log that has
 * a steady stream of readers. */
static int note_log_size(void *user, sqlite3 *connection, const char *name, int pages)
{
    (void)connection;
    (void)name;
    Transactions *transactions = user;
    transactions->log_size = transactions->logged = (uint64_t)pages * DATABASE_PAGE_SIZE;
    return SQLITE_OK;
}

static void reserve_log(const Transactions *transactions)
{
    database_reserve_log(transactions->database, MIN(2 * transactions->shares.log, LOG_RESERVE));
}

int transactions_open(Transactions *transactions, const Database *database, Shares shares)
{
    *transactions = (Transactions){.database = database, .shares = shares};
    int status = database_connect(database, database->role, &transactions->connection);
    if (status != SQLITE_OK)
        return status;
    sqlite3_wal_hook(transactions->connection, note_log_size, transactions);
    FileSize size;
    status = transaction_measure(transactions, &size);
    if (status != SQLITE_OK)
        return status;
    transactions->reserved = size.total;
    /* A killed process may have left a full log. */
    transactions->log_size = shares.log;
    reserve_log(transactions);
    return sql_run(transactions->connection, "PRAGMA journal_size_limit = %lld",
                   2 * (long long)shares.log);
}

void transactions_close(Transactions *transactions)
{
    sqlite3_close(transactions->connection);
    transactions->connection = NULL;
}

int transaction_measure(Transactions *transactions, FileSize *size)
{
    int64_t pages = 0, free_pages = 0;
    int status = sql_integer(transactions->connection, "PRAGMA page_count", &pages);
    if (status == SQLITE_OK)
        status = sql_integer(transactions->connection, "PRAGMA freelist_count", &free_pages);
    size->total = (uint64_t)pages * DATABASE_PAGE_SIZE;
    size->in_use = (uint64_t)(pages - free_pages) * DATABASE_PAGE_SIZE;
    return status;
}

static int checkpoint(Transactions *transactions, int mode)
{
    int status = database_take_turn(transactions->database);
    if (status != SQLITE_OK)
        return status;
    status = sqlite3_wal_checkpoint_v2(transactions->connection, NULL, mode, NULL, NULL);
    if (status == SQLITE_OK) {
        transactions->log_size = transactions->logged = 0;
        reserve_log(transactions);
    }
    database_end_turn(transactions->database);
    return status;
}

/* Writing over the old log is faster than growing a new one, so it is cut only when large. */
int transactions_checkpoint(Transactions *transactions, uint64_t bytes)
{
    if (transactions->log_size < bytes)
        return SQLITE_OK;
    bool is_large = transactions->log_size > 2 * transactions->shares.log;
    return checkpoint(transactions,
                      is_large ? SQLITE_CHECKPOINT_TRUNCATE : SQLITE_CHECKPOINT_RESTART);
}

int transactions_empty_log(Transactions *transactions)
{
    return checkpoint(transactions, SQLITE_CHECKPOINT_TRUNCATE);
}

static int begin(Transactions *transactions)
{
    /* While another program's read pins the log, nothing is added to it. */
    int status = transactions_checkpoint(transactions, transactions->shares.log);
    if (status == SQLITE_OK)
        status = database_take_turn(transactions->database);
    transactions->has_turn = status == SQLITE_OK;
    transactions->spent = 0;
    return status != SQLITE_OK ? status : sql_run(transactions->connection, "BEGIN IMMEDIATE");
}

int transaction_spend(Transactions *transactions, uint64_t bytes)
{
    bytes += ROWS_COST;
    int status = SQLITE_OK;
    if (transactions->spent + bytes > transactions->shares.log + transactions->shares.largest_value)
        status = transaction_end(transactions, status);
    if (status == SQLITE_OK && !transactions->has_turn)
        status = begin(transactions);
    transactions->spent += bytes;
    return status;
}

/* A log with pages that the database has no room for could never be checkpointed, and then nothing
 * could be evicted either. */
static int commit(Transactions *transactions)
{
    FileSize size;
    int status = transaction_measure(transactions, &size);
    if (status == SQLITE_OK)
        status = database_reserve(transactions->database, transactions->reserved, size.total);
    if (status == SQLITE_OK)
        status = sql_run(transactions->connection, "COMMIT");
    if (status == SQLITE_OK)
        transactions->reserved = size.total;
    return status;
}

int transaction_end(Transactions *transactions, int status)
{
    if (!transactions->has_turn)
        return status;
    if (status == SQLITE_OK)
        status = commit(transactions);
    if (!sqlite3_get_autocommit(transactions->connection))
        sql_run(transactions->connection, "ROLLBACK");
    database_end_turn(transactions->database);
    transactions->has_turn = false;
    return status;
}
