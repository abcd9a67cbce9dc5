/* The connection that writes, and the share of the cache's size that its log takes. Work says what
 * it will add to the log, and is cut into transactions that fit. */
#pragma once

#include "storage/database.h"

/* How the cache's size is shared out, in bytes. */
typedef struct Shares {
    uint64_t database;
    uint64_t log; /* is checkpointed beyond this, and may grow by one transaction more */
    uint64_t largest_value;
} Shares;

Shares shares_of(uint64_t cache_size);

typedef struct FileSize {
    uint64_t total;
    uint64_t in_use;
} FileSize;

typedef struct Transactions {
    const Database *database;
    sqlite3 *connection;
    Shares shares;
    uint64_t log_size; /* as we must assume */
    uint64_t logged;   /* as we know */
    uint64_t reserved; /* how much of the database has disk blocks */
    uint64_t spent;    /* by the open transaction */
    bool has_turn;
} Transactions;

/* Call `transactions_close` whether or not this succeeds. */
int transactions_open(Transactions *transactions, const Database *database, Shares shares);
void transactions_close(Transactions *transactions);

/* Call before each change to one entry, with the size of what it writes beside the entry's rows.
 * Begins a transaction, after committing one that is full. */
int transaction_spend(Transactions *transactions, uint64_t bytes);

/* Commits if `status` is SQLITE_OK, and rolls back otherwise. */
int transaction_end(Transactions *transactions, int status);

int transaction_measure(Transactions *transactions, FileSize *size);

/* Outside a transaction: starts the log afresh if it holds at least `bytes`. */
int transactions_checkpoint(Transactions *transactions, uint64_t bytes);

/* The same at any size, and gives the space of the log back. */
int transactions_empty_log(Transactions *transactions);
