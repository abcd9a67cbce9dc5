/* Which levels of parallelism functions use. */
#pragma once

#include "core/device/schedule/loop_levels.h"

/* What a routine is declared to be able to use; none for any other function. */
Levels declared_levels(const Op *function);
/* The declared levels of the function that the op calls. */
Levels call_levels(Context *context, Op *op);
/* The levels that the loops in `function` use, with those of the routines that it calls. `known`
 * starts empty, and remembers the answers. */
Levels function_levels(Context *context, Map *known, Op *function);
