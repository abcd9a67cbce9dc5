/* The sandboxed workers and the line for them, in which clients take turns. While large work runs,
 * one more worker takes only small work, so that never waits behind it. */
#pragma once

#include "service/jobs/ticket.h"
#include "service/line.h"
#include "service/sandbox/runner.h"

typedef struct Workers Workers;

/* The caller sets the first five fields, zeros the rest, and keeps it alive until `done`. */
typedef struct Work {
    Assignment assignment;
    /* Called just before the work starts; may be NULL. If it returns false, that is the end. */
    bool (*is_still_wanted)(void *user);
    /* Called from any thread. Takes over the product. */
    void (*done)(void *user, Product product);
    void *user;
    const Ticket *ticket;

    Milliseconds start_by;
    LinePlace place;
} Work;

typedef struct WorkerCounts {
    uint64_t queued;
    uint64_t running;
    uint64_t started; /* since the server started, as are the rest */
    uint64_t deaths;
    uint64_t timeouts;
} WorkerCounts;

/* Logs why it fails. */
Workers *workers_start(const Config *config, const WorkerImage *image);

void workers_submit(Workers *workers, Work *work);

/* Ends the work that is cancelled or has waited too long, and moves what has a new client. */
void workers_sweep(Workers *workers);

WorkerCounts workers_count(Workers *workers);

/* Both accept NULL. `workers_stop` ends the work there is, and refuses what comes later. */
void workers_stop(Workers *workers);
void workers_free(Workers *workers);
