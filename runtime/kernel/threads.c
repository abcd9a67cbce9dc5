/* A group of more than a warp is always a whole gang, so it can use the gang's barrier and shared
 * memory. A smaller one lies within a warp. */
#include "runtime/kernel/threads.h"

#include "runtime/kernel/primitives.h"

/* A slot for each warp, in the gang's shared memory. */
static GANG_SHARED int64_t warp_slots[WARP_SIZE];

static uint32_t thread_in_gang(void)
{
    return (uint32_t)(acckiln_worker() * acckiln_lanes() + acckiln_lane());
}

static int32_t thread_in_warp(void)
{
    return (int32_t)(thread_in_gang() % WARP_SIZE);
}

/* The threads of this warp that are in this thread's group. */
static uint32_t group_mask(int32_t size)
{
    if (size >= WARP_SIZE)
        return UINT32_MAX;
    return ((1U << size) - 1) << (thread_in_warp() & -size);
}

/* The second barrier keeps the next call from overwriting a slot that is still to be read. */
static int64_t pass_through_slots(int64_t bits, bool writes, uint32_t slot)
{
    if (writes)
        warp_slots[thread_in_gang() / WARP_SIZE] = bits;
    acckiln_gang_barrier();
    bits = warp_slots[slot];
    acckiln_gang_barrier();
    return bits;
}

void acckiln_sync(int32_t size)
{
    if (size > WARP_SIZE)
        acckiln_gang_barrier();
    else
        acckiln_warp_barrier(group_mask(size));
}

int64_t acckiln_broadcast(int64_t bits, int32_t size)
{
    if (size > WARP_SIZE)
        return pass_through_slots(bits, thread_in_gang() == 0, 0);
    uint32_t mask = group_mask(size);
    int32_t first = thread_in_warp() & -size;
    uint32_t low = (uint32_t)acckiln_warp_shuffle(mask, (int32_t)bits, first);
    uint32_t high = (uint32_t)acckiln_warp_shuffle(mask, (int32_t)(bits >> 32), first);
    return (int64_t)((uint64_t)high << 32 | low);
}

int32_t acckiln_exchange(int32_t bits, int32_t distance, int32_t size)
{
    return acckiln_warp_exchange(group_mask(size), bits, distance);
}

int64_t acckiln_transpose(int64_t bits, int32_t size)
{
    uint32_t warps = (uint32_t)size / WARP_SIZE;
    return pass_through_slots(bits, thread_in_warp() == 0, thread_in_gang() & (warps - 1));
}

static uint64_t gang_in_grid(void)
{
    uint64_t number = 0;
    for (int32_t i = 3; i--;)
        number = number * (uint32_t)acckiln_gangs(i) + (uint32_t)acckiln_gang(i);
    return number;
}

void *acckiln_gang_copy(char *workspace, int64_t size)
{
    return workspace + gang_in_grid() * (uint64_t)size;
}

void *acckiln_thread_copy(char *workspace, int64_t size, int64_t step)
{
    uint64_t thread =
        gang_in_grid() * (uint32_t)(acckiln_lanes() * acckiln_workers()) + thread_in_gang();
    uint64_t place = thread % WARP_SIZE;
    return workspace + (thread - place) * (uint64_t)size + place * (uint64_t)step;
}

void *acckiln_fitting_copy(void *copy, void *spare, int32_t fits)
{
    return acckiln_global(fits ? copy : spare);
}

/* Each step takes off some 19 bits of the quotient. The estimate is never too large, since the
 * reciprocal is made smaller by more than all the roundings can add. */
__attribute__((always_inline)) uint64_t acckiln_divide(uint64_t number, uint64_t divisor)
{
    float reciprocal = acckiln_rough_reciprocal((float)divisor) * (1 - 0x1p-20F);
    uint64_t quotient = 0;
#pragma clang loop unroll(disable)
    while (number >= divisor) {
        uint64_t part = (uint64_t)__builtin_fmaxf((float)number * reciprocal, 1);
        number -= part * divisor;
        quotient += part;
    }
    return quotient;
}
