/* SUM and its kin, as loops in which the reduction is then found like any other. */
#include "core/device/schedule/arrays/expansion.h"
#include "core/device/schedule/build.h"
#include "core/ir/floats.h"
#include "core/pass/emit/fir.h"
#include "core/pass/emit/pointer.h"
#include "core/pass/emit/reduction.h"
#include "core/pass/emit/scalar.h"

typedef struct Intrinsic {
    OpCode code;
    int64_t combiner;
    const char *name;
} Intrinsic;

static const Intrinsic *reducing_intrinsic(const Op *op)
{
    static const Intrinsic intrinsics[] = {
        {OP_HLFIR_SUM, ACC_OPERATOR_ADD, "SUM"},
        {OP_HLFIR_PRODUCT, ACC_OPERATOR_MUL, "PRODUCT"},
        {OP_HLFIR_MAXVAL, ACC_OPERATOR_MAX, "MAXVAL"},
        {OP_HLFIR_MINVAL, ACC_OPERATOR_MIN, "MINVAL"},
        {OP_HLFIR_COUNT, ACC_OPERATOR_ADD, "COUNT"},
        {OP_HLFIR_ANY, ACC_OPERATOR_LOR, "ANY"},
        {OP_HLFIR_ALL, ACC_OPERATOR_LAND, "ALL"},
        {OP_HLFIR_DOT_PRODUCT, ACC_OPERATOR_ADD, "DOT_PRODUCT"},
    };
    for (size_t i = 0; i < COUNT_OF(intrinsics); i++)
        if (op_is(op, intrinsics[i].code) && !op_operand(op, SLOT_dim) &&
            reduction_is_defined(intrinsics[i].combiner, op->results[0].type))
            return &intrinsics[i];
    return NULL;
}

const char *reduction_name(const Op *op)
{
    const Intrinsic *intrinsic = reducing_intrinsic(op);
    return intrinsic ? intrinsic->name : NULL;
}

/* Returns NULL if the types differ in a way that is not handled. */
static Value *emit_term(Expansion *expansion, Builder *builder, Op *op)
{
    Type *type = op->results[0].type, *truth = builder->context->types[TYPE_I1];
    Value *mask = op_operand(op, SLOT_array) ? op_operand(op, SLOT_mask) : NULL;
    if (mask && !(mask = emit_element_value(builder, mask, &expansion->positions)))
        return NULL;
    if (mask)
        enter_if(builder, emit_convert(builder, mask, truth), true);
    Value *term = emit_element_value(builder, op->operands[0].value, &expansion->positions);
    if (term && op_is(op, OP_HLFIR_COUNT))
        return emit_int_cast(builder, emit_convert(builder, term, truth), type, UNSIGNED);
    if (!term || term->type != type || !op_is(op, OP_HLFIR_DOT_PRODUCT))
        return term && term->type == type ? term : NULL;
    Value *factor = emit_element_value(builder, op->operands[1].value, &expansion->positions);
    return factor && factor->type == type && type->kind != KIND_COMPLEX_TYPE
               ? emit_combine(builder, ACC_OPERATOR_MUL, term, factor)
               : NULL;
}

/* The extreme of no reals is `huge`, and that of some may be infinite. */
static Value *emit_real_start(Expansion *expansion, Type *type, int64_t combiner)
{
    Builder *builder = &expansion->outside;
    Value *zero = emit_constant(builder, attr_float(builder->context, type, 0));
    Value *none = emit_identity(builder, combiner, zero);
    Value *start = emit_constant(
        builder, attr_float(builder->context, type,
                            combiner == ACC_OPERATOR_MAX ? -__builtin_inf() : __builtin_inf()));
    FOR_EACH_OPERAND (use, op_operands(expansion->loop, SLOT_upper))
        start = emit_select(
            builder,
            emit_compare(builder, ARITH_CMPI_PREDICATE_SGT, use->value, emit_index(builder, 0)),
            start, none);
    return start;
}

Value *expand_reduction(Expansion *expansion)
{
    Op *op = expansion->statement;
    int64_t combiner = reducing_intrinsic(op)->combiner;
    Builder *outside = &expansion->outside, inside = expansion->inside;
    Type *type = op->results[0].type;
    bool is_real_extreme = type->kind == KIND_FLOAT_TYPE &&
                           (combiner == ACC_OPERATOR_MAX || combiner == ACC_OPERATOR_MIN);
    Value *term =
        count_elements(expansion, op->operands[0].value) ? emit_term(expansion, &inside, op) : NULL;
    if (!term || (is_real_extreme && op_operand(op, SLOT_mask)))
        return NULL;
    Value *total = emit_stack_slot(outside, type);
    emit_store(&inside, emit_combine(&inside, combiner, emit_load(&inside, total, type), term),
               total);
    if (!inline_expressions(&expansion->analysis, expansion->loop, &expansion->inlined))
        return NULL;
    Value *any = build_value(outside, OP_FIR_ZERO_BITS, NO_VALUES, type);
    emit_store(outside,
               is_real_extreme ? emit_real_start(expansion, type, combiner)
                               : emit_identity(outside, combiner, any),
               total);
    op_erase(any->def);
    loop_set_mode(outside->context, expansion->loop, SLOT_auto_);
    return total;
}
