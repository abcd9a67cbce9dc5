/* What the emulator gives the kernels that it loads, besides libc and libm. */
#pragma once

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

/* The `source` of a shuffle that is only a barrier. */
#define EMU_NO_SOURCE (-1)
