/* Activity queues. The host does each operation when it is queued, so every queue is always
 * empty, and testing or waiting has only its arguments to check. */
#include "runtime/host/check.h"
#include "runtime/include/openacc.h"

enum {
    INITIAL_DEFAULT_QUEUE = 0
};

/* The specification gives each host thread its own. */
static _Thread_local int default_queue = INITIAL_DEFAULT_QUEUE;

static void wait_for(const char *routine, int wait_arg, int async_arg, int dev_num)
{
    acckiln_check_queue(routine, wait_arg);
    acckiln_check_queue(routine, async_arg);
    acckiln_check_device_num(routine, dev_num);
}

static void wait_for_all(const char *routine, int async_arg, int dev_num)
{
    wait_for(routine, acc_async_sync, async_arg, dev_num);
}

/* Callers mark the queues that they have dealt with by acc_async_sync. */
static int wait_for_any(const char *routine, int count, const int wait_arg[], int dev_num)
{
    acckiln_check_device_num(routine, dev_num);
    if (count < 0)
        acckiln_fail(routine, "the count %d is negative", count);
    for (int i = 0; i < count; i++) {
        acckiln_check_queue(routine, wait_arg[i]);
        if (wait_arg[i] != acc_async_sync)
            return i;
    }
    return -1;
}

int acc_async_test(int wait_arg)
{
    wait_for(__func__, wait_arg, acc_async_sync, 0);
    return 1;
}

int acc_async_test_device(int wait_arg, int dev_num)
{
    wait_for(__func__, wait_arg, acc_async_sync, dev_num);
    return 1;
}

int acc_async_test_all(void)
{
    wait_for_all(__func__, acc_async_sync, 0);
    return 1;
}

int acc_async_test_all_device(int dev_num)
{
    wait_for_all(__func__, acc_async_sync, dev_num);
    return 1;
}

void acc_wait(int wait_arg)
{
    wait_for(__func__, wait_arg, acc_async_sync, 0);
}

void acc_wait_device(int wait_arg, int dev_num)
{
    wait_for(__func__, wait_arg, acc_async_sync, dev_num);
}

void acc_wait_async(int wait_arg, int async_arg)
{
    wait_for(__func__, wait_arg, async_arg, 0);
}

void acc_wait_device_async(int wait_arg, int async_arg, int dev_num)
{
    wait_for(__func__, wait_arg, async_arg, dev_num);
}

void acc_wait_all(void)
{
    wait_for_all(__func__, acc_async_sync, 0);
}

void acc_wait_all_device(int dev_num)
{
    wait_for_all(__func__, acc_async_sync, dev_num);
}

void acc_wait_all_async(int async_arg)
{
    wait_for_all(__func__, async_arg, 0);
}

void acc_wait_all_device_async(int async_arg, int dev_num)
{
    wait_for_all(__func__, async_arg, dev_num);
}

int acc_wait_any(int count, const int wait_arg[])
{
    return wait_for_any(__func__, count, wait_arg, 0);
}

int acc_wait_any_device(int count, const int wait_arg[], int dev_num)
{
    return wait_for_any(__func__, count, wait_arg, dev_num);
}

int acc_get_default_async(void)
{
    return default_queue;
}

void acc_set_default_async(int async_arg)
{
    acckiln_check_queue(__func__, async_arg);
    if (async_arg == acc_async_default)
        default_queue = INITIAL_DEFAULT_QUEUE;
    else if (async_arg != acc_async_noval) /* which stands for the default queue itself */
        default_queue = async_arg;
}
