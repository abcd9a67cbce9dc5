/* NVIDIA GPUs: linking, loading and launching. */
#include <stdlib.h>
#include <string.h>

#include "runtime/device/cuda/gpu.h"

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

/* The heap takes its memory whether used or not, so it grows only for code that names malloc. That
 * is refused once any kernel has allocated, which leaves the size that another library chose. */
static void provide_heap(Gpu *gpu, const CodeImage *image)
{
    if (!gpu->has_heap && memmem(image->bytes, image->size, "malloc", strlen("malloc"))) {
        acckiln_cuda.cuCtxSetLimit(CUDA_HEAP_LIMIT, gpu->heap_size);
        gpu->has_heap = true;
    }
}

static bool load_bytes(CudaModule *module, const void *bytes)
{
    ErrorLog log;
    start_log(&log);
    return CUDA_CALL(cuModuleLoadDataEx, module, bytes, 2, log.options, log.values) ||
           fail_with_log(&log);
}

static bool load_whole(CudaModule *module, const CodeImage *image)
{
    char *bytes = copy_of(image);
    bool loaded = bytes && load_bytes(module, bytes);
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

static bool link_and_load(CudaModule *module, const ModulePart *parts, size_t count)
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
    bool loaded = linked ? load_bytes(module, cubin) : fail_with_log(&log);
    acckiln_cuda.cuLinkDestroy(link);
    return loaded;
}

DeviceModule *acckiln_gpu_load(Device *device, const ModulePart *parts, size_t count, bool link)
{
    GpuModule *module = acckiln_zeroed(sizeof *module);
    if (module && gpu_enter(device)) {
        for (size_t i = 0; i < count; i++)
            provide_heap((Gpu *)device, parts[i].image);
        if (link ? link_and_load(&module->handle, parts, count)
                 : load_whole(&module->handle, parts->image))
            return &module->base;
    }
    free(module);
    return NULL;
}

void acckiln_gpu_unload(DeviceModule *module)
{
    if (gpu_enter(module->device))
        acckiln_cuda.cuModuleUnload(((GpuModule *)module)->handle);
}

void *acckiln_gpu_variable(DeviceModule *module, const char *name)
{
    CudaAddress address;
    size_t size;
    if (gpu_enter(module->device) &&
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

DeviceKernel *acckiln_gpu_kernel(DeviceModule *module, const KernelInfo *info)
{
    CudaModule handle = ((GpuModule *)module)->handle;
    GpuKernel *kernel = acckiln_zeroed(sizeof *kernel);
    if (kernel && gpu_enter(module->device) &&
        CUDA_CALL(cuModuleGetFunction, &kernel->function, handle, info->name) && measure(kernel))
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
    return gpu_enter(kernel->device) &&
           CUDA_CALL(cuLaunchKernel, ((GpuKernel *)kernel)->function, grid->gangs[0],
                     grid->gangs[1], grid->gangs[2], grid->lanes, grid->workers, 1, 0,
                     gpu_stream(queue), kernel->parameter_count ? addresses : NULL, NULL);
}
