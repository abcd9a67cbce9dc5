/* Changes to the clauses of compute constructs that need each construct whole. */
#pragma once

#include "core/ir/op.h"

/* Folds `self` into `if`, and keeps implicit clauses from copying back what has not changed. */
void simplify_constructs(Context *context, Arena *scratch, Op *module);
