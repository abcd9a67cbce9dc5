/* Builds the code for single elements of arrays and of array expressions. */
#pragma once

#include "core/device/schedule/scheduler.h"
#include "core/pass/query/fortran.h"

/* Positions count from one, in the order of the subscripts. */
typedef struct Positions {
    uint32_t rank;
    Value *items[MAX_RANK];
} Positions;

/* The extent of a dimension as an index, or NULL if it is not to be had. */
Value *emit_extent(Builder *builder, Value *array, uint32_t dimension);

/* The address of an element of a variable. */
Value *emit_element_of(Builder *builder, Value *variable, const Positions *positions);

/* The value of an element of a variable or an expression. A scalar stands for every element.
 * Returns NULL if the rank or the type does not fit. */
Value *emit_element_value(Builder *builder, Value *entity, const Positions *positions);

/* Replaces each hlfir.apply in the loop with the code of its expression. Returns false if that
 * leaves the loop an array expression from outside, or if memory may have changed since one was
 * evaluated. Appends the expressions to `inlined`. */
bool inline_expressions(Analysis *analysis, Op *loop, OpList *inlined);

/* Erases an expression that is used for no more than to destroy it. */
void erase_if_unused(Arena *arena, Op *expression);
