/* Devices, copies and queues: what is the same for every back end. */
#include <stdlib.h>

#include "runtime/device/backend.h"

static const Backend *backend_of(DeviceKind kind)
{
    return kind == DEVICE_NVIDIA ? &acckiln_cuda_backend : &acckiln_emulated_backend;
}

int acckiln_device_count(DeviceKind kind)
{
    return backend_of(kind)->count();
}

bool acckiln_device_describe(DeviceKind kind, int number, DeviceProperties *properties)
{
    int count = acckiln_device_count(kind);
    if (count == 0)
        return false;
    if (number < 0 || number >= count)
        return acckiln_device_fail("there is no device %d: the last is %d", number, count - 1);
    return backend_of(kind)->describe(number, properties);
}

Device *acckiln_device_open(DeviceKind kind, int number)
{
    DeviceProperties properties;
    size_t heap_size, stack_size;
    if (!acckiln_device_describe(kind, number, &properties) ||
        !acckiln_read_limits(&heap_size, &stack_size))
        return NULL;
    Device *device = backend_of(kind)->open(number);
    if (!device)
        return NULL;
    device->backend = backend_of(kind);
    device->properties = properties;
    device->chosen_heap_size = heap_size;
    device->chosen_stack_size = stack_size;
    pthread_mutex_init(&device->lock, NULL);
    return device;
}

void acckiln_device_close(Device *device)
{
    acckiln_device_finish(device);
    for (DeviceQueue *queue = device->queues, *next; queue; queue = next) {
        next = queue->next;
        acckiln_pool_drop_queue(queue);
        device->backend->destroy_queue(queue);
        free(queue);
    }
    acckiln_unload_modules(device);
    acckiln_pool_destroy(device);
    device->backend->close(device);
    pthread_mutex_destroy(&device->lock);
    free(device);
}

bool acckiln_finish_default_queue(Device *device)
{
    uint64_t started = device->started;
    if (!device->backend->finish(device, NULL))
        return false;
    device->finished = started;
    return true;
}

bool acckiln_device_finish(Device *device)
{
    return device->finished == device->started || acckiln_finish_default_queue(device);
}

bool acckiln_device_make_current(DeviceKind kind, int number)
{
    return !backend_of(kind)->make_current || backend_of(kind)->make_current(number);
}

const DeviceProperties *acckiln_device_properties(const Device *device)
{
    return &device->properties;
}

void *acckiln_device_shared_memory(Device *device, size_t size)
{
    pthread_mutex_lock(&device->lock);
    if (!device->shared_memory)
        device->shared_memory = device->backend->allocate_shared(device, size);
    void *memory = device->shared_memory;
    pthread_mutex_unlock(&device->lock);
    return memory;
}

bool acckiln_device_start_copy(Device *device, DeviceQueue *queue, const DeviceCopy *copy)
{
    if (copy->size == 0)
        return true;
    LaidOutCopy laid_out = {copy->kind, layout_of_bytes(copy->to, copy->size),
                            layout_of_bytes((char *)copy->from, copy->size)};
    for (int i = 0; i < COPY_RANK && copy->counts[i]; i++) {
        laid_out.to.counts[i] = laid_out.from.counts[i] = copy->counts[i];
        laid_out.to.pitches[i] = copy->to_pitches[i];
        laid_out.from.pitches[i] = copy->from_pitches[i];
    }
    if ((queue && !acckiln_device_finish(device)) ||
        !device->backend->copy(device, queue, &laid_out))
        return false;
    if (!queue)
        device->started++;
    return true;
}

bool acckiln_device_copy(Device *device, DeviceQueue *queue, const DeviceCopy *copy)
{
    return acckiln_device_start_copy(device, queue, copy) &&
           (queue || acckiln_device_finish(device));
}

DeviceQueue *acckiln_queue_create(Device *device)
{
    DeviceQueue *queue = device->backend->create_queue(device);
    if (!queue)
        return NULL;
    queue->device = device;
    pthread_mutex_lock(&device->lock);
    queue->next = device->queues;
    device->queues = queue;
    pthread_mutex_unlock(&device->lock);
    return queue;
}

bool acckiln_queue_wait(DeviceQueue *queue, DeviceQueue *other)
{
    const Backend *backend = other->device->backend;
    if (queue && queue->device == other->device)
        return queue == other || backend->follow(queue, other);
    if (!backend->finish(other->device, other))
        return false;
    acckiln_pool_collect(other);
    return true;
}

bool acckiln_queue_test(DeviceQueue *queue, bool *done)
{
    return queue->device->backend->test(queue, done);
}

void *acckiln_queue_stream(DeviceQueue *queue)
{
    return queue->stream;
}
