/* Kernels with faults that the emulated device must show. */
#include "tests/device/kernels/kernel.h"

void *malloc(__SIZE_TYPE__ size);
void free(void *address);

static GANG_SHARED int32_t shared;

KERNEL read_unset(int32_t *out)
{
    volatile int32_t *allocated = malloc(64);
    out[2 * gang_number()] = *(volatile int32_t *)&shared;
    out[2 * gang_number() + 1] = allocated[8]; /* NOLINT: it is meant to be unset */
    shared = 0;
    free((void *)allocated);
}

KERNEL follow(int32_t **pointer)
{
    **pointer = 1;
}

KERNEL divide(int32_t *value, int32_t divisor)
{
    *value /= divisor;
}

KERNEL stop(void)
{
    __builtin_trap();
}

KERNEL overflow_stack(int32_t index)
{
    volatile char large[2 << 20];
    large[index] = 0;
    (void)large;
}

KERNEL skip_barrier(void)
{
    if (thread_number() != 5)
        acckiln_gang_barrier();
}

KERNEL mix_barrier_and_shuffle(void)
{
    if (thread_number() == 5)
        acckiln_warp_barrier(UINT32_MAX);
    else
        acckiln_warp_shuffle(UINT32_MAX, 0, 0);
}

KERNEL shuffle(int32_t mask, int32_t source)
{
    acckiln_warp_shuffle((uint32_t)mask, 0, source);
}

KERNEL spin(const volatile int32_t *value)
{
    while (*value)
        continue;
}
