#include "core/device/schedule/trial.h"

#include "core/device/arrays/entities.h"
#include "core/device/arrays/expand.h"
#include "core/pass/emit/region.h"

enum {
    MOST_INLINED = 256,
    MOST_STATEMENT_OPS = 4096,
};

/* The ops before the statement from which on nothing is written, but by what has been built. */
static Map steady_ops(Trial *trial)
{
    Analysis *analysis = &trial->expander.analysis;
    Map steady = {.arena = analysis->arena};
    for (Op *op = trial->statement->prev; op != trial->previous; op = op->prev)
        map_put(&steady, op, op);
    for (Op *op = trial->previous;
         op && steady.count < MOST_STATEMENT_OPS && op_only_reads(analysis, op); op = op->prev)
        map_put(&steady, op, op);
    return steady;
}

static bool can_inline(const Op *source, const Op *apply)
{
    const Block *body = op_is(source, OP_HLFIR_ELEMENTAL) ? op_region(source, 0)->first : NULL;
    return body && op_attr(source, SLOT_unordered) &&
           body->args.count == op_operands(apply, SLOT_indices).count &&
           op_is(body->last, OP_HLFIR_YIELD_ELEMENT) && is_fortran_scalar(apply->results[0].type) &&
           body->last->operands[0].value->type == apply->results[0].type;
}

/* Replaces each hlfir.apply in the loop with the code of its expression. Returns false if that
 * leaves the loop an array expression from outside, or if memory may have changed since one was
 * evaluated. */
static bool inline_expressions(Trial *trial, Op *loop)
{
    Expander *expander = &trial->expander;
    Map steady = steady_ops(trial);
    for (Op *op = op_walk_next(loop, loop); op;) {
        Op *source = op_is(op, OP_HLFIR_APPLY) ? op_operand(op, SLOT_expr)->def : NULL;
        if (!source) {
            op = op_walk_next(op, loop);
            continue;
        }
        if (trial->inlined.count == MOST_INLINED || !can_inline(source, op) ||
            !(op_contains(loop, source) || map_get(&steady, source)))
            return false;
        Builder builder = builder_after(expander->context, op);
        Value *element = emit_inlined(expander, &builder, source, op_operands(op, SLOT_indices));
        VEC_PUSH(expander->scratch, &trial->inlined, source);
        Op *next = op->next;
        replace_op(op, element);
        op = next;
    }
    FOR_EACH_NESTED_OP (op, loop)
        FOR_EACH_OPERAND (use, op_all_operands(op))
            if (is_expression(use->value) &&
                !(use->value->def && op_contains(loop, use->value->def)))
                return false;
    return true;
}

/* Erases an expression that is used for no more than to destroy it. */
static void erase_if_unused(Arena *arena, Op *expression)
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

/* Device code can allocate only its own arrays. One of the host's must have the right shape. */
static bool may_reallocate(Context *context, const Op *root, const Op *statement)
{
    if (!op_attr(statement, SLOT_realloc))
        return false;
    Place place = place_of(context, op_operand(statement, SLOT_lhs));
    return place.origin == ORIGIN_COPY || place.origin == ORIGIN_UNKNOWN ||
           !op_has(root, TRAIT_ACC_COMPUTE) ||
           (place.variable->def && op_contains(root, place.variable->def));
}

bool has_plain_operands(const Op *op)
{
    FOR_EACH_OPERAND (use, op_all_operands(op))
        if (!is_plain_entity(use->value))
            return false;
    return true;
}

Op *loop_of_trial(const Trial *trial)
{
    Op *nest = trial->statement->prev;
    while (nest != trial->previous && !op_is(nest, OP_FIR_DO_LOOP))
        nest = nest->prev;
    /* A reduction has yet to get its clauses. */
    return nest == trial->previous
               ? NULL
               : replace_counted_nest(trial->expander.context, nest,
                                      trial->result ? SLOT_auto_ : SLOT_independent, MAX_RANK);
}

Trial try_statement(Scheduler *scheduler, const Op *root, Op *statement)
{
    Trial trial = {
        .expander = expander_for(begin_analysis(scheduler), scheduler->module, scheduler->module),
        .statement = statement,
        .previous = statement->prev};
    Builder builder = builder_before(scheduler->context, statement);
    OpList copied = {0};
    if (statement->result_count && has_plain_operands(statement))
        trial.result = emit_intrinsic(&trial.expander, &builder, statement);
    bool is_built = statement->result_count
                        ? trial.result != NULL
                        : !may_reallocate(scheduler->context, root, statement) &&
                              emit_fused(&trial.expander, &builder, statement, &copied);
    Op *loop = is_built && !trial.expander.obstacle ? loop_of_trial(&trial) : NULL;
    if (!loop || !inline_expressions(&trial, loop))
        return trial;
    while (copied.count)
        erase_if_unused(scheduler->brief, copied.items[--copied.count]);
    trial.loop = loop;
    return trial;
}

void accept_trial(Trial *trial)
{
    if (trial->result)
        value_replace_uses(op_result(trial->statement, 0), trial->result);
    op_erase(trial->statement);
    VEC_FOR_EACH (expression, &trial->inlined)
        erase_if_unused(trial->expander.scratch, *expression);
}

void abandon_trial(Trial *trial)
{
    while (trial->statement->prev != trial->previous)
        op_erase(trial->statement->prev);
}
