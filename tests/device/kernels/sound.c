/* Kernels that every device must run. */
#include "tests/device/kernels/kernel.h"

static GANG_SHARED int32_t shared[1024];

KERNEL add(int32_t *values, int32_t amount)
{
    values[global_number()] += amount;
}

KERNEL store_parameters(double *out, int8_t b, int16_t h, int32_t i, int64_t l, float f, double d,
                        int8_t late_b, float late_f)
{
    const double values[] = {b, h, i, (double)l, f, d, late_b, late_f};
    for (int n = 0; n < 8; n++)
        out[n] = values[n];
}

/* Twice each, since a call must not spoil the one before it. */
KERNEL broadcast(int64_t *out, int32_t size)
{
    int64_t first = acckiln_broadcast(-(int64_t)global_number(), size);
    out[global_number()] = acckiln_broadcast((int64_t)global_number() << 32, size) + first;
}

static int32_t sum_within_warp(int32_t value, int32_t count, int32_t size)
{
    for (int32_t distance = 1; distance < count && distance < WARP_SIZE; distance *= 2)
        value += acckiln_exchange(value, distance, size);
    return value;
}

KERNEL sum(int64_t *out, int32_t size)
{
    int32_t total = sum_within_warp(global_number(), size, size);
    if (size > WARP_SIZE)
        total = sum_within_warp((int32_t)acckiln_transpose(total, size), size / WARP_SIZE, size);
    out[global_number()] = total;
}

/* Each thread gets the number of its mirror image in its group, if there is a barrier. */
KERNEL mirror(int64_t *out, int32_t size, int32_t has_barrier)
{
    shared[thread_number()] = global_number();
    if (has_barrier)
        acckiln_sync(size);
    out[global_number()] = shared[thread_number() ^ (size - 1)];
}

/* Workers go round a different number of times before the gang meets. */
KERNEL uneven_workers(int64_t *out)
{
    int64_t total = 0;
    for (int32_t i = 0; i <= acckiln_worker(); i++)
        total += acckiln_broadcast(thread_number(), acckiln_lanes());
    out[global_number()] = total + acckiln_broadcast(gang_number(), thread_count());
}

KERNEL take_turns(int32_t *next, int32_t *order)
{
    acckiln_lock();
    order[(*next)++] = global_number();
    acckiln_unlock();
}
