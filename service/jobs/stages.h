/* The way of one request to its result:
 *
 *     text           worker -> cache
 *     PTX or cubin   worker (kernels) -> device build -> cache
 *     offload        worker (kernels and host module) -> device build -> embedding -> cache
 *
 * Fortran first goes through flang's front stage, and an object last through its back stage, by
 * a plan that its driver has made. These are builds too, cached under their own inputs.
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

/* What flang's stages keep. */
typedef struct SourceStages {
    Str uploads; /* that are still to be stored */
    CacheEntry entries[DEPOSIT_MAX_ENTRIES];
    Blob *values[DEPOSIT_MAX_ENTRIES];
    Blob *order;               /* the last */
    Blob *plan, *front, *back; /* reports */
    Digest identity;           /* of the tools of the front stage */
    cJSON *diagnostics;        /* of the passes */
    Milliseconds device_time;
} SourceStages;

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
    SourceStages source;
} Stages;

void stages_begin(Stages *stages);

/* Also releases the request and the outcome. */
void stages_release(Stages *stages);
