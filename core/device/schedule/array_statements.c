/* Fortran evaluates all of an array assignment's right side before it stores an element. A loop
 * that takes one element at a time does the same if its iterations are independent. So the expander
 * builds the loop beside the statement, it is analyzed, and one of the two is erased.
 *
 * An assignment that may read what it writes is two loops: one fills a buffer, and one copies that
 * to the target. The buffer is an array of the host that only the device ever touches. Where the
 * host cannot size it, the device tests for overlap, and runs either the loop or the statement. */
#include "core/device/arrays/entities.h"
#include "core/device/arrays/expand.h"
#include "core/device/schedule/analysis/dependence.h"
#include "core/device/schedule/apart.h"
#include "core/device/schedule/build.h"
#include "core/device/schedule/host_values.h"
#include "core/pass/emit/data_clause.h"
#include "core/pass/emit/fir.h"
#include "core/pass/emit/region.h"
#include "core/pass/emit/scalar.h"

enum {
    MOST_INLINED = 256,
    MOST_STATEMENT_OPS = 4096,
};

/* What is built before a statement, and may take its place. */
typedef struct Trial {
    Expander expander;
    Op *statement;
    Op *previous;   /* the last op before all that has been built */
    Op *loop;       /* NULL if the statement is not of a kind that makes one */
    Value *result;  /* of an intrinsic */
    OpList inlined; /* expressions, each after those that use it */
} Trial;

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

/* Device code can allocate only its own arrays. One of the host's must have the right shape, but on
 * the cores, where `kernels` reallocates it before the loop. */
static bool may_reallocate(const Scheduler *scheduler, const Op *root, const Op *statement)
{
    if (!op_attr(statement, SLOT_realloc))
        return false;
    if (scheduler->is_for_cores && !op_is(root, OP_ACC_KERNELS))
        return true;
    Place place = place_of(scheduler->context, op_operand(statement, SLOT_lhs));
    return place.origin == ORIGIN_COPY || place.origin == ORIGIN_UNKNOWN ||
           !op_has(root, TRAIT_ACC_COMPUTE) ||
           (place.variable->def && op_contains(root, place.variable->def));
}

static bool has_plain_operands(const Op *op)
{
    FOR_EACH_OPERAND (use, op_all_operands(op))
        if (!is_plain_entity(use->value))
            return false;
    return true;
}

/* As `a = [(size(a), i = 1, n)]` does, which must see the bounds from before it is reallocated. */
static bool asks_for_bounds(Context *context, const Op *loop, Value *allocatable)
{
    Place descriptor = place_of(context, allocatable);
    FOR_EACH_NESTED_OP (op, loop) {
        if (!op_is_load(op) || !fir_is_box(op->results[0].type))
            continue;
        Place loaded = loaded_place(context, op);
        if (places_may_overlap(&loaded, &descriptor))
            return true;
    }
    return false;
}

/* Makes a parallel loop of the last nest that has been built. */
static Op *loop_of_trial(const Trial *trial)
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

static Trial try_statement(Scheduler *scheduler, const Op *root, Op *statement)
{
    Trial trial = {
        .expander = expander_for(begin_analysis(scheduler), scheduler->module, scheduler->module),
        .statement = statement,
        .previous = statement->prev};
    Builder builder = builder_before(scheduler->context, statement);
    OpList copied = {0};
    trial.expander.reallocates = scheduler->is_for_cores && may_change_shape(statement);
    if (statement->result_count && has_plain_operands(statement))
        trial.result = emit_intrinsic(&trial.expander, &builder, statement);
    bool is_built = statement->result_count
                        ? trial.result != NULL
                        : !may_reallocate(scheduler, root, statement) &&
                              emit_fused(&trial.expander, &builder, statement, &copied);
    if (trial.expander.obstacle)
        trial.result = NULL;
    Op *loop = is_built && !trial.expander.obstacle ? loop_of_trial(&trial) : NULL;
    if (!loop || !inline_expressions(&trial, loop) ||
        (trial.expander.old_memory &&
         asks_for_bounds(scheduler->context, loop, op_operand(statement, SLOT_lhs))))
        return trial;
    while (copied.count)
        erase_if_unused(scheduler->brief, copied.items[--copied.count]);
    trial.loop = loop;
    return trial;
}

static void accept_trial(Trial *trial)
{
    if (trial->result)
        value_replace_uses(op_result(trial->statement, 0), trial->result);
    Builder builder = builder_before(trial->expander.context, trial->statement);
    if (trial->expander.old_memory)
        emit_free(&builder, trial->expander.old_memory);
    op_erase(trial->statement);
    VEC_FOR_EACH (expression, &trial->inlined)
        erase_if_unused(trial->expander.scratch, *expression);
}

static void abandon_trial(Trial *trial)
{
    while (trial->statement->prev != trial->previous)
        op_erase(trial->statement->prev);
}

/* One loop */

static bool always(const Access *write, void *user)
{
    (void)write, (void)user;
    return true;
}

static void expand(Scheduler *scheduler, Op *root, Op *op, const char *name, Statements *left)
{
    Trial trial = try_statement(scheduler, root, op);
    const Access *overlap = NULL;
    if (trial.loop && !trial.result) {
        LoopView view = loop_view_of(&trial.expander.analysis, trial.loop);
        overlap = find_dependence(&view, always, NULL).write;
    }
    if (trial.loop && !overlap) {
        accept_trial(&trial);
        loop_note(scheduler, trial.loop)->statement = name;
        return;
    }
    if (op_is(root, OP_ACC_KERNELS)) {
        ArrayStatement statement = {
            op, name,
            overlap ? place_name(scheduler->context, scheduler->arena, &overlap->place) : NULL};
        VEC_PUSH(scheduler->arena, left, statement);
    }
    abandon_trial(&trial);
}

/* Returns NULL for an op that is not to be expanded. */
static const char *statement_name(const Op *op, bool in_kernels)
{
    static const char *const reductions[] = {
        [OP_HLFIR_SUM] = "SUM",       [OP_HLFIR_PRODUCT] = "PRODUCT",
        [OP_HLFIR_MAXVAL] = "MAXVAL", [OP_HLFIR_MINVAL] = "MINVAL",
        [OP_HLFIR_COUNT] = "COUNT",   [OP_HLFIR_ANY] = "ANY",
        [OP_HLFIR_ALL] = "ALL",       [OP_HLFIR_DOT_PRODUCT] = "DOT_PRODUCT"};
    if (op_is(op, OP_HLFIR_ASSIGN))
        return hlfir_is_array(op_operand(op, SLOT_lhs)->type) ? "array assignment" : NULL;
    if (op_is(op, OP_HLFIR_WHERE) || op_is(op, OP_HLFIR_FORALL))
        return op_is(op, OP_HLFIR_WHERE) ? "WHERE" : "FORALL";
    OpCode code = op->info->code;
    return in_kernels && code < COUNT_OF(reductions) && reductions[code] &&
                   !is_expression(&op->results[0])
               ? reductions[code]
               : NULL;
}

/* These only pick elements, and become hlfir.elemental ops that a loop can take in. */
static void expand_rearrangement(Scheduler *scheduler, const Op *root, Op *op)
{
    if (!op_is(op, OP_HLFIR_TRANSPOSE) && !op_is(op, OP_HLFIR_CSHIFT))
        return;
    Trial trial = try_statement(scheduler, root, op);
    (trial.result ? accept_trial : abandon_trial)(&trial);
}

Statements expand_array_syntax(Scheduler *scheduler, Op *root)
{
    bool in_kernels = op_is(root, OP_ACC_KERNELS);
    OpList found = {0};
    Statements left = {0};
    for (Op *op = op_walk_next(root, root); op;) {
        if (statement_name(op, in_kernels))
            VEC_PUSH(scheduler->arena, &found, op);
        bool is_closed = op_in_dialect(op, DIALECT_HLFIR) || op_has(op, TRAIT_ACC_ATOMIC) ||
                         (op_is(op, OP_ACC_LOOP) &&
                          (loop_levels(op) & ON_VECTOR || !op_operands(op, SLOT_lower).count));
        Op *next = is_closed ? op_walk_past(op, root) : op_walk_next(op, root);
        expand_rearrangement(scheduler, root, op);
        op = next;
    }
    /* From the last, so that no new loop comes between a statement and its expressions. */
    while (found.count) {
        Op *op = found.items[--found.count];
        expand(scheduler, root, op, statement_name(op, in_kernels), &left);
    }
    return left;
}

/* Buffers */

/* Returns the result of its clause. */
static Value *emit_buffer(HostView *host, Type *element, Uses extents)
{
    Context *context = host->scheduler->context;
    Builder builder = builder_before(context, host->construct);
    Tuple sizes = {.rank = extents.count};
    int64_t open[MAX_RANK];
    for (uint32_t i = 0; i < sizes.rank; i++) {
        sizes.at[i] = emit_on_host(host, &builder, extents.items[sizes.rank - 1 - i].value);
        open[i] = DYNAMIC_SIZE;
    }
    Type *array = INTERN(context, .kind = KIND_FIR_ARRAY, .type = element, .ints = open,
                         .int_count = sizes.rank);
    Value *memory = emit_allocate(&builder, array, (Values){sizes.at, sizes.rank});
    Op *declare = build_op(&builder, OP_HLFIR_DECLARE, VALUES(memory, emit_shape(&builder, &sizes)),
                           TYPES(fir_wrap(context, KIND_FIR_BOX, array), memory->type));
    op_set_attr(declare, SLOT_uniq_name, attr_string(context, STR("buffer")));
    Op *entry = emit_data_entry(
        &builder,
        &(ImplicitClause){OP_ACC_CREATE, 0, op_result(declare, 0), STR("buffer"), NO_VALUES},
        host->construct);

    builder = builder_after(context, host->construct);
    emit_data_exit(&builder, entry);
    while (op_has(builder.before, TRAIT_ACC_EXIT))
        builder.before = builder.before->next;
    emit_free(&builder, memory);
    return op_result(entry, 0);
}

static void note_parallel(Scheduler *scheduler, Op *loop, const char *name)
{
    LoopNote *note = loop_note(scheduler, loop);
    note->statement = name;
    note->trips = FEW_TRIPS;
    note->writes_shared = true;
}

static bool can_size(HostView *host, const Op *loop)
{
    FOR_EACH_OPERAND (use, op_operands(loop, SLOT_upper))
        if (!host_can_compute(host, use->value))
            return false;
    return true;
}

/* Returns the buffer, or NULL. */
static Value *expand_through_buffer(HostView *host, Op *assign)
{
    Scheduler *scheduler = host->scheduler;
    Trial trial = try_statement(scheduler, host->construct, assign);
    if (!trial.loop || trial.expander.old_memory || !can_size(host, trial.loop)) {
        abandon_trial(&trial);
        return NULL;
    }
    const Block *body = op_region(trial.loop, 0)->first;
    Op *store = body->last->prev;
    Value *element = op_operand(store, SLOT_memref),
          *target = op_operand(element->def, SLOT_memref);
    Value *buffer = emit_buffer(host, element->type->type, op_operands(trial.loop, SLOT_upper));
    Tuple indices = {.rank = body->args.count};
    for (uint32_t i = 0; i < indices.rank; i++)
        indices.at[i] = block_arg(body, indices.rank - 1 - i);
    Builder builder = builder_before(scheduler->context, store);
    use_set(&store->operands[1], emit_element(&builder, buffer, &indices));
    note_parallel(scheduler, trial.loop, "array assignment, into a buffer");

    builder = builder_before(scheduler->context, assign);
    emit_assignment(&trial.expander, &builder, target, buffer);
    note_parallel(scheduler, loop_of_trial(&trial), "array assignment, from the buffer");
    accept_trial(&trial);
    return buffer;
}

/* Whether only the statement uses its expressions, so that they can go where it does. */
static bool owns_expressions(const Trial *trial, Map *owned)
{
    map_put(owned, trial->statement, trial->statement);
    VEC_FOR_EACH (expression, &trial->inlined) {
        if ((*expression)->block != trial->statement->block)
            continue;
        map_put(owned, *expression, *expression);
        FOR_EACH_USE (use, op_result(*expression, 0))
            if (op_is(use->op, OP_HLFIR_DESTROY) && use->op->block == trial->statement->block)
                map_put(owned, use->op, use->op);
    }
    VEC_FOR_EACH (expression, &trial->inlined)
        FOR_EACH_USE (use, op_result(*expression, 0))
            if (map_get(owned, *expression) &&
                !map_get(owned, op_ancestor_in(trial->statement->block, use->op)))
                return false;
    return true;
}

static bool expand_under_test(Scheduler *scheduler, const Op *root, Op *assign)
{
    Trial trial = try_statement(scheduler, root, assign);
    Map owned = {.arena = scheduler->brief};
    Value *apart = trial.loop && !trial.expander.old_memory && owns_expressions(&trial, &owned)
                       ? emit_are_apart(&trial.expander.analysis, trial.loop)
                       : NULL;
    if (!apart) {
        abandon_trial(&trial);
        return false;
    }
    Builder builder = builder_before(scheduler->context, trial.loop);
    Range outer = loop_range(trial.loop, 0);
    use_set(op_operands(trial.loop, SLOT_upper).items,
            emit_select(&builder, apart, outer.upper, emit_offset(&builder, outer.lower, -1)));
    note_parallel(scheduler, trial.loop, "array assignment, unless its sides overlap");

    builder = builder_before(scheduler->context, assign);
    Guard overlap = guard_begin(&builder, emit_negation(&builder, apart), NO_VALUES);
    FOR_EACH_OP (op, overlap.op->block)
        if (map_get(&owned, op))
            block_insert(builder.block, builder.before, op);
    guard_end(&builder, overlap, NO_VALUES);
    return true;
}

/* Threads would share the buffer, and under a condition the array may have no size to ask for. */
static bool is_only_in_sequential_loops(const Op *op, const Op *root)
{
    while ((op = op_parent(op)) != root)
        if (!op_is(op, OP_ACC_LOOP) || loop_is_parallel(op))
            return false;
    return true;
}

void buffer_array_assignments(Scheduler *scheduler, Op *root, Statements statements)
{
    HostView host = host_view_of(scheduler, root);
    ValueList buffers = {0};
    VEC_FOR_EACH (statement, &statements) {
        Op *op = statement->op;
        bool may_split = statement->overlap && op_is(op, OP_HLFIR_ASSIGN) &&
                         is_only_in_sequential_loops(op, root);
        Value *buffer = may_split ? expand_through_buffer(&host, op) : NULL;
        if (buffer)
            VEC_PUSH(scheduler->arena, &buffers, buffer);
        else if (may_split && expand_under_test(scheduler, root, op))
            continue;
        else if (statement->overlap)
            remark(scheduler, op, "%s: seq, because it may read what it writes to %s",
                   statement->name, statement->overlap);
        else
            remark(scheduler, op, "%s: seq, because it is not a plain operation on elements",
                   statement->name);
    }
    op_append_operands(scheduler->context, root, SLOT_data, (Values){buffers.items, buffers.count});
}
