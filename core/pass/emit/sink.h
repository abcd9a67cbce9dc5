/* flang works out the variables and bounds of a directive's clauses whatever its `if` clause says,
 * though that may be what tells whether they exist. */
#pragma once

#include "core/ir/builder.h"

/* Whether the op gives a value, and does no more than load and compute for it. */
bool op_only_evaluates(const Op *root);

/* Takes an scf.if, and has its true side do for itself the loads and arithmetic just before it. The
 * originals stay as long as other ops, such as the clauses, use them. */
void sink_into_branch(Context *context, Arena *scratch, Op *branch);
