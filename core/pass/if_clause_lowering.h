/* The rewrite behind acc-if-clause-lowering. */
#pragma once

#include "core/pass/pass.h"

/* Returns false after an error. */
bool lower_if_clauses(Pass *pass, Op *function);
