/* NVIDIA GPUs: devices, memory and streams. */
#include "runtime/device/cuda/gpu.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_WAVES = 32,
};

/* Each thread has a current context, which other libraries may change. NULL if it is in doubt. */
static _Thread_local CudaContext current;

/* Of the GPUs that were made current. Each is retained once, until its device is closed. */
static CudaContext chosen[MAX_GPUS];
static pthread_mutex_t chosen_lock = PTHREAD_MUTEX_INITIALIZER;

void acckiln_device_doubt_current(void)
{
    current = NULL;
}

static bool enter_context(CudaContext context)
{
    if (current != context)
        current = CUDA_CALL(cuCtxSetCurrent, context) ? context : NULL;
    return current;
}

bool acckiln_gpu_enter(const Device *device)
{
    return enter_context(((const Gpu *)device)->context);
}

static bool make_current(int number)
{
    int handle;
    pthread_mutex_lock(&chosen_lock);
    bool is_current =
        (chosen[number] || (CUDA_CALL(cuDeviceGet, &handle, number) &&
                            CUDA_CALL(cuDevicePrimaryCtxRetain, &chosen[number], handle))) &&
        enter_context(chosen[number]);
    pthread_mutex_unlock(&chosen_lock);
    return is_current;
}

static int count_devices(void)
{
    int count;
    if (!acckiln_cuda_start() || !CUDA_CALL(cuDeviceGetCount, &count))
        return 0;
    if (count == 0)
        acckiln_device_fail("the CUDA driver finds no GPU");
    return count < MAX_GPUS ? count : MAX_GPUS;
}

static bool describe(int number, DeviceProperties *properties)
{
    *properties = (DeviceProperties){.vendor = "NVIDIA"};
    int handle, version, major, minor;
    if (!CUDA_CALL(cuDeviceGet, &handle, number) || !CUDA_CALL(cuDriverGetVersion, &version) ||
        !CUDA_CALL(cuDeviceGetName, properties->name, sizeof properties->name, handle) ||
        !CUDA_CALL(cuDeviceTotalMem, &properties->memory, handle) ||
        !CUDA_CALL(cuDeviceGetAttribute, &major, CUDA_CAPABILITY_MAJOR, handle) ||
        !CUDA_CALL(cuDeviceGetAttribute, &minor, CUDA_CAPABILITY_MINOR, handle))
        return false;
    snprintf(properties->arch, sizeof properties->arch, "sm_%d", major * 10 + minor);
    snprintf(properties->driver, sizeof properties->driver, "CUDA %d.%d", version / 1000,
             version % 1000 / 10);
    return true;
}

static void close_device(Device *device)
{
    Gpu *gpu = (Gpu *)device;
    acckiln_gpu_enter(device);
    if (device->shared_memory)
        acckiln_cuda.cuMemFreeHost(device->shared_memory);
    if (gpu->pack_module)
        acckiln_cuda.cuModuleUnload(gpu->pack_module);
    acckiln_gpu_drop_stage(&gpu->stage);
    pthread_mutex_destroy(&gpu->code_lock);

    pthread_mutex_lock(&chosen_lock);
    if (chosen[gpu->number])
        acckiln_cuda.cuDevicePrimaryCtxRelease(gpu->handle);
    chosen[gpu->number] = NULL;
    pthread_mutex_unlock(&chosen_lock);
    acckiln_cuda.cuDevicePrimaryCtxRelease(gpu->handle);
    acckiln_device_doubt_current();
}

static Device *open_device(int number)
{
    Gpu *gpu = acckiln_zeroed(sizeof *gpu);
    int processors;
    if (!gpu || !CUDA_CALL(cuDeviceGet, &gpu->handle, number) ||
        !CUDA_CALL(cuDeviceGetAttribute, &processors, CUDA_PROCESSOR_COUNT, gpu->handle) ||
        !CUDA_CALL(cuDevicePrimaryCtxRetain, &gpu->context, gpu->handle)) {
        free(gpu);
        return NULL;
    }
    gpu->number = number;
    gpu->base.processors = (uint32_t)processors;
    gpu->base.max_waves = MAX_WAVES;
    pthread_mutex_init(&gpu->stage.lock, NULL);
    pthread_mutex_init(&gpu->code_lock, NULL);
    return &gpu->base;
}

static bool finish_all(Device *device)
{
    return acckiln_gpu_enter(device) &&
           acckiln_cuda_check(acckiln_cuda.cuCtxSynchronize(), "cuCtxSynchronize");
}

static void *allocate(Device *device, size_t size)
{
    CudaAddress address;
    return acckiln_gpu_enter(device) && CUDA_CALL(cuMemAlloc, &address, size) ? gpu_pointer(address)
                                                                              : NULL;
}

/* With unified addressing, kernels reach page-locked memory by the host's address. */
static void *allocate_shared(Device *device, size_t size)
{
    void *address;
    return acckiln_gpu_enter(device) && CUDA_CALL(cuMemAllocHost, &address, size)
               ? memset(address, 0, size)
               : NULL;
}

static void release(Device *device, void *address, size_t size)
{
    (void)size;
    if (acckiln_gpu_enter(device))
        acckiln_cuda.cuMemFree((uintptr_t)address);
}

static bool free_memory(Device *device, size_t *size)
{
    size_t total;
    return acckiln_gpu_enter(device) && CUDA_CALL(cuMemGetInfo, size, &total);
}

static DeviceQueue *create_queue(Device *device)
{
    GpuQueue *queue = acckiln_zeroed(sizeof *queue);
    CudaStream stream;
    if (queue && acckiln_gpu_enter(device) &&
        CUDA_CALL(cuStreamCreate, &stream, CUDA_INDEPENDENT_STREAM)) {
        queue->base.stream = stream;
        pthread_mutex_init(&queue->stage.lock, NULL);
        return &queue->base;
    }
    free(queue);
    return NULL;
}

/* The modules and memory that its work uses are freed next. */
static void destroy_queue(DeviceQueue *queue)
{
    acckiln_gpu_finish(queue->device, queue);
    acckiln_gpu_drop_stage(&((GpuQueue *)queue)->stage);
    acckiln_cuda.cuStreamDestroy(queue->stream);
}

static bool test(DeviceQueue *queue, bool *done)
{
    if (!acckiln_gpu_enter(queue->device))
        return false;
    CudaResult result = acckiln_cuda.cuStreamQuery(queue->stream);
    *done = result == CUDA_OK;
    return result == CUDA_NOT_READY || acckiln_cuda_check(result, "cuStreamQuery");
}

static void drop_mark(DeviceQueue *queue, QueueMark mark)
{
    if (acckiln_gpu_enter(queue->device))
        acckiln_cuda.cuEventDestroy(mark.event);
}

static bool set_mark(DeviceQueue *queue, QueueMark *mark)
{
    CudaEvent event;
    if (!acckiln_gpu_enter(queue->device) || !CUDA_CALL(cuEventCreate, &event, CUDA_UNTIMED_EVENT))
        return false;
    mark->event = event;
    if (CUDA_CALL(cuEventRecord, event, queue->stream))
        return true;
    drop_mark(queue, *mark);
    return false;
}

static bool has_passed(DeviceQueue *queue, QueueMark mark)
{
    return acckiln_gpu_enter(queue->device) && acckiln_cuda.cuEventQuery(mark.event) == CUDA_OK;
}

/* The driver keeps a destroyed event for as long as it is waited for. */
static bool follow(DeviceQueue *queue, DeviceQueue *other)
{
    QueueMark mark;
    if (!set_mark(other, &mark))
        return false;
    bool follows = CUDA_CALL(cuStreamWaitEvent, queue->stream, mark.event, 0);
    drop_mark(other, mark);
    return follows;
}

const Backend acckiln_cuda_backend = {
    .count = count_devices,
    .describe = describe,
    .open = open_device,
    .close = close_device,
    .make_current = make_current,
    .finish_all = finish_all,
    .allocate = allocate,
    .allocate_shared = allocate_shared,
    .release = release,
    .free_memory = free_memory,
    .copy = acckiln_gpu_copy,
    .create_queue = create_queue,
    .destroy_queue = destroy_queue,
    .finish = acckiln_gpu_finish,
    .follow = follow,
    .test = test,
    .mark = set_mark,
    .has_passed = has_passed,
    .drop_mark = drop_mark,
    .set_heap = acckiln_gpu_set_heap,
    .load = acckiln_gpu_load,
    .unload = acckiln_gpu_unload,
    .variable = acckiln_gpu_variable,
    .kernel = acckiln_gpu_kernel,
    .launch = acckiln_gpu_launch,
};
