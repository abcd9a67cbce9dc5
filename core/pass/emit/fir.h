/* Builds FIR: conversions, storage, conditions and loops. */
#pragma once

#include "core/ir/builder.h"

/* `!fir.ref<element>`, `!fir.heap<element>` and their kin. */
Type *fir_wrap(Context *context, uint32_t kind, Type *element);

Value *emit_convert(Builder *builder, Value *value, Type *type);
/* The address in a descriptor. */
Value *emit_box_address(Builder *builder, Value *box);
/* Its results are the lower bound, the extent and the stride in bytes. */
Op *emit_box_dimension(Builder *builder, Value *box, uint32_t dimension);
Value *emit_is_allocated(Builder *builder, Value *address);

/* A fir.alloca of a type of constant size. */
Value *emit_stack_slot(Builder *builder, Type *type);
/* `sizes` are those of the type's `?` dimensions. */
Value *emit_allocate(Builder *builder, Type *type, Values sizes);
/* Or -fstack-arrays would move a fir.allocmem to the stack. */
void keep_on_heap(Context *context, Op *allocation);
/* Takes any FIR pointer, which may be null. */
void emit_free(Builder *builder, Value *address);

/* Code that runs only if a condition holds. */
typedef struct Guard {
    Op *op; /* NULL if there is no condition */
    Builder outside;
} Guard;

/* Moves the builder inside. `otherwise` are the results when the condition is false. */
Guard guard_begin(Builder *builder, Value *condition_or_null, Values otherwise);
/* Moves the builder back, and replaces each of `results` with the value that stands for it there.
 */
void guard_end(Builder *builder, Guard guard, Values results);

/* Builds a loop from `first` to `last` inclusive, moves the builder into it, and returns its index.
 */
Value *enter_do_loop(Builder *builder, Value *first, Value *last);
