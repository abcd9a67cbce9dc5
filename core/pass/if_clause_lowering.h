/* The rewrite behind acc-if-clause-lowering. */
#pragma once

#include "core/pass/pass.h"

/* Returns false after an error. */
bool lower_if_clauses(Pass *pass, Op *function);

/* The same for the compute constructs that `wanted` accepts. */
bool lower_chosen_if_clauses(Pass *pass, Op *function, bool (*wanted)(const Op *op));

/* Copies the construct, after each clause that it takes from outside, and adds those copies to
 * `for_host`: see acc_fall_back_chosen. */
void copy_for_host(Pass *pass, Builder *builder, Op *construct, Map *for_host);
