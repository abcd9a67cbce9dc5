#include "core/device/threads/steady.h"

#include <assert.h>

#include "core/pass/emit/loop_control.h"
#include "core/pass/emit/scalar.h"
#include "core/pass/query/fortran.h"

enum {
    MOST_REPEATED_OPS = 128
};

static bool can_repeat(LoopView *view, Value *value, int *budget)
{
    Op *op = value->def;
    /* The copy that one of the loop's clauses makes does not exist before the loop. */
    if (!is_defined_inside(view, value))
        return !map_get(&view->inside, value);
    if (!op)
        return value_block(value) == op_region(view->loop, 0)->first;
    if (--*budget < 0 || !(op_only_computes(op) || op_is_load(op) || op_is(op, OP_FIR_DUMMY_SCOPE)))
        return false;
    Value *stored = forwarded_value(&view->flow, op);
    if (stored)
        return can_repeat(view, stored, budget);
    if (op_is_load(op) && symbol_of(view, value)->varies)
        return false;
    FOR_EACH_OPERAND (use, op_all_operands(op))
        if (!can_repeat(view, use->value, budget))
            return false;
    return true;
}

bool can_precede_loop(LoopView *view, Value *value)
{
    return can_repeat(view, value, &(int){MOST_REPEATED_OPS});
}

static bool is_steady(LoopView *view, Value *value)
{
    return !symbol_of(view, value)->varies && can_precede_loop(view, value);
}

bool is_steady_term(LoopView *view, Term term)
{
    return is_steady(view, term.symbol->value) &&
           (!term.factor || is_steady(view, term.factor->value));
}

bool is_element_of_steady_array(LoopView *view, Op *op)
{
    if (!op_is(op, OP_HLFIR_DESIGNATE) || !is_scalar_address(op->results[0].type) ||
        op_attr(op, SLOT_complex_part) || op_enclosing(op, TRAIT_HLFIR_STATEMENT))
        return false;
    FOR_EACH_OPERAND (use, op_all_operands(op))
        if (use_slot(use) == SLOT_indices ? type_signedness(use->value->type) != SIGNLESS
                                          : !is_steady(view, use->value))
            return false;
    uint32_t rank = op_operands(op, SLOT_indices).count;
    return rank && rank <= MAX_RANK;
}

bool are_of_one_array(LoopView *view, const Op *element, const Op *other)
{
    return symbol_of(view, op_operand(element, SLOT_memref)) ==
               symbol_of(view, op_operand(other, SLOT_memref)) &&
           op_attr(element, SLOT_component) == op_attr(other, SLOT_component) &&
           op_operands(element, SLOT_indices).count == op_operands(other, SLOT_indices).count;
}

Value *emit_steady(LoopView *view, Builder *builder, Value *value, Map *copies)
{
    if (!is_defined_inside(view, value) || map_get(copies, value))
        return value_copy(copies, value);
    assert(value->def);
    Value *stored = forwarded_value(&view->flow, value->def);
    if (stored) {
        map_put(copies, value, emit_steady(view, builder, stored, copies));
        return value_copy(copies, value);
    }
    FOR_EACH_OPERAND (use, op_all_operands(value->def))
        emit_steady(view, builder, use->value, copies);
    build_clone(builder, value->def, copies);
    return value_copy(copies, value);
}

Value *emit_has_trips(Builder *builder, const Op *loop)
{
    Value *has_trips = emit_int(builder, builder->context->types[TYPE_I1], true);
    for (uint32_t i = 0; i < op_operands(loop, SLOT_lower).count; i++) {
        Value *trips = emit_trip_count(builder, loop_range(loop, i));
        has_trips = emit_binary(
            builder, OP_ARITH_ANDI, has_trips,
            emit_compare(builder, ARITH_CMPI_PREDICATE_NE, trips, emit_index(builder, 0)));
    }
    return has_trips;
}
