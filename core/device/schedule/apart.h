/* Tests at run time what the model of memory cannot tell: whether the arrays of a loop overlap. */
#pragma once

#include "core/memory/effects.h"

/* Takes the loop of an array statement, which counts up by one. Builds before it an i1 that is true
 * only if its iterations are independent. Returns NULL if it knows no such test. */
Value *emit_are_apart(Analysis *analysis, Op *loop);
