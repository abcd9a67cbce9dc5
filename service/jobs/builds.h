/* Device builds in flight. A team's orders for the same kernels and targets share one; the cache is
 * asked before the tools are; clients take turns; and a build waits on a thread of its own, so it
 * holds no worker. */
#pragma once

#include "service/config.h"
#include "service/jobs/images.h"
#include "service/jobs/keeper.h"
#include "service/jobs/ticket.h"
#include "service/metrics.h"

typedef struct Builds Builds;

/* The caller sets all but the last field, and keeps it and what it names alive until `done`. */
typedef struct BuildOrder {
    Str kernels;
    const TargetList *targets;
    /* Called from any thread. The result lasts only for the call. */
    void (*done)(void *user, const BuildResult *result);
    void *user;
    const Ticket *ticket;
    struct BuildOrder *next;
} BuildOrder;

typedef struct BuildCounts {
    uint64_t queued;
    uint64_t running;
    uint64_t started; /* since the server started, as are the rest */
    uint64_t failed;
    uint64_t spared;        /* orders that the cache or another order's build answered */
    uint64_t source_stages; /* which are not among the builds above */
    const Histogram *durations;
} BuildCounts;

/* Logs why it fails. */
Builds *builds_start(const Config *config, Catalog *catalog, Keeper *keeper);

/* Reads the cache in the caller's thread. */
void builds_submit(Builds *builds, BuildOrder *order);

/* Ends the builds whose orders are all cancelled, and those that have waited too long. */
void builds_sweep(Builds *builds);
BuildCounts builds_count(Builds *builds);

/* Both accept NULL. Stopping ends the builds; do it before the keeper is stopped. */
void builds_stop(Builds *builds);
void builds_free(Builds *builds);
