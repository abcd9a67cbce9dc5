/* Turns the `if` clause of a directive or construct into an scf.if. */
#pragma once

#include "core/ir/builder.h"

/* The ops in `root` that have an `if` clause and that `wanted` accepts, parents first. */
OpList find_if_clauses(Arena *scratch, Op *root, bool (*wanted)(const Op *op));

/* Takes an op that find_if_clauses gave, and moves it without its clause into a new scf.if, which
 * is returned. Its clause ops go with it, but for those that other code uses too. */
Op *expand_if_clause(Context *context, Arena *scratch, Op *op);

/* The host's variable behind the result of a data clause; any other value is its own. */
Value *host_variable(Value *value);

/* Makes the construct's `if` clause, or a new one, ask for a device as well. */
void ask_for_device(Context *context, Op *construct);

/* Whether the op is in an scf.if that such a clause has become. */
bool runs_only_with_device(const Op *op);
