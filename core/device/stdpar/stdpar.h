/* DO CONCURRENT loops that no OpenACC construct holds. flang writes one as a fir.do_concurrent or,
 * if its body has branches, as blocks with a counter of trips. */
#pragma once

#include "core/pass/pass.h"

/* Warns of each such loop in host code: it would not see the device's data. */
void warn_of_host_concurrent_loops(Pass *pass, Op *module);

/* branches.c: whether the op is the branch that enters the blocks of one index. */
bool enters_concurrent_loop(const Op *op);
/* Puts those blocks in an acc.loop before the branch, and returns it. NULL, with nothing changed,
 * if they are not as flang writes them. */
Op *structure_concurrent_loop(Context *context, Op *branch);

/* locality.c: gives an iteration its own copy of a `local` or `local_init` variable, at the
 * builder's point. `body` ends with what releases it. Returns NULL after an error. */
Value *emit_local_copy(Builder *builder, Arena *scratch, Op *recipe, Value *original, Block *body);
/* flang names an array in these lists by a descriptor in a temporary, which no clause could map.
 * Returns such a temporary at the builder's point, and any other variable as it is. */
Value *with_own_descriptor(Builder *builder, Value *original);
