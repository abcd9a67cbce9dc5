/* NVIDIA GPUs: devices, memory and streams. */
#include "runtime/device/cuda/gpu.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_WAVES = 32,
    HEAP_SHARE = 16, /* of the device's memory */
};

static int count_devices(void)
{
    int count;
    if (!acckiln_cuda_start() || !CUDA_CALL(cuDeviceGetCount, &count))
        return 0;
    if (count == 0)
        acckiln_device_fail("the CUDA driver finds no GPU");
    return count;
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

/* Leaves `size` as it is if the variable is unset or empty. */
static bool size_from_environment(const char *variable, size_t *size)
{
    const char *text = getenv(variable);
    if (!text || !*text)
        return true;
    char *end;
    long long value = strtoll(text, &end, 10);
    if (*end || value <= 0)
        return acckiln_device_fail("%s must be a number of bytes, not '%s'", variable, text);
    *size = (size_t)value;
    return true;
}

static bool configure(Gpu *gpu)
{
    int processors, max_pitch;
    size_t memory, stack_size = 0;
    if (!CUDA_CALL(cuDeviceGetAttribute, &processors, CUDA_PROCESSOR_COUNT, gpu->handle) ||
        !CUDA_CALL(cuDeviceGetAttribute, &max_pitch, CUDA_MAX_PITCH, gpu->handle) ||
        !CUDA_CALL(cuDeviceTotalMem, &memory, gpu->handle))
        return false;
    gpu->base.processors = (uint32_t)processors;
    gpu->base.max_waves = MAX_WAVES;
    gpu->max_pitch = (size_t)max_pitch;
    gpu->heap_size = memory / HEAP_SHARE;
    return size_from_environment("ACCKILN_GPU_HEAP_SIZE", &gpu->heap_size) &&
           size_from_environment("ACCKILN_GPU_STACK_SIZE", &stack_size) && gpu_enter(&gpu->base) &&
           (!stack_size || CUDA_CALL(cuCtxSetLimit, CUDA_STACK_LIMIT, stack_size));
}

static void close_device(Device *device)
{
    if (device->shared_memory && gpu_enter(device))
        acckiln_cuda.cuMemFreeHost(device->shared_memory);
    acckiln_cuda.cuDevicePrimaryCtxRelease(((Gpu *)device)->handle);
}

static Device *open_device(int number)
{
    Gpu *gpu = acckiln_zeroed(sizeof *gpu);
    if (gpu && CUDA_CALL(cuDeviceGet, &gpu->handle, number) &&
        CUDA_CALL(cuDevicePrimaryCtxRetain, &gpu->context, gpu->handle)) {
        if (configure(gpu))
            return &gpu->base;
        close_device(&gpu->base);
    }
    free(gpu);
    return NULL;
}

static void *allocate(Device *device, size_t size)
{
    CudaAddress address;
    return gpu_enter(device) && CUDA_CALL(cuMemAlloc, &address, size) ? gpu_pointer(address) : NULL;
}

/* With unified addressing, kernels reach page-locked memory by the host's address. */
static void *allocate_shared(Device *device, size_t size)
{
    void *address;
    return gpu_enter(device) && CUDA_CALL(cuMemAllocHost, &address, size) ? memset(address, 0, size)
                                                                          : NULL;
}

static void release(Device *device, void *address, size_t size)
{
    (void)size;
    if (gpu_enter(device))
        acckiln_cuda.cuMemFree((uintptr_t)address);
}

static bool free_memory(Device *device, size_t *size)
{
    size_t total;
    return gpu_enter(device) && CUDA_CALL(cuMemGetInfo, size, &total);
}

static bool copy_row(const DeviceCopy *copy, size_t row, CudaStream stream)
{
    char *to = (char *)copy->to + row * copy->to_pitch;
    const char *from = (const char *)copy->from + row * copy->from_pitch;
    if (copy->kind == COPY_TO_DEVICE)
        return CUDA_CALL(cuMemcpyHtoDAsync, (uintptr_t)to, from, copy->size, stream);
    if (copy->kind == COPY_TO_HOST)
        return CUDA_CALL(cuMemcpyDtoHAsync, to, (uintptr_t)from, copy->size, stream);
    return CUDA_CALL(cuMemcpyDtoDAsync, (uintptr_t)to, (uintptr_t)from, copy->size, stream);
}

static CudaCorner corner(const void *address, size_t pitch, bool is_on_device)
{
    if (is_on_device)
        return (CudaCorner){
            .memory = CUDA_DEVICE_MEMORY, .device = (uintptr_t)address, .pitch = pitch};
    return (CudaCorner){.memory = CUDA_HOST_MEMORY, .host = address, .pitch = pitch};
}

static bool copy_rectangle(const DeviceCopy *copy, CudaStream stream)
{
    CudaRectangle rectangle = {
        .from = corner(copy->from, copy->from_pitch, copy->kind == COPY_TO_HOST),
        .to = corner(copy->to, copy->to_pitch, copy->kind == COPY_TO_DEVICE),
        .width = copy->size,
        .height = copy->rows,
    };
    return CUDA_CALL(cuMemcpy2DAsync, (const struct CUDA_MEMCPY2D_st *)&rectangle, stream);
}

/* Within the device, the driver may refuse a pitch that it has not chosen itself. */
static bool copy_memory(Device *device, DeviceQueue *queue, const DeviceCopy *copy)
{
    if (!gpu_enter(device))
        return false;
    size_t max_pitch = ((Gpu *)device)->max_pitch;
    if (copy->rows > 1 && copy->kind != COPY_ON_DEVICE && copy->to_pitch <= max_pitch &&
        copy->from_pitch <= max_pitch)
        return copy_rectangle(copy, gpu_stream(queue));
    for (size_t row = 0; row < copy->rows; row++)
        if (!copy_row(copy, row, gpu_stream(queue)))
            return false;
    return true;
}

static DeviceQueue *create_queue(Device *device)
{
    DeviceQueue *queue = acckiln_zeroed(sizeof *queue);
    CudaStream stream;
    if (queue && gpu_enter(device) && CUDA_CALL(cuStreamCreate, &stream, CUDA_INDEPENDENT_STREAM)) {
        queue->stream = stream;
        return queue;
    }
    free(queue);
    return NULL;
}

static bool finish(Device *device, DeviceQueue *queue)
{
    return gpu_enter(device) && CUDA_CALL(cuStreamSynchronize, gpu_stream(queue));
}

/* The modules and memory that its work uses are freed next. */
static void destroy_queue(DeviceQueue *queue)
{
    finish(queue->device, queue);
    acckiln_cuda.cuStreamDestroy(queue->stream);
}

static bool test(DeviceQueue *queue, bool *done)
{
    if (!gpu_enter(queue->device))
        return false;
    CudaResult result = acckiln_cuda.cuStreamQuery(queue->stream);
    *done = result == CUDA_OK;
    return result == CUDA_NOT_READY || acckiln_cuda_check(result, "cuStreamQuery");
}

static void drop_mark(DeviceQueue *queue, QueueMark mark)
{
    if (gpu_enter(queue->device))
        acckiln_cuda.cuEventDestroy(mark.event);
}

static bool set_mark(DeviceQueue *queue, QueueMark *mark)
{
    CudaEvent event;
    if (!gpu_enter(queue->device) || !CUDA_CALL(cuEventCreate, &event, CUDA_UNTIMED_EVENT))
        return false;
    mark->event = event;
    if (CUDA_CALL(cuEventRecord, event, queue->stream))
        return true;
    drop_mark(queue, *mark);
    return false;
}

static bool has_passed(DeviceQueue *queue, QueueMark mark)
{
    return gpu_enter(queue->device) && acckiln_cuda.cuEventQuery(mark.event) == CUDA_OK;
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
    .allocate = allocate,
    .allocate_shared = allocate_shared,
    .release = release,
    .free_memory = free_memory,
    .copy = copy_memory,
    .create_queue = create_queue,
    .destroy_queue = destroy_queue,
    .finish = finish,
    .follow = follow,
    .test = test,
    .mark = set_mark,
    .has_passed = has_passed,
    .drop_mark = drop_mark,
    .load = acckiln_gpu_load,
    .unload = acckiln_gpu_unload,
    .variable = acckiln_gpu_variable,
    .kernel = acckiln_gpu_kernel,
    .launch = acckiln_gpu_launch,
};
