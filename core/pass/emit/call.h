/* Builds functions, and calls to those that a library supplies. */
#pragma once

#include "core/ir/builder.h"

/* Adds a func.func to the module: a private declaration until it gets a block. */
Op *emit_function(Context *context, Op *module, Attr *name, Type *type, const Op *origin);

/* Calls a function, and declares it if the builder's module has no symbol of that name. Returns its
 * result, or NULL if `result` is. */
Value *emit_call(Builder *builder, Str name, Values arguments, Type *result);

/* `linkage` is a case of llvm.linkage. */
void function_set_linkage(Context *context, Op *function, int64_t linkage);
