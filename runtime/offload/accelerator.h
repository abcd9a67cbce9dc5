/* What the runtime keeps for each device, and which device each thread uses. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "runtime/device/device.h"
#include "runtime/include/openacc.h"
#include "runtime/offload/abi.h"
#include "runtime/offload/fail.h"
#include "runtime/offload/watch.h"

enum {
    /* Async values that differ by a multiple of this share a queue, as OpenACC allows. */
    QUEUE_COUNT = 64
};

typedef struct Queue {
    DeviceQueue *handle;
    int number;
    uint64_t drained_at; /* the host has waited for all work up to this tick */
} Queue;

typedef struct Mappings {
    struct Mapping **items;
    size_t count;
} Mappings;

typedef struct Accelerator {
    DeviceKind kind;
    int number;
    _Atomic(Device *) device; /* NULL while it is closed */
    pthread_mutex_t lock;     /* for all that follows */
    unsigned closings;
    uint64_t scalar_queues, scalar_tick; /* as in a Mapping, for scalars on their way to the host */
    uint64_t tick;                       /* advances with each directive that queues work */
    Queue queues[QUEUE_COUNT];

    void *contiguous;    /* the present table: a tsearch tree of mappings */
    Mappings scattered;  /* those of sections with gaps, whose spans may overlap */
    uint64_t generation; /* advances when the table changes */
    void *warned_names;  /* a tsearch tree: see acckiln_warn_of_absent_rest */
    DeadWatches dead_mappings, dead_allocations;

    /* These two need no lock: see output.h. */
    struct OutputLog *_Atomic output;
    _Atomic uint64_t printing_queues;

    size_t declarations_seen;
    struct {
        struct Followed **items;
        size_t count;
    } followed;

    struct {
        struct LoadedUnit **items; /* by the unit's number; NULL until it is needed */
        size_t count;
    } units;
} Accelerator;

/* selection.c */

/* A device, by the type that acc_get_device_type gives for it, but for acc_device_multicore. */
typedef struct Selection {
    _Alignas(8) acc_device_t type;
    int number; /* of the GPU, kept while another type is selected */
} Selection;

enum {
    DEFAULT_DEVICE_NUMBER = CURRENT_DEVICE_NUMBER + 1 /* the one that the environment gives */
};

/* Tells that the program has code for this kind of device. */
void acckiln_offer(DeviceKind kind);

Selection acckiln_selection(Site site);
/* `is_named` says that the program has given its number, or starts it. */
void acckiln_select(Selection selection, bool is_named);
int acckiln_count_devices(Site site, acc_device_t type);
/* Fails unless there is such a device. CURRENT_DEVICE_NUMBER is the one last selected. */
Selection acckiln_find_device(Site site, acc_device_t type, int number);

/* The environment variable's number, or `otherwise` if it is unset or empty. Fails on other text.
 */
int64_t acckiln_read_count(Site site, const char *name, int64_t least, int64_t most,
                           int64_t otherwise);

/* Whether it works in the host's memory, on one thread or on the cores. */
static inline bool is_on_host(Selection selection)
{
    return selection.type == acc_device_host || selection.type == acc_device_multicore;
}

static inline DeviceKind selection_kind(Selection selection)
{
    return selection.type == acc_device_nvidia ? DEVICE_NVIDIA : DEVICE_EMULATED;
}

static inline int selection_number(Selection selection)
{
    return selection.type == acc_device_nvidia ? selection.number : 0;
}

/* accelerator.c */

/* Opens the device if need be. NULL for the host. A call from the program starts with this. */
Accelerator *acckiln_accelerator(Site site, Selection selection);
/* Makes the thread's device current for CUDA's libraries, if it is a GPU. */
void acckiln_make_current(Site site);
void acckiln_close(Site site, Selection selection);
/* All devices of its type. */
void acckiln_close_all(Site site, Selection selection);

/* queue.c. These take the lock themselves. A NULL accelerator is the host. */

/* The queue for an async value, or NULL for synchronous work. */
Queue *acckiln_queue(Site site, Accelerator *accelerator, int64_t async);
/* Has `waiter`, or the host if that is NULL, wait for the work now in a queue. */
void acckiln_await(Site site, Queue *waiter, Accelerator *accelerator, int64_t async);
void acckiln_await_all(Site site, Queue *waiter, Accelerator *accelerator);
bool acckiln_is_done(Site site, Accelerator *accelerator, int64_t async);
bool acckiln_are_all_done(Site site, Accelerator *accelerator);
int acckiln_default_queue(void);
void acckiln_choose_default_queue(Site site, int64_t async);

/* With the lock held: waits for those of the queues in the mask that may have work of `tick`. */
void acckiln_await_users(Site site, Queue *waiter, Accelerator *accelerator, uint64_t mask,
                         uint64_t tick);

static inline DeviceQueue *queue_handle(const Queue *queue)
{
    return queue ? queue->handle : NULL;
}

/* Whether this thread is among the launches of one construct, where none of the program's own code
 * runs. See acckiln_begin_series. */
extern _Thread_local bool acckiln_is_in_series;
