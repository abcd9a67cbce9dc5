/* For every GPU from sm_75 on. */
#include "runtime/kernel/primitives.h"

#include "runtime/kernel/threads.h"

/* The runtime points this at one word for all modules; otherwise each has its own. `retain` keeps
 * flang from making it internal. */
static int32_t own_lock;
__attribute__((weak, used, retain)) int32_t *acckiln_lock_word = &own_lock;

int32_t acckiln_lane(void)
{
    return __nvvm_read_ptx_sreg_tid_x();
}

int32_t acckiln_lanes(void)
{
    return __nvvm_read_ptx_sreg_ntid_x();
}

int32_t acckiln_worker(void)
{
    return __nvvm_read_ptx_sreg_tid_y();
}

int32_t acckiln_workers(void)
{
    return __nvvm_read_ptx_sreg_ntid_y();
}

int32_t acckiln_gang(int32_t dimension)
{
    if (dimension == 0)
        return __nvvm_read_ptx_sreg_ctaid_x();
    return dimension == 1 ? __nvvm_read_ptx_sreg_ctaid_y() : __nvvm_read_ptx_sreg_ctaid_z();
}

int32_t acckiln_gangs(int32_t dimension)
{
    if (dimension == 0)
        return __nvvm_read_ptx_sreg_nctaid_x();
    return dimension == 1 ? __nvvm_read_ptx_sreg_nctaid_y() : __nvvm_read_ptx_sreg_nctaid_z();
}

/* Not __syncthreads, for which a warp must arrive at one instruction: flang does not mark routines
 * as convergent, so LLVM may copy a call of one into both arms of a branch. */
void acckiln_gang_barrier(void)
{
    __nvvm_barrier_sync(0);
}

void acckiln_warp_barrier(uint32_t mask)
{
    __nvvm_bar_warp_sync(mask);
}

int32_t acckiln_warp_shuffle(uint32_t mask, int32_t bits, int32_t source)
{
    return __nvvm_shfl_sync_idx_i32(mask, bits, source, WARP_SIZE - 1);
}

int32_t acckiln_warp_exchange(uint32_t mask, int32_t bits, int32_t distance)
{
    return __nvvm_shfl_sync_bfly_i32(mask, bits, distance, WARP_SIZE - 1);
}

bool acckiln_is_own(const void *address)
{
    return __nvvm_isspacep_local(address);
}

/* Global memory has the same addresses as a generic one. LLVM would undo a plain cast. */
void *acckiln_global(void *address)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    return (void *)(__attribute__((address_space(1))) void *)(uintptr_t)address;
}

/* These GPUs schedule a warp's threads independently, so one that spins lets the holder run. */
void acckiln_lock(void)
{
    int32_t was_held;
    do
        __asm__ volatile("atom.acquire.gpu.exch.b32 %0, [%1], 1;"
                         : "=r"(was_held)
                         : "l"(acckiln_lock_word)
                         : "memory");
    while (was_held);
}

void acckiln_unlock(void)
{
    __asm__ volatile("st.release.gpu.b32 [%0], 0;" : : "l"(acckiln_lock_word) : "memory");
}

/* By its name in LLVM, since the linter is older than the builtin. */
float approximate_reciprocal(float number) __asm__("llvm.nvvm.rcp.approx.ftz.f");

float acckiln_rough_reciprocal(float number)
{
    return approximate_reciprocal(number);
}
