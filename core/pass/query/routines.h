/* The `routine` directives of a module, and what they say for one device type. */
#pragma once

#include "core/ir/op.h"

typedef struct Routines {
    Context *context;
    int64_t device;
    Map by_function;
} Routines;

Routines routines_of(Context *context, Arena *arena, Op *module, int64_t device);

/* The acc.routine ops for a function: the first that the module has for each level. */
OpList function_routines(const Routines *routines, const Op *function);

/* A case of acc.par_level. */
int64_t routine_level(const Routines *routines, const Op *routine);

/* The name, a string attribute, that device code must call instead of the function; or NULL. */
Attr *routine_bound_name(const Routines *routines, const Op *routine);

static inline bool function_has_body(const Op *function)
{
    return function->region_count && op_region(function, 0)->first;
}

/* The function's acc.specialized_routine, or NULL. */
const Attr *function_specialization(const Op *function);

/* The function that an acc.routine is for. */
Op *routine_function(Context *context, Op *routine);

/* The acc.routine of which the op is a specialized function, of the same type; or NULL. */
Op *routine_of_version(Context *context, Op *version);
