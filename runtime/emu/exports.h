/* What the emulator gives the kernels that it loads, besides libc and libm. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct ThreadPlace {
    int32_t lane, worker;
    int32_t lanes, workers;
    int32_t gang[3], gangs[3];
} ThreadPlace;

/* Of the thread that is running. */
extern ThreadPlace acckiln_emu_place;

/* As in runtime/kernel/primitives.h. A shuffle also serves as a warp's barrier. */
void acckiln_emu_barrier(void);
int32_t acckiln_emu_shuffle(uint32_t mask, int32_t bits, int32_t source);

/* If this is set, each access to memory comes after a call in which other threads may run. */
extern bool acckiln_emu_interleaves;
void acckiln_emu_access(void);
/* The device's lock. No other thread runs while it is held, so none has to wait for it. */
void acckiln_emu_hold(bool is_held);
/* Whether the address is in the running thread's stack. */
bool acckiln_emu_is_own(const void *address);

/* The `source` of a shuffle that is only a barrier. */
#define EMU_NO_SOURCE (-1)
