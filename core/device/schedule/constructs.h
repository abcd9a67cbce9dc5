/* Changes to the clauses of compute constructs that need each construct whole. */
#pragma once

#include "core/ir/op.h"

/* Marks the clauses that outlast their construct, and puts the exit ops of the others directly
 * after it. Folds `self` into `if`, and keeps implicit clauses from copying back what has not
 * changed. */
void simplify_constructs(Context *context, Arena *scratch, Op *module);
