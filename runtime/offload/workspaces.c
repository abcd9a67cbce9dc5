#include "runtime/offload/workspaces.h"

#include <stdlib.h>
#include <string.h>

enum {
    WARP_SIZE = 32,
    ALIGNMENT = 256,
    SHARE_OF_MEMORY = 8, /* beyond one part in so many, a launch has fewer gangs */
};

static bool is_workspace(char letter)
{
    return letter == 't' || letter == 'g';
}

/* Returns the size of all, or SIZE_MAX. Given their memory, stores their addresses too. */
static size_t lay_out(const char *signature, const LaunchGrid *grid, uint64_t *arguments,
                      const void *memory)
{
    unsigned __int128 total = 0, gangs = grid->gangs[0];
    gangs = gangs * grid->gangs[1] * grid->gangs[2];
    unsigned __int128 warps = (gangs * grid->workers * grid->lanes + WARP_SIZE - 1) / WARP_SIZE;
    for (size_t i = 0; signature[i] && total < SIZE_MAX; i++) {
        if (!is_workspace(signature[i]))
            continue;
        arguments[i] = (uintptr_t)memory + (size_t)total;
        total += arguments[i + 1] * (signature[i] == 'g' ? gangs : warps * WARP_SIZE);
        total = (total + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    }
    return total < SIZE_MAX ? (size_t)total : SIZE_MAX;
}

/* An array whose copies have no bytes is on the heap instead. */
static bool needs_heap(const char *signature, const uint64_t *arguments)
{
    for (size_t i = 0; signature[i]; i++)
        if (is_workspace(signature[i]) && !arguments[i + 1])
            return true;
    return false;
}

/* Gangs that do not run at once would only take room. */
static LaunchGrid one_wave(const DeviceKernel *kernel, LaunchRequest request)
{
    LaunchGrid grid = acckiln_kernel_grid(kernel, &request);
    request.useful_gangs = 0;
    LaunchGrid wave = acckiln_kernel_grid(kernel, &request);
    return wave.gangs[0] < grid.gangs[0] ? wave : grid;
}

LaunchBuffers acckiln_workspaces_begin(const Directive *directive, const DeviceKernel *kernel,
                                       const char *signature, LaunchRequest *request,
                                       const uint64_t *arguments)
{
    LaunchBuffers spaces = {.arguments = arguments};
    if (!strpbrk(signature, "tg"))
        return spaces;
    size_t size = strlen(signature) * sizeof *arguments;
    spaces.arguments = spaces.copy = memcpy(acckiln_new(size), arguments, size);

    Device *device = directive->accelerator->device;
    size_t room = acckiln_device_properties(device)->memory / SHARE_OF_MEMORY;
    LaunchGrid grid = needs_heap(signature, arguments) ? acckiln_allocating_grid(kernel, request)
                                                       : one_wave(kernel, *request);
    for (;; grid.gangs[0] /= 2) {
        bool is_least = request->gangs[0] > 0 || grid.gangs[0] == 1;
        size = lay_out(signature, &grid, spaces.copy, NULL);
        if (size <= room || is_least)
            spaces.memory = acckiln_device_allocate(device, size);
        if (spaces.memory)
            break;
        if (is_least)
            acckiln_fail(directive->site, "no room for the private arrays: %s",
                         acckiln_device_error());
    }
    request->gangs[0] = grid.gangs[0];
    lay_out(signature, &grid, spaces.copy, spaces.memory);
    return spaces;
}

void acckiln_workspaces_end(const Directive *directive, LaunchBuffers spaces)
{
    free(spaces.copy);
    if (spaces.memory)
        acckiln_check(directive->site,
                      acckiln_device_free(directive->accelerator->device,
                                          queue_handle(directive->queue), spaces.memory));
}
