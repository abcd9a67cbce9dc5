#include "core/pass/emit/reduction.h"

#include "core/ir/floats.h"
#include "core/pass/emit/fir.h"
#include "core/pass/emit/scalar.h"

/* OP_UNKNOWN where the operator does not apply. */
static const struct {
    OpCode on_integer, on_float, on_complex, on_logical;
    int8_t identity; /* but for max and min */
} operators[] = {
    [ACC_OPERATOR_ADD] = {OP_ARITH_ADDI, OP_ARITH_ADDF, OP_FIR_ADDC, .identity = 0},
    [ACC_OPERATOR_MUL] = {OP_ARITH_MULI, OP_ARITH_MULF, OP_FIR_MULC, .identity = 1},
    [ACC_OPERATOR_MAX] = {OP_ARITH_MAXSI, .on_float = OP_ARITH_SELECT},
    [ACC_OPERATOR_MIN] = {OP_ARITH_MINSI, .on_float = OP_ARITH_SELECT},
    [ACC_OPERATOR_IAND] = {OP_ARITH_ANDI, .identity = -1},
    [ACC_OPERATOR_IOR] = {OP_ARITH_ORI, .identity = 0},
    [ACC_OPERATOR_XOR] = {OP_ARITH_XORI, .identity = 0},
    [ACC_OPERATOR_EQV] = {.on_logical = OP_ARITH_CMPI, .identity = 1},
    [ACC_OPERATOR_NEQV] = {.on_logical = OP_ARITH_XORI, .identity = 0},
    [ACC_OPERATOR_LAND] = {.on_logical = OP_ARITH_ANDI, .identity = 1},
    [ACC_OPERATOR_LOR] = {.on_logical = OP_ARITH_ORI, .identity = 0},
};

static OpCode operator_code(int64_t kind, const Type *type)
{
    switch (type->kind) {
    case KIND_INTEGER_TYPE:
        return is_computable_integer(type) ? operators[kind].on_integer : OP_UNKNOWN;
    case KIND_FLOAT_TYPE:
        return operators[kind].on_float;
    case KIND_COMPLEX_TYPE:
        return type->type->kind == KIND_FLOAT_TYPE ? operators[kind].on_complex : OP_UNKNOWN;
    case KIND_FIR_LOGICAL:
        return operators[kind].on_logical;
    default:
        return OP_UNKNOWN;
    }
}

bool reduction_is_defined(int64_t kind, const Type *type)
{
    return operator_code(kind, type) != OP_UNKNOWN;
}

/* `right` if it lies beyond `left` in the operator's direction. */
static Value *emit_float_extreme(Builder *builder, int64_t kind, Value *left, Value *right)
{
    int64_t beyond = kind == ACC_OPERATOR_MAX ? ARITH_CMPF_PREDICATE_OGT : ARITH_CMPF_PREDICATE_OLT;
    return emit_select(builder, emit_compare(builder, beyond, right, left), right, left);
}

/* Under -ffast-math an infinity is undefined, so the identity is `huge`, unless the variable holds
 * that infinity already. */
static Value *emit_float_limit(Builder *builder, int64_t kind, Value *original)
{
    const FloatFormat *format = float_format(original->type);
    Float huge = {.negative = kind == ACC_OPERATOR_MAX,
                  .significand = ((UnsignedWide)1 << format->precision) - 1,
                  .exponent = format->bias - (format->precision - 1)};
    Value *limit = emit_constant(
        builder, attr_float_bits(builder->context, original->type, float_encode(format, huge)));
    return emit_float_extreme(builder, huge.negative ? ACC_OPERATOR_MIN : ACC_OPERATOR_MAX, limit,
                              original);
}

Value *emit_identity(Builder *builder, int64_t kind, Value *original)
{
    Context *context = builder->context;
    Type *type = original->type;
    bool extreme = kind == ACC_OPERATOR_MAX || kind == ACC_OPERATOR_MIN;
    int8_t identity = operators[kind].identity;
    switch (type->kind) {
    case KIND_INTEGER_TYPE: {
        UnsignedWide least = (UnsignedWide)1 << (type_bit_width(type) - 1);
        return emit_int(builder, type,
                        extreme ? (Wide)(least - (kind == ACC_OPERATOR_MIN)) : identity);
    }
    case KIND_FLOAT_TYPE:
        return extreme ? emit_float_limit(builder, kind, original)
                       : emit_constant(builder, attr_float(context, type, identity));
    case KIND_COMPLEX_TYPE: {
        Value *real = emit_constant(builder, attr_float(context, type->type, identity));
        Value *imaginary = emit_constant(builder, attr_float(context, type->type, 0));
        return build_value(builder, OP_COMPLEX_CREATE, VALUES(real, imaginary), type);
    }
    default:
        return emit_convert(builder, emit_int(builder, context->types[TYPE_I1], identity), type);
    }
}

Value *emit_combine(Builder *builder, int64_t kind, Value *left, Value *right)
{
    Type *type = left->type;
    OpCode code = operator_code(kind, type);
    if (code == OP_ARITH_SELECT)
        return emit_float_extreme(builder, kind, left, right);
    if (type->kind != KIND_FIR_LOGICAL)
        return emit_binary(builder, code, left, right);

    left = emit_convert(builder, left, builder->context->types[TYPE_I1]);
    right = emit_convert(builder, right, left->type);
    Value *result = code == OP_ARITH_CMPI
                        ? emit_compare(builder, ARITH_CMPI_PREDICATE_EQ, left, right)
                        : emit_binary(builder, code, left, right);
    return emit_convert(builder, result, type);
}
