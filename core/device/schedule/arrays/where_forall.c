/* WHERE and FORALL, each as one loop that runs all of its statements for an element. */
#include "core/device/schedule/arrays/expansion.h"
#include "core/device/schedule/build.h"
#include "core/pass/emit/fir.h"
#include "core/pass/emit/pointer.h"
#include "core/pass/emit/scalar.h"

/* Copies the code of an operand of a statement. Returns NULL if repeating it would cost much, or if
 * it `is_outside` the loop and uses a value from inside. */
static Value *emit_operand(Expansion *expansion, Builder *builder, const Region *region,
                           bool is_outside)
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
                map_get(&expansion->copies, use->value))
                return NULL;
        Op *copy = build_clone(builder, op, &expansion->copies);
        if (copy->region_count)
            VEC_PUSH(expansion->analysis.arena, &expansion->copied, copy);
    }
    Value *result = block->last->operands[0].value;
    return is_outside && value_block(result) != block && map_get(&expansion->copies, result)
               ? NULL
               : value_copy(&expansion->copies, result);
}

static bool expand_statements(Expansion *expansion, Builder builder, Op *first);

/* An ELSEWHERE ends the body of the statement before it. */
static bool expand_masked(Expansion *expansion, Builder builder, Op *op)
{
    const Block *body = op_named_region(op, SLOT_body)->first;
    const Region *mask = op_named_region(op, SLOT_mask_region);
    Op *branch = NULL;
    if (mask->first) {
        Value *entity = emit_operand(expansion, &builder, mask, false);
        Value *selected =
            entity ? emit_element_value(&builder, entity, &expansion->positions) : NULL;
        if (!selected)
            return false;
        branch = enter_if(&builder,
                          emit_convert(&builder, selected, builder.context->types[TYPE_I1]), true);
    }
    if (!expand_statements(expansion, builder, body->first))
        return false;
    if (!op_is(body->last, OP_HLFIR_ELSEWHERE) || !branch)
        return !op_is(body->last, OP_HLFIR_ELSEWHERE);
    enter_else(&builder, branch);
    return expand_masked(expansion, builder, body->last);
}

static bool expand_statement(Expansion *expansion, Builder *builder, Op *op)
{
    if (op_is(op, OP_HLFIR_WHERE) || op_is(op, OP_HLFIR_FORALL_MASK))
        return op_is(op, OP_HLFIR_WHERE) == (expansion->positions.rank > 0) &&
               expand_masked(expansion, *builder, op);
    if (!op_is(op, OP_HLFIR_REGION_ASSIGN) ||
        op_named_region(op, SLOT_user_defined_assignment)->first)
        return false;
    Value *source = emit_operand(expansion, builder, op_named_region(op, SLOT_rhs_region), false);
    Value *target = emit_operand(expansion, builder, op_named_region(op, SLOT_lhs_region), false);
    return source && target && assign_element(expansion, builder, source, target);
}

static bool expand_statements(Expansion *expansion, Builder builder, Op *first)
{
    for (Op *op = first; op && op->next; op = op->next)
        if (!expand_statement(expansion, &builder, op))
            return false;
    return true;
}

bool expand_where(Expansion *expansion)
{
    Op *where = expansion->statement;
    Value *mask = emit_operand(expansion, &expansion->outside, op_region(where, 0), false);
    expansion->copies = (Map){.arena = expansion->analysis.arena};
    return mask && count_elements(expansion, mask) &&
           expand_masked(expansion, expansion->inside, where);
}

static bool add_forall_range(Expansion *expansion, const Op *forall)
{
    Builder *builder = &expansion->outside;
    const Region *step = op_named_region(forall, SLOT_step_region);
    Range range = {
        emit_operand(expansion, builder, op_named_region(forall, SLOT_lb_region), true),
        emit_operand(expansion, builder, op_named_region(forall, SLOT_ub_region), true),
        step->first ? emit_operand(expansion, builder, step, true) : emit_index(builder, 1), true};
    const Block *body = op_named_region(forall, SLOT_body)->first;
    if (!range.lower || !range.upper || !range.step || body->args.count != 1)
        return false;
    Value *values[] = {range.lower, range.upper, range.step, block_arg(body, 0)};
    for (size_t i = 0; i < COUNT_OF(values); i++)
        if (!is_wide_integer(values[i]->type))
            return false;
    int64_t constant;
    map_put(&expansion->copies, values[3],
            loop_add_dimension(builder->context, expansion->loop, range, values[3]->type));
    return !constant_int(range.step, &constant) || constant;
}

bool expand_forall(Expansion *expansion)
{
    const Op *forall = expansion->statement;
    Op *first = NULL;
    for (int depth = 0; forall; depth++) {
        if (depth == MAX_RANK || !add_forall_range(expansion, forall))
            return false;
        first = op_named_region(forall, SLOT_body)->first->first;
        for (; op_is(first, OP_HLFIR_FORALL_INDEX); first = first->next) {
            Value *index = value_copy(&expansion->copies, first->operands[0].value);
            Value *slot = emit_stack_slot(&expansion->inside, index->type);
            if (slot->type != first->results[0].type)
                return false;
            emit_store(&expansion->inside, index, slot);
            map_put(&expansion->copies, op_result(first, 0), slot);
        }
        forall = op_is(first, OP_HLFIR_FORALL) && !first->next->next ? first : NULL;
    }
    return expand_statements(expansion, expansion->inside, first);
}
