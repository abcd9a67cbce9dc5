/* A sum in a scalar that is firstprivate by default does not leave its construct. Some compilers
 * bring it out, so programs have such sums, and nothing else shows that the result is wrong. */
#pragma once

#include "core/pass/flow/scalar_flow.h"
#include "core/pass/query/captures.h"

/* Starts as zeros. */
typedef struct LostSums {
    const Op *function;
    ScalarFlow flow; /* of that function */
} LostSums;

/* Takes a scalar that the construct is about to get a copy of. Warns if the construct ends by
 * accumulating into it, and later code may read it. */
void warn_if_sum_is_lost(Context *context, Arena *arena, LostSums *sums, Op *construct,
                         const Capture *capture);
