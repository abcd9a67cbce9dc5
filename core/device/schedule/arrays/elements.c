#include "core/device/schedule/arrays/elements.h"

#include "core/dialect/acc/acc.h"
#include "core/dialect/hlfir/types.h"
#include "core/pass/emit/fir.h"
#include "core/pass/emit/pointer.h"
#include "core/pass/emit/region.h"
#include "core/pass/emit/scalar.h"
#include "core/pass/query/storage.h"

enum {
    MOST_INLINED = 256,
    MOST_STATEMENT_OPS = 4096,
};

/* The op that gives the array its shape and lower bounds, or NULL if only a descriptor does. */
static const Op *shaping_op(Value *array)
{
    for (int step = 0; step < MAX_STORAGE_STEPS && op_has(array->def, TRAIT_ACC_ENTRY) &&
                       acc_entry_var(array->def)->type == array->type;
         step++)
        array = acc_entry_var(array->def);
    const Op *op = array->def;
    return op_is_declare(op) || op_is(op, OP_HLFIR_DESIGNATE) || op_is(op, OP_HLFIR_ELEMENTAL)
               ? op
               : NULL;
}

static const Op *shape_of(const Op *shaping)
{
    const Value *shape = shaping ? op_operand(shaping, SLOT_shape) : NULL;
    return shape ? shape->def : NULL;
}

static Value *emit_shape_operand(Builder *builder, const Op *shape, uint32_t index)
{
    return emit_convert(builder, shape->operands[index].value, builder->context->types[TYPE_INDEX]);
}

Value *emit_extent(Builder *builder, Value *array, uint32_t dimension)
{
    int64_t known = fir_object_type(array->type)->ints[dimension];
    const Op *shape = shape_of(shaping_op(array));
    if (known != DYNAMIC_SIZE)
        return emit_index(builder, known);
    if (op_is(shape, OP_FIR_SHAPE))
        return emit_shape_operand(builder, shape, dimension);
    if (op_is(shape, OP_FIR_SHAPE_SHIFT))
        return emit_shape_operand(builder, shape, 2 * dimension + 1);
    return fir_is_box(array->type) ? op_result(emit_box_dimension(builder, array, dimension), 1)
                                   : NULL;
}

/* NULL stands for one. The values are those that flang uses, so that subscripts compare equal. */
static Value *emit_lower_bound(Builder *builder, Value *array, uint32_t dimension)
{
    const Op *shaping = shaping_op(array), *shape = shape_of(shaping);
    if (op_is(shape, OP_FIR_SHAPE_SHIFT))
        return emit_shape_operand(builder, shape, 2 * dimension);
    if (op_is(shape, OP_FIR_SHIFT))
        return emit_shape_operand(builder, shape, dimension);
    return shaping || !fir_is_box(array->type)
               ? NULL
               : op_result(emit_box_dimension(builder, array, dimension), 0);
}

Value *emit_element_of(Builder *builder, Value *variable, const Positions *positions)
{
    Context *context = builder->context;
    Value *indices[MAX_RANK];
    for (uint32_t i = 0; i < positions->rank; i++) {
        Value *first = emit_lower_bound(builder, variable, i);
        indices[i] = first ? emit_binary(builder, OP_ARITH_ADDI, positions->items[i],
                                         emit_offset(builder, first, -1))
                           : positions->items[i];
    }
    Type *address = fir_wrap(context, KIND_FIR_REF, hlfir_element_type(variable->type));
    OpDraft draft = op_draft(OP_HLFIR_DESIGNATE);
    draft.results = (Types){&address, 1};
    draft_operands(&draft, SLOT_memref, (Values){&variable, 1});
    draft_operands(&draft, SLOT_indices, (Values){indices, positions->rank});
    Op *op = build_draft(builder, &draft);
    op_set_attr(op, SLOT_is_triplet,
                attr_dense_array(context, context->types[TYPE_I1], (int64_t[MAX_RANK]){0},
                                 positions->rank));
    return op_result(op, 0);
}

Value *emit_element_value(Builder *builder, Value *entity, const Positions *positions)
{
    Type *type = entity->type, *element = hlfir_element_type(type);
    if (is_fortran_scalar(type))
        return entity;
    bool is_expression = type->kind == KIND_HLFIR_EXPR;
    if (!is_fortran_scalar(element) || (!is_expression && (type->value || fir_is_box(type->type))))
        return NULL;
    if (!hlfir_is_array(type))
        return fir_is_reference(type) ? emit_load(builder, entity, element) : NULL;
    if (hlfir_rank(type) != positions->rank || !positions->rank)
        return NULL;
    if (!is_expression)
        return emit_load(builder, emit_element_of(builder, entity, positions), element);
    Value *operands[MAX_RANK + 1] = {entity};
    memcpy(operands + 1, positions->items, positions->rank * sizeof(Value *));
    return build_value(builder, OP_HLFIR_APPLY, (Values){operands, positions->rank + 1}, element);
}

/* Returns the element, or NULL. */
static Value *emit_inlined(Builder *builder, Arena *arena, const Op *apply)
{
    Op *source = op_operand(apply, SLOT_expr)->def;
    Uses indices = op_operands(apply, SLOT_indices);
    if (op_is(source, OP_HLFIR_TRANSPOSE) && indices.count == 2)
        return emit_element_value(
            builder, source->operands[0].value,
            &(Positions){2, {indices.items[1].value, indices.items[0].value}});
    const Block *body = op_is(source, OP_HLFIR_ELEMENTAL) ? op_region(source, 0)->first : NULL;
    if (!body || !op_attr(source, SLOT_unordered) || body->args.count != indices.count ||
        !op_is(body->last, OP_HLFIR_YIELD_ELEMENT))
        return NULL;
    Map copies = {.arena = arena};
    for (uint32_t i = 0; i < indices.count; i++)
        map_put(&copies, block_arg(body, i), indices.items[i].value);
    for (Op *op = body->first; op != body->last; op = op->next)
        build_clone(builder, op, &copies);
    return value_copy(&copies, body->last->operands[0].value);
}

/* The ops before `user` from which on nothing is written. */
static Map steady_ops(Analysis *analysis, const Op *user)
{
    Map steady = {.arena = analysis->arena};
    for (Op *op = user->prev;
         op && steady.count < MOST_STATEMENT_OPS && op_only_reads(analysis, op); op = op->prev)
        map_put(&steady, op, op);
    return steady;
}

bool inline_expressions(Analysis *analysis, Op *loop, OpList *inlined)
{
    Map steady = steady_ops(analysis, loop);
    for (Op *op = op_walk_next(loop, loop); op;) {
        Op *source = op_is(op, OP_HLFIR_APPLY) ? op_operand(op, SLOT_expr)->def : NULL;
        if (!source) {
            op = op_walk_next(op, loop);
            continue;
        }
        if (inlined->count == MOST_INLINED || !is_fortran_scalar(op->results[0].type) ||
            !(op_contains(loop, source) || map_get(&steady, source)))
            return false;
        Builder builder = builder_after(analysis->context, op);
        Value *element = emit_inlined(&builder, analysis->arena, op);
        if (!element || element->type != op->results[0].type)
            return false;
        VEC_PUSH(analysis->arena, inlined, source);
        value_replace_uses(op_result(op, 0), element);
        Op *next = op->next;
        op_erase(op);
        op = next;
    }
    FOR_EACH_NESTED_OP (op, loop)
        FOR_EACH_OPERAND (use, op_all_operands(op))
            if (use->value->type->kind == KIND_HLFIR_EXPR &&
                !(use->value->def && op_contains(loop, use->value->def)))
                return false;
    return true;
}

void erase_if_unused(Arena *arena, Op *expression)
{
    if (!expression->block)
        return;
    FOR_EACH_USE (use, op_result(expression, 0))
        if (!op_is(use->op, OP_HLFIR_DESTROY))
            return;
    while (expression->results[0].uses)
        op_erase(expression->results[0].uses->op);
    erase_with_dead_operands(arena, expression);
}
