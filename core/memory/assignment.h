/* Whether an array assignment needs a temporary. */
#pragma once

#include "core/memory/effects.h"

/* Of two values in one statement. flang selects a component anew each time that one names it. */
bool are_computed_alike(const Value *ours, const Value *theirs);

/* Whether the op's indices are the elemental's own. */
bool takes_own_element(const Op *op, const Op *elemental);

/* False if `source`, a variable or an expression, reads the target only at the element that is
 * being assigned. */
bool assignment_overlaps(Analysis *analysis, Value *target, Value *source);
