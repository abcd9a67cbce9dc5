/* Decides which constructs become several launches.
 *
 * `kernels` must give the result of running its code in order. `parallel` need not: its gangs do
 * not wait for each other between loops. But if it names no gang anywhere, programs that work on a
 * host expect that result too, and splitting it in the same way gives it to them. */
#include "core/device/schedule/split/parts.h"
#include "core/dialect/acc/acc.h"
#include "core/pass/emit/recast.h"

static Op *replace_kernels(Scheduler *scheduler, Op *kernels)
{
    Builder builder = builder_before(scheduler->context, kernels);
    bool is_parallel = needs_threads(scheduler, kernels, kernels);
    Op *construct =
        build_like(&builder, is_parallel ? OP_ACC_PARALLEL : OP_ACC_SERIAL, kernels, NO_TYPES);
    construct->extra = kernels->extra;
    region_take_blocks(op_region(construct, 0), op_region(kernels, 0));
    FOR_EACH_BLOCK (block, op_region(construct, 0)) {
        if (!op_is(block->last, OP_ACC_TERMINATOR))
            continue;
        builder = builder_at_end(scheduler->context, block, block->last);
        op_erase(block->last);
        build_op(&builder, OP_ACC_YIELD, NO_VALUES, NO_TYPES);
    }
    op_erase(kernels);
    return construct;
}

typedef struct Sharing {
    const Op *loop; /* the only one that uses the variable, or the construct */
    bool is_written;
} Sharing;

typedef struct Survey {
    Scheduler *scheduler;
    Analysis analysis;
    Op *construct;
    Map by_root;
    AccessList accesses;
    bool names_gangs;
    bool needs_order;   /* a shared variable is written, and not within one run of one loop */
    bool orders_scalar; /* such a variable is a scalar */
} Survey;

static void survey_access(Survey *survey, const Access *access, const Op *loop)
{
    const Place *place = &access->place;
    if (place->origin == ORIGIN_COPY || place->root == access->op ||
        (place->origin == ORIGIN_LOCAL && op_contains(survey->construct, place->variable->def)))
        return;
    void **slot = map_slot(&survey->by_root, place->root);
    if (!*slot) {
        *slot = NEW(survey->analysis.arena, Sharing);
        ((Sharing *)*slot)->loop = loop;
    }
    Sharing *sharing = *slot;
    if (sharing->loop != loop)
        sharing->loop = survey->construct;
    sharing->is_written |= access->writes;
    if (sharing->is_written && sharing->loop == survey->construct) {
        survey->needs_order = true;
        survey->orders_scalar |= place_is_scalar(place);
    }
}

/* `loop` is the outermost that shares work, the construct if that is repeated, or NULL. */
static void survey_op(Survey *survey, Op *op, const Op *loop)
{
    if (op_has(op, TRAIT_LOOP) && !loop)
        loop = loop_is_parallel(op) && loop_note(survey->scheduler, op)->shares_work
                   ? op
                   : survey->construct;
    survey->names_gangs |=
        (op_is(op, OP_ACC_LOOP) ? loop_levels(op) : called_levels(survey->scheduler, op)) &
        ON_ANY_GANG;
    survey->accesses.count = 0;
    op_accesses(&survey->analysis, op, &survey->accesses);
    VEC_FOR_EACH (access, &survey->accesses)
        if (!op_is_load(op) || !is_address_type(op->results[0].type)) /* not of a descriptor */
            survey_access(survey, access, loop ? loop : survey->construct);
    FOR_EACH_REGION (region, op)
        FOR_EACH_BLOCK (block, region)
            FOR_EACH_OP (nested, block)
                survey_op(survey, nested, loop);
}

static Survey survey_parallel(Scheduler *scheduler, Op *construct)
{
    Survey survey = {scheduler, begin_analysis(scheduler), construct,
                     .by_root = {.arena = scheduler->brief}};
    FOR_EACH_BLOCK (block, op_region(construct, 0))
        FOR_EACH_OP (op, block)
            survey_op(&survey, op, NULL);
    return survey;
}

static Launches one_launch(Scheduler *scheduler, Op *construct, GangUse gangs)
{
    Launches launches = {0};
    VEC_PUSH(scheduler->arena, &launches, (Launch){construct, gangs});
    return launches;
}

Launches split_construct(Scheduler *scheduler, Op *construct)
{
    bool is_kernels = op_is(construct, OP_ACC_KERNELS);
    if (!is_kernels) {
        Survey survey = survey_parallel(scheduler, construct);
        /* A late gang must not take a bound from what the others have already reduced. */
        bool changes_bound = op_attr(construct, SLOT_combined) && survey.orders_scalar;
        if ((survey.names_gangs && !changes_bound) || !survey.needs_order)
            return one_launch(scheduler, construct,
                              survey.needs_order ? GANGS_AS_WRITTEN : GANGS_BY_DIRECTIVES);
    }
    SplitPlan plan = plan_split(scheduler, construct);
    bool is_sole = is_sole_nest(&plan);
    if (is_kernels && scheduler->is_for_cores && !is_sole &&
        needs_threads(scheduler, construct, construct) && can_carry_out(&plan))
        return split_in_place(&plan);
    bool may_split = is_kernels || !op_operands(construct, SLOT_num_gangs).count;
    if (may_split && !is_sole && plan.nest_count && can_carry_out(&plan))
        return carry_out_split(&plan);
    if (is_kernels)
        return one_launch(scheduler, replace_kernels(scheduler, construct),
                          is_sole ? GANGS_FOR_NEST : GANGS_UNUSED);
    return one_launch(scheduler, construct, is_sole ? GANGS_FOR_SOLE_LOOP : GANGS_AS_WRITTEN);
}
