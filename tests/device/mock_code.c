/* The mock driver's links, modules and launches. A function is the place of its name in the PTX. */
#include <inttypes.h>
#include <string.h>

#include "runtime/device/layout.h"
#include "tests/device/mock_internal.h"

static bool is_cubin(const char *image)
{
    return strncmp(image, MOCK_CUBIN, strlen(MOCK_CUBIN)) == 0;
}

static void read_options(Object *object, unsigned count, const unsigned *options, void **values)
{
    for (unsigned i = 0; i < count; i++) {
        REQUIRE(options[i] == CUDA_ERROR_LOG || options[i] == CUDA_ERROR_LOG_SIZE);
        if (options[i] == CUDA_ERROR_LOG)
            object->log = values[i];
        else
            object->log_size = (uintptr_t)values[i];
    }
}

CudaResult cuLinkCreate_v2(unsigned count, unsigned *options, void **values, CudaLink *link)
{
    CALLED();
    Object *object = mock_create(LINK, 1 << 20);
    read_options(object, count, options, values);
    *link = (CudaLink)object;
    return CUDA_OK;
}

/* NOLINTBEGIN(readability-non-const-parameter): the signature is the driver's */
CudaResult cuLinkAddData_v2(CudaLink link, unsigned kind, void *bytes, size_t size,
                            const char *name, unsigned count, unsigned *options, void **values)
{
    CALLED();
    REQUIRE(name && count == 0 && !options && !values);
    REQUIRE(kind == (is_cubin(bytes) ? CUDA_CUBIN_INPUT : CUDA_PTX_INPUT));
    REQUIRE(is_cubin(bytes) ? (uintptr_t)bytes % 8 == 0 : strnlen(bytes, size) == size - 1);
    if (is_cubin(bytes) && mock_cuda.refuses_cubins)
        return NO_BINARY_FOR_GPU;
    Object *object = mock_object(link, LINK);
    size_t used = strlen(object->bytes);
    snprintf(object->bytes + used, object->size - used, "%.*s", (int)size, (char *)bytes);
    return CUDA_OK;
}
/* NOLINTEND(readability-non-const-parameter) */

/* Stands for a linker's check: ".extern" needs a ".visible .func". */
CudaResult cuLinkComplete(CudaLink link, void **cubin, size_t *size)
{
    CALLED();
    Object *object = mock_object(link, LINK);
    if (strstr(object->bytes, ".extern") && !strstr(object->bytes, ".visible .func")) {
        snprintf(object->log, object->log_size, "error: Undefined reference\n");
        return NOT_FOUND;
    }
    *cubin = object->bytes;
    *size = strlen(object->bytes);
    return CUDA_OK;
}

CudaResult cuLinkDestroy(CudaLink link)
{
    CALLED();
    return mock_destroy(link, LINK);
}

CudaResult cuModuleLoadDataEx(CudaModule *module, const void *image, unsigned count,
                              unsigned *options, void **values)
{
    CALLED();
    Object log = {0};
    read_options(&log, count, options, values);
    REQUIRE(!is_cubin(image) || (uintptr_t)image % 8 == 0);
    if (is_cubin(image) && mock_cuda.refuses_cubins)
        return NO_BINARY_FOR_GPU;
    if (!strstr(image, ".target")) {
        snprintf(log.log, log.log_size, "fatal: Missing .target directive\n");
        return INVALID_PTX;
    }
    if (!mock_has_room(mock_cuda.code_memory))
        return CUDA_OUT_OF_MEMORY;
    mock_context()->has_loaded = true;
    Object *object = mock_create(MODULE, strlen(image));
    memcpy(object->bytes, image, object->size);
    snprintf(mock_cuda.image, sizeof mock_cuda.image, "%s", (const char *)image);
    *module = (CudaModule)object;
    return CUDA_OK;
}

CudaResult cuModuleUnload(CudaModule module)
{
    CALLED();
    return mock_destroy(module, MODULE);
}

CudaResult cuModuleGetFunction(CudaFunction *function, CudaModule module, const char *name)
{
    CALLED();
    char start[256];
    snprintf(start, sizeof start, ".entry %s(", name);
    char *found = strstr(mock_object(module, MODULE)->bytes, start);
    if (!found)
        return NOT_FOUND;
    *function = (CudaFunction)(found + strlen(".entry "));
    return CUDA_OK;
}

/* A variable is new memory at each call, which is neither counted nor freed. */
CudaResult cuModuleGetGlobal_v2(CudaAddress *address, size_t *size, CudaModule module,
                                const char *name)
{
    CALLED();
    if (!strstr(mock_object(module, MODULE)->bytes, name))
        return NOT_FOUND;
    *size = sizeof(void *);
    *address = mock_variable();
    return CUDA_OK;
}

CudaResult cuFuncGetAttribute(int *value, unsigned attribute, CudaFunction function)
{
    CALLED();
    REQUIRE(function && attribute == CUDA_FUNCTION_MAX_THREADS);
    *value = mock_cuda.max_threads;
    mock_context();
    return CUDA_OK;
}

/* A processor has room for 16 blocks and 1,536 threads. */
CudaResult cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, CudaFunction function,
                                                       int threads, size_t shared_bytes)
{
    CALLED();
    REQUIRE(function && threads > 0 && threads <= mock_cuda.max_threads && shared_bytes == 0);
    *blocks = 1536 / threads < 16 ? 1536 / threads : 16;
    mock_context();
    return CUDA_OK;
}

/* Reads as many bytes of each argument as its ".param .u32" says. */
static void print_arguments(FILE *out, const char *entry, void **arguments)
{
    const char *end = strchr(entry, ')'), *separator = "";
    for (const char *at = entry; (at = strstr(at, ".param .")) && at < end; separator = ", ") {
        at += strlen(".param .u");
        uint64_t value = 0;
        memcpy(&value, *arguments++, strtoul(at, NULL, 10) / 8);
        fprintf(out, "%s%" PRIx64, separator, value);
    }
}

/* The one kernel that the mock runs: see runtime/device/cuda/kernel/pack.c. */
static CudaResult pack(const Packing *packing, size_t unit, size_t threads, CudaStream stream)
{
    REQUIRE(mock_is_pinned(packing->packed, packing->count) && threads * unit >= packing->count);
    REQUIRE(packing->count % unit == 0 && (uintptr_t)packing->packed % unit == 0);
    const CopyLayout *layout = &packing->layout;
    char *start = mock_bytes_at((uintptr_t)layout->start, layout_span(layout));
    for (size_t offset = 0; offset < packing->count; offset += unit) {
        uintptr_t address = (uintptr_t)layout_address(layout, packing->first + offset);
        REQUIRE(address % unit == 0);
        char *spread = start + (address - (uintptr_t)layout->start),
             *packed = packing->packed + offset;
        mock_queue_copy(stream, packing->unpacks ? spread : packed,
                        packing->unpacks ? packed : spread, unit);
    }
    mock_cuda.packings++;
    return CUDA_OK;
}

CudaResult cuLaunchKernel(CudaFunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                          unsigned block_x, unsigned block_y, unsigned block_z,
                          unsigned shared_bytes, CudaStream stream, void **arguments, void **extra)
{
    CALLED();
    REQUIRE(grid_x - 1 < INT32_MAX && grid_y - 1 < UINT16_MAX && grid_z - 1 < UINT16_MAX);
    REQUIRE(block_x * block_y * block_z - 1 < (unsigned)mock_cuda.max_threads);
    REQUIRE(shared_bytes == 0 && !extra);
    const char *entry = (const char *)function;
    if (strncmp(entry, "acckiln_pack_on_gpu(", strlen("acckiln_pack_on_gpu(")) == 0)
        return pack(arguments[0], *(size_t *)arguments[1], (size_t)grid_x * block_x, stream);
    if (!mock_has_room(mock_cuda.code_memory))
        return CUDA_OUT_OF_MEMORY;
    FILE *out = fmemopen(mock_cuda.launch, sizeof mock_cuda.launch, "w");
    fprintf(out, "%.*s<<<%u,%u,%u; %u,%u,%u>>>(", (int)strcspn(entry, "("), entry, grid_x, grid_y,
            grid_z, block_x, block_y, block_z);
    print_arguments(out, entry, arguments);
    fputc(')', out);
    fclose(out);
    if (getenv("MOCK_CUDA_TRACE"))
        fprintf(stderr, "%s\n", mock_cuda.launch);
    return mock_give_work(stream);
}
