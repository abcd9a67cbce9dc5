/* What all requests of `acckiln serve` share. */
#pragma once

#include "service/jobs/jobs.h"

typedef struct Service {
    const Config *config;
    WorkerImage image;
    Catalog catalog;
    Jobs *jobs;
    _Atomic uint64_t hits, misses;
} Service;
