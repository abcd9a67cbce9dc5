/* Test kernels are C, built with the device library for each kind of device. */
#pragma once

#include "runtime/kernel/primitives.h"
#include "runtime/kernel/threads.h"

#ifdef __NVPTX__
#define KERNEL __attribute__((device_kernel)) void
#else
#define KERNEL void
#endif

static inline int32_t thread_count(void)
{
    return acckiln_workers() * acckiln_lanes();
}

static inline int32_t thread_number(void)
{
    return acckiln_worker() * acckiln_lanes() + acckiln_lane();
}

static inline int32_t gang_number(void)
{
    return (acckiln_gang(2) * acckiln_gangs(1) + acckiln_gang(1)) * acckiln_gangs(0) +
           acckiln_gang(0);
}

static inline int32_t global_number(void)
{
    return gang_number() * thread_count() + thread_number();
}
