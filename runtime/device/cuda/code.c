/* NVIDIA GPUs: linking, loading and launching. */
#include <stdlib.h>
#include <string.h>

#include "runtime/device/cuda/gpu.h"

/* For the calls with which the driver takes memory for itself: the pool may be keeping it. */
#define WITH_ROOM(device, result, call)                                                            \
    (((result) = (call)) == CUDA_OUT_OF_MEMORY && acckiln_pool_make_room(device) ? (call)          \
                                                                                 : (result))

typedef struct GpuModule {
    DeviceModule base;
    CudaModule handle;
} GpuModule;

typedef struct GpuKernel {
    DeviceKernel base;
    CudaFunction function;
} GpuKernel;

/* The options that make the driver's compiler and linker say what is wrong. */
typedef struct ErrorLog {
    unsigned options[2];
    void *values[2];
    char text[1024];
} ErrorLog;

static void start_log(ErrorLog *log)
{
    *log = (ErrorLog){
        .options = {CUDA_ERROR_LOG, CUDA_ERROR_LOG_SIZE},
        .values = {log->text, gpu_pointer(sizeof log->text)},
    };
}

static bool fail_with_log(const ErrorLog *log)
{
    int length = (int)strnlen(log->text, sizeof log->text);
    while (length > 0 && log->text[length - 1] == '\n')
        length--;
    return length && acckiln_device_fail("%s: %.*s", acckiln_device_error(), length, log->text);
}

/* The driver needs a cubin to be aligned, and PTX to end in a NUL. */
static char *copy_of(const CodeImage *image)
{
    char *bytes = acckiln_zeroed(image->size + 1);
    if (bytes)
        memcpy(bytes, image->bytes, image->size);
    return bytes;
}

static CudaResult set_limit(Device *device, unsigned limit, size_t size)
{
    CudaResult result;
    return WITH_ROOM(device, result, acckiln_cuda.cuCtxSetLimit(limit, size));
}

/* Another library may have asked for more, or have loaded code that fixes the size. The driver may
 * also round or clamp what it is asked for. */
bool acckiln_gpu_set_heap(Device *device, size_t *size)
{
    size_t former;
    if (!acckiln_gpu_enter(device) || !CUDA_CALL(cuCtxGetLimit, &former, CUDA_HEAP_LIMIT))
        return false;
    CudaResult result = former < *size ? set_limit(device, CUDA_HEAP_LIMIT, *size) : CUDA_OK;
    return (result == CUDA_INVALID_VALUE || acckiln_cuda_check(result, "cuCtxSetLimit")) &&
           CUDA_CALL(cuCtxGetLimit, size, CUDA_HEAP_LIMIT);
}

/* The driver enlarges the stack for a launch, but only by what it can work out. */
static bool provide_stack(Gpu *gpu, size_t size)
{
    size_t former;
    pthread_mutex_lock(&gpu->code_lock);
    bool has_stack =
        CUDA_CALL(cuCtxGetLimit, &former, CUDA_STACK_LIMIT) &&
        (former >= size ||
         acckiln_cuda_check(set_limit(&gpu->base, CUDA_STACK_LIMIT, size), "cuCtxSetLimit"));
    pthread_mutex_unlock(&gpu->code_lock);
    return has_stack || acckiln_device_fail("each thread needs %zu bytes of stack, which "
                                            "ACCKILN_GPU_STACK_SIZE can change: %s",
                                            size, acckiln_device_error());
}

bool acckiln_gpu_load_bytes(Device *device, CudaModule *module, const void *bytes)
{
    ErrorLog log;
    CudaResult first;
    /* The driver changes the options' values. */
    CudaResult result =
        WITH_ROOM(device, first,
                  (start_log(&log),
                   acckiln_cuda.cuModuleLoadDataEx(module, bytes, 2, log.options, log.values)));
    return acckiln_cuda_check(result, "cuModuleLoadDataEx") || fail_with_log(&log);
}

static bool load_whole(Device *device, CudaModule *module, const CodeImage *image)
{
    char *bytes = copy_of(image);
    bool loaded = bytes && acckiln_gpu_load_bytes(device, module, bytes);
    free(bytes);
    return loaded;
}

static bool add_part(CudaLink link, const ModulePart *part)
{
    bool is_ptx = acckiln_is_ptx(part->image);
    char *bytes = copy_of(part->image);
    bool added = bytes && CUDA_CALL(cuLinkAddData, link, is_ptx ? CUDA_PTX_INPUT : CUDA_CUBIN_INPUT,
                                    bytes, part->image->size + is_ptx, part->file, 0, NULL, NULL);
    free(bytes);
    return added;
}

static bool link_and_load(Device *device, CudaModule *module, const ModulePart *parts, size_t count)
{
    ErrorLog log;
    start_log(&log);
    CudaLink link;
    if (!CUDA_CALL(cuLinkCreate, 2, log.options, log.values, &link))
        return false;
    bool added = true;
    for (size_t i = 0; added && i < count; i++)
        added = add_part(link, &parts[i]);
    void *cubin; /* which the link owns */
    size_t size;
    bool linked = added && CUDA_CALL(cuLinkComplete, link, &cubin, &size);
    bool loaded = linked ? acckiln_gpu_load_bytes(device, module, cubin) : fail_with_log(&log);
    acckiln_cuda.cuLinkDestroy(link);
    return loaded;
}

DeviceModule *acckiln_gpu_load(Device *device, const ModulePart *parts, size_t count, bool link)
{
    GpuModule *module = acckiln_zeroed(sizeof *module);
    if (module && acckiln_gpu_enter(device) &&
        (link ? link_and_load(device, &module->handle, parts, count)
              : load_whole(device, &module->handle, parts->image)))
        return &module->base;
    free(module);
    return NULL;
}

void acckiln_gpu_unload(DeviceModule *module)
{
    if (acckiln_gpu_enter(module->device))
        acckiln_cuda.cuModuleUnload(((GpuModule *)module)->handle);
}

void *acckiln_gpu_variable(DeviceModule *module, const char *name)
{
    CudaAddress address;
    size_t size;
    if (acckiln_gpu_enter(module->device) &&
        CUDA_CALL(cuModuleGetGlobal, &address, &size, ((GpuModule *)module)->handle, name))
        return gpu_pointer(address);
    return NULL;
}

static bool measure(GpuKernel *kernel)
{
    int max_threads;
    if (!CUDA_CALL(cuFuncGetAttribute, &max_threads, CUDA_FUNCTION_MAX_THREADS, kernel->function))
        return false;
    kernel->base.max_threads = max_threads < MAX_GANG_THREADS ? max_threads : MAX_GANG_THREADS;
    for (int i = 0; i < GANG_SIZES && 1 << i <= max_threads; i++) {
        int gangs;
        if (!CUDA_CALL(cuOccupancyMaxActiveBlocksPerMultiprocessor, &gangs, kernel->function,
                       1 << i, 0))
            return false;
        kernel->base.resident_gangs[i] = (uint32_t)gangs;
    }
    return true;
}

/* The driver may put off loading a kernel's code until now. */
static bool find_function(DeviceModule *module, const char *name, CudaFunction *function)
{
    CudaModule handle = ((GpuModule *)module)->handle;
    CudaResult first;
    return acckiln_cuda_check(
        WITH_ROOM(module->device, first, acckiln_cuda.cuModuleGetFunction(function, handle, name)),
        "cuModuleGetFunction");
}

DeviceKernel *acckiln_gpu_kernel(DeviceModule *module, const KernelInfo *info)
{
    GpuKernel *kernel = acckiln_zeroed(sizeof *kernel);
    if (kernel && acckiln_gpu_enter(module->device) &&
        find_function(module, info->name, &kernel->function) && measure(kernel) &&
        (!info->stack_size || provide_stack((Gpu *)module->device, info->stack_size)))
        return &kernel->base;
    free(kernel);
    return NULL;
}

bool acckiln_gpu_launch(DeviceKernel *kernel, DeviceQueue *queue, const LaunchGrid *grid,
                        const uint64_t *arguments)
{
    void *addresses[KERNEL_MAX_PARAMETERS];
    for (size_t i = 0; i < kernel->parameter_count; i++)
        addresses[i] = (void *)&arguments[i];
    CudaResult first;
    return acckiln_gpu_enter(kernel->device) &&
           acckiln_cuda_check(
               WITH_ROOM(kernel->device, first,
                         acckiln_cuda.cuLaunchKernel(
                             ((GpuKernel *)kernel)->function, grid->gangs[0], grid->gangs[1],
                             grid->gangs[2], grid->lanes, grid->workers, 1, 0, gpu_stream(queue),
                             kernel->parameter_count ? addresses : NULL, NULL)),
               "cuLaunchKernel");
}
