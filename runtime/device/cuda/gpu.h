/* What the files of the CUDA back end share. */
#pragma once

#include "runtime/device/backend.h"
#include "runtime/device/cuda/driver.h"

typedef struct Gpu {
    Device base;
    int handle;
    CudaContext context; /* the primary one, which CUDA's libraries use too */
    size_t max_pitch;
    size_t heap_size;
    atomic_bool has_heap;
} Gpu;

/* Each thread has a current context, which other libraries may change: every call starts here. */
static inline bool gpu_enter(const Device *device)
{
    return CUDA_CALL(cuCtxSetCurrent, ((const Gpu *)device)->context);
}

/* Work with no queue goes to the default stream, and so follows that of CUDA's libraries. */
static inline CudaStream gpu_stream(const DeviceQueue *queue)
{
    return queue ? queue->stream : NULL;
}

static inline void *gpu_pointer(CudaAddress address)
{
    return (void *)(uintptr_t)address; /* NOLINT(performance-no-int-to-ptr) */
}

DeviceModule *acckiln_gpu_load(Device *device, const ModulePart *parts, size_t count, bool link);
void acckiln_gpu_unload(DeviceModule *module);
void *acckiln_gpu_variable(DeviceModule *module, const char *name);
DeviceKernel *acckiln_gpu_kernel(DeviceModule *module, const KernelInfo *info);
bool acckiln_gpu_launch(DeviceKernel *kernel, DeviceQueue *queue, const LaunchGrid *grid,
                        const uint64_t *arguments);
