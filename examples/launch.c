/* Launches a kernel from its manifest, with the CUDA driver API and nothing of acckiln's.
 *
 *   url='localhost:8080/v1/compile?pipeline=device'
 *   curl --data-binary @scale.mlir "$url&emit=manifest" -o scale.json
 *   curl --data-binary @scale.mlir "$url&emit=cubin&arch=sm_90" -o scale.cubin
 *   cc launch.c -I/usr/local/cuda/include -lcuda -lcjson -o launch
 *   ./launch scale.json scale.cubin scale_kernel1 floats.bin 1000 1000 2.5
 *
 * There is an argument for each parameter in the manifest: a number, or for a pointer a file, whose
 * bytes go to the GPU and are written back afterwards. */
#include <cjson/cJSON.h>
#include <cuda.h>
#include <err.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(call) check(call, #call)
#define FIELD cJSON_GetObjectItemCaseSensitive

typedef struct Argument {
    union {
        int64_t integer; /* a narrower one is its first bytes */
        float f32;
        double f64;
        CUdeviceptr address;
    } value;
    char *bytes; /* of a file */
    size_t size;
} Argument;

static void check(CUresult result, const char *call)
{
    const char *text;
    if (result != CUDA_SUCCESS)
        errx(1, "%s: %s", call, cuGetErrorString(result, &text) ? "unknown error" : text);
}

/* Adds a NUL, which JSON and PTX need. */
static char *read_file(const char *path, size_t *size)
{
    FILE *file = fopen(path, "rb");
    if (!file || fseek(file, 0, SEEK_END) != 0)
        err(1, "%s", path);
    *size = (size_t)ftell(file);
    rewind(file);
    char *bytes = calloc(*size + 1, 1);
    if (!bytes || fread(bytes, 1, *size, file) != *size)
        err(1, "%s", path);
    fclose(file);
    return bytes;
}

static const cJSON *find_kernel(const cJSON *manifest, const char *name)
{
    if (cJSON_IsTrue(FIELD(manifest, "relocatable")) ||
        cJSON_GetArraySize(FIELD(manifest, "globals")))
        errx(1, "this example neither links images nor sets their globals");
    for (int i = 0; i < cJSON_GetArraySize(FIELD(manifest, "kernels")); i++) {
        const cJSON *kernel = cJSON_GetArrayItem(FIELD(manifest, "kernels"), i);
        if (strcmp(cJSON_GetStringValue(FIELD(kernel, "name")), name) == 0)
            return kernel;
    }
    errx(1, "the manifest has no kernel %s", name);
}

static void set_argument(Argument *argument, const char *type, const char *text)
{
    if (strcmp(type, "ptr") == 0) {
        argument->bytes = read_file(text, &argument->size);
        CHECK(cuMemAlloc(&argument->value.address, argument->size));
        CHECK(cuMemcpyHtoDAsync(argument->value.address, argument->bytes, argument->size, NULL));
        return;
    }
    char *end;
    if (strcmp(type, "f32") == 0)
        argument->value.f32 = strtof(text, &end);
    else if (strcmp(type, "f64") == 0)
        argument->value.f64 = strtod(text, &end);
    else
        argument->value.integer = strtoll(text, &end, 10);
    if (end == text || *end)
        errx(1, "'%s' is not an %s", text, type);
}

static void write_back(Argument *argument, const char *path)
{
    CHECK(cuMemcpyDtoHAsync(argument->bytes, argument->value.address, argument->size, NULL));
    CHECK(cuStreamSynchronize(NULL));
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(argument->bytes, 1, argument->size, file) != argument->size || fclose(file))
        err(1, "%s", path);
    free(argument->bytes);
}

/* A size that is a word, not a number, is the launcher's to choose. */
static unsigned size_of(const cJSON *kernel, const char *shape, int dimension, unsigned choice)
{
    const cJSON *size = cJSON_GetArrayItem(FIELD(kernel, shape), dimension);
    return cJSON_IsNumber(size) ? (unsigned)size->valueint : choice;
}

static void launch(CUfunction function, const cJSON *kernel, char **texts, int count)
{
    const cJSON *parameters = FIELD(kernel, "parameters");
    if (count != cJSON_GetArraySize(parameters))
        errx(1, "the kernel takes these arguments: %s", cJSON_PrintUnformatted(parameters));
    Argument *arguments = calloc(count + 1, sizeof *arguments);
    void **addresses = calloc(count + 1, sizeof *addresses);
    for (int i = 0; i < count; i++) {
        const cJSON *type = FIELD(cJSON_GetArrayItem(parameters, i), "type");
        set_argument(&arguments[i], cJSON_GetStringValue(type), texts[i]);
        addresses[i] = &arguments[i].value;
    }
    CHECK(cuLaunchKernel(function, size_of(kernel, "grid", 0, 1024), size_of(kernel, "grid", 1, 1),
                         size_of(kernel, "grid", 2, 1), size_of(kernel, "block", 0, 32),
                         size_of(kernel, "block", 1, 1), 1, 0, NULL, addresses, NULL));
    CHECK(cuStreamSynchronize(NULL));
    for (int i = 0; i < count; i++)
        if (arguments[i].bytes)
            write_back(&arguments[i], texts[i]);
    free(arguments);
    free(addresses);
}

int main(int argc, char **argv)
{
    if (argc < 4)
        errx(2, "usage: %s MANIFEST CUBIN KERNEL ARGUMENT...", argv[0]);
    size_t size;
    char *text = read_file(argv[1], &size), *image = read_file(argv[2], &size);
    cJSON *manifest = cJSON_Parse(text);
    const cJSON *kernel = find_kernel(manifest, argv[3]);

    CUdevice device;
    CUcontext context;
    CUmodule module;
    CUfunction function;
    CHECK(cuInit(0));
    CHECK(cuDeviceGet(&device, 0));
    CHECK(cuDevicePrimaryCtxRetain(&context, device));
    CHECK(cuCtxSetCurrent(context));
    CHECK(cuModuleLoadDataEx(&module, image, 0, NULL, NULL));
    CHECK(cuModuleGetFunction(&function, module, argv[3]));
    launch(function, kernel, argv + 4, argc - 4);

    cJSON_Delete(manifest);
    free(image);
    free(text);
    return 0;
}
