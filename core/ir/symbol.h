/* Symbols. A table's index is built when first asked, and stays right as long as symbols are
 * added with symbol_insert; erased ones drop out by themselves. */
#pragma once

#include "core/ir/op.h"

/* The string attribute that names the op, or NULL. */
Attr *symbol_name(const Op *op);

/* The first op directly in `table` with this name (a string attribute), or NULL. */
Op *symbol_find(Context *context, Op *table, Attr *name);

/* Resolves a symbol reference from the nearest table at or above `from`. NULL if it names none. */
Op *symbol_resolve(Context *context, Op *from, const Attr *reference);

/* `wanted`, with a number added if the table has such a symbol already. */
Attr *symbol_fresh_name(Context *context, Op *table, Str wanted);
/* Called before a pass, so that its names do not depend on what ran before it in the same job. */
void symbol_restart_numbering(Context *context);

/* Puts a named op in the table's block, before `before` or last. */
void symbol_insert(Context *context, Op *table, Op *before, Op *symbol);
