/* What a call may do to memory, from the callee's body or else from its declaration. */
#pragma once

#include "core/device/schedule/analysis/effects.h"

typedef struct Callee {
    /* A bit for each operand. One that is not defined may be read. */
    uint64_t writes, defines, atomic;
    bool reads_outside, writes_outside;
    bool reaches_anything; /* "outside" is then any memory at all */
    bool ordered;
} Callee;

/* The last bit stands for all the later operands too. */
static inline uint64_t callee_argument_bit(uint32_t index)
{
    return (uint64_t)1 << (index < 63 ? index : 63);
}

/* What the source calls the function. */
Str called_name(const Op *call);

const Callee *callee_of(Analysis *analysis, Op *call);
