/* Everything that changes the entries: inserts, times of use and eviction. */
#pragma once

#include "storage/hot.h"
#include "storage/transaction.h"

enum {
    WRITER_USE_SLOTS = 16384
};

typedef enum WriterStatement {
    WRITER_REMOVE,
    WRITER_INSERT_ENTRY,
    WRITER_INSERT_VALUE,
    WRITER_READ_BACK,
    WRITER_TOUCH,
    WRITER_FIND_OLDEST,
    WRITER_STATEMENT_COUNT,
} WriterStatement;

typedef struct EntryUse {
    _Atomic int64_t id; /* 0 for none */
    _Atomic int64_t time;
} EntryUse;

typedef struct Writer {
    Transactions transactions;
    sqlite3_stmt *statements[WRITER_STATEMENT_COUNT];
    Hot *hot; /* loses what is evicted; may be NULL */

    /* Hits not yet written, by id. Two that share a slot lose one's turn in the eviction order,
     * which is cheaper than making hits wait. */
    EntryUse uses[WRITER_USE_SLOTS];
    /* Microseconds since 1970, except that each use adds one and that it never goes back. */
    _Atomic int64_t clock;

    _Atomic int64_t entries;
    _Atomic uint64_t evictions;
    int64_t data_version; /* when `entries` was counted; 0 if it must be counted again */
} Writer;

/* `writer` starts as zeros or closed. Call `writer_close` whether or not this succeeds. */
int writer_open(Writer *writer, const Database *database, Shares shares);
void writer_close(Writer *writer);

/* Any thread may call this. */
void writer_note_use(Writer *writer, int64_t id);

/* Writes the uses noted so far, and catches up with the time and with other processes' changes. */
int writer_refresh(Writer *writer);

/* Stores packed values, evicting so that the database stays within `limit` bytes. */
int writer_store(Writer *writer, const CacheEntry *entries, size_t count, uint64_t limit);

/* Evicts the entries last used before `time`, then until the database fits in `limit` bytes, and
 * cuts the free pages off the file. */
int writer_shrink(Writer *writer, uint64_t limit, int64_t time);

int64_t writer_time_now(void);
