/* The sandboxed workers and the line for them. Work starts in the order of its coming. While large
 * work runs, one more worker takes only small work, so that never waits behind it. */
#pragma once

#include <sys/queue.h>

#include "service/sandbox/runner.h"

typedef struct Workers Workers;

/* The caller sets the first four fields, and keeps it alive until `done`. */
typedef struct Work {
    Assignment assignment;
    /* Called just before the work starts; may be NULL. If it returns false, that is the end. */
    bool (*is_still_wanted)(void *user);
    /* Called from any thread. Takes over the product. */
    void (*done)(void *user, Product product);
    void *user;

    Milliseconds start_by;
    STAILQ_ENTRY(Work) in_line;
} Work;

typedef struct WorkerCounts {
    uint64_t queued;
    uint64_t running;
    uint64_t started; /* since the server started, as are the rest */
    uint64_t deaths;
    uint64_t timeouts;
} WorkerCounts;

/* `cancel` becomes readable when running work should be given up. Logs why it fails. */
Workers *workers_start(const Config *config, const WorkerImage *image, int cancel);

void workers_submit(Workers *workers, Work *work);

/* Refuses the work that has waited too long. */
void workers_expire(Workers *workers);

WorkerCounts workers_count(Workers *workers);

/* Both accept NULL. `workers_stop` refuses the waiting work, and all that comes later. */
void workers_stop(Workers *workers);
void workers_free(Workers *workers);
