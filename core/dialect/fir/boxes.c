/* The checks of descriptors, shapes and sections. */
#include "core/dialect/fir/checks.h"
#include "core/ir/hooks.gen.h"

bool verify_fir_embox(Context *context, Op *op)
{
    Type *object = operand_type(op, SLOT_memref)->type;
    const Type *element = fir_array_element(object);
    uint32_t lengths = op_operands(op, SLOT_typeparams).count;
    if (lengths && (element->kind == KIND_FIR_CHAR ? fir_string_length(element) != DYNAMIC_SIZE
                                                   : lengths != fir_length_count(element)))
        return op_error(context, op, "LEN params do not correspond to type");
    if (object == element && (op_operand(op, SLOT_shape) || op_operand(op, SLOT_slice)))
        return op_error(context, op, "shape and slice must not be provided for a scalar");
    return !op_operand(op, SLOT_sourceBox) || op->results[0].type->kind == KIND_FIR_CLASS ||
           op_error(context, op, "source_box must be used with fir.class result type");
}

static int64_t rank_of(const Type *object)
{
    return object->kind == KIND_FIR_ARRAY ? object->int_count : 0;
}

bool verify_fir_rebox(Context *context, Op *op)
{
    const Type *input = fir_object_type(operand_type(op, SLOT_box));
    const Type *output = fir_object_type(op->results[0].type);
    const Type *shape = operand_type(op, SLOT_shape), *slice = operand_type(op, SLOT_slice);
    if (fir_is_assumed_rank(input) || fir_is_assumed_rank(output))
        return op_error(context, op, "box operand and result must not have unknown rank");
    if (shape && shape->kind == KIND_FIR_SHIFT && fir_shape_rank(shape) != rank_of(input))
        return op_error(context, op, "shape operand and input box ranks must match");
    if (!slice)
        return (shape ? fir_shape_rank(shape) : rank_of(input)) == rank_of(output) ||
               op_error(context, op, "result type and shape operand ranks must match");
    if (fir_shape_rank(slice) != rank_of(input))
        return op_error(context, op, "slice operand rank must match box operand rank");
    return !shape || shape->kind == KIND_FIR_SHIFT ||
           op_error(context, op, "shape operand must be absent or a fir.shift with a slice");
}

bool verify_fir_emboxchar(Context *context, Op *op)
{
    return operand_type(op, SLOT_memref)->type->kind == KIND_FIR_CHAR ||
           op_error(context, op, "must be given a reference to a character");
}

Str name_fir_host_tuple(Context *context, Op *op, uint32_t result, char scratch[OP_MAX_NAME_HINT])
{
    return result ? name_after_slots(context, op, result, scratch) : (Str){0};
}

bool verify_fir_host_tuple(Context *context, Op *op)
{
    const Type *host = op->result_count == 2 ? op->results[1].type : operand_type(op, SLOT_host);
    return !host || host->type->kind == KIND_TUPLE_TYPE ||
           op_error(context, op, "the host must be a reference to a tuple");
}

bool verify_fir_box_offset(Context *context, Op *op)
{
    const Type *box = operand_type(op, SLOT_box_ref)->type;
    return fir_is_box(box) || box->kind == KIND_FIR_BOXCHAR ||
           op_error(context, op, "box_ref operand must be a reference to a box or a boxchar");
}

bool verify_fir_bounds_count(Context *context, Op *op)
{
    const Type *type = op->results[0].type;
    int64_t each = type->kind == KIND_FIR_SLICE ? 3 : type->kind == KIND_FIR_SHAPESHIFT ? 2 : 1;
    if (each > 1 && (fir_shape_rank(type) < 1 || fir_shape_rank(type) > 16))
        return op_error(context, op, "must have a rank from 1 to 16");
    return op_operands_at(op, 0).count == each * fir_shape_rank(type) ||
           op_error(context, op, "needs %d operands for its rank",
                    (int)(each * fir_shape_rank(type)));
}

bool verify_fir_section(Context *context, Op *op)
{
    Type *memref = operand_type(op, SLOT_memref);
    const Type *array = fir_object_type(memref);
    const Type *shape = operand_type(op, SLOT_shape), *slice = operand_type(op, SLOT_slice);
    if (array->kind != KIND_FIR_ARRAY)
        return op_error(context, op, "must be a reference to an array");
    if (shape && shape->kind == KIND_FIR_SHIFT && !fir_is_box(memref))
        return op_error(context, op, "shift can only be provided with fir.box memref");
    if (shape && array->int_count && fir_shape_rank(shape) != array->int_count)
        return op_error(context, op, "rank of dimension mismatched");
    return !slice || fir_shape_rank(slice) == array->int_count ||
           op_error(context, op, "rank of dimension in slice mismatched");
}

bool verify_fir_subscripts(Context *context, Op *op)
{
    const Type *array = operand_type(op, SLOT_sequence);
    uint32_t count = op_operands(op, SLOT_indices).count;
    if (count < array->int_count)
        return op_error(context, op, "number of indices != dimension of array");
    if (count > array->int_count || op_is(op, OP_FIR_ARRAY_MODIFY))
        return true;
    const Type *element =
        op_is(op, OP_FIR_ARRAY_UPDATE) ? operand_type(op, SLOT_merge) : op->results[0].type;
    return element == array->type || fir_pointee(element) == array->type ||
           op_error(context, op, "the element's type does not match the array");
}
