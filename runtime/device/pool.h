/* Keeps freed device memory for the next allocation of that size: a GPU's driver takes up to
 * milliseconds to allocate or free, and waits for every queue. */
#pragma once

#include "runtime/device/device.h"

/* An allocation to free when its queue has done the work before it. */
typedef struct Pending Pending;

typedef struct BlockPool {
    void *live;    /* a tree of Allocations, by address */
    void *shelves; /* a tree of lists of spare Allocations, by capacity */
    size_t spare_bytes;
    uint64_t full_stops; /* how often it has waited for the work of other libraries */
} BlockPool;

/* Whether the bytes lie within one live allocation. */
bool acckiln_pool_holds(Device *device, const void *address, size_t size);

/* Gives back all memory that is free or about to be, for the driver's own needs. */
bool acckiln_pool_make_room(Device *device);

/* Frees what was waiting for work that the queue has done. */
void acckiln_pool_collect(DeviceQueue *queue);

/* For closing a device: first each queue, then the pool. */
void acckiln_pool_drop_queue(DeviceQueue *queue);
void acckiln_pool_destroy(Device *device);
