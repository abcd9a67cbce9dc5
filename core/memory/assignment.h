/* Whether an array assignment needs a temporary. */
#pragma once

#include "core/memory/effects.h"

/* False if `source`, a variable or an expression, reads the target only at the element that is
 * being assigned. */
bool assignment_overlaps(Analysis *analysis, Value *target, Value *source);
