/* How flang's acc.loop ops relate to the DO loops that they came from. */
#pragma once

#include "core/ir/op.h"

/* The store with which the body copies an induction variable to its DO variable, or NULL. */
Op *loop_variable_store(const Op *loop, uint32_t dimension);

/* Whether the loop may be a DO with no directive, whose variable code may read after it. flang
 * marks those `auto` or `seq`, and lists their variables as implicitly private all the same. */
bool loop_may_be_plain_do(const Op *loop);

/* Whether the clause is that implicit one of such a loop. */
bool is_plain_do_variable(const Op *loop, const Op *entry);

/* How many of the induction variables really are this loop's. With `collapse(force:)` flang lists
 * those of the inner loops too, and then repeats the inner loops in the body. */
uint32_t loop_own_dimensions(const Op *loop);

/* flang drops the body of a collapsed or tiled nest if a `!dir$` line stands between its DO
 * statements. An empty nest is suspect, unless its location shows that they have no room for one.
 */
bool loop_may_have_lost_body(const Op *loop);

/* Whether an inner bound of a tiled nest reads an outer DO variable. OpenACC forbids it, and flang
 * works the bound out before the variable has a value. */
bool loop_tiles_varying_ranges(const Op *loop);

static inline bool loop_is_inclusive(const Op *loop, uint32_t dimension)
{
    const Attr *inclusive = op_attr(loop, SLOT_inclusiveUpperbound);
    return inclusive && inclusive->ints[dimension];
}
