/* Puts the code of an OpenACC region where plain code can stand. */
#pragma once

#include "core/ir/builder.h"

/* Moves the region's code to the builder's point and sets `results` to what it yields. One block
 * goes in place, and several go in an scf.execute_region, so the block around them stays one block.
 * The entry block's arguments must have no uses. Returns false, having changed nothing, if the
 * region does not yield values of the given types; with no types, what it yields is dropped. */
bool inline_region(Builder *builder, Region *region, Types types, Value **results);

/* The types that the region's first acc.yield gives. */
Types yielded_types(Arena *arena, const Region *region);

/* Erases the op that defines the value if that has no effect and no use, and so on upward. */
void erase_if_dead(Arena *scratch, Value *value);
/* Erases an op, and then what only it used. */
void erase_with_dead_operands(Arena *scratch, Op *op);
/* Whether none of its results has a use. */
bool op_is_unused(const Op *op);
