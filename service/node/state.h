/* What the requests of a node share. */
#pragma once

#include "service/builders/builders.h"
#include "service/http/front.h"
#include "service/quota.h"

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
    uint32_t instance;
    ThreadPool *pool;
    int stop; /* becomes readable when builds must end */

    pthread_mutex_t lock; /* for the quota */
    Quota quota;
    _Atomic uint64_t outcomes[BUILD_CANCELLED + 1];
    Histogram durations;
} GpuNode;

Application node_application(GpuNode *node);
