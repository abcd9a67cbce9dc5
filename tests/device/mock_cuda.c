/* The mock driver's devices, contexts and memory. */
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
static MockContext contexts[GPUS];
static _Thread_local MockContext *current;
static Object *objects;
static size_t allocated;

void mock_note_call(const char *name)
{
    REQUIRE(!mock_is_in_host_function);
    if (getenv("MOCK_CUDA_CALLS"))
        fprintf(stderr, "%s\n", name);
}

int mock_current_gpu(void)
{
    return current && current->retained ? (int)(current - contexts) : -1;
}

static int current_gpu(void)
{
    REQUIRE(mock_current_gpu() >= 0);
    return mock_current_gpu();
}

MockContext *mock_context(void)
{
    return &contexts[current_gpu()];
}

Object *mock_objects(void)
{
    return objects;
}

static size_t unused_memory(void)
{
    return MOCK_MEMORY - allocated - mock_cuda.heap_size - mock_cuda.stack_size * MOCK_THREADS;
}

bool mock_has_room(size_t size)
{
    return size <= unused_memory();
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

CudaResult cuInit(unsigned flags)
{
    CALLED();
    REQUIRE(flags == 0);
    is_initialized = true;
    return CUDA_OK;
}

CudaResult cuGetErrorString(CudaResult result, const char **text)
{
    CALLED();
    *text = result == CUDA_OUT_OF_MEMORY ? "out of memory" : NULL;
    return *text ? CUDA_OK : CUDA_INVALID_VALUE;
}

CudaResult cuDriverGetVersion(int *version)
{
    CALLED();
    *version = 12040;
    return CUDA_OK;
}

CudaResult cuDeviceGetCount(int *count)
{
    CALLED();
    REQUIRE(is_initialized);
    *count = GPUS;
    return CUDA_OK;
}

CudaResult cuDeviceGet(int *device, int number)
{
    CALLED();
    *device = gpu_of(FIRST_HANDLE + number) + FIRST_HANDLE;
    return CUDA_OK;
}

CudaResult cuDeviceGetName(char *name, int size, int device)
{
    CALLED();
    snprintf(name, (size_t)size, "Mock %d", gpu_of(device));
    return CUDA_OK;
}

/* The GPUs are sm_86 and sm_120. */
CudaResult cuDeviceGetAttribute(int *value, unsigned attribute, int device)
{
    CALLED();
    bool is_first = gpu_of(device) == 0;
    *value = attribute == CUDA_PROCESSOR_COUNT    ? MOCK_PROCESSORS
             : attribute == CUDA_CAPABILITY_MAJOR ? (is_first ? 8 : 12)
             : attribute == CUDA_CAPABILITY_MINOR ? (is_first ? 6 : 0)
                                                  : -1;
    REQUIRE(*value >= 0);
    return CUDA_OK;
}

CudaResult cuDeviceTotalMem_v2(size_t *size, int device)
{
    CALLED();
    gpu_of(device);
    *size = MOCK_MEMORY;
    return CUDA_OK;
}

CudaResult cuDevicePrimaryCtxRetain(CudaContext *context, int device)
{
    CALLED();
    contexts[gpu_of(device)].retained++;
    mock_cuda.objects++;
    *context = (CudaContext)&contexts[gpu_of(device)];
    return CUDA_OK;
}

CudaResult cuDevicePrimaryCtxRelease_v2(int device)
{
    CALLED();
    REQUIRE(contexts[gpu_of(device)].retained > 0);
    if (--contexts[gpu_of(device)].retained == 0) {
        REQUIRE(!contexts[gpu_of(device)].default_stream.first);
        contexts[gpu_of(device)] = (MockContext){0};
    }
    mock_cuda.objects--;
    return CUDA_OK;
}

CudaResult cuCtxSetCurrent(CudaContext context)
{
    CALLED();
    current = (MockContext *)context;
    return CUDA_OK;
}

static size_t *limit_of(unsigned limit)
{
    current_gpu();
    REQUIRE(limit == CUDA_HEAP_LIMIT || limit == CUDA_STACK_LIMIT);
    return limit == CUDA_HEAP_LIMIT ? &mock_cuda.heap_size : &mock_cuda.stack_size;
}

/* Until they are set, both have 1 KiB, which takes no memory. */
CudaResult cuCtxGetLimit(size_t *value, unsigned limit)
{
    CALLED();
    *value = *limit_of(limit) ? *limit_of(limit) : 1024;
    return CUDA_OK;
}

CudaResult cuCtxSetLimit(unsigned limit, size_t value)
{
    CALLED();
    size_t copies = limit == CUDA_STACK_LIMIT ? MOCK_THREADS : 1;
    if (limit == CUDA_HEAP_LIMIT ? mock_context()->has_loaded : value > 512 << 10)
        return CUDA_INVALID_VALUE;
    if (limit == CUDA_HEAP_LIMIT && mock_cuda.most_heap && value > mock_cuda.most_heap)
        value = mock_cuda.most_heap;
    if (value > *limit_of(limit) && !mock_has_room((value - *limit_of(limit)) * copies))
        return CUDA_OUT_OF_MEMORY;
    *limit_of(limit) = value;
    return CUDA_OK;
}

CudaResult cuMemGetInfo_v2(size_t *unused, size_t *total)
{
    CALLED();
    current_gpu();
    *total = MOCK_MEMORY;
    *unused = unused_memory();
    return CUDA_OK;
}

CudaResult cuMemAlloc_v2(CudaAddress *address, size_t size)
{
    CALLED();
    REQUIRE(size > 0);
    if (!mock_has_room(size))
        return CUDA_OUT_OF_MEMORY;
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

/* NULL if no object has the host's address. */
static Object *object_at(uintptr_t address)
{
    Object *object = objects;
    while (object && address - (uintptr_t)object->bytes >= object->size)
        object = object->next;
    return object;
}

char *mock_bytes_at(CudaAddress address, size_t size)
{
    Object *allocation = mock_object(object_at(address ^ DEVICE_BIT), MEMORY);
    size_t offset = (address ^ DEVICE_BIT) - (uintptr_t)allocation->bytes;
    REQUIRE(size > 0 && size <= allocation->size - offset);
    return allocation->bytes + offset;
}

bool mock_is_pinned(const void *address, size_t size)
{
    const Object *object = object_at((uintptr_t)address);
    return object && object->kind == PINNED && object == object_at((uintptr_t)address + size - 1);
}

CudaResult cuMemFree_v2(CudaAddress address)
{
    CALLED();
    Object *allocation = object_at(address ^ DEVICE_BIT);
    REQUIRE(mock_bytes_at(address, 1) == allocation->bytes);
    mock_finish_all();
    allocated -= allocation->size;
    return mock_destroy(allocation, MEMORY);
}

CudaResult cuMemAllocHost_v2(void **address, size_t size)
{
    CALLED();
    *address = mock_create(PINNED, size)->bytes;
    return CUDA_OK;
}

CudaResult cuMemFreeHost(void *address)
{
    CALLED();
    mock_finish_all();
    return mock_destroy(object_at((uintptr_t)address), PINNED);
}
