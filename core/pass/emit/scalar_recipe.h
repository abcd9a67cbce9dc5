/* The private, firstprivate and reduction recipes of scalars. */
#pragma once

#include "core/ir/builder.h"

/* A reference to the module's recipe for a FIR address or a memref of a scalar. It is added if the
 * module has none. `known` is for the caller to keep between calls on one module. `combiner` is a
 * case of acc.operator. */
Attr *scalar_recipe(Context *context, Map *known, Op *module, const Op *entry, int64_t combiner);

/* Whether it is the recipe above of a reduction with no operator. Its copies start from the
 * original's value, and the result is that of a copy which has changed. */
bool recipe_keeps_changes(const Op *recipe);
