/* Builds the guards of steps, and a barrier wherever a step may touch a pool that another thread
 * of its group has touched since the last one, and one of the two writes. */
#include "core/device/parts.h"
#include "core/device/threads/steps.h"
#include "core/pass/emit/control.h"
#include "core/pass/emit/slot.h"
#include "core/text/printer.h"

typedef struct Guarded {
    Threads *threads;
    Map inside; /* the step's own ops */
    Map needed; /* their results that later code uses */
    OpList ops;
} Guarded;

/* Later code gets a result either by repeating its op, or from the first thread. Returns those of
 * the second kind. */
static ValueList find_needed(Guarded *guarded)
{
    ValueList passed = {0};
    for (uint32_t i = guarded->ops.count; i--;) {
        Op *op = guarded->ops.items[i];
        for (uint32_t r = 0; r < op->result_count; r++) {
            Value *result = op_result(op, r);
            FOR_EACH_USE (use, result)
                if (!map_get(&guarded->inside, op_ancestor_in(op->block, use->op)))
                    map_put(&guarded->needed, result, result);
            if (!map_get(&guarded->needed, result))
                continue;
            if (!is_repeatable(op))
                VEC_PUSH(guarded->threads->scratch, &passed, result);
            for (uint32_t o = 0; is_repeatable(op) && o < op->operand_count; o++)
                map_put(&guarded->needed, op->operands[o].value, op);
        }
    }
    return passed;
}

static void hand_over(Guarded *guarded, Builder *builder, const Op *branch, Map *copies)
{
    VEC_FOR_EACH (at, &guarded->ops) {
        Op *op = *at;
        bool is_needed = false;
        for (uint32_t i = 0; i < op->result_count; i++)
            is_needed |= map_get(&guarded->needed, op_result(op, i)) != NULL;
        if (is_needed && is_repeatable(op))
            build_clone(builder, op, copies);
        for (uint32_t i = 0; is_needed && i < op->result_count; i++)
            FOR_EACH_USE (use, op_result(op, i))
                if (!op_contains(branch, use->op))
                    use_set(use, value_copy(copies, use->value));
    }
}

/* Leaves the step to the first `runner` of its group. */
static bool emit_guard(Threads *threads, const GroupStep *step, Group runner)
{
    Context *context = threads->context;
    Map empty = {.arena = threads->scratch}, copies = empty;
    Guarded guarded = {threads, .inside = empty, .needed = empty};
    Builder builder = builder_after(context, step->last);
    for (Op *op = step->first; op != builder.before; op = op->next) {
        if (is_fixed_stack_slot(op))
            continue;
        map_put(&guarded.inside, op, op);
        VEC_PUSH(threads->scratch, &guarded.ops, op);
    }
    ValueList passed = find_needed(&guarded), parts = {0};
    VEC_FOR_EACH (value, &passed) {
        Parts list;
        if (!parts_of(context, (*value)->type, &list))
            return error_at_op(context, (*value)->def,
                               "device code cannot pass a value of type '%s' between threads",
                               attr_text(context, (*value)->type));
        for (uint32_t i = 0; i < list.count; i++)
            VEC_PUSH(threads->scratch, &parts, emit_zero_part(&builder, list.items[i].type));
    }

    Values words = {parts.items, parts.count};
    Op *branch = if_begin(&builder, emit_is_first(threads, &builder, step->group, runner), words);
    VEC_FOR_EACH (op, &guarded.ops)
        block_insert(builder.block, NULL, *op);
    uint32_t *starts = NEW_ARRAY(threads->scratch, uint32_t, passed.count + 1);
    for (uint32_t i = 0; i < passed.count; i++) {
        Value *own[MAX_PARTS];
        uint32_t count = emit_split(&builder, passed.items[i], own).count;
        for (uint32_t k = 0; k < count && starts[i] + k < words.count; k++)
            words.items[starts[i] + k] = own[k];
        starts[i + 1] = starts[i] + count;
    }
    if_end(&builder, branch, words);

    emit_broadcast(threads, &builder, step->group, words);
    for (uint32_t i = 0; i < passed.count; i++)
        map_put(&copies, passed.items[i],
                emit_join(&builder, passed.items[i]->type, words.items + starts[i]));
    hand_over(&guarded, &builder, branch, &copies);
    return true;
}

static bool collide(Traffic earlier, Traffic later)
{
    return later.writes & (earlier.reads | earlier.writes) || later.reads & earlier.writes;
}

static Activity joined(Activity activity, Activity more, PoolSet within)
{
    activity.any.reads |= more.any.reads & within;
    activity.any.writes |= more.any.writes & within;
    activity.first.reads |= more.first.reads & within;
    activity.first.writes |= more.first.writes & within;
    return activity;
}

/* What one pass through a step's blocks can leave for the next. A parallel loop's iterations have
 * nothing in common but the storage of the group that runs them, which in a routine may be its
 * caller's. */
static PoolSet carried_pools(const Threads *threads, const GroupStep *step)
{
    if (threads->kernel && map_get(&threads->partitioned, step->first))
        return OWNED_POOLS;
    bool runs_one_block =
        step->inner.count == 1 || op_is(step->first, OP_FIR_IF) || op_is(step->first, OP_SCF_IF);
    return runs_one_block && !op_has(step->first, TRAIT_LOOP) ? 0 : ~(PoolSet)0;
}

/* `pending` is what has happened since the last barrier. */
static bool emit_list(Threads *threads, GroupStep *steps, Activity pending)
{
    bool succeeded = true;
    for (GroupStep *step = steps; step; step = step->next) {
        const Activity *own = &step->activity;
        if (step->kind != STEP_CONTROL &&
            (collide(pending.any, own->any) || collide(pending.any, own->first) ||
             collide(pending.first, own->any))) {
            Builder builder = builder_before(threads->context, step->first);
            emit_barrier(threads, &builder, step->group);
            pending = (Activity){0};
        }
        VEC_FOR_EACH (inner, &step->inner)
            succeeded &= emit_list(threads, *inner,
                                   step->kind == STEP_CONTROL
                                       ? joined(pending, *own, carried_pools(threads, step))
                                       : (Activity){0});
        pending = joined(pending, *own, ~(PoolSet)0);

        threads->synchronizes |= step->calls_routine;
        if (step->is_guarded)
            succeeded &= emit_guard(threads, step, GROUP_THREAD);
        else if (step->calls_routine && step->group == GROUP_GANG && threads->levels & ON_WORKER &&
                 call_levels(threads->context, step->first) == ON_VECTOR)
            succeeded &= emit_guard(threads, step, GROUP_WORKER);
    }
    return succeeded;
}

bool emit_steps(Threads *threads, GroupStep *steps)
{
    return emit_list(threads, steps, (Activity){0});
}
