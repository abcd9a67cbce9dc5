/* The checks of expressions and intrinsics. */
#include "core/dialect/fir/checks.h"
#include "core/dialect/hlfir/types.h"
#include "core/ir/hooks.gen.h"

bool verify_hlfir_elemental(Context *context, Op *op)
{
    const Block *body = op_region(op, 0)->first;
    if (op_is(op, OP_HLFIR_ELEMENTAL))
        return (op_operand(op, SLOT_mold) != NULL) == hlfir_is_polymorphic(op->results[0].type) ||
               op_error(context, op, "result must be polymorphic if and only if it has a mold");
    if (!op_is(body->last, OP_HLFIR_YIELD) ||
        !is_hlfir_variable(body->last->operands->value->type) ||
        hlfir_is_array(body->last->operands->value->type))
        return op_error(context, op, "body must compute the address of a scalar entity");
    return body->args.count == fir_shape_rank(operand_type(op, SLOT_shape)) ||
           op_error(context, op, "body number of indices must match shape rank");
}

bool verify_hlfir_eval_in_mem(Context *context, Op *op)
{
    const Type *shape = operand_type(op, SLOT_shape), *result = op->results[0].type;
    if ((shape ? fir_shape_rank(shape) : 0) != result->int_count)
        return op_error(context, op, "`shape` rank must match the result rank");
    return op_operands(op, SLOT_typeparams).count == fir_length_count(result->type) ||
           op_error(context, op, "must be provided each length parameter of the result");
}

bool verify_hlfir_destroy(Context *context, Op *op)
{
    return !op_attr(op, SLOT_finalize) ||
           operand_type(op, SLOT_expr)->type->kind == KIND_FIR_TYPE ||
           op_error(context, op, "the element type must be finalizable, when 'finalize' is set");
}

bool verify_hlfir_shape_of(Context *context, Op *op)
{
    uint32_t rank = operand_type(op, SLOT_expr)->int_count;
    if (!rank)
        return op_error(context, op, "cannot get the shape of a shape-less expression");
    return rank == fir_shape_rank(op->results[0].type) ||
           op_error(context, op, "result rank and expr rank do not match");
}

bool verify_hlfir_get_extent(Context *context, Op *op)
{
    int64_t dimension = op_attr_value(op, SLOT_dim);
    return (dimension >= 0 && dimension < fir_shape_rank(operand_type(op, SLOT_shape))) ||
           op_error(context, op, "dimension index out of bounds");
}

static bool verify_result_rank(Context *context, Op *op, uint32_t rank)
{
    return hlfir_rank(op->results[0].type) == rank ||
           op_error(context, op, "result must have rank %u", rank);
}

bool verify_hlfir_reduction(Context *context, Op *op)
{
    Type *result = op->results[0].type;
    const Type *element = hlfir_element_type(result);
    bool locates = op_is(op, OP_HLFIR_MAXLOC) || op_is(op, OP_HLFIR_MINLOC);
    bool tests = op_is(op, OP_HLFIR_ALL) || op_is(op, OP_HLFIR_ANY);
    if (result == element && tests != (element->kind == KIND_FIR_LOGICAL))
        return op_error(context, op, "result must %sbe of logical type", tests ? "" : "not ");
    uint32_t rank = hlfir_rank(op->operands[0].value->type);
    if (!rank)
        return true;
    if (locates)
        return verify_result_rank(context, op, op_operand(op, SLOT_dim) ? rank - 1 : 1);
    return rank == 1 || !hlfir_rank(result) || verify_result_rank(context, op, rank - 1);
}

bool verify_hlfir_product(Context *context, Op *op)
{
    uint32_t left = hlfir_rank(operand_type(op, SLOT_lhs));
    uint32_t right = hlfir_rank(operand_type(op, SLOT_rhs));
    bool fit = op_is(op, OP_HLFIR_DOT_PRODUCT) ? left == 1 && right == 1
                                               : left <= 2 && right <= 2 && left + right >= 3;
    return (fit && (!op_is(op, OP_HLFIR_MATMUL_TRANSPOSE) || left == 2)) ||
           op_error(context, op, "cannot multiply arrays of ranks %u and %u", left, right);
}

static bool verify_reshape(Context *context, Op *op)
{
    Type *shape = operand_type(op, SLOT_shape), *order = operand_type(op, SLOT_order);
    if (hlfir_rank(shape) != 1 || !is_hlfir_integers(shape) ||
        (order && (hlfir_rank(order) != 1 || !is_hlfir_integers(order))))
        return op_error(context, op, "SHAPE and ORDER must be integer arrays of rank 1");
    return fir_object_type(shape)->ints[0] == hlfir_rank(op->results[0].type) ||
           op_error(context, op, "SHAPE's extent must match the result rank");
}

bool verify_hlfir_rearrangement(Context *context, Op *op)
{
    Type *array = operand_type(op, SLOT_array);
    uint32_t rank = hlfir_rank(array);
    if (op_is(op, OP_HLFIR_TRANSPOSE))
        return (rank == 2 && hlfir_rank(op->results[0].type) == 2) ||
               op_error(context, op, "input and output arrays should have rank 2");
    if (!hlfir_same_elements(array, op->results[0].type))
        return op_error(context, op, "ARRAY and the result must have the same element type");
    if (op_is(op, OP_HLFIR_RESHAPE))
        return verify_reshape(context, op);
    Type *shift = operand_type(op, SLOT_shift), *boundary = operand_type(op, SLOT_boundary);
    if ((hlfir_rank(shift) && hlfir_rank(shift) + 1 != rank) ||
        (boundary && hlfir_rank(boundary) && hlfir_rank(boundary) + 1 != rank))
        return op_error(
            context, op,
            "SHIFT and BOUNDARY must be scalars, or have one dimension less than ARRAY");
    return verify_result_rank(context, op, rank);
}

bool verify_hlfir_strings(Context *context, Op *op)
{
    int64_t kind = hlfir_character_kind(op->results[0].type);
    uint32_t strings = 0;
    FOR_EACH_OPERAND (use, op_all_operands(op)) {
        int64_t own = hlfir_character_kind(use->value->type);
        if (own && kind && own != kind)
            return op_error(context, op, "strings must have the same KIND");
        kind = own ? own : kind;
        strings += own != 0;
    }
    return strings >= 2 || op_error(context, op, "must be provided at least two string operands");
}
