/* WHERE, and assignment through a vector subscript, as loops. flang would keep masks and subscripts
 * on the heap, and the right side too if it calls a function. It still gets FORALL, defined
 * assignments, and a WHERE with a vector subscript on the left or an impure function. */
#include "core/device/arrays/entities.h"
#include "core/device/arrays/expand.h"
#include "core/device/arrays/records.h"
#include "core/pass/emit/overlaps.h"
#include "core/pass/emit/scalar.h"

static Op *yield_of(const Op *op, SlotName region)
{
    const Block *block = op_named_region(op, region)->first;
    return block && op_is(block->last, OP_HLFIR_YIELD) ? block->last : NULL;
}

static Value *yielded(const Op *yield)
{
    return yield->operands[0].value;
}

static bool can_unfold_part(Expander *expander, const Op *op, uint32_t rank)
{
    const Op *yield;
    switch (op->info->code) {
    case OP_HLFIR_ELEMENTAL:
        return op_attr(op, SLOT_unordered);
    case OP_HLFIR_EXACTLY_ONCE:
        return yield_of(op, SLOT_body) && op_is(op->block->last, OP_HLFIR_YIELD);
    case OP_HLFIR_ELSEWHERE:
    case OP_HLFIR_WHERE:
        yield = yield_of(op, SLOT_mask_region);
        return yield ? hlfir_rank(yielded(yield)->type) == rank
                     : !op_named_region(op, SLOT_mask_region)->first;
    case OP_HLFIR_REGION_ASSIGN:
        yield = yield_of(op, SLOT_lhs_region);
        return yield && yield_of(op, SLOT_rhs_region) &&
               !op_named_region(op, SLOT_user_defined_assignment)->first &&
               hlfir_rank(yielded(yield)->type) == rank &&
               is_plain_data(expander, hlfir_element_type(yielded(yield)->type));
    default:
        return !op_has(op, TRAIT_HLFIR_STATEMENT);
    }
}

/* Moves the code of a region to the builder, and returns what it yields. `yields` gets the ops that
 * hold its cleanups. With no loop around it, the code of an hlfir.exactly_once is like the rest. */
static Value *take_value(Builder *builder, Op *holder, SlotName region, OpList *yields)
{
    Op *yield = yield_of(holder, region);
    for (Op *op; (op = yield->block->first) != yield;) {
        if (op_is(op, OP_HLFIR_EXACTLY_ONCE)) {
            value_replace_uses(op_result(op, 0), take_value(builder, op, SLOT_body, yields));
            block_insert(yield->block, NULL, op); /* to be erased with the statement */
        } else {
            block_insert(builder->block, builder->before, op);
        }
    }
    VEC_PUSH(&builder->context->arena, yields, yield);
    return yielded(yield);
}

static void take_cleanups(Builder *builder, const OpList *yields)
{
    for (uint32_t i = yields->count; i--;) {
        Block *cleanup = op_named_region(yields->items[i], SLOT_cleanup)->first;
        while (cleanup && cleanup->first && !op_is(cleanup->first, OP_FIR_END))
            block_insert(builder->block, builder->before, cleanup->first);
    }
}

static Value *emit_mask_storage(Expander *expander, Builder *builder, Value *like)
{
    Layout layout = emit_layout(expander, builder, like);
    layout.element = INTERN(builder->context, .kind = KIND_FIR_LOGICAL, .value = 1);
    return emit_temporary(builder, &layout);
}

/* Evaluates `mask` where `control`, if there is one, holds. The rest is false. */
static Value *emit_stored_mask(Expander *expander, Builder *builder, Value *mask, Value *control)
{
    Value *stored = emit_mask_storage(expander, builder, mask);
    if (control)
        emit_assignment(expander, builder, stored,
                        emit_int(builder, common_type(builder, TYPE_I1), 0));
    emit_masked_assignment(expander, builder, stored, mask, control);
    return stored;
}

/* The elements of `control` that `mask` has not chosen. */
static Value *emit_rest(Expander *expander, Builder *builder, Value *mask, Value *control)
{
    Type *i1 = common_type(builder, TYPE_I1);
    Value *rest = emit_mask_storage(expander, builder, mask);
    emit_assignment(expander, builder, rest, control ? control : emit_int(builder, i1, 1));
    emit_masked_assignment(expander, builder, rest, emit_int(builder, i1, 0), mask);
    return rest;
}

static void unfold_assignment(Expander *expander, Builder *builder, Op *op, Value *mask,
                              bool is_stored)
{
    OpList yields = {0};
    Value *source = emit_target(builder, take_value(builder, op, SLOT_rhs_region, &yields));
    Value *target = emit_target(builder, take_value(builder, op, SLOT_lhs_region, &yields));
    if (!hlfir_rank(source->type))
        source = emit_scalar(builder, source);
    bool needs_copy = assignment_overlaps(&expander->analysis, target, source);
    if (!is_stored && (needs_copy || assignment_overlaps(&expander->analysis, target, mask)))
        mask = emit_stored_mask(expander, builder, mask, NULL);
    if (needs_copy) {
        Layout layout = emit_layout(expander, builder, source);
        Value *copy = emit_temporary(builder, &layout);
        emit_masked_assignment(expander, builder, copy, source, layout.extents.rank ? mask : NULL);
        source = copy;
    }
    emit_masked_assignment(expander, builder, target, source, mask);
    take_cleanups(builder, &yields);
}

/* `op` is a WHERE or an ELSEWHERE, and `control` a stored mask or NULL. */
static void unfold_block(Expander *expander, Builder *builder, Op *op, Value *control)
{
    const Block *body = op_named_region(op, SLOT_body)->first;
    OpList yields = {0};
    Value *mask = control;
    /* A lone assignment can test its mask as it goes. */
    bool is_stored = control || !op_is(body->first, OP_HLFIR_REGION_ASSIGN) ||
                     !op_is(body->first->next, OP_FIR_END);
    if (yield_of(op, SLOT_mask_region)) {
        mask = emit_target(builder, take_value(builder, op, SLOT_mask_region, &yields));
        mask = is_stored ? emit_stored_mask(expander, builder, mask, control) : mask;
    }
    FOR_EACH_OP (statement, body) {
        if (op_is(statement, OP_HLFIR_REGION_ASSIGN))
            unfold_assignment(expander, builder, statement, mask, is_stored);
        else if (op_is(statement, OP_HLFIR_WHERE))
            unfold_block(expander, builder, statement, mask);
        else if (op_is(statement, OP_HLFIR_ELSEWHERE))
            unfold_block(expander, builder, statement, emit_rest(expander, builder, mask, control));
    }
    take_cleanups(builder, &yields);
}

static void unfold_where(Expander *expander, Op *op)
{
    if (!yield_of(op, SLOT_mask_region))
        return;
    uint32_t rank = hlfir_rank(yielded(yield_of(op, SLOT_mask_region))->type);
    FOR_EACH_NESTED_OP (part, op)
        if (!can_unfold_part(expander, part, rank))
            return;
    Builder builder = builder_before(expander->context, op);
    unfold_block(expander, &builder, op, NULL);
    op_erase(op);
}

/* Stores the subscripts that the assignment could change. */
static void store_subscripts(Expander *expander, Builder *builder, Op *addresses, Value *target)
{
    FOR_EACH_OP (op, op_named_region(addresses, SLOT_body)->first) {
        Use *vector = op_is(op, OP_HLFIR_APPLY) ? op->operands : NULL;
        if (!vector || !assignment_overlaps(&expander->analysis, target, vector->value))
            continue;
        Value *copy = emit_evaluation(expander, builder, vector->value);
        use_set(vector, emit_borrow(builder, copy, vector->value->type));
    }
}

static bool can_unfold_scatter(Expander *expander, Op *op, Op *addresses)
{
    if (!op_is(addresses, OP_HLFIR_ELEMENTAL_ADDR) || !yield_of(op, SLOT_rhs_region) ||
        op_named_region(op, SLOT_user_defined_assignment)->first ||
        !op_is(op_operand(addresses, SLOT_shape)->def, OP_FIR_SHAPE))
        return false;
    const Op *yield = yield_of(addresses, SLOT_body);
    uint32_t rank = hlfir_rank(yielded(yield_of(op, SLOT_rhs_region))->type);
    Type *element = hlfir_element_type(yielded(yield)->type);
    /* Subscripts of this type are read straight from their variable, which may be the target. */
    return element != expander->context->types[TYPE_I64] && is_plain_data(expander, element) &&
           yield->block->args.count <= MAX_RANK && (!rank || rank == yield->block->args.count) &&
           !op_named_region(yield, SLOT_cleanup)->first;
}

static void unfold_scatter(Expander *expander, Op *op)
{
    Op *addresses = op_named_region(op, SLOT_lhs_region)->first->last;
    if (!can_unfold_scatter(expander, op, addresses))
        return;
    Builder builder = builder_before(expander->context, op);
    OpList yields = {0};
    Value *source = emit_target(&builder, take_value(&builder, op, SLOT_rhs_region, &yields));
    while (addresses->prev)
        block_insert(builder.block, op, addresses->block->first);
    VEC_PUSH(expander->scratch, &yields, addresses);

    Block *body = op_named_region(addresses, SLOT_body)->first;
    Value *target = yielded(body->last);
    if (!hlfir_rank(source->type))
        source = emit_scalar(&builder, source);
    if (assignment_overlaps(&expander->analysis, target, source))
        source = emit_evaluation(expander, &builder, source);
    store_subscripts(expander, &builder, addresses, target);

    Tuple extents = {.rank = body->args.count};
    for (uint32_t i = 0; i < extents.rank; i++)
        extents.at[i] =
            emit_as_index(&builder, op_operand(addresses, SLOT_shape)->def->operands[i].value);
    Builder inside = builder;
    Tuple indices = enter_loops(&inside, &extents);
    for (uint32_t i = 0; i < indices.rank; i++)
        value_replace_uses(block_arg(body, i), indices.at[i]);
    while (body->first != body->last)
        block_insert(inside.block, inside.before, body->first);
    emit_assignment(expander, &inside, target, emit_element(&inside, source, &indices));
    take_cleanups(&builder, &yields);
    op_erase(op);
}

void unfold_statement(Expander *expander, Op *op)
{
    if (!op_has(op, TRAIT_HLFIR_STATEMENT) || op_enclosing(op, TRAIT_HLFIR_STATEMENT))
        return;
    if (op_is(op, OP_HLFIR_WHERE))
        unfold_where(expander, op);
    else if (op_is(op, OP_HLFIR_REGION_ASSIGN))
        unfold_scatter(expander, op);
    if (op->block)
        show_overlaps(&expander->analysis, op);
}
