/* The rewrite behind acc-if-clause-lowering. */
#pragma once

#include "core/pass/pass.h"

/* Returns false after an error. */
bool lower_if_clauses(Pass *pass, Op *function);

/* The same for the compute constructs that `wanted` accepts. */
bool lower_chosen_if_clauses(Pass *pass, Op *function, bool (*wanted)(const Op *op));
