/* Complex functions, as ops or as calls of libm, become calls of the device library. flang would
 * expand the ops later, to real functions that nothing could then send to libdevice. */
#include "core/device/legalize/library.h"
#include "core/device/legalize/math.h"
#include "core/pass/emit/call.h"
#include "core/pass/emit/llvm.h"
#include "core/pass/emit/pointer.h"
#include "core/pass/emit/scalar.h"

/* clang-format off */
static const char *const function_names[] = {
    [OP_COMPLEX_ABS] = "abs", [OP_COMPLEX_ANGLE] = "angle", [OP_COMPLEX_SIGN] = "sign",
    [OP_COMPLEX_SQRT] = "sqrt", [OP_COMPLEX_RSQRT] = "rsqrt",
    [OP_COMPLEX_EXP] = "exp", [OP_COMPLEX_EXPM1] = "expm1",
    [OP_COMPLEX_LOG] = "log", [OP_COMPLEX_LOG1P] = "log1p",
    [OP_COMPLEX_SIN] = "sin", [OP_COMPLEX_COS] = "cos", [OP_COMPLEX_TAN] = "tan",
    [OP_COMPLEX_TANH] = "tanh", [OP_COMPLEX_POW] = "pow", [OP_COMPLEX_POWI] = "powi",
};
/* clang-format on */

static Value *emit_part(Builder *builder, OpCode part, Value *number)
{
    return build_value(builder, part, VALUES(number), number->type->type);
}

static Value *emit_result_slot(const Builder *builder)
{
    Builder entry = builder_at_entry(builder);
    Value *one = emit_int(&entry, common_type(builder, TYPE_I32), 1);
    Value *slot = build_value(&entry, OP_LLVM_ALLOCA, VALUES(one), llvm_pointer(entry.context));
    op_set_attr(slot->def, SLOT_elem_type, common_type(builder, TYPE_F64));
    return slot;
}

/* The library works in double precision, on parts, and stores those of its result. */
static Value *emit_complex_call(Legalizer *legalizer, Builder *builder, const char *name, Op *op)
{
    Type *type = op_result(op, 0)->type, *f64 = common_type(builder, TYPE_F64);
    Value *arguments[6] = {emit_result_slot(builder), emit_result_slot(builder)};
    uint32_t count = 2;
    FOR_EACH_OPERAND (use, op_all_operands(op)) {
        Value *value = use->value;
        if (value->type->kind == KIND_COMPLEX_TYPE) {
            arguments[count++] =
                emit_float_cast(builder, emit_part(builder, OP_COMPLEX_RE, value), f64);
            value = emit_part(builder, OP_COMPLEX_IM, value);
        }
        arguments[count++] =
            value->type->kind == KIND_FLOAT_TYPE
                ? emit_float_cast(builder, value, f64)
                : emit_int_cast(builder, value, common_type(builder, TYPE_I64), SIGNED);
    }
    emit_call(builder, arena_format(legalizer->scratch, "acckiln_complex_%s", name),
              (Values){arguments, count}, NULL);
    for (int i = 0; i < 2; i++)
        arguments[i] = emit_float_cast(builder, emit_load(builder, arguments[i], f64), type->type);
    return build_value(builder, OP_COMPLEX_CREATE, (Values){arguments, 2}, type);
}

/* Division takes the four parts, and the modulus gives a real. */
static bool is_called_as_libm(Op *call, MathFunction function, Type *part)
{
    bool divides = !strcmp(function.name, "div");
    uint32_t count = divides ? 4 : strcmp(function.name, "pow") ? 1 : 2;
    if (call->result_count != 1 || call->operand_count != count)
        return false;
    FOR_EACH_OPERAND (use, op_all_operands(call)) {
        const Type *type = use->value->type;
        if (divides ? type != part : type->kind != KIND_COMPLEX_TYPE || type->type != part)
            return false;
    }
    const Type *result = op_result(call, 0)->type;
    return strcmp(function.name, "abs") ? result->kind == KIND_COMPLEX_TYPE && result->type == part
                                        : result == part;
}

static const char *function_name(Legalizer *legalizer, Op *op)
{
    OpCode code = op->info->code;
    if (code < COUNT_OF(function_names) && function_names[code])
        return function_names[code];
    Str callee = external_callee(legalizer, op);
    MathFunction function = math_function(callee);
    if (!function.is_complex)
        return NULL;
    if (is_called_as_libm(op, function,
                          legalizer->context->types[function.is_single ? TYPE_F32 : TYPE_F64]))
        return function.name;
    refuse(legalizer, op, "'%.*s' with other parameters than libm's", STR_ARGS(callee));
    return NULL;
}

void legalize_complex(Legalizer *legalizer, Op *op)
{
    const char *name = function_name(legalizer, op);
    if (!name)
        return;
    Builder builder = builder_before(legalizer->context, op);
    Value *number = op->operands[0].value, *result;
    int64_t exponent;
    if (op_result(op, 0)->type->kind == KIND_FLOAT_TYPE) {
        Values parts = VALUES(emit_part(&builder, OP_COMPLEX_IM, number),
                              emit_part(&builder, OP_COMPLEX_RE, number));
        result =
            emit_math_call(legalizer, &builder, op_is(op, OP_COMPLEX_ANGLE) ? "atan2" : "hypot",
                           parts, number->type->type);
    } else if (op_is(op, OP_COMPLEX_POWI) && is_small_power(op->operands[1].value, &exponent)) {
        result = emit_power(&builder, OP_COMPLEX_MUL, number, exponent);
    } else {
        result = emit_complex_call(legalizer, &builder, name, op);
    }
    replace_op(op, result);
}
