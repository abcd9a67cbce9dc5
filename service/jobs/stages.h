/* The way of one request to its result:
 *
 *     text           worker -> cache
 *     PTX or cubin   worker (kernels) -> device build -> cache
 *     offload        worker (kernels) -> device build -> worker (host module, with images) -> cache
 *
 * Each stage hands the job to the next one's thread, so none is held while another works. */
#pragma once

#include "api/request.h"
#include "service/jobs/builds.h"
#include "service/jobs/outcome.h"
#include "service/jobs/workers.h"

/* What does the work. */
typedef struct Plant {
    Catalog *catalog;
    Workers *workers;
    Builds *builds;
    Keeper *keeper;
    _Atomic uint64_t awaiting_builds; /* jobs */
} Plant;

/* The caller sets the first five fields, and zeros the rest. */
typedef struct Stages {
    Plant *plant;
    CompileRequest request;
    Digest key;
    /* Called once, from any thread, when the outcome is set. */
    void (*done)(void *user);
    void *user;
    Outcome outcome;

    Work work;
    Product device_code; /* the kernels, a NUL and the manifest */
    BuildOrder order;
    Blob *image_bytes[BUILD_MAX_TARGETS];
    DeviceImage images[BUILD_MAX_TARGETS];
    cJSON *remarks; /* of ptxas */
    CacheEntry entry;
    Deposit deposit;
} Stages;

void stages_begin(Stages *stages);

/* Also releases the request and the outcome. */
void stages_release(Stages *stages);
