#include "runtime/device/cuda/driver.h"

#include <dlfcn.h>
#include <stdio.h>

#include "runtime/device/backend.h"

CudaDriver acckiln_cuda;

static char start_error[512];

bool acckiln_cuda_check(CudaResult result, const char *function)
{
    if (result == CUDA_OK)
        return true;
    const char *text;
    if (acckiln_cuda.cuGetErrorString(result, &text) != CUDA_OK)
        text = "unknown error";
    return acckiln_device_fail("%s (error %u from %s)", text, result, function);
}

static bool load_driver(void)
{
#define SYMBOL(name, suffix, parameters) {#name #suffix, (void **)&acckiln_cuda.name},
    static const struct {
        const char *name;
        void **address;
    } symbols[] = {CUDA_FUNCTIONS(SYMBOL)};

    void *library = dlopen("libcuda.so.1", RTLD_NOW);
    if (!library)
        return acckiln_device_fail("no CUDA driver is installed: %s", dlerror());
    for (size_t i = 0; i < sizeof symbols / sizeof *symbols; i++) {
        *symbols[i].address = dlsym(library, symbols[i].name);
        if (!*symbols[i].address)
            return acckiln_device_fail("the CUDA driver is too old: it has no %s", symbols[i].name);
    }
    return CUDA_CALL(cuInit, 0);
}

static void start(void)
{
    if (!load_driver())
        snprintf(start_error, sizeof start_error, "%s", acckiln_device_error());
}

bool acckiln_cuda_start(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start);
    return !start_error[0] || acckiln_device_fail("%s", start_error);
}
