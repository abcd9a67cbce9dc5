/* Decides for each loop whether it may run in parallel, from the outermost inward. */
#include "core/device/schedule/analysis/dependence.h"
#include "core/device/schedule/scalars.h"
#include "core/dialect/acc/acc.h"
#include "core/memory/calls.h"
#include "core/pass/emit/loop_control.h"
#include "core/pass/loop_tiling.h"
#include "core/pass/query/library_names.h"
#include "core/pass/query/symbol_uses.h"

/* Where a loop stands. */
typedef struct Setting {
    Op *root;
    Levels open; /* not named by the loops around it */
    uint32_t depth;
    bool in_parallel_loop;
} Setting;

typedef struct Judgement {
    Scheduler *scheduler;
    Op *root;
    LoopView view;
    ScalarPlans plans;
    VEC(Place) privatized;   /* by the clauses around the loop, as their originals */
    bool has_private_target; /* a pointer may lead to a copy that one of those clauses makes */
} Judgement;

static const ScalarPlan *plan_for(const Judgement *judgement, const Place *place)
{
    return map_get(&judgement->plans.by_root, place->root);
}

static bool is_untreated(const Access *write, void *judgement)
{
    const ScalarPlan *plan = plan_for(judgement, &write->place);
    return !plan || plan->treatment == TREAT_AS_MEMORY;
}

/* On a GPU a STOP fails the whole launch, whichever iteration comes to it first. */
static bool may_keep_order(const Access *write, void *user)
{
    const Judgement *judgement = user;
    const Attr *callee =
        judgement->scheduler->is_for_cores ? NULL : op_attr(write->op, SLOT_callee);
    return is_untreated(write, user) &&
           !(callee && entry_stops(runtime_entry(symbol_leaf(callee)->str)));
}

static bool is_private(const Judgement *judgement, const Place *place)
{
    return is_private_outside(judgement->scheduler->context, judgement->root, place);
}

/* Where a clause names a section or a component, flang's code goes on naming the original. */
static void find_privatized(Judgement *judgement)
{
    Scheduler *scheduler = judgement->scheduler;
    for (Op *around = judgement->view.loop; around != judgement->root;) {
        around = op_parent(around);
        FOR_EACH_OPERAND (use, op_all_operands(around)) {
            const Op *entry = use->value->def;
            if (!acc_is_private_entry(entry))
                continue;
            judgement->has_private_target |= address_is_target(scheduler->context, use->value);
            if (op_is(entry, OP_ACC_REDUCTION))
                continue;
            Place place = place_of(scheduler->context, acc_entry_var(entry));
            if (op_operands(entry, SLOT_bounds).count || place_has_part(&place, PART_COMPONENT))
                VEC_PUSH(scheduler->brief, &judgement->privatized, place);
        }
    }
}

/* Through a pointer that device code may have set: a callee's, or a local one. */
static bool may_point_at_copy(const Judgement *judgement, const Place *place)
{
    return judgement->has_private_target && place_has_part(place, PART_POINTED) &&
           (place->origin == ORIGIN_OUTSIDE ||
            (place->origin == ORIGIN_LOCAL && op_contains(judgement->root, place->variable->def)));
}

static bool may_be_private(const Judgement *judgement, const Place *place)
{
    VEC_FOR_EACH (original, &judgement->privatized) {
        /* A clause on a pointer is on its target, which does not overlap the pointer itself. */
        Place holder = *place;
        holder.count = place->count < original->count ? place->count : original->count;
        holder.element = NULL;
        holder.shallow = false;
        if (original->root == place->root && places_may_overlap(original, &holder))
            return true;
    }
    return is_private(judgement, place) || may_point_at_copy(judgement, place);
}

static bool is_private_array(const Access *write, void *judgement)
{
    return !place_is_scalar(&write->place) && may_be_private(judgement, &write->place);
}

static const char *explain(Judgement *judgement, Dependence dependence)
{
    Scheduler *scheduler = judgement->scheduler;
    Context *context = scheduler->context;
    Arena *arena = scheduler->arena;
    const Access *write = dependence.write, *other = dependence.other;
    if (!other)
        return "it has too many accesses to analyze";
    const Access *obscure = write->place.root == write->op   ? write
                            : other->place.root == other->op ? other
                                                             : NULL;
    const Op *callee = obscure ? symbol_used_by(context, obscure->op) : NULL;
    if (callee)
        return arena_format(arena, "it calls '%.*s'", STR_ARGS(called_name(obscure->op))).data;
    if (obscure)
        return arena_format(arena, "'%.*s' may have any effect", STR_ARGS(obscure->op->info->name))
            .data;
    const char *name = place_name(context, arena, &write->place);
    const char *other_name = place_name(context, arena, &other->place);
    const ScalarPlan *plan = plan_for(judgement, &write->place);
    bool is_namesake = strcmp(name, other_name) == 0;
    if (!is_namesake || write->place.root != other->place.root)
        return arena_format(arena, "%s may overlap %s", name,
                            is_namesake ? "other memory" : other_name)
            .data;
    if (!plan || plan->scalar->is_aliased || plan->scalar->is_atomic)
        return arena_format(arena, "iterations may depend on each other through %s", name).data;
    return arena_format(arena,
                        plan->scalar->is_exposed
                            ? "%s carries a value from one iteration to the next"
                            : "the last value of %s may be needed",
                        name)
        .data;
}

/* A scalar that each iteration of a `kernels` loop sets and then reads, and of which there can be
 * no copy; or NULL. With no clause it is shared, but its author hardly meant a race. */
static const Place *shared_temporary(const Judgement *judgement)
{
    if (!op_is(judgement->root, OP_ACC_KERNELS))
        return NULL;
    VEC_FOR_EACH (plan, &judgement->plans.list) {
        const Scalar *scalar = (*plan)->scalar;
        if ((*plan)->treatment != TREAT_AS_MEMORY || scalar->is_atomic || scalar->is_exposed ||
            is_private(judgement, &scalar->place))
            continue;
        bool is_set = false, is_read = false;
        VEC_FOR_EACH (access, &scalar->uses) {
            is_set |= stored_scalar(access->op) != NULL;
            is_read |= access->reads;
        }
        if (is_set && is_read)
            return &scalar->place;
    }
    return NULL;
}

static void note_result(Judgement *judgement, LoopNote *note, const Place *variable)
{
    note->writes_shared |= place_may_leave_copy(variable) || may_point_at_copy(judgement, variable);
    if (!may_be_private(judgement, variable))
        note->writes_shared = true;
    else if (!place_is_scalar(variable))
        note->writes_private_array = true;
    else if (is_read_later(judgement->scheduler, variable, judgement->view.loop))
        note->leaves_private_scalar = true;
}

static void note_writes(Judgement *judgement, LoopNote *note)
{
    LoopView *view = &judgement->view;
    find_privatized(judgement);
    bool reuses_target = false;
    VEC_FOR_EACH (access, &view->effects.accesses) {
        const Place *place = &access->place;
        if (!access->writes || is_iteration_private(view, place))
            continue;
        const ScalarPlan *plan = plan_for(judgement, place);
        bool is_carried = is_untreated(access, judgement) || plan->treatment == TREAT_AS_OWN ||
                          plan->treatment == TREAT_AS_KEPT;
        reuses_target |= plan && plan->is_pointed_at && plan->treatment == TREAT_AS_MEMORY &&
                         is_private(judgement, place);
        if (place_is_scalar(place) && is_carried && is_private(judgement, place))
            note->carries_private_scalar = true;
        else if (!plan || plan->treatment != TREAT_AS_DEAD)
            note_result(judgement, note, place);
    }
    note->reuses_private_memory =
        reuses_target ||
        (note->writes_private_array && find_dependence(view, is_private_array, judgement).write);
    FOR_EACH_OPERAND (use, op_operands(view->loop, SLOT_reductions)) {
        Place place = place_of(view->analysis->context, acc_entry_var(use->value->def));
        note_result(judgement, note, &place);
    }
}

/* Returns why the loop cannot run in parallel, or NULL after it has been made ready to. */
static const char *make_parallel(Scheduler *scheduler, Op *loop, const Setting *setting)
{
    Analysis analysis = begin_analysis(scheduler);
    Judgement judgement = {scheduler, setting->root, .view = loop_view_of(&analysis, loop)};
    LoopNote *note = loop_note(scheduler, loop);
    note->trips = trips_up_to(&judgement.view, FEW_TRIPS);
    if (setting->in_parallel_loop && !note->shares_work && note->trips < FEW_TRIPS)
        return "it has few trips";

    VEC_FOR_EACH (access, &judgement.view.effects.accesses)
        note->stores_shared |=
            access->writes && !access->atomic && access->place.root != access->op &&
            (place_may_leave_copy(&access->place) ||
             (access->place.origin != ORIGIN_COPY && !is_private(&judgement, &access->place)));
    bool is_asserted = loop_is_parallel(loop);
    judgement.plans = plan_scalars(scheduler, setting->root, &judgement.view, is_asserted);
    Dependence dependence = {0};
    if (!is_asserted)
        dependence = find_dependence(&judgement.view, may_keep_order, &judgement);
    if (dependence.write)
        return explain(&judgement, dependence);
    const Place *temporary = is_asserted ? shared_temporary(&judgement) : NULL;
    if (temporary)
        return arena_format(scheduler->arena, "its iterations share %s, which is not private",
                            place_name(scheduler->context, scheduler->arena, temporary))
            .data;

    note_writes(&judgement, note);
    for (uint32_t i = 0; i < note->dimensions.count && i < MOST_NESTED_LOOPS; i++)
        note->dimensions.items[i].weight = unit_stride_weight(&judgement.view, i);
    apply_scalar_plans(scheduler, &judgement.view, &judgement.plans);
    loop_set_mode(scheduler->context, loop, SLOT_independent);
    return NULL;
}

/* Returns why the loop is not worth analyzing, or NULL. */
static const char *obstacle(const Op *loop, const Setting *setting)
{
    if (op_is(setting->root, OP_ACC_SERIAL))
        return "it is in a serial construct";
    if (op_attr(loop, SLOT_seq))
        return "";
    if (!setting->open)
        return "no level is left for it";
    if (!op_operands(loop, SLOT_lower).count)
        return op_attr(loop, SLOT_unstructured) ? "its trips cannot be counted beforehand"
                                                : "it has no induction variable";
    if (setting->depth >= MOST_NESTED_LOOPS)
        return "it is nested too deeply to analyze";
    return NULL;
}

/* A core does best with whole rows, unless the nest also runs across memory or has loops inside. */
static bool gains_from_tiles(Scheduler *scheduler, Op *loop)
{
    const LoopNote *note = loop_note(scheduler, loop);
    bool gains = !scheduler->is_for_cores;
    for (uint32_t i = 0; i + 1 < note->dimensions.count; i++)
        gains |= note->dimensions.items[i].weight != 0;
    FOR_EACH_NESTED_OP (op, loop)
        gains |= op_has(op, TRAIT_LOOP);
    return gains;
}

static bool tile(Scheduler *scheduler, Op *loop)
{
    if (!loop_tile(scheduler->pass, loop, DEFAULT_TILE_SIZE))
        return false;
    if (op_operands(loop, SLOT_tile_values).count)
        return true;
    LoopNote *elements = loop_note(scheduler, loop), *tiles = loop_note(scheduler, op_parent(loop));
    *tiles = *elements;
    memset(&tiles->dimensions, 0, sizeof tiles->dimensions);
    tiles->statement = "loop over tiles";
    tiles->clauses = NULL;
    tiles->counts_tiles = elements->is_tiled = true;
    return true;
}

static bool decide_inside(Scheduler *scheduler, Op *parent, const Setting *setting);

static bool decide_loop(Scheduler *scheduler, Op *loop, Setting setting)
{
    const char *reason = obstacle(loop, &setting);
    if (!reason) {
        reason = make_parallel(scheduler, loop, &setting);
        setting.depth++;
    }
    if (reason) {
        loop_note(scheduler, loop)->reason = reason;
        loop_set_mode(scheduler->context, loop, SLOT_seq);
    } else {
        /* In `kernels` the loops of a nest may all name the same levels: see merge.c. */
        Levels named = loop_levels(loop);
        bool may_merge = op_is(setting.root, OP_ACC_KERNELS) && named & ON_ANY_GANG;
        setting.open &= may_merge ? ON_ANY_LEVEL : levels_inside(named);
        setting.in_parallel_loop = true;
    }
    bool succeeded = decide_inside(scheduler, loop, &setting);
    if (!reason && op_operands(loop, SLOT_tile_values).count && gains_from_tiles(scheduler, loop))
        succeeded &= tile(scheduler, loop);
    loop_remove_clause(scheduler->context, loop, SLOT_tile_values);
    return succeeded;
}

static bool decide_inside(Scheduler *scheduler, Op *parent, const Setting *setting)
{
    bool succeeded = true;
    FOR_EACH_REGION (region, parent)
        FOR_EACH_BLOCK (block, region)
            FOR_EACH_OP (op, block)
                succeeded &= op_is(op, OP_ACC_LOOP) ? decide_loop(scheduler, op, *setting)
                                                    : decide_inside(scheduler, op, setting);
    return succeeded;
}

bool decide_loops(Scheduler *scheduler, Op *root, Levels open)
{
    return decide_inside(scheduler, root, &(Setting){root, .open = open});
}
