/* Which levels of parallelism functions use. */
#pragma once

#include "core/device/schedule/loop_levels.h"

/* What a routine is declared to be able to use; none for any other function. */
Levels declared_levels(const Op *function);
/* The declared levels of the function that the op calls. */
Levels call_levels(Context *context, Op *op);

static inline bool is_vector_loop(const Op *op)
{
    return op_is(op, OP_ACC_LOOP) && loop_levels(op) & ON_VECTOR;
}

/* The loops in which each lane runs by itself. */
OpList vector_loops_of(Arena *arena, Op *function);

/* The levels that the loops in `function` use, with those of the routines that it calls. `known`
 * starts empty, and remembers the answers. */
Levels function_levels(Context *context, Map *known, Op *function);
