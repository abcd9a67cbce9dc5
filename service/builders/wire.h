/* What a node and a service say to each other. docs/gpu-node.md describes it. */
#pragma once

#include "api/reply.h"
#include "toolchain/build.h"

#define WIRE_BUILD_PATH "/v1/build"
#define WIRE_STATUS_PATH "/v1/toolchain"
#define WIRE_IDENTITY_HEADER "X-Toolchain"

typedef struct NodeStatus {
    ToolchainInfo toolchain;
    uint64_t slots;    /* builds that can run at once */
    uint64_t builds;   /* running or waiting */
    uint32_t instance; /* random; tells apart the processes behind one URL */
} NodeStatus;

/* The readers trust nothing, and return false for what a node would not have sent. */

Reply wire_write_status(const NodeStatus *status);
bool wire_read_status(Str body, NodeStatus *status);

/* What an image's kernels use, as the items of an array. The cache holds the same. */
void wire_write_usage(cJSON *kernels, const BuiltImage *image);
bool wire_read_usage(const cJSON *kernels, BuiltImage *image);

/* The images of a build that succeeded, and the node's status after it. */
Reply wire_write_images(const BuildRequest *request, const BuildResult *result,
                        const NodeStatus *status);
bool wire_read_images(Str body, const BuildRequest *request, BuildResult *result,
                      NodeStatus *status);

/* The problem for a build that failed. Any reply that is not a 200 reads as some failure. */
Reply wire_write_failure(const BuildResult *result);
void wire_read_failure(long http_status, Str body, BuildResult *result);
