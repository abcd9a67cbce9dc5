/* Activity queues. The host does each operation when it is queued, so its own are always empty. */
#include <limits.h>

#include "runtime/offload/accelerator.h"
#include "runtime/offload/output.h"
#include "runtime/offload/trace.h"

enum {
    INITIAL_DEFAULT_QUEUE = 0,
    NO_QUEUE = -1,
};

/* The specification gives each host thread its own. */
static _Thread_local int default_queue = INITIAL_DEFAULT_QUEUE;

/* A number from 0, or acc_async_sync. */
static int queue_number(Site site, int64_t async)
{
    if (async < acc_async_default)
        acckiln_fail(site, "%lld is not a valid async value", (long long)async);
    if (async == acc_async_default)
        return INITIAL_DEFAULT_QUEUE;
    return async == acc_async_noval ? default_queue
           : async < 0              ? (int)async
                                    : (int)(async & INT_MAX);
}

static int queue_index(Site site, const Accelerator *accelerator, int64_t async)
{
    int number = queue_number(site, async);
    return accelerator && number != acc_async_sync ? number % QUEUE_COUNT : NO_QUEUE;
}

int acckiln_default_queue(void)
{
    return default_queue;
}

void acckiln_choose_default_queue(Site site, int64_t async)
{
    default_queue = queue_number(site, async);
}

Queue *acckiln_queue(Site site, Accelerator *accelerator, int64_t async)
{
    int index = queue_index(site, accelerator, async);
    if (index == NO_QUEUE)
        return NULL;
    Queue *queue = &accelerator->queues[index];
    pthread_mutex_lock(&accelerator->lock);
    if (!queue->handle) {
        queue->handle = acckiln_queue_create(accelerator->device);
        queue->number = index;
        acckiln_check(site, queue->handle);
    }
    pthread_mutex_unlock(&accelerator->lock);
    return queue;
}

void acckiln_await_users(Site site, Queue *waiter, Accelerator *accelerator, uint64_t mask,
                         uint64_t tick)
{
    for (; mask; mask &= mask - 1) {
        Queue *queue = &accelerator->queues[__builtin_ctzll(mask)];
        if (!queue->handle || queue == waiter || queue->drained_at >= tick)
            continue;
        acckiln_check(site, acckiln_queue_wait(queue_handle(waiter), queue->handle));
    }
}

/* Those of the queues in the mask that exist. Other threads go on while this one waits. */
static uint64_t find_queues(Accelerator *accelerator, uint64_t mask, uint64_t *tick)
{
    uint64_t found = 0;
    pthread_mutex_lock(&accelerator->lock);
    for (; mask; mask &= mask - 1)
        if (accelerator->queues[__builtin_ctzll(mask)].handle)
            found |= mask & -mask;
    *tick = accelerator->tick;
    pthread_mutex_unlock(&accelerator->lock);
    return found;
}

static void await(Site site, Queue *waiter, Accelerator *accelerator, uint64_t mask)
{
    uint64_t tick;
    for (mask = mask ? find_queues(accelerator, mask, &tick) : 0; mask; mask &= mask - 1) {
        Queue *queue = &accelerator->queues[__builtin_ctzll(mask)];
        if (queue == waiter)
            continue;
        uint64_t start = acckiln_trace_start();
        acckiln_check(site, acckiln_queue_wait(queue_handle(waiter), queue->handle));
        if (waiter)
            continue;
        if (start)
            acckiln_trace(&(Event){site, EVENT_WAIT, "", queue, .start = start});
        pthread_mutex_lock(&accelerator->lock);
        queue->drained_at = tick;
        pthread_mutex_unlock(&accelerator->lock);
    }
    if (!waiter)
        acckiln_flush_output(site, accelerator);
    acckiln_make_current(site); /* the queues may be another device's */
}

static bool are_done(Site site, Accelerator *accelerator, uint64_t mask)
{
    uint64_t tick;
    bool all = true;
    for (mask = mask ? find_queues(accelerator, mask, &tick) : 0; mask; mask &= mask - 1) {
        bool done = false;
        acckiln_check(site,
                      acckiln_queue_test(accelerator->queues[__builtin_ctzll(mask)].handle, &done));
        all &= done;
    }
    if (all)
        acckiln_flush_output(site, accelerator);
    acckiln_make_current(site);
    return all;
}

static uint64_t mask_of(Site site, const Accelerator *accelerator, int64_t async)
{
    int index = queue_index(site, accelerator, async);
    return index == NO_QUEUE ? 0 : (uint64_t)1 << index;
}

void acckiln_await(Site site, Queue *waiter, Accelerator *accelerator, int64_t async)
{
    await(site, waiter, accelerator, mask_of(site, accelerator, async));
}

void acckiln_await_all(Site site, Queue *waiter, Accelerator *accelerator)
{
    await(site, waiter, accelerator, accelerator ? UINT64_MAX : 0);
}

bool acckiln_is_done(Site site, Accelerator *accelerator, int64_t async)
{
    return are_done(site, accelerator, mask_of(site, accelerator, async));
}

bool acckiln_are_all_done(Site site, Accelerator *accelerator)
{
    return are_done(site, accelerator, accelerator ? UINT64_MAX : 0);
}
