/* How kernels find their place and work together: the calls that the compiler puts in device code.
 *
 * A block has `lanes` by `workers` threads. Both are powers of two, and at most 32 if both are
 * above 1. A group is a run of threads that starts at a multiple of its size, with lanes counted
 * first: `size` is `lanes` for one worker, and `lanes * workers` for the gang. All threads of a
 * group make a call that takes its size together. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

int32_t acckiln_lane(void);
int32_t acckiln_lanes(void);
int32_t acckiln_worker(void);
int32_t acckiln_workers(void);
/* `dimension` is 0, 1 or 2. */
int32_t acckiln_gang(int32_t dimension);
int32_t acckiln_gangs(int32_t dimension);

/* A barrier, which also orders the group's accesses to memory. */
void acckiln_sync(int32_t size);

/* The bits of the group's first thread. */
int64_t acckiln_broadcast(int64_t bits, int32_t size);

/* The bits of the thread whose number differs from this one's by `distance`, a power of two below
 * both 32 and `size`. */
int32_t acckiln_exchange(int32_t bits, int32_t distance, int32_t size);

/* For a group of several warps, in each of which all threads have the same bits: thread t gets
 * those of warp t % (size / 32). So exchanges within a warp can finish a reduction. */
int64_t acckiln_transpose(int64_t bits, int32_t size);

/* Whether the address is in this thread's stack, where a GPU allows no atomics. */
bool acckiln_is_own(const void *address);

/* Returns the address, which must be in neither a stack nor shared memory. Accesses through the
 * result need not find out which memory it is in. */
void *acckiln_global(void *address);

/* The copy of an array in a workspace that has `size` bytes for each gang, or for each thread of
 * whole warps. Within a warp the threads' copies start `step` bytes apart: `size`, or the size of
 * an element if they are interleaved. */
void *acckiln_gang_copy(char *workspace, int64_t size);
void *acckiln_thread_copy(char *workspace, int64_t size, int64_t step);
/* That copy if it `fits` the array, and otherwise `spare`, which is on the heap. */
void *acckiln_fitting_copy(void *copy, void *spare, int32_t fits);

/* Unsigned division for the numbers of iterations, in little code. A GPU's own is a call, which in
 * relocatable code doubles a kernel's registers. The divisor is not 0. */
uint64_t acckiln_divide(uint64_t number, uint64_t divisor);

/* One lock for the device, for atomic updates of more than 8 bytes. It orders memory too. */
void acckiln_lock(void);
void acckiln_unlock(void);
