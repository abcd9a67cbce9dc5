/* A GPU's limits, which hold on the emulated device too. */
#include <stdlib.h>
#include <string.h>

#include "runtime/device/backend.h"

enum {
    HEAP_SHARE = 16,     /* of the device's memory */
    ROUNDING_SHARE = 64, /* of a heap, that the driver may round off */
};

/* Gives 0 if the variable is unset or empty. */
static bool read_size(const char *variable, size_t *size)
{
    const char *text = getenv(variable);
    *size = 0;
    if (!text || !*text)
        return true;
    char *end;
    long long value = strtoll(text, &end, 10);
    if (*end || value <= 0)
        return acckiln_device_fail("%s must be a number of bytes, not '%s'", variable, text);
    *size = (size_t)value;
    return true;
}

bool acckiln_read_limits(size_t *heap_size, size_t *stack_size)
{
    return read_size("ACCKILN_GPU_HEAP_SIZE", heap_size) &&
           read_size("ACCKILN_GPU_STACK_SIZE", stack_size);
}

static bool names(const CodeImage *image, const char *function)
{
    return memmem(image->bytes, image->size, function, strlen(function));
}

/* The heap takes its memory whether used or not, so only code that allocates gets one. */
bool acckiln_provide_heap(Device *device, const CodeImage *image)
{
    if (device->heap_size || !(names(image, "malloc") || names(image, "calloc")))
        return true;
    size_t chosen = device->chosen_heap_size;
    size_t size = chosen ? chosen : device->properties.memory / HEAP_SHARE;
    if (device->backend->set_heap && !device->backend->set_heap(device, &size))
        return acckiln_device_fail("cannot set aside a heap of %zu bytes: %s", size,
                                   acckiln_device_error());
    if (size + size / ROUNDING_SHARE < chosen)
        return acckiln_device_fail("ACCKILN_GPU_HEAP_SIZE is %zu, but the driver, or code that was "
                                   "loaded earlier, has fixed the heap at %zu bytes",
                                   chosen, size);
    device->heap_size = size;
    return true;
}

static bool check(const KernelInfo *info, size_t amount, size_t limit, const char *what)
{
    return amount <= limit || acckiln_device_fail("kernel %s has %zu %s, and the limit is %zu",
                                                  info->name, amount, what, limit);
}

bool acckiln_apply_limits(const Device *device, KernelInfo *info)
{
    if (device->chosen_stack_size && info->stack_size)
        info->stack_size = device->chosen_stack_size;
    return check(info, strlen(info->signature), KERNEL_MAX_PARAMETERS, "parameters") &&
           check(info, info->shared_size, KERNEL_MAX_SHARED, "bytes of shared memory") &&
           check(info, info->stack_size, KERNEL_MAX_STACK, "bytes of stack");
}
