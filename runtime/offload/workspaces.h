/* The device memory in which a launch has its threads' and gangs' arrays of run-time size. It is
 * one block of the pool, so a launch that is repeated allocates nothing. */
#pragma once

#include "runtime/offload/unit.h"

typedef struct LaunchBuffers {
    const uint64_t *arguments; /* for the launch */
    uint64_t *copy;
    void *memory;
} LaunchBuffers;

/* Sets the request's gangs, if it leaves them open, to as many as there is room for. */
LaunchBuffers acckiln_workspaces_begin(const Directive *directive, const DeviceKernel *kernel,
                                       const char *signature, LaunchRequest *request,
                                       const uint64_t *arguments);
/* After the launch, which may still be queued. */
void acckiln_workspaces_end(const Directive *directive, LaunchBuffers spaces);
