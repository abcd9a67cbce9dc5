#include "core/pass/emit/visible_bounds.h"

#include "core/dialect/acc/acc.h"
#include "core/pass/emit/fir.h"
#include "core/pass/emit/pointer.h"
#include "core/pass/emit/scalar.h"
#include "core/pass/query/fortran.h"

static bool have_both_ends(Uses bounds)
{
    FOR_EACH_OPERAND (use, bounds) {
        const Op *op = use->value->def;
        if (!op_is(op, OP_ACC_BOUNDS) || !op_operand(op, SLOT_lowerbound) ||
            !op_operand(op, SLOT_upperbound))
            return false;
    }
    return true;
}

static Value *emit_and_equal(Builder *builder, Value *so_far, Value *a, Value *b)
{
    return emit_binary(builder, OP_ARITH_ANDI, so_far,
                       emit_compare(builder, ARITH_CMPI_PREDICATE_EQ, a, b));
}

static Value *emit_have_same_target(Builder *builder, Value *a, Value *b, uint32_t rank)
{
    Type *word = builder->context->types[TYPE_I64];
    Value *first = emit_convert(builder, emit_box_address(builder, a), word);
    Value *second = emit_convert(builder, emit_box_address(builder, b), word);
    Value *same = emit_compare(builder, ARITH_CMPI_PREDICATE_EQ, first, second);
    for (uint32_t i = 0; i < rank; i++) {
        Op *of_a = emit_box_dimension(builder, a, i), *of_b = emit_box_dimension(builder, b, i);
        same = emit_and_equal(builder, same, op_result(of_a, 1), op_result(of_b, 1));
        same = emit_and_equal(builder, same, op_result(of_a, 2), op_result(of_b, 2));
    }
    return same;
}

static void choose_end(Builder *builder, Op *bounds, SlotName slot, Value *keeps, Value *otherwise)
{
    Value *end =
        emit_select(builder, keeps, emit_to_index(builder, op_operand(bounds, slot)), otherwise);
    op_set_operands(builder->context, bounds, slot, VALUES(end));
}

/* By now the pointer or allocatable may stand for other data, of which the bounds say nothing. */
static Values emit_if_unmoved(Builder *builder, Op *entry, Value *variable)
{
    Context *context = builder->context;
    Uses given = op_operands(entry, SLOT_bounds);
    Builder earlier = builder_before(context, entry);
    Value *then = emit_load(&earlier, acc_entry_var(entry), variable->type->type);
    Value *now = emit_load(builder, variable, then->type);
    Value *is_unmoved = emit_have_same_target(builder, then, now, given.count);
    Values bounds = values_of(&context->arena, given);
    for (uint32_t i = 0; i < bounds.count; i++) {
        Op *copy = build_clone(builder, bounds.items[i]->def, &(Map){.arena = &context->arena});
        Builder before = builder_before(context, copy);
        Value *extent = op_result(emit_box_dimension(&before, now, i), 1);
        choose_end(&before, copy, SLOT_lowerbound, is_unmoved, emit_index(&before, 0));
        choose_end(&before, copy, SLOT_upperbound, is_unmoved, emit_offset(&before, extent, -1));
        bounds.items[i] = op_result(copy, 0);
    }
    return bounds;
}

Values emit_visible_bounds(Builder *builder, const VisibleClause *visible, Value *variable)
{
    Op *entry = visible->value->def;
    Uses bounds = op_operands(entry, SLOT_bounds);
    Variable described;
    if (!bounds.count || acc_entry_var(entry)->type != variable->type)
        return NO_VALUES;
    if (!variable_of(variable, &described) || !described.resizable)
        return values_of(&builder->context->arena, bounds);
    /* Under a false `if`, what holds a component's descriptor need not exist. */
    bool may_fault =
        described.optional || (!described.declare && op_operand(visible->holder, SLOT_if_cond));
    if (may_fault || !described.array || described.array->int_count != bounds.count ||
        !have_both_ends(bounds))
        return NO_VALUES;
    return emit_if_unmoved(builder, entry, variable);
}
