/* The firstprivate recipes of scalars. */
#pragma once

#include "core/ir/builder.h"

/* A reference to the module's recipe for a FIR address or a memref of a scalar. It is added if the
 * module has none. `known` is for the caller to keep between calls on one module. */
Attr *scalar_recipe(Context *context, Map *known, Op *module, const Op *firstprivate);
