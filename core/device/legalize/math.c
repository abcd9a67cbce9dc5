/* NVPTX has no instruction for most of the math dialect, and no libm: libdevice stands in. */
#include "core/device/legalize/legalizer.h"

static const char *const libdevice_names[] = {
    [OP_MATH_CBRT] = "cbrt",   [OP_MATH_ERF] = "erf",     [OP_MATH_ERFC] = "erfc",
    [OP_MATH_EXP] = "exp",     [OP_MATH_EXP2] = "exp2",   [OP_MATH_EXPM1] = "expm1",
    [OP_MATH_LOG] = "log",     [OP_MATH_LOG2] = "log2",   [OP_MATH_LOG10] = "log10",
    [OP_MATH_LOG1P] = "log1p", [OP_MATH_SIN] = "sin",     [OP_MATH_COS] = "cos",
    [OP_MATH_TAN] = "tan",     [OP_MATH_ASIN] = "asin",   [OP_MATH_ACOS] = "acos",
    [OP_MATH_ATAN] = "atan",   [OP_MATH_SINH] = "sinh",   [OP_MATH_COSH] = "cosh",
    [OP_MATH_TANH] = "tanh",   [OP_MATH_ASINH] = "asinh", [OP_MATH_ACOSH] = "acosh",
    [OP_MATH_ATANH] = "atanh", [OP_MATH_ATAN2] = "atan2", [OP_MATH_POWF] = "pow",
    [OP_ARITH_REMF] = "fmod",
};

void legalize_math(Legalizer *legalizer, Op *op)
{
    Context *context = legalizer->context;
    OpCode code = op->info->code;
    if (code >= COUNT_OF(libdevice_names) || !libdevice_names[code])
        return;
    Type *type = op_result(op, 0)->type;
    if (type != context->types[TYPE_F32] && type != context->types[TYPE_F64]) {
        refuse(legalizer, op, "%s of this type", libdevice_names[code]);
        return;
    }
    Builder builder = builder_before(context, op);
    Str name = arena_format(legalizer->scratch, "__nv_%s%s", libdevice_names[code],
                            type == context->types[TYPE_F32] ? "f" : "");
    Values arguments = values_of(legalizer->scratch, op_all_operands(op));
    replace_op(op, emit_library_call(legalizer, &builder, name, arguments, type));
}
