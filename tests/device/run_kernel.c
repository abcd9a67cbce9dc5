/* usage: run_kernel emu|nvidia MANIFEST IMAGE
 * Runs a manifest's first kernel, and prints its array. That holds the floats from 1 to COUNT; each
 * integer parameter is COUNT, and each f32 is 2.5. */
#include <cjson/cJSON.h>
#include <stdio.h>
#include <string.h>

#include "tests/device/support.h"

#define FIELD cJSON_GetObjectItemCaseSensitive

enum {
    COUNT = 5000,
    MAX_PARAMETERS = 8,
};

static DeviceModule *load_image(const char *path, const char *arch)
{
    Str bytes = read_file(path);
    const UnitCode *code = &(UnitCode){path, &(CodeImage){arch, bytes.data, bytes.size}, 1, false};
    return acckiln_module_load(device, &code, 1);
}

/* "any" is 0. */
static int size_of(const cJSON *kernel, const char *shape, int dimension)
{
    return cJSON_GetArrayItem(FIELD(kernel, shape), dimension)->valueint;
}

static void run(DeviceModule *module, const cJSON *kernel, void *array)
{
    const cJSON *parameters = FIELD(kernel, "parameters");
    char *signature = test_alloc(MAX_PARAMETERS + 1);
    uint64_t arguments[MAX_PARAMETERS];
    CHECK(cJSON_GetArraySize(parameters) <= MAX_PARAMETERS);
    for (int i = 0; i < cJSON_GetArraySize(parameters); i++) {
        const char *type = FIELD(cJSON_GetArrayItem(parameters, i), "type")->valuestring;
        signature[i] = *(strcmp(type, "i64") == 0 ? "l" : type);
        arguments[i] = *type == 'p' ? ADDRESS(array) : COUNT;
        if (*type == 'f')
            memcpy(&arguments[i], &(float){2.5F}, sizeof(float));
    }
    CHECK_DEVICE(launch(find_kernel(module, FIELD(kernel, "name")->valuestring, signature), NULL,
                        size_of(kernel, "grid", 0), size_of(kernel, "block", 1),
                        size_of(kernel, "block", 0), arguments));
}

int main(int argc, char **argv)
{
    CHECK(argc == 4);
    open_named_device(argv[1]);
    float values[COUNT];
    for (int i = 0; i < COUNT; i++)
        values[i] = (float)i + 1;
    void *array = upload(values, sizeof values);

    cJSON *manifest = cJSON_Parse(read_file(argv[2]).data);
    run(load_image(argv[3], strcmp(argv[1], "emu") == 0 ? "emu" : "compute_75"),
        cJSON_GetArrayItem(FIELD(manifest, "kernels"), 0), array);
    cJSON_Delete(manifest);

    CHECK_DEVICE(copy(COPY_TO_HOST, NULL, values, array, sizeof values));
    for (int i = 0; i < COUNT; i++)
        printf("%.7g\n", values[i]);
    close_device();
    return 0;
}
