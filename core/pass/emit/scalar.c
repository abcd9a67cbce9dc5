#include "core/pass/emit/scalar.h"

bool constant_int(const Value *value, int64_t *number)
{
    const Attr *attr =
        op_is(value->def, OP_ARITH_CONSTANT) ? op_attr(value->def, SLOT_value) : NULL;
    if (!attr || attr->kind != KIND_INTEGER || attr_wide(attr) != attr->value)
        return false;
    *number = attr->value;
    return true;
}

Value *emit_constant(Builder *builder, Attr *number)
{
    Value *value = build_value(builder, OP_ARITH_CONSTANT, NO_VALUES, number->type);
    op_set_attr(value->def, SLOT_value, number);
    return value;
}

Value *emit_int(Builder *builder, Type *type, Wide number)
{
    return emit_constant(builder, attr_integer(builder->context, type, number));
}

Value *emit_index(Builder *builder, int64_t number)
{
    return emit_int(builder, builder->context->types[TYPE_INDEX], number);
}

Value *emit_binary(Builder *builder, OpCode code, Value *left, Value *right)
{
    bool additive = code == OP_ARITH_ADDI || code == OP_ARITH_SUBI;
    int64_t a, b;
    if (constant_int(right, &b)) {
        if (additive ? b == 0 : b == 1 && (code == OP_ARITH_MULI || code == OP_ARITH_DIVUI))
            return left;
        if (additive && constant_int(left, &a))
            return emit_int(builder, left->type, code == OP_ARITH_ADDI ? (Wide)a + b : (Wide)a - b);
    }
    return build_value(builder, code, VALUES(left, right), left->type);
}

Value *emit_exact(Builder *builder, OpCode code, Value *left, Value *right)
{
    Value *result = build_value(builder, code, VALUES(left, right), left->type);
    op_set_attr(result->def, SLOT_overflowFlags,
                INTERN(builder->context, .kind = KIND_ARITH_OVERFLOW, .value = ARITH_OVERFLOW_NSW));
    return result;
}

Value *emit_offset(Builder *builder, Value *left, int64_t right)
{
    int64_t known;
    if (constant_int(left, &known))
        return emit_int(builder, left->type, (Wide)known + right);
    return emit_binary(builder, OP_ARITH_ADDI, left, emit_int(builder, left->type, right));
}

Value *emit_compare(Builder *builder, int64_t predicate, Value *left, Value *right)
{
    Context *context = builder->context;
    OpCode code = left->type->kind == KIND_FLOAT_TYPE ? OP_ARITH_CMPF : OP_ARITH_CMPI;
    Value *result = build_value(builder, code, VALUES(left, right), context->types[TYPE_I1]);
    op_set_attr(result->def, SLOT_predicate,
                attr_integer(context, context->types[TYPE_I64], predicate));
    return result;
}

Value *emit_select(Builder *builder, Value *condition, Value *if_true, Value *if_false)
{
    return build_value(builder, OP_ARITH_SELECT, VALUES(condition, if_true, if_false),
                       if_true->type);
}

Value *emit_int_cast(Builder *builder, Value *value, Type *type, Signedness signedness)
{
    if (value->type == type)
        return value;
    int64_t known;
    if (constant_int(value, &known) && (known >= 0 || signedness == SIGNED))
        return emit_int(builder, type, known);
    OpCode code = signedness == SIGNED ? OP_ARITH_EXTSI : OP_ARITH_EXTUI;
    if (type->kind == KIND_INDEX_TYPE || value->type->kind == KIND_INDEX_TYPE)
        code = signedness == SIGNED ? OP_ARITH_INDEX_CAST : OP_ARITH_INDEX_CASTUI;
    else if (type_bit_width(type) < type_bit_width(value->type))
        code = OP_ARITH_TRUNCI;
    return build_value(builder, code, VALUES(value), type);
}

Value *emit_to_index(Builder *builder, Value *value)
{
    return emit_int_cast(builder, value, builder->context->types[TYPE_INDEX], SIGNED);
}
