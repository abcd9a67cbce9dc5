/* Threads that run tasks in the order of their coming. A thread starts when it is first needed. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/queue.h>

typedef struct Pool Pool;

/* The caller keeps it alive until `run` is called. */
typedef struct Task {
    void (*run)(void *user);
    void *user;
    STAILQ_ENTRY(Task) in_line;
} Task;

typedef struct PoolCounts {
    size_t queued;
    size_t running;
} PoolCounts;

/* Logs why it fails. */
Pool *pool_start(size_t most_threads);

/* After `pool_stop`, this runs the task itself. */
void pool_submit(Pool *pool, Task *task);

PoolCounts pool_count(Pool *pool);

/* Takes the next task out of the line if `is_due` says so of its `user`; else returns NULL. */
Task *pool_withdraw(Pool *pool, bool (*is_due)(const void *user));

/* Both accept NULL. `pool_stop` returns when every task has run. */
void pool_stop(Pool *pool);
void pool_free(Pool *pool);
