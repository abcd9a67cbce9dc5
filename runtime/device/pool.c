#include "runtime/device/pool.h"

#include <search.h>
#include <stdlib.h>

#include "runtime/device/backend.h"

enum {
    ALIGNMENT = 256,
    LARGE_PAGE = 2 << 20,
    SPARE_SHARE = 4, /* at most a quarter of the device is kept from other libraries */
};

typedef struct Allocation {
    char *address;
    size_t size, capacity;
    bool is_freed; /* but still live, until its queue has passed that point */
    bool is_exposed;
    uint64_t full_stops; /* the pool's, when it was shelved */
    struct Allocation *next_spare;
} Allocation;

typedef struct Shelf {
    size_t capacity;
    Allocation *spares;
} Shelf;

struct Pending {
    Pending *next;
    QueueMark mark;
    Allocation *allocation;
};

/* Allocations that overlap are equal, so a key of one byte finds the one that holds it. */
static int compare_allocations(const void *left, const void *right)
{
    const Allocation *a = left, *b = right;
    if ((uintptr_t)a->address + a->capacity <= (uintptr_t)b->address)
        return -1;
    return (uintptr_t)b->address + b->capacity <= (uintptr_t)a->address;
}

static int compare_shelves(const void *left, const void *right)
{
    const Shelf *a = left, *b = right;
    return (a->capacity > b->capacity) - (a->capacity < b->capacity);
}

static Allocation *find_allocation(BlockPool *pool, const void *address)
{
    Allocation key = {.address = (char *)address, .capacity = 1};
    Allocation **found = tfind(&key, &pool->live, compare_allocations);
    return found ? *found : NULL;
}

static Shelf *find_shelf(BlockPool *pool, size_t capacity)
{
    Shelf **found = tfind(&(Shelf){.capacity = capacity}, &pool->shelves, compare_shelves);
    return found ? *found : NULL;
}

/* Rounds up by at most an eighth, so that near sizes share a shelf. */
static size_t capacity_for(size_t size)
{
    size_t step = ALIGNMENT;
    while (step < LARGE_PAGE && step * 16 <= size)
        step *= 2;
    return size ? (size + step - 1) / step * step : step;
}

/* A library may still be at work on memory that the program has freed. The wait for that is put off
 * until the memory is needed again, or goes back to the driver. */
static bool wait_for_libraries(Device *device, Allocation *allocation)
{
    bool may_be_busy = allocation->is_exposed && allocation->full_stops == device->pool.full_stops;
    allocation->is_exposed = false;
    if (!may_be_busy || !device->backend->finish_all)
        return true;
    device->pool.full_stops++;
    return device->backend->finish_all(device);
}

static void release(Device *device, Allocation *allocation)
{
    wait_for_libraries(device, allocation);
    device->backend->release(device, allocation->address, allocation->capacity);
    free(allocation);
}

static void release_spares(Device *device)
{
    BlockPool *pool = &device->pool;
    while (pool->shelves) {
        Shelf *shelf = *(Shelf **)pool->shelves;
        tdelete(shelf, &pool->shelves, compare_shelves);
        for (Allocation *spare = shelf->spares, *next; spare; spare = next) {
            next = spare->next_spare;
            release(device, spare);
        }
        free(shelf);
    }
    pool->spare_bytes = 0;
}

static bool spoil(Device *device, const Allocation *allocation)
{
    return !device->backend->spoil ||
           device->backend->spoil(device, allocation->address, allocation->capacity);
}

static Shelf *find_or_add_shelf(BlockPool *pool, size_t capacity)
{
    Shelf *shelf = find_shelf(pool, capacity);
    if (shelf || !(shelf = malloc(sizeof *shelf)))
        return shelf;
    *shelf = (Shelf){.capacity = capacity};
    if (tsearch(shelf, &pool->shelves, compare_shelves))
        return shelf;
    free(shelf);
    return NULL;
}

/* When the shelves are full they are emptied, since the newest sizes are the likeliest to recur. */
static void shelve(Device *device, Allocation *allocation)
{
    BlockPool *pool = &device->pool;
    size_t limit = device->properties.memory / SPARE_SHARE;
    Shelf *shelf = NULL;
    allocation->full_stops = pool->full_stops;
    if (allocation->capacity <= limit && spoil(device, allocation)) {
        if (pool->spare_bytes + allocation->capacity > limit)
            release_spares(device);
        shelf = find_or_add_shelf(pool, allocation->capacity);
    }
    if (!shelf) {
        release(device, allocation);
        return;
    }
    allocation->next_spare = shelf->spares;
    shelf->spares = allocation;
    pool->spare_bytes += allocation->capacity;
}

static void retire_first_pending(DeviceQueue *queue)
{
    Device *device = queue->device;
    Pending *pending = queue->first_pending;
    queue->first_pending = pending->next;
    if (device->backend->drop_mark)
        device->backend->drop_mark(queue, pending->mark);
    tdelete(pending->allocation, &device->pool.live, compare_allocations);
    shelve(device, pending->allocation);
    free(pending);
}

static void collect(DeviceQueue *queue)
{
    while (queue->first_pending &&
           queue->device->backend->has_passed(queue, queue->first_pending->mark))
        retire_first_pending(queue);
}

static void collect_all(Device *device)
{
    for (DeviceQueue *queue = device->queues; queue; queue = queue->next)
        collect(queue);
}

static bool defer(DeviceQueue *queue, Allocation *allocation)
{
    collect(queue);
    Pending *pending = acckiln_zeroed(sizeof *pending);
    if (!pending || !queue->device->backend->mark(queue, &pending->mark)) {
        free(pending);
        return false;
    }
    pending->allocation = allocation;
    *(queue->first_pending ? &queue->last_pending->next : &queue->first_pending) = pending;
    queue->last_pending = pending;
    return true;
}

static bool make_room(Device *device)
{
    for (DeviceQueue *queue = device->queues; queue; queue = queue->next)
        if (queue->first_pending && !device->backend->finish(device, queue))
            return false;
    collect_all(device);
    release_spares(device);
    return true;
}

static Allocation *take_spare(BlockPool *pool, size_t capacity)
{
    Shelf *shelf = find_shelf(pool, capacity);
    Allocation *spare = shelf ? shelf->spares : NULL;
    if (spare) {
        shelf->spares = spare->next_spare;
        pool->spare_bytes -= capacity;
    }
    return spare;
}

static Allocation *take_fresh(Device *device, size_t capacity)
{
    Allocation *fresh = acckiln_zeroed(sizeof *fresh);
    if (!fresh)
        return NULL;
    fresh->capacity = capacity;
    fresh->address = device->backend->allocate(device, capacity);
    if (!fresh->address && make_room(device))
        fresh->address = device->backend->allocate(device, capacity);
    if (fresh->address && spoil(device, fresh))
        return fresh;
    if (fresh->address)
        release(device, fresh);
    else
        free(fresh);
    return NULL;
}

static void *allocate(Device *device, size_t size)
{
    size_t capacity = capacity_for(size);
    collect_all(device);
    Allocation *allocation = take_spare(&device->pool, capacity);
    if (!allocation && !(allocation = take_fresh(device, capacity)))
        return NULL;
    if (!wait_for_libraries(device, allocation)) {
        release(device, allocation);
        return NULL;
    }
    allocation->size = size;
    allocation->is_freed = false;
    if (tsearch(allocation, &device->pool.live, compare_allocations))
        return allocation->address;
    release(device, allocation);
    acckiln_device_fail("the host is out of memory");
    return NULL;
}

void *acckiln_device_allocate(Device *device, size_t size)
{
    if (size > device->properties.memory) {
        acckiln_device_fail("cannot allocate %zu bytes: the device has %zu", size,
                            device->properties.memory);
        return NULL;
    }
    pthread_mutex_lock(&device->lock);
    void *address = allocate(device, size);
    pthread_mutex_unlock(&device->lock);
    if (!address)
        acckiln_device_fail("cannot allocate %zu bytes: %s", size, acckiln_device_error());
    return address;
}

static bool free_allocation(Device *device, DeviceQueue *queue, void *address)
{
    Allocation *allocation = find_allocation(&device->pool, address);
    if (!allocation || allocation->address != address || allocation->is_freed)
        return acckiln_device_fail("%p is not the address of an allocation on the device", address);
    allocation->is_freed = true;
    if (queue)
        return defer(queue, allocation);
    tdelete(allocation, &device->pool.live, compare_allocations);
    shelve(device, allocation);
    return true;
}

bool acckiln_device_free(Device *device, DeviceQueue *queue, void *address)
{
    pthread_mutex_lock(&device->lock);
    bool freed = free_allocation(device, queue, address);
    pthread_mutex_unlock(&device->lock);
    return freed;
}

void acckiln_device_expose(Device *device, const void *address)
{
    pthread_mutex_lock(&device->lock);
    Allocation *allocation = find_allocation(&device->pool, address);
    if (allocation)
        allocation->is_exposed = true;
    pthread_mutex_unlock(&device->lock);
}

bool acckiln_device_free_memory(Device *device, size_t *size)
{
    pthread_mutex_lock(&device->lock);
    collect_all(device);
    bool known = device->backend->free_memory(device, size);
    if (known)
        *size += device->pool.spare_bytes;
    pthread_mutex_unlock(&device->lock);
    return known;
}

bool acckiln_pool_holds(Device *device, const void *address, size_t size)
{
    pthread_mutex_lock(&device->lock);
    Allocation *found = find_allocation(&device->pool, address);
    bool holds = found && size <= found->size &&
                 (size_t)((const char *)address - found->address) <= found->size - size;
    pthread_mutex_unlock(&device->lock);
    return holds;
}

bool acckiln_pool_make_room(Device *device)
{
    pthread_mutex_lock(&device->lock);
    bool has_made = make_room(device);
    pthread_mutex_unlock(&device->lock);
    return has_made;
}

void acckiln_pool_collect(DeviceQueue *queue)
{
    pthread_mutex_lock(&queue->device->lock);
    collect(queue);
    pthread_mutex_unlock(&queue->device->lock);
}

void acckiln_pool_drop_queue(DeviceQueue *queue)
{
    if (queue->first_pending)
        queue->device->backend->finish(queue->device, queue);
    while (queue->first_pending)
        retire_first_pending(queue);
}

void acckiln_pool_destroy(Device *device)
{
    release_spares(device);
    while (device->pool.live) {
        Allocation *allocation = *(Allocation **)device->pool.live;
        tdelete(allocation, &device->pool.live, compare_allocations);
        release(device, allocation);
    }
}
