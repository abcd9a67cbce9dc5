/* A device and the kernels of kernels/, for tests. Their images are beside the test program. */
#pragma once

#include "runtime/device/device.h"
#include "tests/storage/support.h"

#define CHECK_DEVICE(call)                                                                         \
    ((call) ? (void)0 : test_fail(__FILE__, __LINE__, "%s: %s", #call, acckiln_device_error()))
#define CHECK_FAILS(call, message) (CHECK(!(call)), CHECK_CONTAINS(acckiln_device_error(), message))

#define ARGUMENTS(...) ((const uint64_t[]){__VA_ARGS__})
#define ADDRESS(pointer) ((uintptr_t)(pointer))

extern Device *device;

void open_device(DeviceKind kind);
/* "emu" or "nvidia". Skips the test if there is none. */
void open_named_device(const char *name);
void close_device(void);

/* `name` is that of a file in kernels/, less its suffix. */
const UnitCode *test_code(const char *name, bool is_relocatable);
DeviceKernel *find_kernel(DeviceModule *module, const char *name, const char *signature);
/* Loads the file anew. */
DeviceKernel *load_kernel(const char *file, const char *name, const char *signature);

bool launch(DeviceKernel *kernel, DeviceQueue *queue, int gangs, int workers, int lanes,
            const uint64_t *arguments);

bool copy(CopyKind kind, DeviceQueue *queue, void *to, const void *from, size_t size);
/* A new allocation that holds the bytes, or zeros for NULL. */
void *upload(const void *bytes, size_t size);
/* Freed when the test ends. */
void *download(const void *address, size_t size);
int32_t download_number(const void *address);
