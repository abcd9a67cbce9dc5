/* Threads that run tasks while their clients take turns. A thread starts when it is first needed.
 */
#pragma once

#include "service/line.h"

typedef struct ThreadPool ThreadPool;

/* The caller sets the first three fields, zeros the rest, and keeps it alive until `run` is called.
 */
typedef struct Task {
    void (*run)(void *user);
    void *user;
    Client client;
    LinePlace place;
} Task;

typedef struct PoolCounts {
    size_t queued;
    size_t running;
} PoolCounts;

/* `width` tasks run at once, and one more for a client that has none running: a job of several
 * stages would otherwise wait for another's task before each. Logs why it fails. */
ThreadPool *pool_start(size_t width);

/* After `pool_stop`, this runs the task itself. */
void pool_submit(ThreadPool *pool, Task *task);

PoolCounts pool_count(ThreadPool *pool);

/* If the task still waits, lets it take this client's turns where that shortens its wait. */
void pool_promote(ThreadPool *pool, Task *task, Client client);

/* Takes a task out of the line if `is_due` says so of its `user`; else returns NULL. */
Task *pool_withdraw(ThreadPool *pool, bool (*is_due)(const void *user));

/* Both accept NULL. `pool_stop` returns when every task has run. */
void pool_stop(ThreadPool *pool);
void pool_free(ThreadPool *pool);
