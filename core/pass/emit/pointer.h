/* Loads and stores through any pointer-like type of a dialect that we know. A memref stands for its
 * first element. */
#pragma once

#include "core/ir/builder.h"

bool can_load_through(const Type *pointer);
Value *emit_load(Builder *builder, Value *pointer, Type *type);
void emit_store(Builder *builder, Value *value, Value *pointer);
/* Between FIR pointers to one type of constant size. */
void emit_copy(Builder *builder, Value *source, Value *target);
