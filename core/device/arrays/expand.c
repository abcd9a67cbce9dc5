#include "core/device/arrays/expand.h"

#include "core/device/arrays/entities.h"
#include "core/device/arrays/records.h"
#include "core/pass/emit/fir.h"
#include "core/pass/emit/scalar.h"

static Value *expand_reduction(Expander *expander, Builder *builder, Op *op)
{
    static const ReductionKind kinds[] = {
        [OP_HLFIR_SUM] = REDUCE_SUM,       [OP_HLFIR_PRODUCT] = REDUCE_PRODUCT,
        [OP_HLFIR_ALL] = REDUCE_ALL,       [OP_HLFIR_ANY] = REDUCE_ANY,
        [OP_HLFIR_COUNT] = REDUCE_COUNT,   [OP_HLFIR_DOT_PRODUCT] = REDUCE_DOT_PRODUCT,
        [OP_HLFIR_MAXVAL] = REDUCE_MAXVAL, [OP_HLFIR_MINVAL] = REDUCE_MINVAL,
        [OP_HLFIR_MAXLOC] = REDUCE_MAXLOC, [OP_HLFIR_MINLOC] = REDUCE_MINLOC,
    };
    return emit_reduction(
        expander, builder,
        (Reduction){.kind = kinds[op->info->code],
                    .result = op_result(op, 0)->type,
                    .array = op->operands[0].value,
                    .dim = op_operand(op, SLOT_dim),
                    .mask = op_operand(op, SLOT_array) ? op_operand(op, SLOT_mask) : NULL,
                    .back = op_operand(op, SLOT_back),
                    .other = op_operand(op, SLOT_rhs)});
}

static Value *expand_shape_of(Expander *expander, Builder *builder, Op *op)
{
    Tuple extents = emit_extents(expander, builder, op->operands[0].value);
    return emit_shape(builder, &extents);
}

static Value *expand_get_length(Expander *expander, Builder *builder, Op *op)
{
    (void)expander;
    return emit_length(builder, op->operands[0].value);
}

/* With no `move`, the expression is a copy of the variable. */
static Value *expand_as_expr(Expander *expander, Builder *builder, Op *op)
{
    Value *variable = op->operands[0].value;
    Type *type = op_result(op, 0)->type;
    if (op_operand(op, SLOT_must_free) || hlfir_is_polymorphic(type) ||
        owns_memory(expander, type->type))
        return NULL;
    return emit_borrow(builder, emit_evaluation(expander, builder, emit_target(builder, variable)),
                       type);
}

/* A function's array result. */
static Value *expand_eval_in_mem(Expander *expander, Builder *builder, Op *op)
{
    Value *result = op_result(op, 0);
    Block *body = op_region(op, 0)->first;
    if (hlfir_is_polymorphic(result->type) || body->args.count != 1)
        return NULL;
    Layout layout = emit_layout(expander, builder, result);
    Value *variable = emit_temporary(builder, &layout);
    Value *address = temporary_address(variable);
    value_replace_uses(block_arg(body, 0),
                       emit_convert(builder, address, block_arg(body, 0)->type));
    while (body->first != body->last)
        block_insert(builder->block, builder->before, body->first);
    return emit_borrow(builder, variable, result->type);
}

/* Parentheses around an array say nothing that those around its elements do not. */
static Value *expand_parentheses(Expander *expander, Builder *builder, Op *op)
{
    (void)expander;
    (void)builder;
    return is_expression(op->operands[0].value) ? op->operands[0].value : NULL;
}

/* A contiguous copy of an array, which -frepack-arrays asks for, is not worth a thread's heap. */
static Value *expand_pack_array(Expander *expander, Builder *builder, Op *op)
{
    (void)expander;
    (void)builder;
    FOR_EACH_USE (use, op_result(op, 0))
        if (op_is(use->op, OP_FIR_UNPACK_ARRAY))
            op_erase(use->op);
    return op->operands[0].value;
}

/* clang-format off */
static Expansion *const expansions[] = {
    [OP_HLFIR_SUM] = expand_reduction, [OP_HLFIR_PRODUCT] = expand_reduction,
    [OP_HLFIR_ALL] = expand_reduction, [OP_HLFIR_ANY] = expand_reduction,
    [OP_HLFIR_COUNT] = expand_reduction, [OP_HLFIR_DOT_PRODUCT] = expand_reduction,
    [OP_HLFIR_MAXVAL] = expand_reduction, [OP_HLFIR_MINVAL] = expand_reduction,
    [OP_HLFIR_MAXLOC] = expand_reduction, [OP_HLFIR_MINLOC] = expand_reduction,
    [OP_HLFIR_MATMUL] = expand_matmul, [OP_HLFIR_MATMUL_TRANSPOSE] = expand_matmul,
    [OP_HLFIR_TRANSPOSE] = expand_transpose, [OP_HLFIR_RESHAPE] = expand_reshape,
    [OP_HLFIR_CSHIFT] = expand_shift, [OP_HLFIR_EOSHIFT] = expand_shift,
    [OP_HLFIR_CONCAT] = expand_string, [OP_HLFIR_SET_LENGTH] = expand_string,
    [OP_HLFIR_CHAR_TRIM] = expand_string, [OP_HLFIR_CHAR_EXTREMUM] = expand_string,
    [OP_HLFIR_SHAPE_OF] = expand_shape_of, [OP_HLFIR_GET_LENGTH] = expand_get_length,
    [OP_HLFIR_AS_EXPR] = expand_as_expr, [OP_HLFIR_EVAL_IN_MEM] = expand_eval_in_mem,
    [OP_HLFIR_NO_REASSOC] = expand_parentheses, [OP_FIR_PACK_ARRAY] = expand_pack_array,
};
/* clang-format on */

static bool has_usable_ranks(Expander *expander, Op *op)
{
    bool is_usable = !op->result_count || hlfir_rank(op->results[0].type) <= MAX_RANK;
    FOR_EACH_OPERAND (use, op_all_operands(op))
        is_usable &= hlfir_rank(use->value->type) <= MAX_RANK;
    if (!is_usable)
        give_up(expander, "an array of more than %d dimensions", MAX_RANK);
    return is_usable;
}

Value *emit_intrinsic(Expander *expander, Builder *builder, Op *op)
{
    OpCode code = op->info->code;
    return code < COUNT_OF(expansions) && expansions[code] && has_usable_ranks(expander, op)
               ? expansions[code](expander, builder, op)
               : NULL;
}

void expand_operation(Expander *expander, Op *op)
{
    Builder builder = builder_before(expander->context, op);
    if (op_in_dialect(op, DIALECT_HLFIR) && !has_usable_ranks(expander, op))
        return;
    Value *value = emit_intrinsic(expander, &builder, op);
    if (value && value->def != op)
        replace_op(op, value);
    else if (op_is(op, OP_HLFIR_ASSIGN))
        expand_assignment(expander, op);
    else if (op_is(op, OP_HLFIR_COPY_IN))
        expand_copy_in(expander, op);
}
