#include "runtime/kernel/primitives.h"

#include "runtime/emu/exports.h"
#include "runtime/kernel/threads.h"

int32_t acckiln_lane(void)
{
    return acckiln_emu_place.lane;
}

int32_t acckiln_lanes(void)
{
    return acckiln_emu_place.lanes;
}

int32_t acckiln_worker(void)
{
    return acckiln_emu_place.worker;
}

int32_t acckiln_workers(void)
{
    return acckiln_emu_place.workers;
}

int32_t acckiln_gang(int32_t dimension)
{
    return acckiln_emu_place.gang[dimension];
}

int32_t acckiln_gangs(int32_t dimension)
{
    return acckiln_emu_place.gangs[dimension];
}

void acckiln_gang_barrier(void)
{
    acckiln_emu_barrier();
}

void acckiln_warp_barrier(uint32_t mask)
{
    acckiln_emu_shuffle(mask, 0, EMU_NO_SOURCE);
}

int32_t acckiln_warp_shuffle(uint32_t mask, int32_t bits, int32_t source)
{
    return acckiln_emu_shuffle(mask, bits, source);
}

int32_t acckiln_warp_exchange(uint32_t mask, int32_t bits, int32_t distance)
{
    int32_t thread = acckiln_worker() * acckiln_lanes() + acckiln_lane();
    return acckiln_warp_shuffle(mask, bits, thread % WARP_SIZE ^ distance);
}

bool acckiln_is_own(const void *address)
{
    return acckiln_emu_is_own(address);
}

void *acckiln_global(void *address)
{
    return address;
}

void acckiln_lock(void)
{
    acckiln_emu_hold(true);
}

void acckiln_unlock(void)
{
    acckiln_emu_hold(false);
}

float acckiln_rough_reciprocal(float number)
{
    return 1 / number;
}
