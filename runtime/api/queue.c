/* The API's routines for activity queues. */
#include <sched.h>

#include "runtime/offload/accelerator.h"

static Accelerator *numbered(Site site, int dev_num)
{
    return acckiln_accelerator(site, acckiln_find_device(site, acc_device_current, dev_num));
}

static Accelerator *current(Site site)
{
    return acckiln_accelerator(site, acckiln_selection(site));
}

int acc_async_test(int wait_arg)
{
    return acckiln_is_done(THIS_ROUTINE, current(THIS_ROUTINE), wait_arg);
}

int acc_async_test_device(int wait_arg, int dev_num)
{
    return acckiln_is_done(THIS_ROUTINE, numbered(THIS_ROUTINE, dev_num), wait_arg);
}

int acc_async_test_all(void)
{
    return acckiln_are_all_done(THIS_ROUTINE, current(THIS_ROUTINE));
}

int acc_async_test_all_device(int dev_num)
{
    return acckiln_are_all_done(THIS_ROUTINE, numbered(THIS_ROUTINE, dev_num));
}

static void wait_for(Site site, Accelerator *accelerator, int wait_arg, int async_arg)
{
    acckiln_await(site, acckiln_queue(site, accelerator, async_arg), accelerator, wait_arg);
}

void acc_wait(int wait_arg)
{
    wait_for(THIS_ROUTINE, current(THIS_ROUTINE), wait_arg, acc_async_sync);
}

void acc_wait_device(int wait_arg, int dev_num)
{
    wait_for(THIS_ROUTINE, numbered(THIS_ROUTINE, dev_num), wait_arg, acc_async_sync);
}

void acc_wait_async(int wait_arg, int async_arg)
{
    wait_for(THIS_ROUTINE, current(THIS_ROUTINE), wait_arg, async_arg);
}

void acc_wait_device_async(int wait_arg, int async_arg, int dev_num)
{
    wait_for(THIS_ROUTINE, numbered(THIS_ROUTINE, dev_num), wait_arg, async_arg);
}

static void wait_for_all(Site site, Accelerator *accelerator, int async_arg)
{
    acckiln_await_all(site, acckiln_queue(site, accelerator, async_arg), accelerator);
}

void acc_wait_all(void)
{
    wait_for_all(THIS_ROUTINE, current(THIS_ROUTINE), acc_async_sync);
}

void acc_wait_all_device(int dev_num)
{
    wait_for_all(THIS_ROUTINE, numbered(THIS_ROUTINE, dev_num), acc_async_sync);
}

void acc_wait_all_async(int async_arg)
{
    wait_for_all(THIS_ROUTINE, current(THIS_ROUTINE), async_arg);
}

void acc_wait_all_device_async(int async_arg, int dev_num)
{
    wait_for_all(THIS_ROUTINE, numbered(THIS_ROUTINE, dev_num), async_arg);
}

/* Callers mark the queues that they have dealt with by acc_async_sync. */
static int wait_for_any(Site site, Accelerator *accelerator, int count, const int wait_arg[])
{
    if (count < 0)
        acckiln_fail(site, "the count %d is negative", count);
    for (bool has_queue = true; has_queue; sched_yield()) {
        has_queue = false;
        for (int i = 0; i < count; i++) {
            if (wait_arg[i] == acc_async_sync)
                continue;
            if (acckiln_is_done(site, accelerator, wait_arg[i]))
                return i;
            has_queue = true;
        }
    }
    return -1;
}

int acc_wait_any(int count, const int wait_arg[])
{
    return wait_for_any(THIS_ROUTINE, current(THIS_ROUTINE), count, wait_arg);
}

int acc_wait_any_device(int count, const int wait_arg[], int dev_num)
{
    return wait_for_any(THIS_ROUTINE, numbered(THIS_ROUTINE, dev_num), count, wait_arg);
}

int acc_get_default_async(void)
{
    return acckiln_default_queue();
}

void acc_set_default_async(int async_arg)
{
    acckiln_selection(THIS_ROUTINE);
    acckiln_choose_default_queue(THIS_ROUTINE, async_arg);
}

void *acc_get_cuda_stream(int async_arg)
{
    Queue *queue = acckiln_queue(THIS_ROUTINE, current(THIS_ROUTINE), async_arg);
    return queue ? acckiln_queue_stream(queue->handle) : NULL;
}
