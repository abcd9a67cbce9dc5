/* flang builds a function's array or record result in memory that each caller supplies. The threads
 * of a group build one result together, so a parallel routine takes that memory as a last argument
 * instead, where it is shared and guarded like any other. */
#include "core/device/threads/internal.h"
#include "core/dialect/fir/types.h"
#include "core/pass/emit/fir.h"
#include "core/pass/emit/pointer.h"
#include "core/pass/emit/recast.h"
#include "core/pass/emit/scalar.h"
#include "core/pass/query/fortran.h"
#include "core/pass/query/symbol_uses.h"

/* The address of the result, or NULL if the function is not one of these. */
static Type *result_address(Context *context, const Op *function)
{
    if (!op_is(function, OP_FUNC_FUNC) || !declared_levels(function))
        return NULL;
    Types results = function_results(op_attr(function, SLOT_function_type));
    Type *type = results.count == 1 ? results.items[0] : NULL;
    bool is_in_memory =
        type && (type->kind == KIND_FIR_ARRAY || type->kind == KIND_FIR_TYPE || fir_is_box(type));
    return is_in_memory ? fir_wrap(context, KIND_FIR_REF, type) : NULL;
}

static void add_argument_attribute(Context *context, Arena *scratch, Op *op)
{
    const Attr *old = op_attr(op, SLOT_arg_attrs);
    op_set_attr(op, SLOT_res_attrs, NULL);
    if (!old)
        return;
    Attrs attrs = {NEW_ARRAY(scratch, Attr *, old->count + 1), old->count + 1};
    for (uint32_t i = 0; i < attrs.count; i++)
        attrs.items[i] = i < old->count ? old->items[i] : INTERN(context, .kind = KIND_DICT);
    op_set_attr(op, SLOT_arg_attrs, attr_array(context, attrs));
}

/* Makes the memory of an array expression a variable, which can be moved. */
static void expose_memory(Context *context, Arena *scratch, Op *evaluation)
{
    Block *body = op_region(evaluation, 0)->first;
    Value *shape = op_operand(evaluation, SLOT_shape), *memory = block_arg(body, 0);
    Type *array = memory->type->type;
    ValueList extents = {0};
    for (uint32_t i = 0; i < array->int_count; i++)
        if (array->ints[i] == DYNAMIC_SIZE)
            VEC_PUSH(scratch, &extents, shape->def->operands[i].value);
    Builder builder = builder_before(context, evaluation);
    OpDraft draft = op_draft(OP_FIR_ALLOCA);
    draft.results = (Types){&memory->type, 1};
    draft_operands(&draft, SLOT_shape, (Values){extents.items, extents.count});
    Value *variable = op_result(build_draft(&builder, &draft), 0);
    op_set_attr(variable->def, SLOT_in_type, array);
    value_replace_uses(memory, variable);
    while (body->first != body->last)
        block_insert(builder.block, evaluation, body->first);

    Type *box = fir_wrap(context, KIND_FIR_BOX, array);
    draft = op_draft(OP_FIR_EMBOX);
    draft.results = (Types){&box, 1};
    draft_operands(&draft, SLOT_memref, (Values){&variable, 1});
    draft_operands(&draft, SLOT_shape, (Values){&shape, 1});
    Values operands = VALUES(op_result(build_draft(&builder, &draft), 0),
                             emit_int(&builder, context->types[TYPE_I1], 0));
    Value *result = op_result(evaluation, 0);
    value_replace_uses(result, build_value(&builder, OP_HLFIR_AS_EXPR, operands, result->type));
    op_erase(evaluation);
}

static bool is_plain_evaluation(const Op *op, const Value *memory)
{
    const Value *shape = op_operand(op, SLOT_shape);
    return shape && op_is(shape->def, OP_FIR_SHAPE) && !op_operands(op, SLOT_typeparams).count &&
           memory->type->type->kind == KIND_FIR_ARRAY &&
           memory->type->type->int_count == shape->def->operand_count;
}

static bool rewrite_call(Context *context, Arena *scratch, Op *call, const Type *address)
{
    const Use *use = call->result_count == 1 ? op_result(call, 0)->uses : NULL;
    Op *save = use && !use->next && op_is(use->op, OP_FIR_SAVE_RESULT) ? use->op : NULL;
    Value *memory = save ? op_operand(save, SLOT_memref) : NULL;
    Op *around = op_parent(call);
    bool is_evaluated = save && !memory->def && op_is(around, OP_HLFIR_EVAL_IN_MEM) &&
                        value_block(memory) == call->block;
    if (!save || save != call->next || memory->type != address ||
        (is_evaluated && !is_plain_evaluation(around, memory)))
        return error_at_op(context, call,
                           "device code cannot use this result of a gang, worker or vector "
                           "routine: make it an argument");
    ValueList arguments = {0};
    FOR_EACH_OPERAND (argument, op_all_operands(call))
        VEC_PUSH(scratch, &arguments, argument->value);
    VEC_PUSH(scratch, &arguments, memory);
    Builder builder = builder_before(context, call);
    Op *copy = build_like(&builder, call->info->code, call, NO_TYPES);
    op_set_operands(context, copy, SLOT_args, (Values){arguments.items, arguments.count});
    add_argument_attribute(context, scratch, copy);
    op_erase(save);
    op_erase(call);
    if (is_evaluated)
        expose_memory(context, scratch, around);
    return true;
}

static void rewrite_return(Context *context, Op *exit, Value *memory)
{
    Value *result = exit->operands[0].value;
    Value *variable = op_is(result->def, OP_FIR_LOAD) ? result->def->operands[0].value : NULL;
    if (variable && op_is_declare(variable->def))
        variable = variable->def->operands[0].value;
    Builder builder = builder_before(context, exit);
    if (variable && op_is(variable->def, OP_FIR_ALLOCA) && variable->type == memory->type) {
        value_replace_uses(variable, memory);
        op_erase(variable->def);
    } else if (variable != memory) {
        emit_store(&builder, result, memory);
    }
    build_op(&builder, OP_FUNC_RETURN, NO_VALUES, NO_TYPES);
    op_erase(exit);
    if (variable && !result->uses)
        op_erase(result->def);
}

static void rewrite_function(Context *context, Arena *scratch, Op *function, Type *address)
{
    Types old = function_inputs(op_attr(function, SLOT_function_type));
    Types inputs = {NEW_ARRAY(scratch, Type *, old.count + 1), old.count + 1};
    for (uint32_t i = 0; i < inputs.count; i++)
        inputs.items[i] = i < old.count ? old.items[i] : address;
    op_set_attr(function, SLOT_function_type, type_function(context, inputs, NO_TYPES));
    add_argument_attribute(context, scratch, function);
    Region *body = op_region(function, 0);
    Value *memory = body->first ? block_add_arg(context, body->first, address, function) : NULL;
    FOR_EACH_BLOCK (block, body)
        if (op_is(block->last, OP_FUNC_RETURN))
            rewrite_return(context, block->last, memory);
}

bool pass_results_by_address(Context *context, Arena *scratch, Op *module)
{
    OpList calls = {0};
    FOR_EACH_NESTED_OP (op, module)
        if (op_is_call(op) && result_address(context, symbol_used_by(context, op)))
            VEC_PUSH(scratch, &calls, op);
    VEC_FOR_EACH (call, &calls)
        if (!rewrite_call(context, scratch, *call,
                          result_address(context, symbol_used_by(context, *call))))
            return false;
    FOR_EACH_OP (op, op_region(module, 0)->first) {
        Type *address = result_address(context, op);
        if (address)
            rewrite_function(context, scratch, op, address);
    }
    return true;
}
