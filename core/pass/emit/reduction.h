/* The reduction operators on Fortran's integer, real, complex and logical values. They come from
 * the operator and not from flang's recipes, whose identity for a real `max` is -1.4e-45. */
#pragma once

#include "core/ir/builder.h"

/* `kind` is a case of acc.operator. */
bool reduction_is_defined(int64_t kind, const Type *type);

/* What a copy of a variable that holds `original` starts from. */
Value *emit_identity(Builder *builder, int64_t kind, Value *original);

Value *emit_combine(Builder *builder, int64_t kind, Value *left, Value *right);
