/* What all requests of `acckiln serve` share. */
#pragma once

#include "service/jobs.h"

typedef struct Service {
    const Config *config;
    WorkerImage image;
    Cache *cache;
    Jobs *jobs;
} Service;
