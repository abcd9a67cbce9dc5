/* Builds and extends the loops that scheduling needs. */
#pragma once

#include "core/pass/emit/loop_control.h"

/* A loop with no induction variable yet, whose body only yields. `mode` is as for loop_set_mode. */
Op *build_empty_loop(Builder *builder, SlotName mode);

/* Returns the new induction variable, which is the last. */
Value *loop_add_dimension(Context *context, Op *loop, Range range, Type *type);

/* Makes one induction variable the last. */
void loop_move_dimension_last(Context *context, Op *loop, uint32_t dimension);

/* Adds to the operands of a slot. */
void op_append_operands(Context *context, Op *op, SlotName slot, Values values);

/* Moves the ops of `from` but for its terminator. */
void move_block_contents(Block *from, Block *to, Op *before);

/* The value that the range's variable has after so many trips, an index. */
Value *emit_value_after(Builder *builder, Range range, Value *trips, Type *type);
