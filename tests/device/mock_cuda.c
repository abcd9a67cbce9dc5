/* The mock driver's devices, memory and streams. Work counts as done only once it is waited for. */
#include <string.h>

#include "tests/device/mock_internal.h"

enum {
    GPUS = 2,
    FIRST_HANDLE = 10, /* a device's handle need not be its number */
};

/* Makes an address on the device one that faults on the host. */
#define DEVICE_BIT ((CudaAddress)1 << 60)

MockCuda mock_cuda = {.max_threads = 1024};

static bool is_initialized;
static int retained[GPUS];
static _Thread_local int *current;
static Object *objects;
static size_t allocated;

static int current_gpu(void)
{
    REQUIRE(current && *current > 0);
    return (int)(current - retained);
}

static int gpu_of(int handle)
{
    REQUIRE(is_initialized && handle >= FIRST_HANDLE && handle < FIRST_HANDLE + GPUS);
    return handle - FIRST_HANDLE;
}

Object *mock_create(ObjectKind kind, size_t size)
{
    Object *object = malloc(sizeof *object);
    *object = (Object){.kind = kind, .gpu = current_gpu(), .next = objects, .size = size};
    object->bytes = calloc(1, size + 1);
    mock_cuda.objects++;
    return objects = object;
}

Object *mock_object(const void *handle, ObjectKind kind)
{
    Object *object = objects;
    while (object && object != handle)
        object = object->next;
    REQUIRE(object && object->kind == kind && object->gpu == current_gpu());
    return object;
}

CudaResult mock_destroy(void *handle, ObjectKind kind)
{
    Object *object = mock_object(handle, kind), **link = &objects;
    while (*link != object)
        link = &(*link)->next;
    *link = object->next;
    free(object->bytes);
    free(object);
    mock_cuda.objects--;
    return CUDA_OK;
}

CudaResult mock_give_work(CudaStream stream)
{
    current_gpu();
    if (stream)
        mock_object(stream, STREAM)->given++;
    return CUDA_OK;
}

CudaResult cuInit(unsigned flags)
{
    REQUIRE(flags == 0);
    is_initialized = true;
    return CUDA_OK;
}

CudaResult cuGetErrorString(CudaResult result, const char **text)
{
    *text = result == OUT_OF_MEMORY ? "out of memory" : NULL;
    return *text ? CUDA_OK : INVALID_VALUE;
}

CudaResult cuDriverGetVersion(int *version)
{
    *version = 12040;
    return CUDA_OK;
}

CudaResult cuDeviceGetCount(int *count)
{
    REQUIRE(is_initialized);
    *count = GPUS;
    return CUDA_OK;
}

CudaResult cuDeviceGet(int *device, int number)
{
    *device = gpu_of(FIRST_HANDLE + number) + FIRST_HANDLE;
    return CUDA_OK;
}

CudaResult cuDeviceGetName(char *name, int size, int device)
{
    snprintf(name, (size_t)size, "Mock %d", gpu_of(device));
    return CUDA_OK;
}

/* The GPUs are sm_86 and sm_120. */
CudaResult cuDeviceGetAttribute(int *value, unsigned attribute, int device)
{
    bool is_first = gpu_of(device) == 0;
    *value = attribute == CUDA_PROCESSOR_COUNT    ? MOCK_PROCESSORS
             : attribute == CUDA_MAX_PITCH        ? MOCK_MAX_PITCH
             : attribute == CUDA_CAPABILITY_MAJOR ? (is_first ? 8 : 12)
             : attribute == CUDA_CAPABILITY_MINOR ? (is_first ? 6 : 0)
                                                  : -1;
    REQUIRE(*value >= 0);
    return CUDA_OK;
}

CudaResult cuDeviceTotalMem_v2(size_t *size, int device)
{
    gpu_of(device);
    *size = MOCK_MEMORY;
    return CUDA_OK;
}

CudaResult cuDevicePrimaryCtxRetain(CudaContext *context, int device)
{
    retained[gpu_of(device)]++;
    mock_cuda.objects++;
    *context = (CudaContext)&retained[gpu_of(device)];
    return CUDA_OK;
}

CudaResult cuDevicePrimaryCtxRelease_v2(int device)
{
    REQUIRE(retained[gpu_of(device)] > 0);
    retained[gpu_of(device)]--;
    mock_cuda.objects--;
    return CUDA_OK;
}

CudaResult cuCtxSetCurrent(CudaContext context)
{
    current = (int *)context;
    return CUDA_OK;
}

CudaResult cuCtxSetLimit(unsigned limit, size_t value)
{
    current_gpu();
    REQUIRE(limit == CUDA_HEAP_LIMIT || limit == CUDA_STACK_LIMIT);
    *(limit == CUDA_HEAP_LIMIT ? &mock_cuda.heap_size : &mock_cuda.stack_size) = value;
    return CUDA_OK;
}

CudaResult cuMemGetInfo_v2(size_t *unused, size_t *total)
{
    current_gpu();
    *total = MOCK_MEMORY;
    *unused = MOCK_MEMORY - allocated;
    return CUDA_OK;
}

CudaResult cuMemAlloc_v2(CudaAddress *address, size_t size)
{
    REQUIRE(size > 0);
    if (size > MOCK_MEMORY - allocated)
        return OUT_OF_MEMORY;
    allocated += size;
    mock_cuda.allocations++;
    *address = (uintptr_t)mock_create(MEMORY, size)->bytes | DEVICE_BIT;
    return CUDA_OK;
}

CudaAddress mock_variable(void)
{
    mock_cuda.objects--;
    return (uintptr_t)mock_create(MEMORY, sizeof(void *))->bytes | DEVICE_BIT;
}

static Object *allocation_at(CudaAddress address)
{
    Object *object = objects;
    while (object && (address ^ DEVICE_BIT) - (uintptr_t)object->bytes >= object->size)
        object = object->next;
    return mock_object(object, MEMORY);
}

static char *bytes_at(CudaAddress address, size_t size)
{
    Object *allocation = allocation_at(address);
    size_t offset = (address ^ DEVICE_BIT) - (uintptr_t)allocation->bytes;
    REQUIRE(size > 0 && size <= allocation->size - offset);
    return allocation->bytes + offset;
}

CudaResult cuMemFree_v2(CudaAddress address)
{
    Object *allocation = allocation_at(address);
    REQUIRE(bytes_at(address, 1) == allocation->bytes);
    allocated -= allocation->size;
    return mock_destroy(allocation, MEMORY);
}

CudaResult cuMemAllocHost_v2(void **address, size_t size)
{
    *address = mock_create(MEMORY, size)->bytes;
    return CUDA_OK;
}

CudaResult cuMemFreeHost(void *address)
{
    return mock_destroy(allocation_at((uintptr_t)address | DEVICE_BIT), MEMORY);
}

CudaResult cuMemcpyHtoDAsync_v2(CudaAddress to, const void *from, size_t size, CudaStream stream)
{
    memcpy(bytes_at(to, size), from, size);
    return mock_give_work(stream);
}

CudaResult cuMemcpyDtoHAsync_v2(void *to, CudaAddress from, size_t size, CudaStream stream)
{
    memcpy(to, bytes_at(from, size), size);
    return mock_give_work(stream);
}

CudaResult cuMemcpyDtoDAsync_v2(CudaAddress to, CudaAddress from, size_t size, CudaStream stream)
{
    return cuMemcpyHtoDAsync_v2(to, bytes_at(from, size), size, stream);
}

static char *row_at(const CudaCorner *corner, size_t row, size_t width)
{
    REQUIRE(corner->pitch >= width && corner->pitch <= MOCK_MAX_PITCH);
    size_t offset = (corner->y + row) * corner->pitch + corner->x;
    if (corner->memory == CUDA_DEVICE_MEMORY)
        return bytes_at(corner->device + offset, width);
    REQUIRE(corner->memory == CUDA_HOST_MEMORY);
    return (char *)corner->host + offset;
}

CudaResult cuMemcpy2DAsync_v2(const struct CUDA_MEMCPY2D_st *copy, CudaStream stream)
{
    const CudaRectangle *it = (const CudaRectangle *)copy;
    REQUIRE(it->from.memory != it->to.memory);
    for (size_t row = 0; row < it->height; row++)
        memcpy(row_at(&it->to, row, it->width), row_at(&it->from, row, it->width), it->width);
    mock_cuda.rectangles++;
    return mock_give_work(stream);
}

CudaResult cuStreamCreate(CudaStream *stream, unsigned flags)
{
    REQUIRE(flags == CUDA_INDEPENDENT_STREAM);
    *stream = (CudaStream)mock_create(STREAM, 0);
    return CUDA_OK;
}

CudaResult cuStreamDestroy_v2(CudaStream stream)
{
    return mock_destroy(stream, STREAM);
}

CudaResult cuStreamSynchronize(CudaStream stream)
{
    current_gpu();
    if (stream)
        mock_object(stream, STREAM)->done = mock_object(stream, STREAM)->given;
    mock_cuda.host_waits++;
    return mock_cuda.fault;
}

CudaResult cuStreamQuery(CudaStream stream)
{
    const Object *object = mock_object(stream, STREAM);
    return object->done == object->given ? mock_cuda.fault : CUDA_NOT_READY;
}

CudaResult cuStreamWaitEvent(CudaStream stream, CudaEvent event, unsigned flags)
{
    const Object *recorded_in = mock_object(event, EVENT)->stream;
    REQUIRE(flags == 0 && recorded_in && recorded_in != (Object *)stream);
    mock_cuda.stream_waits++;
    return mock_give_work(stream);
}

CudaResult cuEventCreate(CudaEvent *event, unsigned flags)
{
    REQUIRE(flags == CUDA_UNTIMED_EVENT);
    *event = (CudaEvent)mock_create(EVENT, 0);
    return CUDA_OK;
}

CudaResult cuEventDestroy_v2(CudaEvent event)
{
    return mock_destroy(event, EVENT);
}

CudaResult cuEventRecord(CudaEvent event, CudaStream stream)
{
    Object *object = mock_object(event, EVENT);
    object->stream = mock_object(stream, STREAM);
    object->given = object->stream->given;
    return CUDA_OK;
}

CudaResult cuEventQuery(CudaEvent event)
{
    const Object *object = mock_object(event, EVENT);
    return mock_object(object->stream, STREAM)->done >= object->given ? CUDA_OK : CUDA_NOT_READY;
}
