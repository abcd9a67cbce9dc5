/* What the op tables say that an op does to memory. core/memory builds on this. */
#pragma once

#include "core/ir/op.h"

typedef enum Effect {
    EFFECT_READ = 1,
    EFFECT_WRITE = 2,
    EFFECT_ATOMIC = 4, /* some of those are */
    EFFECT_DEFINE = 8, /* nothing that was there is left; any other write comes with a read */
    EFFECT_ANY = EFFECT_READ | EFFECT_WRITE,
} Effect;

/* If not, the op may do anything, as a call may. */
bool op_has_listed_effects(const Op *op);

/* A mask of Effect, for the memory behind an operand. With none, the op may still pass the address
 * on. */
unsigned listed_effect(const Use *use);
