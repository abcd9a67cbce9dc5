/* A statement as one nest of loops, in which all of its assignments are made for one element after
 * another. It needs no temporary, not even for a mask. */
#include "core/device/arrays/entities.h"
#include "core/device/arrays/expand.h"
#include "core/pass/emit/control.h"
#include "core/pass/emit/fir.h"
#include "core/pass/emit/pointer.h"
#include "core/pass/emit/scalar.h"

typedef struct Fusion {
    Expander *expander;
    Tuple indices; /* of a WHERE */
    Map copies;
    OpList *copied;
} Fusion;

/* A scalar stands for every element. */
static bool has_elements(const Value *entity, uint32_t rank)
{
    return entity && is_plain_entity(entity) &&
           (hlfir_is_array(entity->type) ? rank && hlfir_rank(entity->type) == rank
                                         : !is_expression(entity));
}

static bool can_assign(const Value *target, const Value *source, uint32_t rank)
{
    if (!has_elements(target, rank) || !has_elements(source, rank))
        return false;
    const Type *type = hlfir_element_type(target->type);
    return is_address_type(target->type) && hlfir_rank(target->type) == rank &&
           (type == hlfir_element_type(source->type) || type->kind == KIND_FIR_LOGICAL);
}

/* Copies the code of an operand of a statement. Returns NULL if repeating it would cost much, or if
 * it `is_outside` the loop and uses a value from inside. */
static Value *emit_operand(Fusion *fusion, Builder *builder, const Region *region, bool is_outside)
{
    const Block *block = region->first;
    if (!block || !op_is(block->last, OP_HLFIR_YIELD))
        return NULL;
    FOR_EACH_BLOCK (cleanup, op_region(block->last, 0))
        FOR_EACH_OP (op, cleanup)
            if (!op_is(op, OP_HLFIR_DESTROY) && op != cleanup->last)
                return NULL;
    for (Op *op = block->first; op != block->last; op = op->next) {
        if (!op_only_computes(op) && !op_is_load(op) &&
            (is_outside || !op_is(op, OP_HLFIR_ELEMENTAL)))
            return NULL;
        FOR_EACH_OPERAND (use, op_all_operands(op))
            if (is_outside && value_block(use->value) != block &&
                map_get(&fusion->copies, use->value))
                return NULL;
        Op *copy = build_clone(builder, op, &fusion->copies);
        if (copy->region_count)
            VEC_PUSH(fusion->expander->scratch, fusion->copied, copy);
    }
    Value *result = block->last->operands[0].value;
    return is_outside && value_block(result) != block && map_get(&fusion->copies, result)
               ? NULL
               : value_copy(&fusion->copies, result);
}

static bool fuse_statements(Fusion *fusion, Builder builder, Op *first);

/* An ELSEWHERE ends the body of the statement before it. */
static bool fuse_masked(Fusion *fusion, Builder builder, Op *op)
{
    const Block *body = op_named_region(op, SLOT_body)->first;
    const Region *mask = op_named_region(op, SLOT_mask_region);
    Value *is_chosen = NULL;
    if (mask->first) {
        Value *entity = emit_operand(fusion, &builder, mask, false);
        if (!has_elements(entity, fusion->indices.rank))
            return false;
        is_chosen =
            emit_element_as(&builder, entity, &fusion->indices, common_type(&builder, TYPE_I1));
    }
    Guard chosen = guard_begin(&builder, is_chosen, NO_VALUES);
    bool succeeded = fuse_statements(fusion, builder, body->first);
    if (succeeded && op_is(body->last, OP_HLFIR_ELSEWHERE)) {
        if (is_chosen)
            if_else(&builder, chosen.op);
        succeeded = is_chosen && fuse_masked(fusion, builder, body->last);
    }
    guard_end(&builder, chosen, NO_VALUES);
    return succeeded;
}

static bool fuse_statement(Fusion *fusion, Builder *builder, Op *op)
{
    if (op_is(op, OP_HLFIR_WHERE) || op_is(op, OP_HLFIR_FORALL_MASK))
        return op_is(op, OP_HLFIR_WHERE) == (fusion->indices.rank > 0) &&
               fuse_masked(fusion, *builder, op);
    if (!op_is(op, OP_HLFIR_REGION_ASSIGN) ||
        op_named_region(op, SLOT_user_defined_assignment)->first)
        return false;
    Value *source = emit_operand(fusion, builder, op_named_region(op, SLOT_rhs_region), false);
    Value *target = emit_operand(fusion, builder, op_named_region(op, SLOT_lhs_region), false);
    if (!can_assign(target, source, fusion->indices.rank))
        return false;
    source = emit_scalar(builder, emit_element(builder, source, &fusion->indices));
    emit_assignment(fusion->expander, builder, emit_element(builder, target, &fusion->indices),
                    source);
    return true;
}

static bool fuse_statements(Fusion *fusion, Builder builder, Op *first)
{
    for (Op *op = first; op && op->next; op = op->next)
        if (!fuse_statement(fusion, &builder, op))
            return false;
    return true;
}

static bool fuse_where(Fusion *fusion, Builder builder, Op *where)
{
    Value *mask = emit_operand(fusion, &builder, op_region(where, 0), false);
    fusion->copies = (Map){.arena = fusion->expander->scratch};
    if (!mask || !is_plain_entity(mask) || !hlfir_rank(mask->type))
        return false;
    Tuple extents = emit_extents(fusion->expander, &builder, mask);
    fusion->indices = enter_loops(&builder, &extents);
    return fuse_masked(fusion, builder, where);
}

/* Builds the bounds with `outside`, which stays before the outermost loop. */
static bool enter_forall(Fusion *fusion, Builder *outside, Builder *inside, const Op *forall)
{
    static const SlotName regions[] = {SLOT_lb_region, SLOT_ub_region, SLOT_step_region};
    const Block *body = op_named_region(forall, SLOT_body)->first;
    Value *control[COUNT_OF(regions)];
    for (size_t i = 0; i < COUNT_OF(regions); i++) {
        const Region *region = op_named_region(forall, regions[i]);
        control[i] =
            region->first ? emit_operand(fusion, outside, region, true) : emit_index(outside, 1);
        if (!control[i] || !is_fortran_scalar(control[i]->type) ||
            type_bit_width(control[i]->type) > 64)
            return false;
        control[i] = emit_as_index(outside, control[i]);
    }
    if (body->args.count != 1)
        return false;
    bool is_outermost = inside->block == outside->block;
    Value *index = enter_do_loop(inside, control[0], control[1]);
    Op *loop = inside->block->region->op;
    use_set(&loop->operands[2], control[2]);
    if (is_outermost)
        outside->before = loop;
    map_put(&fusion->copies, block_arg(body, 0),
            emit_convert(inside, index, block_arg(body, 0)->type));
    return true;
}

static bool fuse_forall(Fusion *fusion, Builder builder, const Op *forall)
{
    Builder outside = builder;
    Op *first = NULL;
    for (int depth = 0; forall; depth++) {
        if (depth == MAX_RANK || !enter_forall(fusion, &outside, &builder, forall))
            return false;
        first = op_named_region(forall, SLOT_body)->first->first;
        for (; op_is(first, OP_HLFIR_FORALL_INDEX); first = first->next) {
            Value *index = value_copy(&fusion->copies, first->operands[0].value);
            Value *slot = emit_stack_slot(&builder, index->type);
            if (slot->type != first->results[0].type)
                return false;
            emit_store(&builder, index, slot);
            map_put(&fusion->copies, op_result(first, 0), slot);
        }
        forall = op_is(first, OP_HLFIR_FORALL) && !first->next->next ? first : NULL;
    }
    return fuse_statements(fusion, builder, first);
}

bool emit_fused(Expander *expander, Builder *builder, Op *statement, OpList *copied)
{
    Fusion fusion = {expander, .copies = {.arena = expander->scratch}, .copied = copied};
    if (op_is(statement, OP_HLFIR_WHERE))
        return fuse_where(&fusion, *builder, statement);
    if (op_is(statement, OP_HLFIR_FORALL))
        return fuse_forall(&fusion, *builder, statement);
    Value *target = op_operand(statement, SLOT_lhs), *source = op_operand(statement, SLOT_rhs);
    if (op_attr(statement, SLOT_realloc))
        target = emit_fitting_target(expander, builder, statement);
    if (!can_assign(target, source, hlfir_rank(target->type)))
        return false;
    emit_assignment(expander, builder, target, source);
    return true;
}
