/* The jobs in flight. Identical requests wait for one job; a thread for each worker takes jobs from
 * a bounded queue; one more thread stores results, many to a commit, before anyone is answered. */
#pragma once

#include "service/runner.h"
#include "storage/cache.h"

typedef struct Jobs Jobs;

typedef struct Waiter {
    /* Called once, from any thread, when `outcome` is set. The waiter then owns the outcome. */
    void (*wake)(void *user);
    void *user;
    Outcome outcome;
    struct Waiter *next;
} Waiter;

typedef struct JobCounts {
    uint64_t queued;
    uint64_t running;
    uint64_t waiters;
    uint64_t started; /* since the server started */
} JobCounts;

/* Logs why it fails. The cache needs a reader for each worker. */
Jobs *jobs_start(const Config *config, const WorkerImage *image, Cache *cache);

/* `request` must last until the waiter wakes, which may be before this returns. */
void jobs_submit(Jobs *jobs, const Digest *key, const CompileRequest *request, Waiter *waiter);

JobCounts jobs_count(Jobs *jobs);

/* Cancels what is left and wakes every waiter. Later submissions are refused. */
void jobs_stop(Jobs *jobs);
void jobs_free(Jobs *jobs);
