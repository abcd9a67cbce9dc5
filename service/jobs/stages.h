/* The way of one request to its result:
 *
 *     text           worker -> cache
 *     PTX or cubin   worker (kernels) -> device build -> cache
 *     offload        worker (kernels and host module) -> device build -> embedding -> cache
 *
 * Each stage hands the job to the next one's thread, so none is held while another works. */
#pragma once

#include "api/request.h"
#include "service/jobs/builds.h"
#include "service/jobs/outcome.h"
#include "service/jobs/workers.h"
#include "toolchain/offload.h"

/* What does the work. */
typedef struct Plant {
    Catalog *catalog;
    Workers *workers;
    Builds *builds;
    Keeper *keeper;
} Plant;

/* The caller sets the first six fields, and zeros the rest. */
typedef struct Stages {
    Plant *plant;
    CompileRequest request;
    Digest key;
    /* Called once, from any thread, when the outcome is set. */
    void (*done)(void *user);
    void *user;
    const Ticket *ticket;
    Outcome outcome;

    Work work;
    Product device_code;
    OffloadParts parts; /* of that */
    BuildOrder order;
    CacheEntry entry;
    Deposit deposit;
} Stages;

void stages_begin(Stages *stages);

/* Also releases the request and the outcome. */
void stages_release(Stages *stages);
