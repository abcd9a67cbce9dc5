/* The jobs in flight, within the bounds of the queue. Identical requests wait for one job, and its
 * result is in the cache before anyone is answered. A job that nobody wants any more is cancelled.
 */
#pragma once

#include "service/http/budget.h"
#include "service/jobs/stages.h"

typedef struct Jobs Jobs;

typedef struct Submission {
    Digest key;
    CompileRequest request;
    Client client;
    Charge charge; /* is released when the source is freed */
} Submission;

typedef struct Waiter {
    /* Called once, from any thread, when `outcome` is set. The waiter then owns the outcome. */
    void (*wake)(void *user);
    void *user;
    Outcome outcome;
    struct Job *job; /* while it waits */
    struct Waiter *next;
} Waiter;

typedef enum JobState {
    JOB_UNKNOWN,
    JOB_IN_FLIGHT,
    JOB_ENDED,
} JobState;

typedef struct JobCounts {
    uint64_t in_flight;
    uint64_t waiters;
    uint64_t cancelled; /* since the server started */
    WorkerCounts workers;
    BuildCounts builds;
} JobCounts;

/* Logs why it fails. The cache needs this many readers. */
Jobs *jobs_start(const Config *config, const WorkerImage *image, Catalog *catalog);
size_t jobs_cache_readers(const Config *config);

/* These take over the submission. The waiter may wake before the first returns. The second is for a
 * client that will poll; it returns false, with a problem, if the job is refused. */
void jobs_submit(Jobs *jobs, Submission *submission, Waiter *waiter);
bool jobs_submit_detached(Jobs *jobs, Submission *submission, Reply *problem);

/* Wakes the waiter with a problem, unless it does not wait yet or is about to wake. */
void jobs_leave(Jobs *jobs, Waiter *waiter);

/* Takes back the client's detached submission. Returns false if it has none in flight. */
bool jobs_delete(Jobs *jobs, const Digest *key, Client client);

/* For a detached job that has ended with something that the cache lacks, sets `*outcome`. */
JobState jobs_poll(Jobs *jobs, const Digest *key, Outcome *outcome);

JobCounts jobs_count(Jobs *jobs);
uint64_t jobs_count_of(Jobs *jobs, Client client);

/* Cancels what is left and wakes every waiter. Later submissions are refused. */
void jobs_stop(Jobs *jobs);

/* Accepts NULL. */
void jobs_free(Jobs *jobs);
