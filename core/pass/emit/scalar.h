/* Builds arithmetic on scalars. What is plain at compile time, such as x + 0, builds no op. */
#pragma once

#include "core/ir/builder.h"

/* Whether an integer or an index has no signedness of its own, as arith's ops ask. */
static inline bool has_no_sign(const Type *type)
{
    return type_signedness(type) == SIGNLESS;
}

/* A signless integer of 2 to 128 bits. */
static inline bool is_computable_integer(const Type *type)
{
    return type->kind == KIND_INTEGER_TYPE && has_no_sign(type) && type_bit_width(type) > 1 &&
           type_bit_width(type) <= 128;
}

/* Whether the value is an integer constant; if so, sets `number`. */
bool constant_int(const Value *value, int64_t *number);

Value *emit_constant(Builder *builder, Attr *number);
Value *emit_int(Builder *builder, Type *type, Wide number);
Value *emit_index(Builder *builder, int64_t number);

/* Any op of two operands and a result of one type. */
Value *emit_binary(Builder *builder, OpCode code, Value *left, Value *right);
/* A sum, difference or product that is known not to overflow. */
Value *emit_exact(Builder *builder, OpCode code, Value *left, Value *right);
/* `left` plus a constant. */
Value *emit_offset(Builder *builder, Value *left, int64_t right);
/* arith.cmpi or arith.cmpf, by the operands' type. */
Value *emit_compare(Builder *builder, int64_t predicate, Value *left, Value *right);
Value *emit_select(Builder *builder, Value *condition, Value *if_true, Value *if_false);
/* Between signless integers and index, as signed or as unsigned numbers. */
Value *emit_int_cast(Builder *builder, Value *value, Type *type, Signedness signedness);
Value *emit_to_index(Builder *builder, Value *value);
