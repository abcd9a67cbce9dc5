/* Brings to light the storage that flang hides in a call of a parallel routine. Each thread would
 * have its own, and the routine's threads must work on one, which is shared and guarded like any.
 *
 * An array or record result becomes a last argument. A temporary that the routine may change, as
 * it may a VALUE argument, becomes a variable. So does the copy of a row that a lane passes to
 * any routine, and the temporary of its assignment whose sides overlap. */
#include "core/device/arrays/entities.h"
#include "core/device/threads/internal.h"
#include "core/dialect/fir/types.h"
#include "core/memory/assignment.h"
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

/* Whether emit_variable can find the sizes of what `address` points at among the op's operands. */
static bool has_plain_sizes(const Op *op, const Type *address)
{
    if (address->kind != KIND_FIR_REF)
        return false;
    const Value *shape = op_operand(op, SLOT_shape);
    uint32_t rank = address->type->kind == KIND_FIR_ARRAY ? address->type->int_count : 0;
    return shape ? op_is(shape->def, OP_FIR_SHAPE) && shape->def->operand_count == rank : !rank;
}

static Value *emit_variable(Builder *builder, Arena *scratch, const Op *op, Type *address)
{
    Type *type = address->type;
    ValueList extents = {0};
    for (uint32_t i = 0; type->kind == KIND_FIR_ARRAY && i < type->int_count; i++)
        if (type->ints[i] == DYNAMIC_SIZE)
            VEC_PUSH(scratch, &extents, op_operand(op, SLOT_shape)->def->operands[i].value);
    OpDraft draft = op_draft(OP_FIR_ALLOCA);
    draft.results = (Types){&address, 1};
    draft_operands(&draft, SLOT_shape, (Values){extents.items, extents.count});
    if (fir_has_dynamic_size(fir_array_element(type)))
        draft_operands(&draft, SLOT_typeparams,
                       values_of(scratch, op_operands(op, SLOT_typeparams)));
    Op *slot = build_draft(builder, &draft);
    op_set_attr(slot, SLOT_in_type, type);
    return op_result(slot, 0);
}

static void expose_evaluation(Context *context, Arena *scratch, Op *evaluation)
{
    Block *body = op_region(evaluation, 0)->first;
    Value *shape = op_operand(evaluation, SLOT_shape), *memory = block_arg(body, 0);
    Builder builder = builder_before(context, evaluation);
    Value *variable = emit_variable(&builder, scratch, evaluation, memory->type);
    value_replace_uses(memory, variable);
    while (body->first != body->last)
        block_insert(builder.block, evaluation, body->first);

    Type *box = fir_wrap(context, KIND_FIR_BOX, variable->type->type);
    OpDraft draft = op_draft(OP_FIR_EMBOX);
    draft.results = (Types){&box, 1};
    draft_operands(&draft, SLOT_memref, (Values){&variable, 1});
    draft_operands(&draft, SLOT_shape, (Values){&shape, 1});
    Values operands = VALUES(op_result(build_draft(&builder, &draft), 0),
                             emit_int(&builder, context->types[TYPE_I1], 0));
    Value *result = op_result(evaluation, 0);
    value_replace_uses(result, build_value(&builder, OP_HLFIR_AS_EXPR, operands, result->type));
    op_erase(evaluation);
}

/* Declares a variable with this value, and the sizes that `sized` gives. */
static Op *emit_argument(Builder *builder, Arena *scratch, const Op *sized, Value *value,
                         Types types)
{
    Value *variable = emit_variable(builder, scratch, sized, types.items[1]);
    Value *shape = op_operand(sized, SLOT_shape);
    OpDraft draft = op_draft(OP_HLFIR_DECLARE);
    draft.results = types;
    draft_operands(&draft, SLOT_memref, (Values){&variable, 1});
    draft_operands(&draft, SLOT_shape, (Values){&shape, shape != NULL});
    draft_operands(&draft, SLOT_typeparams,
                   values_of(scratch, op_operands(sized, SLOT_typeparams)));
    Op *declare = build_draft(builder, &draft);
    Attr *name = attr_string(builder->context, STR(".argument"));
    op_set_attr(variable->def, SLOT_uniq_name, name);
    op_set_attr(declare, SLOT_uniq_name, name);
    build_op(builder, OP_HLFIR_ASSIGN, VALUES(value, op_result(declare, 0)), NO_TYPES);
    return declare;
}

/* Such as a(i, :), whose elements lie apart, so that a call must copy them. */
static bool is_row_of_numbers(const Value *section)
{
    const Attr *triplets =
        op_is(section->def, OP_HLFIR_DESIGNATE) ? op_attr(section->def, SLOT_is_triplet) : NULL;
    return triplets && triplets->int_count && !triplets->ints[0] &&
           section->type->kind == KIND_FIR_BOX && !fir_is_volatile(section->type) &&
           section->type->type->kind == KIND_FIR_ARRAY &&
           fir_has_dynamic_shape(section->type->type) &&
           is_fortran_scalar(fir_scalar_type(section->type));
}

static void expose_row(Context *context, Arena *scratch, Op *copy_in)
{
    Value *row = op_operand(copy_in, SLOT_var), *was_copied = op_result(copy_in, 1);
    Type *address = fir_wrap(context, KIND_FIR_REF, row->type->type);
    if (op_operand(copy_in, SLOT_var_is_present) || !has_plain_sizes(row->def, address) ||
        copy_in->results[0].type != row->type || op_enclosing(copy_in, TRAIT_HLFIR_STATEMENT))
        return;
    FOR_EACH_USE (use, was_copied)
        if (!op_is(use->op, OP_HLFIR_COPY_OUT))
            return;
    Builder builder = builder_before(context, copy_in);
    Value *copy =
        op_result(emit_argument(&builder, scratch, row->def, row, TYPES(row->type, address)), 0);
    FOR_EACH_USE (use, was_copied) {
        Op *copy_out = use->op;
        builder = builder_before(context, copy_out);
        if (op_operand(copy_out, SLOT_var))
            build_op(&builder, OP_HLFIR_ASSIGN, VALUES(copy, row), NO_TYPES);
        op_erase(copy_out);
    }
    value_replace_uses(op_result(copy_in, 0), copy);
    op_erase(copy_in);
}

/* Of an array variable or expression. A temporary of constant size does well on the stack. */
static bool has_open_extent(const Value *array)
{
    for (uint32_t i = 0; i < hlfir_rank(array->type); i++)
        if (fir_object_type(array->type)->ints[i] == DYNAMIC_SIZE)
            return true;
    return false;
}

static bool needs_temporary(Analysis *analysis, Op *op)
{
    if (!op_is(op, OP_HLFIR_ASSIGN) || op_attr(op, SLOT_realloc))
        return false;
    Value *target = op_operand(op, SLOT_lhs), *source = op_operand(op, SLOT_rhs);
    return target->type->kind == KIND_FIR_BOX && is_plain_entity(target) &&
           hlfir_rank(source->type) == hlfir_rank(target->type) && has_open_extent(target) &&
           has_open_extent(source) && !op_enclosing(op, TRAIT_HLFIR_STATEMENT) &&
           assignment_overlaps(analysis, target, source);
}

static void expose_overlap(Context *context, Op *assign)
{
    Builder builder = builder_before(context, assign);
    Value *target = op_operand(assign, SLOT_lhs);
    Layout layout = {element_type(context, target), NULL, {.rank = hlfir_rank(target->type)}};
    for (uint32_t i = 0; i < layout.extents.rank; i++)
        layout.extents.at[i] = op_result(emit_box_dimension(&builder, target, i), 1);
    Value *temporary = emit_temporary(&builder, &layout);
    op_set_attr(temporary_address(temporary)->def, SLOT_uniq_name,
                attr_string(context, TEMPORARY_SLOT));
    build_op(&builder, OP_HLFIR_ASSIGN, VALUES(op_operand(assign, SLOT_rhs), temporary), NO_TYPES);
    use_set(&assign->operands[0], temporary);
}

void expose_overlaps(Analysis *analysis, Op *root)
{
    FOR_EACH_NESTED_OP (op, root)
        if (needs_temporary(analysis, op))
            expose_overlap(analysis->context, op);
}

void expose_lane_copies(Analysis *analysis, Op *kernel)
{
    Arena *scratch = analysis->arena;
    OpList copies = {0};
    OpList loops = vector_loops_of(scratch, kernel);
    VEC_FOR_EACH (loop, &loops)
        expose_overlaps(analysis, *loop);
    VEC_FOR_EACH (loop, &loops)
        FOR_EACH_NESTED_OP (op, *loop)
            if (op_is(op, OP_HLFIR_COPY_IN) && is_row_of_numbers(op_operand(op, SLOT_var)))
                VEC_PUSH(scratch, &copies, op);
    VEC_FOR_EACH (copy, &copies)
        expose_row(analysis->context, scratch, *copy);
}

static void expose_temporary(Context *context, Arena *scratch, Op *associate)
{
    Value *base = op_result(associate, 0), *address = op_result(associate, 1);
    Builder builder = builder_before(context, associate);
    Op *declare = emit_argument(&builder, scratch, associate, associate->operands[0].value,
                                TYPES(base->type, address->type));
    value_replace_uses(base, op_result(declare, 0));
    value_replace_uses(address, op_result(declare, 1));
    value_replace_uses(op_result(associate, 2), emit_int(&builder, context->types[TYPE_I1], 0));
    op_erase(associate);
}

/* A record with allocatable components needs the cleanup that only a temporary gets. */
static void expose_temporaries(Analysis *analysis, Op *function)
{
    Context *context = analysis->context;
    Arena *scratch = analysis->arena;
    OpList temporaries = {0};
    bool calls_routine = false;
    FOR_EACH_NESTED_OP (op, function) {
        calls_routine |= call_levels(context, op) != 0;
        if (op_is(op, OP_HLFIR_ASSOCIATE) && has_plain_sizes(op, op_result(op, 1)->type) &&
            !may_have_component(op_result(op, 1)->type, KIND_FIR_HEAP))
            VEC_PUSH(scratch, &temporaries, op);
    }
    if (!calls_routine || !temporaries.count)
        return;
    Effects effects = effects_of(analysis, function, false);
    VEC_FOR_EACH (temporary, &temporaries)
        if (effects_may_change(context, &effects, op_result(*temporary, 0)))
            expose_temporary(context, scratch, *temporary);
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
        (is_evaluated &&
         (!op_operand(around, SLOT_shape) || op_operands(around, SLOT_typeparams).count ||
          !has_plain_sizes(around, address))))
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
        expose_evaluation(context, scratch, around);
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

bool expose_call_storage(Context *context, Arena *scratch, Op *module)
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
    Analysis analysis = analysis_in(context, scratch);
    FOR_EACH_OP (op, op_region(module, 0)->first)
        expose_temporaries(&analysis, op);
    return true;
}
