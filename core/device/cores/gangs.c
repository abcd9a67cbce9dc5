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
#include "core/pass/emit/loop_control.h"
#include "core/pass/emit/pointer.h"
#include "core/pass/emit/reduction.h"
#include "core/pass/emit/region.h"
#include "core/pass/emit/scalar.h"
#include "core/pass/emit/section.h"
#include "core/pass/flow/accumulation.h"

enum {
    MOST_TERMS = 6 /* of an update that is reordered */
};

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

/* Moves the builder to where the gang has a block, and returns its first iteration and its end.
 * Only `gang(static:)` gives it more than one. */
static Value *enter_block(Builder *builder, const Op *loop, Values trips, Value **end)
{
    Value *total = trips.items[0];
    for (uint32_t i = 1; i < trips.count; i++)
        total = emit_binary(builder, OP_ARITH_MULI, total, trips.items[i]);
    Value *gangs = emit_about_gangs(builder, "acckiln_cores_gangs", loop);
    Value *gang = emit_about_gangs(builder, "acckiln_cores_gang", loop);
    Value *size = emit_block_size(builder, loop, total, gangs);
    Value *start = emit_binary(builder, OP_ARITH_MULI, gang, size);
    Value *stride = emit_binary(builder, OP_ARITH_MULI, gangs, size);
    Value *first = enter_counted_loop(builder, start, total, stride);
    *end = emit_binary(builder, OP_ARITH_MINSI, emit_binary(builder, OP_ARITH_ADDI, first, size),
                       total);
    return first;
}

/* Sets the bounds of the largest rectangle that starts at `first`, and returns where that ends. It
 * can grow in a dimension only if it has all of those inside. */
static Value *emit_rectangle(Builder *builder, Values trips, Value *first, Value *end, Value **from,
                             Value **to)
{
    emit_digits(builder, first, trips, from);
    Value *left = emit_binary(builder, OP_ARITH_SUBI, end, first), *one = emit_index(builder, 1);
    Value *size = one, *can_grow = emit_int(builder, builder->context->types[TYPE_I1], true);
    for (uint32_t i = trips.count; i--;) {
        Value *count =
            emit_binary(builder, OP_ARITH_MINUI, emit_binary(builder, OP_ARITH_DIVUI, left, size),
                        emit_binary(builder, OP_ARITH_SUBI, trips.items[i], from[i]));
        count = emit_select(builder, can_grow, count, one);
        to[i] = emit_binary(builder, OP_ARITH_ADDI, from[i], count);
        size = emit_binary(builder, OP_ARITH_MULI, size, count);
        can_grow =
            emit_binary(builder, OP_ARITH_ANDI, can_grow,
                        emit_compare(builder, ARITH_CMPI_PREDICATE_EQ, count, trips.items[i]));
    }
    return emit_binary(builder, OP_ARITH_ADDI, first, size);
}

static bool share_loop(Lowering *lowering, Op *loop)
{
    if (!(loop_levels(loop) & ON_ANY_GANG))
        return replace_loop(lowering, loop);
    if (!loop_check_control(lowering->context, loop))
        return false;
    Region *body = op_region(loop, 0);
    uint32_t count = body->first->args.count;
    Builder at = builder_before(lowering->context, loop), *builder = &at;
    Value **trips = NEW_ARRAY(lowering->scratch, Value *, 3 * (size_t)count);
    Value **from = trips + count, **to = from + count;
    for (uint32_t i = 0; i < count; i++) {
        to[i] = trips[i] = emit_trip_count(builder, loop_range(loop, i));
        from[i] = emit_index(builder, 0);
    }
    Values cut = {trips, dimensions_to_cut(loop, (Values){trips, count})};
    Value *end, *first = enter_block(builder, loop, cut, &end);
    While rectangles = {0};
    if (cut.count > 1) {
        rectangles = while_begin(builder, (Values){&first, 1});
        while_test(builder, rectangles,
                   emit_compare(builder, ARITH_CMPI_PREDICATE_SLT, first, end));
        first = emit_rectangle(builder, cut, first, end, from, to);
    } else {
        from[0] = first;
        to[0] = end;
    }
    Builder inside = *builder;
    for (uint32_t i = 0; i < count; i++)
        enter_trips(&inside, loop, i, from[i], to[i]);
    if (rectangles.op)
        while_end(builder, rectangles, (Values){&first, 1});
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
    bool is_shared = !map_get(&((Cores *)lowering->threads)->own_reductions, cleanup->entry);
    if (is_shared)
        emit_runtime_call(builder, "acckiln_take_turn", NO_VALUES, NULL);
    if (partial->copy)
        for_each_element(builder, partial, combine_element);
    if (partial->clause.run)
        partial->clause.run(lowering, builder, &partial->clause);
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

/* Lets the operations on the way from the copy's old value to this one be done in any order.
 * Returns whether there is such a way. */
static bool allow_reordering(Context *context, Value *value, const Place *copy, int64_t kind,
                             int depth)
{
    Op *op = value->def;
    if (!op)
        return false;
    if (op_is_load(op))
        return loaded_place(context, op).root == copy->root;
    bool is_step =
        kind == ACC_OPERATOR_MUL
            ? op_is(op, OP_ARITH_MULF)
            : kind == ACC_OPERATOR_ADD && (op_is(op, OP_ARITH_ADDF) || op_is(op, OP_ARITH_SUBF));
    if (!is_step || depth == MOST_TERMS ||
        !(allow_reordering(context, op->operands[0].value, copy, kind, depth + 1) ||
          allow_reordering(context, op->operands[1].value, copy, kind, depth + 1)))
        return false;
    op_set_attr(op, SLOT_fastmath,
                INTERN(context, .kind = KIND_ARITH_FASTMATH,
                       .value = op_attr_value(op, SLOT_fastmath) | ARITH_FASTMATH_REASSOC));
    return true;
}

/* LLVM vectorizes a real sum or product only if it may reorder it, which a reduction allows. */
static void loosen_update(Context *context, Op *op)
{
    Value *value = stored_scalar(op);
    if (!value || value->type->kind != KIND_FLOAT_TYPE)
        return;
    Place place = place_of(context, op->operands[1].value);
    if (place.origin == ORIGIN_COPY && place_is_scalar(&place))
        allow_reordering(context, value, &place, clause_operator(context, place.variable->def), 0);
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
