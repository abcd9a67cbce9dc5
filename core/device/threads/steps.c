/* Decides which storage a group shares, and so which steps only its first thread may run.
 *
 * Storage starts out with a copy for each thread. It must be shared once narrower groups write it,
 * and once a guarded step does, since only one copy would change. A step is guarded if it writes
 * anything shared. The two rules feed each other until nothing changes. */
#include "core/device/threads/steps.h"

#include "core/device/parts.h"
#include "core/dialect/fir/types.h"
#include "core/pass/emit/slot.h"
#include "core/pass/query/symbol_uses.h"

enum {
    OWNED_BITS = 16
};

typedef struct Planner {
    Threads *threads;
    Memory *memory;
    Map together; /* ops that hold a scope or a call that the whole group must reach */
    VEC(GroupStep *) leaves;
    VEC(Pool *) pending;
    uint32_t owned_count;
    bool failed;
} Planner;

bool is_repeatable(const Op *op)
{
    return op_only_computes(op) || op_is(op, OP_FIR_REBOX_ASSUMED_RANK);
}

static void find_together(Planner *planner)
{
    Threads *threads = planner->threads;
    FOR_EACH_NESTED_OP (op, threads->function) {
        bool is_call = is_group_call(op) || call_levels(threads->context, op);
        if (!is_call && !map_get(&threads->scopes, op))
            continue;
        for (Op *at = is_call ? op : op_parent(op);
             at != threads->function && !map_get(&planner->together, at); at = op_parent(at))
            map_put(&planner->together, at, at);
    }
}

static Scope *scope_of(const Planner *planner, const Op *op, Scope *around)
{
    Scope *own = map_get(&planner->threads->scopes, op);
    return own ? own : around;
}

/* The last op of the block that needs a result of `op` that no thread can pass to another, such as
 * an array expression. NULL if there is a use in another block. */
static Op *last_private_use(Op *op)
{
    Op *last = op;
    for (uint32_t i = 0; i < op->result_count && !is_repeatable(op); i++) {
        Type *type = op->results[i].type;
        /* flang wants a call that gives a descriptor next to the op that saves it. */
        if (!op_is(op, OP_HLFIR_ASSOCIATE) && !(op_is_call(op) && fir_is_box(type)) &&
            has_parts(type))
            continue;
        FOR_EACH_USE (use, &op->results[i]) {
            Op *user = op_ancestor_in(op->block, use->op);
            if (!user)
                return NULL;
            last = user->order > last->order ? user : last;
        }
    }
    return last;
}

/* A plain step lasts as long as such values do, if nothing that needs all threads comes between. */
static Op *plain_step_end(const Planner *planner, Op *first, Scope *around, Scope *scope)
{
    Op *last = first;
    for (Op *op = first;; op = op->next) {
        Op *needed = last_private_use(op);
        bool is_dynamic_slot = op_is(op, OP_FIR_ALLOCA) && !is_fixed_stack_slot(op);
        if (!needed || op_has(op, TRAIT_TERMINATOR) || map_get(&planner->together, op) ||
            is_dynamic_slot || scope_of(planner, op, around) != scope)
            return first;
        last = needed->order > last->order ? needed : last;
        if (op == last)
            return last;
    }
}

static void make_leaf(Planner *planner, GroupStep *step)
{
    for (Op *top = step->first; top && top != step->last->next; top = top->next)
        for (Op *op = top; op; op = op_walk_next(op, top)) {
            add_touches(planner->memory, op, &step->touches);
            if (!step->calls_routine && !planner->threads->is_alone &&
                call_levels(planner->threads->context, op))
                planner->failed = !error_at_op(planner->threads->context, op,
                                               "a gang, worker or vector routine cannot be called "
                                               "where a vector lane runs alone");
        }
    VEC_PUSH(planner->threads->scratch, &planner->leaves, step);
}

static GroupStep *find_steps(Planner *planner, Op *first, Op *end, Scope *around, Scope *scope);

static void find_inner_steps(Planner *planner, GroupStep *step, Scope *scope)
{
    FOR_EACH_REGION (region, step->first)
        FOR_EACH_BLOCK (block, region) {
            block_number_ops(block);
            VEC_PUSH(planner->threads->scratch, &step->inner,
                     find_steps(planner, block->first, NULL, scope, scope));
        }
}

/* `around` is the scope of the block, and `scope` that of the group whose steps these are. */
static GroupStep *find_steps(Planner *planner, Op *first, Op *end, Scope *around, Scope *scope)
{
    Arena *scratch = planner->threads->scratch;
    GroupStep *steps = NULL, **link = &steps;
    for (Op *op = first; op != end;) {
        GroupStep *step = NEW(scratch, GroupStep);
        *step = (GroupStep){.group = scope->group, .first = op, .last = op};
        Scope *own = scope_of(planner, op, around);
        if (own != scope) {
            step->kind = STEP_SPREAD;
            while (step->last->next != end && scope_of(planner, step->last->next, around) == own)
                step->last = step->last->next;
            if (own->group > GROUP_THREAD)
                VEC_PUSH(scratch, &step->inner,
                         find_steps(planner, op, step->last->next, around, own));
        } else if (call_levels(planner->threads->context, op)) {
            step->kind = STEP_SPREAD;
            step->calls_routine = true;
        } else if (op->region_count && map_get(&planner->together, op)) {
            step->kind = STEP_CONTROL;
            find_inner_steps(planner, step, scope);
        } else {
            step->last = plain_step_end(planner, op, around, scope);
        }
        op = step->last->next;
        if (!step->inner.count)
            make_leaf(planner, step);
        if (step->inner.count || step->touches.count || step->calls_routine) {
            *link = step;
            link = &step->next;
        }
    }
    return steps;
}

static void share(Planner *planner, Pool *pool)
{
    if (pool->is_shared)
        return;
    pool->is_shared = true;
    if (pool->owner > GROUP_THREAD)
        pool->set |= (PoolSet)1 << (63 - planner->owned_count++ % OWNED_BITS);
    VEC_PUSH(planner->threads->scratch, &planner->pending, pool);
}

static void guard(Planner *planner, GroupStep *step)
{
    if (step->is_guarded)
        return;
    step->is_guarded = true;
    VEC_FOR_EACH (touch, &step->touches)
        if (touch_changes(touch))
            share(planner, touch->pool);
    /* The other threads will be given the first one's addresses. */
    for (Op *op = step->first; op != step->last->next; op = op->next)
        for (uint32_t i = 0; i < op->result_count; i++)
            if (is_address_type(op->results[i].type) && !is_repeatable(op) &&
                !is_fixed_stack_slot(op) && !op_is(op, OP_HLFIR_ASSOCIATE))
                share(planner, pool_of(planner->memory, &op->results[i]));
}

static void decide_sharing(Planner *planner)
{
    VEC_FOR_EACH (leaf, &planner->leaves) {
        GroupStep *step = *leaf;
        Group writer = step->kind == STEP_PLAIN ? step->group : GROUP_THREAD;
        VEC_FOR_EACH (touch, &step->touches) {
            if (!touch_changes(touch))
                continue;
            touch->pool->is_written = true;
            if (writer < touch->pool->owner)
                share(planner, touch->pool);
            if (writer > GROUP_THREAD)
                VEC_PUSH(planner->threads->scratch, &touch->pool->writers, step);
        }
    }
    VEC_FOR_EACH (pool, &planner->memory->all)
        if (!(*pool)->same && ((*pool)->is_outside || (*pool)->must_be_shared))
            share(planner, *pool);
    while (planner->pending.count) {
        Pool *pool = planner->pending.items[--planner->pending.count];
        VEC_FOR_EACH (writer, &pool->writers)
            guard(planner, *writer);
        if (pool->pointee)
            share(planner, pool_root(pool->pointee));
    }
}

static void add_traffic(Traffic *total, Traffic more)
{
    total->reads |= more.reads;
    total->writes |= more.writes;
}

static Activity sum_activity(GroupStep *steps)
{
    Activity total = {0};
    for (GroupStep *step = steps; step; step = step->next) {
        Activity *own = &step->activity;
        Traffic *traffic = step->is_guarded ? &own->first : &own->any;
        VEC_FOR_EACH (touch, &step->touches)
            *(touch_changes(touch) ? &traffic->writes : &traffic->reads) |=
                touch->pool->is_shared ? touch->pool->set : 0;
        if (step->calls_routine)
            traffic->writes |= ROUTINE_LOCALS;
        VEC_FOR_EACH (inner, &step->inner) {
            Activity part = sum_activity(*inner);
            add_traffic(&own->any, part.any);
            /* The first thread of a narrower group is just any thread of this one. */
            add_traffic(step->kind == STEP_SPREAD ? &own->any : &own->first, part.first);
        }
        add_traffic(&total.any, own->any);
        add_traffic(&total.first, own->first);
    }
    return total;
}

bool plan_steps(Memory *memory, GroupStep **steps)
{
    Threads *threads = memory->threads;
    Planner planner = {threads, memory, .together = {.arena = threads->scratch}};
    GroupStep *root = *steps = NEW(threads->scratch, GroupStep);
    *root = (GroupStep){STEP_CONTROL, threads->base.group, .first = threads->function,
                        .last = threads->function};
    if (root->group > GROUP_THREAD) {
        find_together(&planner);
        find_inner_steps(&planner, root, &threads->base);
    } else {
        root->kind = STEP_SPREAD;
        make_leaf(&planner, root);
    }
    decide_sharing(&planner);
    sum_activity(root);
    return !planner.failed;
}
