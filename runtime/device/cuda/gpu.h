/* What the files of the CUDA back end share. */
#pragma once

#include "runtime/device/backend.h"
#include "runtime/device/cuda/driver.h"

/* The pinned memory through which a stream's copies pass: see copy.c. */
typedef struct Stage {
    pthread_mutex_t lock; /* taken after the device's */
    char *buffer;         /* NULL until it is needed */
    /* Only the default stream has these. */
    size_t used;
    struct Piece *first_download, *last_download;
} Stage;

typedef struct Gpu {
    Device base;
    int number, handle;
    CudaContext context; /* the primary one, which CUDA's libraries use too */
    Stage stage;
    pthread_mutex_t code_lock; /* of the stack's size and of these two; taken before the device's */
    CudaModule pack_module;
    CudaFunction pack;
} Gpu;

typedef struct GpuQueue {
    DeviceQueue base;
    Stage stage;
} GpuQueue;

/* Makes the device's context the thread's current one. Every use of the driver starts here. */
bool acckiln_gpu_enter(const Device *device);

/* Work with no queue goes to the default stream, and so follows that of CUDA's libraries. */
static inline CudaStream gpu_stream(const DeviceQueue *queue)
{
    return queue ? queue->stream : NULL;
}

static inline void *gpu_pointer(CudaAddress address)
{
    return (void *)(uintptr_t)address; /* NOLINT(performance-no-int-to-ptr) */
}

/* copy.c */
bool acckiln_gpu_copy(Device *device, DeviceQueue *queue, const LaidOutCopy *copy);
bool acckiln_gpu_finish(Device *device, DeviceQueue *queue);
/* Its stream must be idle. */
void acckiln_gpu_drop_stage(Stage *stage);

/* code.c */
bool acckiln_gpu_set_heap(Device *device, size_t *size);
/* `bytes` are aligned, and end in a NUL. */
bool acckiln_gpu_load_bytes(Device *device, CudaModule *module, const void *bytes);
DeviceModule *acckiln_gpu_load(Device *device, const ModulePart *parts, size_t count, bool link);
void acckiln_gpu_unload(DeviceModule *module);
void *acckiln_gpu_variable(DeviceModule *module, const char *name);
DeviceKernel *acckiln_gpu_kernel(DeviceModule *module, const KernelInfo *info);
bool acckiln_gpu_launch(DeviceKernel *kernel, DeviceQueue *queue, const LaunchGrid *grid,
                        const uint64_t *arguments);
