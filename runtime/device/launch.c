/* Chooses the shape of a launch. A wave is as many gangs as the device runs at once. */
#include "runtime/device/backend.h"

enum {
    WARP_SIZE = 32,
    /* A thread's first iteration costs more than its later ones. */
    ITERATIONS_PER_THREAD = 8,
    /* On each processor, so that the heap has room for them all. */
    ALLOCATING_THREADS = 256,
};

static const int64_t max_gangs[3] = {INT32_MAX, UINT16_MAX, UINT16_MAX};

static int64_t clamp(int64_t value, int64_t limit)
{
    return value < 1 ? 1 : value > limit ? limit : value;
}

static uint32_t power_of_two_within(int64_t value, uint32_t limit)
{
    return 1U << (31 - __builtin_clz((uint32_t)clamp(value, limit)));
}

static void choose_threads(const DeviceKernel *kernel, const LaunchRequest *request,
                           LaunchGrid *grid)
{
    uint32_t room = kernel->max_threads;
    bool has_both = request->workers > 1 && request->lanes > 1;
    grid->lanes = power_of_two_within(request->lanes, has_both ? clamp(room, WARP_SIZE) : room);
    room /= grid->lanes;
    grid->workers = power_of_two_within(request->workers, has_both ? clamp(room, WARP_SIZE) : room);
}

/* Whole waves, since part of one takes as long as all of it. Many short waves balance uneven work
 * better than one long one. */
static int64_t default_gangs(const DeviceKernel *kernel, uint32_t threads, int64_t useful)
{
    const Device *device = kernel->device;
    int64_t resident = clamp(kernel->resident_gangs[__builtin_ctz(threads)], INT32_MAX);
    if (kernel->info.uses_heap)
        resident = clamp(ALLOCATING_THREADS / threads, resident);
    int64_t wave = resident * device->processors;
    /* Half of the heap is left for what is allocated in sizes that are not known. */
    if (kernel->info.heap_size)
        wave = clamp((int64_t)(device->heap_size / 2 / kernel->info.heap_size / threads), wave);
    if (useful < 1)
        return wave;
    if (useful <= wave || kernel->info.combines || kernel->info.uses_heap)
        return clamp(useful, wave);
    return wave * clamp(useful / (wave * ITERATIONS_PER_THREAD), device->max_waves);
}

/* The largest power of two, `dimensions` of which multiply to at most `total`. */
static int64_t side_of(int64_t total, int dimensions)
{
    return (int64_t)1 << ((63 - __builtin_clzll((uint64_t)total)) / dimensions);
}

static void choose_gangs(const DeviceKernel *kernel, const LaunchRequest *request, LaunchGrid *grid)
{
    int64_t left = default_gangs(kernel, grid->workers * grid->lanes, request->useful_gangs);
    int open = 0;
    for (int i = 0; i < 3; i++) {
        grid->gangs[i] = (uint32_t)clamp(request->gangs[i], max_gangs[i]);
        left = clamp(left / grid->gangs[i], left);
        open += request->gangs[i] < 1;
    }
    for (int i = 2; i >= 0; i--) {
        if (request->gangs[i] >= 1)
            continue;
        grid->gangs[i] = (uint32_t)clamp(open > 1 ? side_of(left, open) : left, max_gangs[i]);
        left /= grid->gangs[i];
        open--;
    }
}

LaunchGrid acckiln_kernel_grid(const DeviceKernel *kernel, const LaunchRequest *request)
{
    LaunchGrid grid;
    choose_threads(kernel, request, &grid);
    choose_gangs(kernel, request, &grid);
    return grid;
}

LaunchGrid acckiln_allocating_grid(const DeviceKernel *kernel, const LaunchRequest *request)
{
    DeviceKernel allocating = *kernel;
    allocating.info.uses_heap = true;
    return acckiln_kernel_grid(&allocating, request);
}

static bool start(DeviceKernel *kernel, DeviceQueue *queue, const LaunchRequest *request,
                  const uint64_t *arguments)
{
    Device *device = kernel->device;
    LaunchGrid grid = acckiln_kernel_grid(kernel, request);
    return (!queue || acckiln_device_finish(device)) &&
           device->backend->launch(kernel, queue, &grid, arguments);
}

bool acckiln_kernel_launch(DeviceKernel *kernel, DeviceQueue *queue, const LaunchRequest *request,
                           const uint64_t *arguments)
{
    return start(kernel, queue, request, arguments) &&
           (queue || acckiln_finish_default_queue(kernel->device));
}

bool acckiln_kernel_start(DeviceKernel *kernel, DeviceQueue *queue, const LaunchRequest *request,
                          const uint64_t *arguments)
{
    if (!start(kernel, queue, request, arguments))
        return false;
    if (!queue)
        kernel->device->started++;
    return true;
}
