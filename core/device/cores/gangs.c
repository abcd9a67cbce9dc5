/* The loops and reductions of one gang. A gang loop gives each gang a contiguous block of its
 * iterations. In a collapsed nest that is a few rectangles: the rest of a row, whole rows, the
 * start of another. Each is run by a nest of plain loops with fixed bounds, which LLVM can
 * vectorize.
 *
 * Each gang reduces into a copy. The gangs then update the original in turn, by their numbers, so
 * that the result has the same bits in every run. */
#include "core/device/cores/cores.h"
#include "core/device/outline/outline.h"
#include "core/device/schedule/scheduler.h"
#include "core/pass/emit/control.h"
#include "core/pass/emit/induction.h"
#include "core/pass/emit/loop_control.h"
#include "core/pass/emit/pointer.h"
#include "core/pass/emit/reduction.h"
#include "core/pass/emit/region.h"
#include "core/pass/emit/scalar.h"
#include "core/pass/emit/scalar_recipe.h"
#include "core/pass/emit/section.h"
#include "core/pass/query/acc_loops.h"

/* Loops */

static Value *emit_about_gangs(Builder *builder, const char *question, const Op *loop)
{
    Value *dimensions = emit_word(builder, loop_levels(loop) / ON_GANG);
    return emit_to_index(
        builder, emit_runtime_call(builder, question, VALUES(dimensions), dimensions->type));
}

/* Short inner loops of a constant length stay whole, to be unrolled. */
static uint32_t dimensions_to_cut(const Op *loop, Values trips)
{
    int64_t known;
    while (trips.count > 1 && !loop_gang_chunk(loop) &&
           constant_int(trips.items[trips.count - 1], &known) && known < FEW_TRIPS &&
           !(constant_int(trips.items[0], &known) && known < FEW_TRIPS))
        trips.count--;
    return trips.count;
}

/* `gang(static:*)` has the size -1. */
static Value *emit_block_size(Builder *builder, const Op *loop, Value *total, Value *gangs)
{
    Value *one = emit_index(builder, 1), *given = loop_gang_chunk(loop);
    total = emit_binary(builder, OP_ARITH_MAXSI, total, one);
    Value *even = emit_offset(
        builder, emit_binary(builder, OP_ARITH_DIVUI, emit_offset(builder, total, -1), gangs), 1);
    if (!given)
        return even;
    given = emit_to_index(builder, given);
    return emit_select(builder, emit_compare(builder, ARITH_CMPI_PREDICATE_SGE, given, one),
                       emit_binary(builder, OP_ARITH_MINSI, given, total), even);
}

static Deal emit_deal(Builder *builder, const Op *loop, Values trips)
{
    Deal deal = {.total = trips.items[0]};
    for (uint32_t i = 1; i < trips.count; i++)
        deal.total = emit_binary(builder, OP_ARITH_MULI, deal.total, trips.items[i]);
    deal.gangs = emit_about_gangs(builder, "acckiln_cores_gangs", loop);
    deal.gang = emit_about_gangs(builder, "acckiln_cores_gang", loop);
    deal.size = emit_block_size(builder, loop, deal.total, deal.gangs);
    return deal;
}

static Value *emit_has_last_block(Builder *builder, const Deal *deal)
{
    Value *last =
        emit_binary(builder, OP_ARITH_DIVUI, emit_offset(builder, deal->total, -1), deal->size);
    return emit_compare(builder, ARITH_CMPI_PREDICATE_EQ,
                        emit_binary(builder, OP_ARITH_REMUI, last, deal->gangs), deal->gang);
}

/* Moves the builder to where the gang has a block, and returns its first iteration and its end.
 * Only `gang(static:)` gives it more than one. */
static Value *enter_block(Builder *builder, const Deal *deal, Value **end)
{
    Value *start = emit_binary(builder, OP_ARITH_MULI, deal->gang, deal->size);
    Value *stride = emit_binary(builder, OP_ARITH_MULI, deal->gangs, deal->size);
    Value *first = enter_counted_loop(builder, start, deal->total, stride);
    *end = emit_binary(builder, OP_ARITH_MINSI,
                       emit_binary(builder, OP_ARITH_ADDI, first, deal->size), deal->total);
    return first;
}

/* Sets the ranges of the largest rectangle that starts at `first`, and returns where that ends. It
 * can grow in a dimension only if it has all of those inside. */
static Value *emit_rectangle(Builder *builder, Values trips, Value *first, Value *end, Value **from,
                             Value **lengths)
{
    emit_digits(builder, first, trips, from);
    Value *left = emit_binary(builder, OP_ARITH_SUBI, end, first), *one = emit_index(builder, 1);
    Value *size = one, *can_grow = emit_int(builder, builder->context->types[TYPE_I1], true);
    for (uint32_t i = trips.count; i--;) {
        Value *count =
            emit_binary(builder, OP_ARITH_MINUI, emit_binary(builder, OP_ARITH_DIVUI, left, size),
                        emit_binary(builder, OP_ARITH_SUBI, trips.items[i], from[i]));
        count = emit_select(builder, can_grow, count, one);
        lengths[i] = count;
        size = emit_binary(builder, OP_ARITH_MULI, size, count);
        can_grow =
            emit_binary(builder, OP_ARITH_ANDI, can_grow,
                        emit_compare(builder, ARITH_CMPI_PREDICATE_EQ, count, trips.items[i]));
    }
    return emit_binary(builder, OP_ARITH_ADDI, first, size);
}

/* LLVM does not move arithmetic out of a loop if it can see that a division went into it. */
static Value *emit_opaque(Builder *builder, Value *index)
{
    Value *word = emit_int_cast(builder, index, builder->context->types[TYPE_I64], SIGNED);
    return emit_to_index(builder, build_value(builder, OP_LLVM_FREEZE, VALUES(word), word->type));
}

/* Narrows the ranges to the gang's part, and moves the builder to where it has one. Returns the
 * loop over the rectangles, if there can be several, and sets where the next starts. */
static While enter_share(Builder *builder, const Deal *deal, Values trips, Value **from,
                         Value **lengths, Value **next)
{
    Value *end, *first = enter_block(builder, deal, &end);
    While rectangles = {0};
    from[0] = first;
    lengths[0] = emit_binary(builder, OP_ARITH_SUBI, end, first);
    if (trips.count > 1) {
        rectangles = while_begin(builder, (Values){&first, 1});
        while_test(builder, rectangles,
                   emit_compare(builder, ARITH_CMPI_PREDICATE_SLT, first, end));
        *next = emit_rectangle(builder, trips, first, end, from, lengths);
    }
    for (uint32_t i = 0; i < trips.count; i++) {
        from[i] = emit_opaque(builder, from[i]);
        lengths[i] = emit_opaque(builder, lengths[i]);
    }
    return rectangles;
}

static bool share_loop(Lowering *lowering, Op *loop)
{
    Deal *deal = &((Cores *)lowering->threads)->deal;
    *deal = (Deal){0};
    if (loop_may_be_plain_do(loop))
        return replace_loop(lowering, loop);
    if (!loop_check_control(lowering->context, loop))
        return false;
    Region *body = op_region(loop, 0);
    uint32_t count = body->first->args.count;
    Builder builder = builder_before(lowering->context, loop);
    Value **trips = NEW_ARRAY(lowering->scratch, Value *, 3 * (size_t)count);
    Value **from = trips + count, **lengths = from + count, *next = NULL;
    for (uint32_t i = 0; i < count; i++) {
        lengths[i] = trips[i] = emit_trip_count(&builder, loop_range(loop, i));
        from[i] = emit_index(&builder, 0);
    }
    While rectangles = {0};
    if (loop_levels(loop) & ON_ANY_GANG) {
        Values cut = {trips, dimensions_to_cut(loop, (Values){trips, count})};
        *deal = emit_deal(&builder, loop, cut);
        rectangles = enter_share(&builder, deal, cut, from, lengths, &next);
    }
    Builder inside = builder;
    /* LLVM makes leaner loops of those that count from 0. */
    for (uint32_t i = 0; i < count; i++) {
        Value *counter =
            enter_counted_loop(&inside, emit_index(&inside, 0), lengths[i], emit_index(&inside, 1));
        trips[i] = emit_exact(&inside, OP_ARITH_ADDI, counter, from[i]);
    }
    /* A subscript that has several variables is widened for the first that is set. */
    for (uint32_t i = count; i--;)
        set_induction_variable(&inside, &inside, lowering->scratch, loop, i, trips[i]);
    if (rectangles.op)
        while_end(&builder, rectangles, (Values){&next, 1});
    return inline_region(&inside, body, NO_TYPES, NULL);
}

/* Reductions */

typedef struct Partial {
    Cleanup clause; /* its `run` frees the copy, and if there is no `copy` here combines it first */
    Value *copy;
    int64_t kind;
} Partial;

static void start_element(Builder *builder, void *user, Value *original, Value *copy)
{
    const Partial *partial = user;
    Value *value = emit_load(builder, original, partial->clause.variable.element);
    emit_store(builder, emit_identity(builder, partial->kind, value), copy);
}

static void combine_element(Builder *builder, void *user, Value *original, Value *copy)
{
    const Partial *partial = user;
    Type *element = partial->clause.variable.element;
    Value *left = emit_load(builder, original, element), *right = emit_load(builder, copy, element);
    emit_store(builder, emit_combine(builder, partial->kind, left, right), original);
}

static void for_each_element(Builder *builder, Partial *partial, ElementPairStep *step)
{
    for_element_pairs(builder, &partial->clause.variable,
                      op_operands(partial->clause.entry, SLOT_bounds), partial->copy, step,
                      partial);
}

static void end_reduction(Lowering *lowering, Builder *builder, const Cleanup *cleanup)
{
    Partial *partial = cleanup->state;
    const Cores *cores = (Cores *)lowering->threads;
    bool is_shared = !map_get(&cores->own_reductions, cleanup->entry);
    if (is_shared)
        emit_runtime_call(builder, "acckiln_take_turn", NO_VALUES, NULL);
    /* A shared scalar that is only assigned gets the value of the last iteration. */
    Op *is_last = is_shared && cores->deal.total && recipe_keeps_changes(cleanup->recipe)
                      ? if_begin(builder, emit_has_last_block(builder, &cores->deal), NO_VALUES)
                      : NULL;
    if (partial->copy)
        for_each_element(builder, partial, combine_element);
    if (partial->clause.run)
        partial->clause.run(lowering, builder, &partial->clause);
    if (is_last)
        if_end(builder, is_last, NO_VALUES);
    if (is_shared)
        emit_runtime_call(builder, "acckiln_end_turn", NO_VALUES, NULL);
}

static Value *begin_reduction(Lowering *lowering, Builder *builder, Cleanup *cleanup)
{
    Partial *partial = cleanup->state = NEW(lowering->scratch, Partial);
    Cleanup *clause = &partial->clause;
    *partial = (Partial){*cleanup, .kind = op_attr_value(cleanup->recipe, SLOT_reductionOperator)};
    cleanup->run = end_reduction;
    if (!clause->variable.element || !reduction_is_defined(partial->kind, clause->variable.element))
        return adopt_copy(lowering, builder, clause,
                          private_from_recipe(lowering, builder, clause));
    if (!check_copyable(lowering, clause))
        return NULL;
    Value *result =
        adopt_copy(lowering, builder, clause, emit_fortran_copy(lowering, builder, clause, false));
    partial->copy = clause->variable.declare ? op_result(result->def, 0) : result;
    for_each_element(builder, partial, start_element);
    return result;
}

ThreadHooks gang_hooks(void)
{
    return (ThreadHooks){.reduce = begin_reduction, .replace_loop = share_loop};
}

static bool belongs_to_gang(Context *context, const Op *owner, Value *variable)
{
    Place place = place_of(context, variable);
    return (place.origin == ORIGIN_COPY || place.origin == ORIGIN_LOCAL) && place.variable->def &&
           op_contains(owner, place.variable->def) && !place_has_part(&place, PART_POINTED);
}

bool prepare_gang_code(Cores *cores, Op *owner)
{
    Context *context = cores->pass->context;
    if (!confine_sections(context, cores->pass->scratch, owner))
        return false;
    FOR_EACH_NESTED_OP (op, owner) {
        call_on_cores(cores, op);
        loosen_update(context, op);
        if (op_is(op, OP_ACC_REDUCTION) && belongs_to_gang(context, owner, acc_entry_var(op)))
            map_put(&cores->own_reductions, op, op);
    }
    return true;
}
