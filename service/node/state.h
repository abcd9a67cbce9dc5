/* What the requests of a node share. */
#pragma once

#include "service/builders/builders.h"
#include "service/http/front.h"

typedef struct NodeConfig {
    HttpConfig http;
    ToolchainOptions tools;
    uint64_t workers;
    uint64_t queue;
    Milliseconds timeout;
} NodeConfig;

typedef struct GpuNode {
    const NodeConfig *config;
    Builders *builders; /* of this machine */
    Pool *pool;
    int stop; /* becomes readable when builds must end */

    _Atomic uint64_t builds; /* running or waiting */
    _Atomic uint64_t outcomes[BUILD_CANCELLED + 1];
    Histogram durations;
} GpuNode;

Application node_application(GpuNode *node);
