#include "core/device/threads/windows.h"

#include <stdlib.h>

#include "core/device/threads/steady.h"
#include "core/pass/emit/loop_control.h"

enum {
    MOST_NUMBER = 1 << 15, /* of a slope, a width or a count of reads, so that none overflows */
    MOST_WINDOWS = 32,
    MOST_BOUND_STEPS = 8,
};

static bool is_small(int64_t number)
{
    return llabs(number) <= MOST_NUMBER;
}

static Linear span_of(LoopView *view, Range range)
{
    Linear lower = linear_of(view, range.lower);
    return linear_add(linear_of(view, range.upper), &lower, -1);
}

static int64_t step_of(LoopView *view, Range range)
{
    Linear step = linear_of(view, range.step);
    return range.inclusive && linear_is_constant(&step) && is_small(step.constant) ? step.constant
                                                                                   : 0;
}

/* 0 if they are not constant. */
static int64_t exact_trips(LoopView *view, Range range)
{
    Linear span = span_of(view, range);
    int64_t step = step_of(view, range);
    return step && linear_is_constant(&span) && is_small(span.constant) && span.constant * step >= 0
               ? span.constant / step + 1
               : 0;
}

/* The values that the op's result does not exceed, as in the bounds of a tile. flang writes MIN as
 * a comparison and a choice. */
static Uses ceilings_of(Op *op)
{
    const Op *test = op_is(op, OP_ARITH_SELECT) ? op->operands[0].value->def : NULL;
    if (test && op_is(test, OP_ARITH_CMPI) &&
        op_attr_value(test, SLOT_predicate) == ARITH_CMPI_PREDICATE_SLT &&
        test->operands[0].value == op->operands[1].value &&
        test->operands[1].value == op->operands[2].value)
        return op_all_operands((Op *)test);
    return op_is(op, OP_ARITH_MINUI) || op_is(op, OP_ARITH_MINSI) ? op_all_operands(op) : (Uses){0};
}

static int64_t greatest(LoopView *view, Linear linear, int steps)
{
    if (linear_is_constant(&linear))
        return linear.constant;
    for (uint32_t i = 0; steps && linear.is_known && i < linear.count; i++) {
        Term term = linear.terms[i];
        Op *op = term.factor ? NULL : term.symbol->value->def;
        if (!op)
            continue;
        bool is_count = op_is(op, OP_ARITH_INDEX_CASTUI) &&
                        op->operands[0].value->type->kind == KIND_INDEX_TYPE;
        Uses choices = is_count               ? op_all_operands(op)
                       : term.coefficient > 0 ? ceilings_of(op)
                                              : (Uses){0};
        if (!choices.count)
            continue;
        linear.terms[i] = linear.terms[--linear.count];
        int64_t best = INT64_MAX;
        FOR_EACH_OPERAND (use, choices) {
            Linear choice = linear_of(view, use->value);
            int64_t bound =
                greatest(view, linear_add(linear, &choice, term.coefficient), steps - 1);
            best = bound < best ? bound : best;
        }
        return best;
    }
    return INT64_MAX;
}

int64_t most_trips(LoopView *view, uint32_t variable)
{
    Range range = loop_range(view->loop, variable);
    int64_t span = greatest(view, span_of(view, range), MOST_BOUND_STEPS);
    return step_of(view, range) == 1 && span >= 0 && is_small(span) ? span + 1 : 0;
}

int64_t window_slope(LoopView *view, const Window *window, uint32_t dimension, uint32_t variable)
{
    Linear origin = window->origin[dimension];
    Value *own = block_arg(op_region(view->loop, 0)->first, variable);
    return linear_extract(&origin, symbol_of(view, own)).constant;
}

/* Takes the variables of inner loops out of a subscript. */
static bool set_dimension(LoopView *view, Window *window, uint32_t dimension, Linear linear)
{
    for (uint32_t i = 0; linear.is_known && i < linear.count; i++) {
        Term term = linear.terms[i];
        if (is_steady_term(view, term))
            continue;
        if (term.factor || !op_is(term.symbol->loop, OP_ACC_LOOP) || !is_small(term.coefficient))
            return false;
        Range range = loop_range(term.symbol->loop, term.symbol->dimension);
        if (term.symbol->loop == view->loop) {
            if (step_of(view, range) != 1)
                return false;
            continue;
        }
        int64_t trips = exact_trips(view, range);
        int64_t reach = term.coefficient * (trips - 1) * step_of(view, range);
        if (!trips || !is_small(reach))
            return false;
        *(reach < 0 ? &window->least[dimension] : &window->most[dimension]) += reach;
        linear_extract(&linear, term.symbol);
        Linear first = linear_of(view, range.lower);
        linear = linear_add(linear, &first, term.coefficient);
        i = UINT32_MAX; /* that may have brought an outer loop's variable */
    }
    window->origin[dimension] = linear;
    return linear.is_known;
}

/* How often each iteration runs the op; 0 if it may not. */
static int64_t certain_runs(LoopView *view, const Op *op)
{
    for (int64_t runs = 1;; op = op_parent(op)) {
        const Op *parent = op_parent(op);
        if (!op_is(parent, OP_ACC_LOOP) || !region_has_one_block(op->block->region))
            return 0;
        if (parent == view->loop)
            return runs;
        runs *= op_operands(parent, SLOT_lower).count > 0;
        for (uint32_t i = 0; i < op_operands(parent, SLOT_lower).count; i++) {
            runs *= exact_trips(view, loop_range(parent, i));
            runs = is_small(runs) ? runs : MOST_NUMBER;
        }
    }
}

static bool is_loaded_element(LoopView *view, Op *op)
{
    if (!is_element_of_steady_array(view, op) || !op->results[0].uses)
        return false;
    FOR_EACH_USE (use, &op->results[0])
        if (!op_is_load(use->op) || use->op->block != op->block)
            return false;
    return true;
}

static bool window_of(LoopView *view, Op *op, Window *window)
{
    if (!is_loaded_element(view, op))
        return false;
    Arena *arena = view->analysis->arena;
    Uses indices = op_operands(op, SLOT_indices);
    *window = (Window){.place = loaded_place(view->analysis->context, op->results[0].uses->op),
                       .rank = indices.count,
                       .origin = NEW_ARRAY(arena, Linear, indices.count),
                       .reads = certain_runs(view, op)};
    VEC_PUSH(arena, &window->elements, op);
    for (uint32_t i = 0; i < indices.count; i++)
        if (!set_dimension(view, window, i, linear_of(view, indices.items[i].value)))
            return false;
    return !effects_may_write(&view->effects, &window->place);
}

/* `other` has one element. */
static bool join(LoopView *view, Window *window, const Window *other)
{
    Op *element = other->elements.items[0];
    if (!are_of_one_array(view, window->elements.items[0], element))
        return false;
    Window both = *window;
    for (uint32_t i = 0; i < both.rank; i++) {
        Linear distance = linear_add(other->origin[i], &both.origin[i], -1);
        if (!linear_is_constant(&distance) || !is_small(distance.constant))
            return false;
        int64_t least = distance.constant + other->least[i];
        int64_t most = distance.constant + other->most[i];
        if (!other->reads && (least < both.least[i] || most > both.most[i]))
            return false;
        both.least[i] = least < both.least[i] ? least : both.least[i];
        both.most[i] = most > both.most[i] ? most : both.most[i];
    }
    both.reads = is_small(both.reads + other->reads) ? both.reads + other->reads : MOST_NUMBER;
    VEC_PUSH(view->analysis->arena, &both.elements, element);
    *window = both;
    return true;
}

Windows find_windows(LoopView *view)
{
    Windows windows = {0};
    for (int are_certain = 2; are_certain--;) {
        FOR_EACH_NESTED_OP (op, view->loop) {
            Window own;
            if (!window_of(view, op, &own) || (own.reads > 0) != are_certain)
                continue;
            bool has_joined = false;
            VEC_FOR_EACH (window, &windows)
                has_joined = has_joined || join(view, window, &own);
            if (!has_joined && are_certain && windows.count < MOST_WINDOWS)
                VEC_PUSH(view->analysis->arena, &windows, own);
        }
    }
    return windows;
}
