/* What all requests of `acckiln serve` share. */
#pragma once

#include "service/jobs/jobs.h"

typedef struct NodeToken {
    struct NodeToken *former; /* is kept, since a request may still use it */
    char text[];
} NodeToken;

typedef struct Service {
    const Config *config;
    WorkerImage image;
    Catalog catalog;
    NodeToken *node_token; /* NULL for none */
    Jobs *jobs;
    _Atomic uint64_t hits, misses;
} Service;
