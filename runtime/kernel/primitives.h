/* What each kind of device supplies, in its folder. The rest of the device library is written once
 * over these and over the functions of threads.h that say where a thread is. */
#pragma once

#include <stdint.h>

enum {
    WARP_SIZE = 32,
};

/* For a variable of which each gang has its own. */
#ifdef __NVPTX__
#define GANG_SHARED __attribute__((address_space(3), loader_uninitialized))
#else
#define GANG_SHARED __attribute__((section("acckiln_shared")))
#endif

/* Waits for all threads of the gang, and orders their accesses to memory. */
void acckiln_gang_barrier(void);
/* The same for the threads of this warp that `mask` names, which all pass that mask. */
void acckiln_warp_barrier(uint32_t mask);
/* The bits of thread `source` of this warp. It is in `mask`, which is as for a barrier. */
int32_t acckiln_warp_shuffle(uint32_t mask, int32_t bits, int32_t source);
/* The same for the thread whose number is this one's xor `distance`, which takes no register. */
int32_t acckiln_warp_exchange(uint32_t mask, int32_t bits, int32_t distance);

/* Within one unit in the last place. */
float acckiln_rough_reciprocal(float number);
