/* NVPTX has no instruction for most real functions, and no libm: libdevice stands in. What is built
 * here is in MLIR's own dialects, so that it also serves modules with no FIR. */
#include "core/device/legalize/math.h"

#include "core/device/legalize/library.h"
#include "core/pass/emit/call.h"
#include "core/pass/emit/scalar.h"

#define IN_BOTH(op, name) [OP_MATH_##op] = #name, [OP_LLVM_INTR_##op] = #name

/* clang-format off */
static const char *const libm_names[] = {
    IN_BOTH(SIN, sin), IN_BOTH(COS, cos), IN_BOTH(TAN, tan), IN_BOTH(ATAN2, atan2),
    IN_BOTH(ASIN, asin), IN_BOTH(ACOS, acos), IN_BOTH(ATAN, atan),
    IN_BOTH(SINH, sinh), IN_BOTH(COSH, cosh), IN_BOTH(TANH, tanh),
    IN_BOTH(EXP, exp), IN_BOTH(EXP2, exp2),
    IN_BOTH(LOG, log), IN_BOTH(LOG2, log2), IN_BOTH(LOG10, log10),
    [OP_MATH_ASINH] = "asinh", [OP_MATH_ACOSH] = "acosh", [OP_MATH_ATANH] = "atanh",
    [OP_MATH_EXPM1] = "expm1", [OP_MATH_LOG1P] = "log1p", [OP_MATH_CBRT] = "cbrt",
    [OP_MATH_ERF] = "erf", [OP_MATH_ERFC] = "erfc", [OP_MATH_POWF] = "pow",
    [OP_LLVM_INTR_POW] = "pow", [OP_LLVM_INTR_EXP10] = "exp10", [OP_LLVM_INTR_LDEXP] = "ldexp",
    /* NVPTX's own remainder is inexact. */
    [OP_ARITH_REMF] = "fmod", [OP_LLVM_FREM] = "fmod",
};
/* clang-format on */

Value *emit_float_cast(Builder *builder, Value *value, Type *type)
{
    if (value->type == type)
        return value;
    bool widens = type_bit_width(type) > type_bit_width(value->type);
    return build_value(builder, widens ? OP_ARITH_EXTF : OP_ARITH_TRUNCF, VALUES(value), type);
}

/* Narrow reals are computed in single precision. */
static Value *call_for_real(Builder *builder, const char *name, Values arguments, Type *type)
{
    bool is_double = type == common_type(builder, TYPE_F64);
    Type *working = is_double ? type : common_type(builder, TYPE_F32);
    for (uint32_t i = 0; i < arguments.count; i++)
        if (arguments.items[i]->type == type)
            arguments.items[i] = emit_float_cast(builder, arguments.items[i], working);
    Str full = arena_format(&builder->context->arena, "%s%s", name, is_double ? "" : "f");
    return emit_float_cast(builder, emit_call(builder, full, arguments, working), type);
}

Value *emit_math_call(Legalizer *legalizer, Builder *builder, const char *name, Values arguments,
                      Type *type)
{
    Str full = arena_format(legalizer->scratch, "__nv_%s", name);
    return call_for_real(builder, full.data, arguments, type);
}

bool is_small_power(Value *value, int64_t *exponent)
{
    return constant_int(value, exponent) && *exponent >= 1 && *exponent <= MAX_EXPANDED_POWER;
}

static Value *emit_product(Builder *builder, OpCode multiply, Value *left, Value *right)
{
    Value *product = build_value(builder, multiply, VALUES(left, right), left->type);
    Attr *flags = op_attr(builder->origin, SLOT_fastmath);
    if (flags && flags->kind == KIND_ARITH_FASTMATH && multiply != OP_ARITH_MULI)
        op_set_attr(product->def, SLOT_fastmath, flags);
    return product;
}

Value *emit_power(Builder *builder, OpCode multiply, Value *base, int64_t exponent)
{
    for (Value *result = NULL;; exponent /= 2, base = emit_product(builder, multiply, base, base)) {
        if (exponent % 2)
            result = result ? emit_product(builder, multiply, result, base) : base;
        if (exponent == 1)
            return result;
    }
}

/* NULL leaves the op as it is. */
static Value *emit_integer_power(Builder *builder, Value *base, Value *power)
{
    Type *type = base->type, *i64 = common_type(builder, TYPE_I64);
    bool is_integer = type->kind != KIND_FLOAT_TYPE;
    int64_t exponent;
    if (is_small_power(power, &exponent))
        return emit_power(builder, is_integer ? OP_ARITH_MULI : OP_ARITH_MULF, base, exponent);
    if (is_integer && type_bit_width(type) > 64)
        return NULL;
    power = emit_int_cast(builder, power, i64, SIGNED);
    if (!is_integer)
        return call_for_real(builder, "acckiln_power", VALUES(base, power), type);
    Values arguments = VALUES(emit_int_cast(builder, base, i64, SIGNED), power);
    return emit_int_cast(builder, emit_call(builder, STR("acckiln_integer_power"), arguments, i64),
                         type, SIGNED);
}

/* NVPTX has no conversion between reals and integers of 128 bits. NULL for any other. */
static Value *emit_wide_conversion(Builder *builder, Value *value, Type *type)
{
    Type *wide = type_integer(builder->context, 128, SIGNLESS),
         *f64 = common_type(builder, TYPE_F64);
    Type *i64 = common_type(builder, TYPE_I64);
    if (value->type == wide && type->kind == KIND_FLOAT_TYPE) {
        Value *high = emit_binary(builder, OP_ARITH_SHRSI, value, emit_int(builder, wide, 64));
        Values halves = VALUES(emit_int_cast(builder, high, i64, SIGNED),
                               emit_int_cast(builder, value, i64, SIGNED));
        return call_for_real(builder, "acckiln_from_halves", halves, type);
    }
    if (type != wide || value->type->kind != KIND_FLOAT_TYPE)
        return NULL;
    Values real = VALUES(emit_float_cast(builder, value, f64));
    Value *high = emit_int_cast(builder, emit_call(builder, STR("acckiln_high_half"), real, i64),
                                wide, UNSIGNED);
    Value *low = emit_int_cast(builder, emit_call(builder, STR("acckiln_low_half"), real, i64),
                               wide, UNSIGNED);
    return emit_binary(builder, OP_ARITH_ORI,
                       emit_binary(builder, OP_ARITH_SHLI, high, emit_int(builder, wide, 64)), low);
}

static Value *emit_to_integer(Builder *builder, OpCode rounding, Value *real, Type *type)
{
    Value *rounded = build_value(builder, rounding, VALUES(real), real->type);
    return build_value(builder, OP_ARITH_FPTOSI, VALUES(rounded), type);
}

static bool has_form(const Builder *builder, Values arguments, const char *form, const Type *real)
{
    for (uint32_t i = 0; i < arguments.count; i++)
        if (!form[i] ||
            arguments.items[i]->type != (form[i] == 'x' ? real : common_type(builder, TYPE_I32)))
            return false;
    return !form[arguments.count] && real->kind == KIND_FLOAT_TYPE;
}

/* libm by its own names, or by those of LLVM's intrinsics. */
static Value *emit_for_call(Legalizer *legalizer, Builder *builder, Op *call, Values arguments)
{
    Str callee = external_callee(legalizer, call), stem = intrinsic_stem(callee);
    Type *type = op_result(call, 0)->type;
    if ((str_is(stem, "lround") || str_is(stem, "llround")) && arguments.count == 1)
        return emit_to_integer(builder, OP_MATH_ROUND, arguments.items[0], type);
    if (str_is(stem, "powi") && arguments.count == 2)
        return emit_integer_power(builder, arguments.items[0], arguments.items[1]);

    MathFunction function = math_function(stem.size ? stem : callee);
    if (!function.name || function.is_complex)
        return NULL;
    const Type *real =
        stem.size ? type : common_type(builder, function.is_single ? TYPE_F32 : TYPE_F64);
    if (type == real && has_form(builder, arguments, function.form, real))
        return emit_math_call(legalizer, builder, function.name, arguments, type);
    refuse(legalizer, call, "'%.*s' with other parameters than libm's", STR_ARGS(callee));
    return NULL;
}

static Value *emit_replacement(Legalizer *legalizer, Builder *builder, Op *op, Values operands)
{
    Type *type = op_result(op, 0)->type;
    OpCode code = op->info->code;
    switch (code) {
    case OP_MATH_IPOWI:
    case OP_MATH_FPOWI:
    case OP_LLVM_INTR_POWI:
        return emit_integer_power(builder, operands.items[0], operands.items[1]);
    case OP_LLVM_INTR_LROUND:
    case OP_LLVM_INTR_LLROUND:
        return emit_to_integer(builder, OP_MATH_ROUND, operands.items[0], type);
    case OP_LLVM_INTR_LRINT:
    case OP_LLVM_INTR_LLRINT:
        return emit_to_integer(builder, OP_MATH_ROUNDEVEN, operands.items[0], type);
    case OP_FIR_CONVERT:
    case OP_ARITH_SITOFP:
    case OP_ARITH_FPTOSI:
        return emit_wide_conversion(builder, operands.items[0], type);
    case OP_MATH_CLAMPF:
        return emit_binary(
            builder, OP_ARITH_MAXIMUMF, operands.items[1],
            emit_binary(builder, OP_ARITH_MINIMUMF, operands.items[0], operands.items[2]));
    case OP_MATH_SINCOS:
        value_replace_uses(op_result(op, 1), emit_math_call(legalizer, builder, "cos",
                                                            VALUES(operands.items[0]), type));
        return emit_math_call(legalizer, builder, "sin", operands, type);
    default:
        if (code < COUNT_OF(libm_names) && libm_names[code])
            return emit_math_call(legalizer, builder, libm_names[code], operands, type);
        return op_attr(op, SLOT_callee) ? emit_for_call(legalizer, builder, op, operands) : NULL;
    }
}

void legalize_math(Legalizer *legalizer, Op *op)
{
    if (!op->result_count)
        return;
    Builder builder = builder_before(legalizer->context, op);
    Value *value = emit_replacement(legalizer, &builder, op,
                                    values_of(legalizer->scratch, op_all_operands(op)));
    if (value)
        replace_op(op, value);
}
