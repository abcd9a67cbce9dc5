/* Makes ops at a moving point in a block. */
#pragma once

#include "core/ir/op.h"

typedef struct Builder {
    Context *context;
    Block *block;
    Op *before;       /* NULL for the block's end */
    const Op *origin; /* lends its location to what is built */
} Builder;

static inline Builder builder_before(Context *context, Op *op)
{
    return (Builder){context, op->block, op, op};
}

static inline Builder builder_after(Context *context, Op *op)
{
    return (Builder){context, op->block, op->next, op};
}

static inline Builder builder_at_start(Context *context, Block *block, const Op *origin)
{
    return (Builder){context, block, block->first, origin};
}

static inline Builder builder_at_end(Context *context, Block *block, const Op *origin)
{
    return (Builder){context, block, NULL, origin};
}

Op *build_draft(Builder *builder, const OpDraft *draft);

/* Deals the operands to the op's slots in order: one to each plain slot, and the rest to the first
 * slot that varies in size. */
Op *build_op(Builder *builder, OpCode code, Values operands, Types results);

static inline Value *build_value(Builder *builder, OpCode code, Values operands, Type *type)
{
    return op_result(build_op(builder, code, operands, TYPES(type)), 0);
}

/* Appends a block with these arguments to a region. */
Block *build_block(Builder *builder, Region *region, Types args);

/* Copies an op with all it contains. `copies` maps the values and blocks of the original to those
 * of the copy, and may come with replacements for values from outside. */
Op *build_clone(Builder *builder, Op *op, Map *copies);

/* Appends copies of the blocks of `from`. An argument that `copies` already maps is left out. */
void region_clone(Context *context, Region *to, const Region *from, Map *copies);

/* What `copies` maps a value to, or the value itself. */
Value *value_copy(const Map *copies, Value *value);

/* The values of operands, or the types of results, as an array in `arena`. */
Values values_of(Arena *arena, Uses uses);
Types result_types_of(Arena *arena, const Op *op);
