/* The jobs in flight, within the bounds of the queue. Identical requests wait for one job, and its
 * result is in the cache before anyone is answered. */
#pragma once

#include "service/http/budget.h"
#include "service/jobs/stages.h"

typedef struct Jobs Jobs;

typedef struct Submission {
    Digest key;
    CompileRequest request;
    Budget *budget; /* to which `charge` goes back when the source is freed */
    uint64_t charge;
} Submission;

typedef struct Waiter {
    /* Called once, from any thread, when `outcome` is set. The waiter then owns the outcome. */
    void (*wake)(void *user);
    void *user;
    Outcome outcome;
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

/* For a detached job that has ended with something that the cache lacks, sets `*outcome`. */
JobState jobs_poll(Jobs *jobs, const Digest *key, Outcome *outcome);

JobCounts jobs_count(Jobs *jobs);

/* Cancels what is left and wakes every waiter. Later submissions are refused. */
void jobs_stop(Jobs *jobs);

/* Accepts NULL. */
void jobs_free(Jobs *jobs);
