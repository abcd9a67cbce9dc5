#include "tests/device/support.h"

#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

Device *device;

void open_device(DeviceKind kind)
{
    CHECK_DEVICE(device = acckiln_device_open(kind, 0));
}

void open_named_device(const char *name)
{
    DeviceKind kind = strcmp(name, "nvidia") == 0 ? DEVICE_NVIDIA : DEVICE_EMULATED;
    if (acckiln_device_count(kind) == 0)
        test_skip(acckiln_device_error());
    open_device(kind);
}

void close_device(void)
{
    acckiln_device_close(device);
    device = NULL;
}

const UnitCode *test_code(const char *name, bool is_relocatable)
{
    char program[PATH_MAX] = "";
    CHECK(readlink("/proc/self/exe", program, sizeof program - 1) > 0);
    const char *folder = dirname(program);

    static const char *const arches[] = {"emu", "compute_75"};
    CodeImage *images = test_alloc(2 * sizeof *images);
    for (int i = 0; i < 2; i++) {
        Str bytes = read_file(text_of("%s/%s.%s", folder, name, arches[i]));
        images[i] = (CodeImage){arches[i], bytes.data, bytes.size};
    }
    UnitCode *code = test_alloc(sizeof *code);
    *code = (UnitCode){name, images, 2, is_relocatable};
    return code;
}

DeviceKernel *find_kernel(DeviceModule *module, const char *name, const char *signature)
{
    CHECK_DEVICE(module);
    DeviceKernel *kernel =
        acckiln_module_kernel(module, &(KernelInfo){.name = name, .signature = signature});
    CHECK_DEVICE(kernel);
    return kernel;
}

DeviceKernel *load_kernel(const char *file, const char *name, const char *signature)
{
    const UnitCode *code = test_code(file, false);
    return find_kernel(acckiln_module_load(device, &code, 1), name, signature);
}

bool launch(DeviceKernel *kernel, DeviceQueue *queue, int gangs, int workers, int lanes,
            const uint64_t *arguments)
{
    LaunchRequest request = {.gangs = {gangs, 1, 1}, .workers = workers, .lanes = lanes};
    return acckiln_kernel_launch(kernel, queue, &request, arguments);
}

bool copy(CopyKind kind, DeviceQueue *queue, void *to, const void *from, size_t size)
{
    return acckiln_device_copy(device, queue,
                               &(DeviceCopy){.kind = kind, .to = to, .from = from, .size = size});
}

void *upload(const void *bytes, size_t size)
{
    void *address = acckiln_device_allocate(device, size);
    CHECK_DEVICE(address);
    CHECK_DEVICE(copy(COPY_TO_DEVICE, NULL, address, bytes ? bytes : test_alloc(size), size));
    return address;
}

void *download(const void *address, size_t size)
{
    void *bytes = test_alloc(size);
    CHECK_DEVICE(copy(COPY_TO_HOST, NULL, bytes, address, size));
    return bytes;
}

int32_t download_number(const void *address)
{
    return *(int32_t *)download(address, sizeof(int32_t));
}
