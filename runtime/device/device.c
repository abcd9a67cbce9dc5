/* Devices, copies and queues: what is the same for every back end. */
#include <stdlib.h>
#include <string.h>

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
    if (!acckiln_device_describe(kind, number, &properties))
        return NULL;
    Device *device = backend_of(kind)->open(number);
    if (!device)
        return NULL;
    device->backend = backend_of(kind);
    device->properties = properties;
    pthread_mutex_init(&device->lock, NULL);
    return device;
}

void acckiln_device_close(Device *device)
{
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

void *acckiln_device_shared_memory(Device *device, size_t size)
{
    pthread_mutex_lock(&device->lock);
    if (!device->shared_memory)
        device->shared_memory = device->backend->allocate_shared(device, size);
    void *memory = device->shared_memory;
    pthread_mutex_unlock(&device->lock);
    return memory;
}

/* Even from pageable memory, a GPU that shares the host's page tables may read the source late. */
static bool copy_from_snapshot(DeviceQueue *queue, DeviceCopy copy)
{
    char *snapshot = acckiln_zeroed(copy.rows * copy.size);
    if (!snapshot)
        return false;
    for (size_t row = 0; row < copy.rows; row++)
        memcpy(snapshot + row * copy.size, (const char *)copy.from + row * copy.from_pitch,
               copy.size);
    copy.from = snapshot;
    copy.from_pitch = copy.size;
    if (queue->device->backend->copy(queue->device, queue, &copy))
        return acckiln_pool_free_host_later(queue, snapshot);
    free(snapshot);
    return false;
}

bool acckiln_device_copy(Device *device, DeviceQueue *queue, const DeviceCopy *copy)
{
    if (copy->size == 0)
        return true;
    DeviceCopy plain = *copy;
    if (plain.rows <= 1) {
        plain.rows = 1;
        plain.to_pitch = plain.from_pitch = plain.size;
    }
    if (plain.kind == COPY_VALUE_TO_DEVICE) {
        plain.kind = COPY_TO_DEVICE;
        if (queue)
            return copy_from_snapshot(queue, plain);
    }
    return device->backend->copy(device, queue, &plain) &&
           (queue || device->backend->finish(device, NULL));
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
