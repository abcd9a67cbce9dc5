/* Builds what type-bound calls need. A type is known by the host's address of its descriptor, on a
 * device too, since that is what the descriptors in mapped records hold. */
#pragma once

#include "core/ir/builder.h"
#include "core/memory/effects.h"

/* Both give an i64. */
Value *emit_type_address(Builder *builder, Type *type);
Value *emit_dynamic_type(Builder *builder, Value *descriptor);

/* A fir.call with the results and attributes of a fir.dispatch, and no callee yet. */
Op *emit_call_for(Builder *builder, Arena *scratch, const Op *dispatch, Values operands);

/* Has the host make the type-bound calls in a construct's loop bounds, as nvfortran does, if they
 * have no routine directive and the construct does not change their arguments. `bound` is from
 * bound_functions. */
void hoist_bound_calls(Analysis *analysis, Op *module, const Map *bound, Op *construct);
