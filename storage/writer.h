/* Everything that changes the database: inserts, times of use, eviction and checkpoints. Functions
 * that return int give an SQLite result code. */
#pragma once

#include "storage/database.h"

enum {
    WRITER_USE_SLOTS = 16384
};

typedef enum WriterStatement {
    WRITER_REMOVE,
    WRITER_INSERT_ENTRY,
    WRITER_INSERT_VALUE,
    WRITER_TOUCH,
    WRITER_EVICT,
    WRITER_STATEMENT_COUNT,
} WriterStatement;

typedef struct Use {
    _Atomic int64_t id; /* 0 for none */
    _Atomic int64_t time;
} Use;

typedef struct Writer {
    sqlite3 *connection;
    sqlite3_stmt *statements[WRITER_STATEMENT_COUNT];

    /* How the cache's size is shared out, in bytes. */
    uint64_t database_limit;
    uint64_t log_limit; /* the log is checkpointed beyond this */
    uint64_t largest_commit;
    uint64_t log_size;

    /* Hits not yet written, by id. Two that share a slot lose one's turn in the eviction order,
     * which is cheaper than making hits wait. */
    Use uses[WRITER_USE_SLOTS];
    atomic_bool has_uses;
    _Atomic int64_t clock; /* counts uses, so a step of the wall clock cannot reorder them */
} Writer;

/* `writer` starts as zeros or closed. Call `writer_close` whether or not this succeeds. */
int writer_open(Writer *writer, const Database *database, uint64_t cache_size);
void writer_close(Writer *writer);

/* Any thread may call this. */
void writer_note_use(Writer *writer, int64_t id);

/* Writes the uses noted so far and the entries, whose values add up to `largest_commit` at most,
 * and evicts what no longer fits. */
int writer_commit(Writer *writer, const CacheEntry *entries, size_t count);

/* Starts the log afresh if it has reached its limit. */
int writer_checkpoint(Writer *writer);
