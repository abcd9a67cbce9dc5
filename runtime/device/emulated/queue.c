/* Queued work is done as late as is allowed, so that a missing wait gives a wrong result. */
#include <stdlib.h>

#include "runtime/device/emulated/emulator.h"

enum {
    /* Past this the oldest work is done, as a GPU's full queue holds up the host. */
    MAX_QUEUED = 4096,
};

typedef struct Work {
    struct Work *next;
    struct Queue *awaited; /* for a wait: until it has done `awaited_count` */
    uint64_t awaited_count;
    const EmulatedKernel *kernel; /* for a launch, whose EmuLaunch follows this struct */
    LaidOutCopy copy;             /* for neither; a value follows this struct */
} Work;

typedef struct Queue {
    DeviceQueue base;
    Work *first, *last;
    uint64_t given, done;
} Queue;

static size_t launch_size(const DeviceKernel *kernel)
{
    return sizeof(EmuLaunch) + kernel->parameter_count * sizeof(uint64_t);
}

static bool advance(Emulator *emulator, Queue *queue, uint64_t count);

static bool perform(Emulator *emulator, const Work *work)
{
    if (work->awaited)
        return advance(emulator, work->awaited, work->awaited_count);
    if (!work->kernel)
        return acckiln_emulator_copy_now(emulator, &work->copy);
    EmuRequest request = {.command = EMU_LAUNCH,
                          .target = work->kernel->handle,
                          .size = launch_size(&work->kernel->base)};
    return acckiln_emulator_ask(emulator, request, work + 1, NULL, NULL);
}

/* A wait is only ever for earlier work, so this does not come back to the work it is doing. */
static bool advance(Emulator *emulator, Queue *queue, uint64_t count)
{
    while (queue->done < count) {
        Work *work = queue->first;
        bool performed = perform(emulator, work);
        queue->first = work->next;
        queue->done++;
        free(work);
        if (!performed)
            return false;
    }
    return true;
}

/* Takes over `work`, which is NULL if it could not be allocated. */
static bool submit(Device *device, DeviceQueue *base, Work *work)
{
    if (!work)
        return false;
    Emulator *emulator = lock_emulator(device);
    Queue immediate = {0}, *queue = base ? (Queue *)base : &immediate;
    if (work->awaited)
        work->awaited_count = work->awaited->given;
    *(queue->first ? &queue->last->next : &queue->first) = work;
    queue->last = work;
    queue->given++;
    uint64_t room = base ? MAX_QUEUED : 0;
    return unlock_emulator(emulator,
                           queue->given <= room || advance(emulator, queue, queue->given - room));
}

DeviceQueue *acckiln_emulator_create_queue(Device *device)
{
    (void)device;
    return acckiln_zeroed(sizeof(Queue));
}

void acckiln_emulator_destroy_queue(DeviceQueue *queue)
{
    for (Work *work = ((Queue *)queue)->first, *next; work; work = next) {
        next = work->next;
        free(work);
    }
}

bool acckiln_emulator_copy(Device *device, DeviceQueue *queue, const LaidOutCopy *copy)
{
    if (!acckiln_emulator_check_copy(device, copy))
        return false;
    size_t kept = queue && copy->kind == COPY_VALUE_TO_DEVICE ? layout_bytes(&copy->from) : 0;
    Work *work = acckiln_zeroed(sizeof *work + kept);
    if (work)
        work->copy = *copy;
    if (work && kept) {
        acckiln_pack(&(Packing){copy->from, .count = kept, .packed = (char *)(work + 1)});
        work->copy.from = layout_of_bytes((char *)(work + 1), kept);
    }
    return submit(device, queue, work);
}

bool acckiln_emulator_launch(DeviceKernel *kernel, DeviceQueue *queue, const LaunchGrid *grid,
                             const uint64_t *arguments)
{
    Work *work = acckiln_zeroed(sizeof *work + launch_size(kernel));
    if (work) {
        work->kernel = (EmulatedKernel *)kernel;
        EmuLaunch *launch = (EmuLaunch *)(work + 1);
        launch->grid = *grid;
        launch->stack_size = kernel->info.stack_size ? kernel->info.stack_size : KERNEL_MAX_STACK;
        launch->heap_size = kernel->device->heap_size;
        for (size_t i = 0; i < kernel->parameter_count; i++)
            launch->arguments[i] = arguments[i];
    }
    return submit(kernel->device, queue, work);
}

bool acckiln_emulator_follow(DeviceQueue *queue, DeviceQueue *other)
{
    Work *work = acckiln_zeroed(sizeof *work);
    if (work)
        work->awaited = (Queue *)other;
    return submit(queue->device, queue, work);
}

bool acckiln_emulator_finish(Device *device, DeviceQueue *base)
{
    Queue *queue = (Queue *)base;
    if (!queue)
        return true;
    Emulator *emulator = lock_emulator(device);
    return unlock_emulator(emulator, advance(emulator, queue, queue->given));
}

/* Each question lets the queue take one step. */
bool acckiln_emulator_test(DeviceQueue *base, bool *done)
{
    Queue *queue = (Queue *)base;
    Emulator *emulator = lock_emulator(base->device);
    *done = queue->done == queue->given;
    return unlock_emulator(emulator, *done || advance(emulator, queue, queue->done + 1));
}

bool acckiln_emulator_mark(DeviceQueue *queue, QueueMark *mark)
{
    Emulator *emulator = lock_emulator(queue->device);
    mark->count = ((Queue *)queue)->given;
    return unlock_emulator(emulator, true);
}

bool acckiln_emulator_has_passed(DeviceQueue *queue, QueueMark mark)
{
    Emulator *emulator = lock_emulator(queue->device);
    return unlock_emulator(emulator, ((Queue *)queue)->done >= mark.count);
}
