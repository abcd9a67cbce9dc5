#include "core/device/schedule/split/plan.h"

#include "core/dialect/acc/acc.h"
#include "core/dialect/builtin/shaped.h"
#include "core/dialect/fir/types.h"
#include "core/pass/query/acc_loops.h"
#include "core/pass/query/fortran.h"

enum {
    MOST_REMADE_OPS = 512 /* for one value */
};

typedef struct PlanStep {
    Op *op;
    uint32_t index, last_use;
    uint32_t cost; /* of remaking it; 0 if it cannot be */
    bool follows_cut;
} PlanStep;

bool is_scalar_slot(const Op *op)
{
    if (!op_is(op, OP_FIR_ALLOCA) && !op_is(op, OP_MEMREF_ALLOCA))
        return false;
    const Type *type = op->results[0].type;
    return !op->operand_count && !type->int_count && !memref_layout(type) && !memref_space(type) &&
           is_fortran_scalar(type->type);
}

bool can_remake(const SplitPlan *plan, const Op *op)
{
    const PlanStep *step = map_get(&plan->steps, op);
    return step && step->cost;
}

static bool gives_only_scalars(const Op *op)
{
    for (uint32_t i = 0; i < op->result_count; i++)
        if (!is_fortran_scalar(op->results[i].type))
            return false;
    return true;
}

static uint32_t remaking_cost(SplitPlan *plan, Op *op)
{
    if (op_is_load(op)) {
        Place place = loaded_place(plan->host.scheduler->context, op);
        if (construct_may_write(&plan->host, &place))
            return 0;
    } else if (!op_only_computes(op) && !acc_is_private_entry(op) && !is_scalar_slot(op)) {
        return 0;
    }
    uint32_t cost = 1;
    FOR_EACH_OPERAND (use, op_all_operands(op)) {
        const PlanStep *step = use->value->def ? map_get(&plan->steps, use->value->def) : NULL;
        if (step && !step->cost && !gives_only_scalars(step->op))
            return 0;
        if (step && (cost += step->cost) > MOST_REMADE_OPS)
            return 0;
    }
    return cost;
}

/* Has an entry for the terminator too. */
static PlanStep *study_block(SplitPlan *plan, Block *block, uint32_t *count)
{
    Arena *arena = plan->host.scheduler->arena;
    FOR_EACH_OP (op, block)
        ++*count;
    PlanStep *steps = NEW_ARRAY(arena, PlanStep, *count);
    uint32_t index = 0, held_until = 0;
    FOR_EACH_OP (op, block) {
        steps[index] = (PlanStep){op, index, .cost = remaking_cost(plan, op)};
        map_put(&plan->steps, op, &steps[index]);
        for (const Op *nested = op; nested; nested = op_walk_next(nested, op))
            FOR_EACH_OPERAND (use, op_all_operands(nested))
                if (use->value->def && use->value->def->block == block)
                    ((PlanStep *)map_get(&plan->steps, use->value->def))->last_use = index;
        index++;
    }
    for (PlanStep *step = steps; step != steps + *count; step++) {
        step->follows_cut = !step->index || held_until < step->index;
        if (!step->cost && !gives_only_scalars(step->op) && step->last_use > held_until)
            held_until = step->last_use;
    }
    return steps;
}

/* The first op of the nest's piece, or NULL if there is nowhere to cut. */
static const PlanStep *start_of_nest(SplitPlan *plan, const PlanStep *earliest,
                                     const PlanStep *nest)
{
    Analysis analysis = begin_analysis(plan->host.scheduler);
    Effects effects = effects_of(&analysis, nest->op, true);
    const PlanStep *start = nest->follows_cut ? nest : NULL;
    for (const PlanStep *step = nest; step != earliest;) {
        Op *op = (--step)->op;
        bool is_harmless =
            op_only_computes(op) || acc_is_private_entry(op) || op_is(op, OP_CF_ASSERT);
        if (op_is_load(op)) {
            Place place = loaded_place(analysis.context, op);
            is_harmless = !effects_may_write(&effects, &place);
        }
        if (!step->cost && (!is_harmless || step->last_use > nest->index))
            break;
        start = step->follows_cut ? step : start;
    }
    return start;
}

static bool holds_parallel_loop(Op *op)
{
    FOR_EACH_NESTED_OP (nested, op)
        if (loop_is_parallel(nested))
            return true;
    return false;
}

/* Makes the loads of a DO variable give the induction variable, which the host will have. */
static void forward_do_variable(Op *loop, uint32_t dimension)
{
    Op *store = loop_variable_store(loop, dimension);
    Op *declare = store ? op_operand(store, SLOT_memref)->def : NULL;
    if (!declare || declare->block != store->block ||
        declare->results[declare->result_count - 1].uses)
        return;
    Value *copy = declare->operands[0].value, *names[] = {op_result(declare, 0), copy};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        FOR_EACH_USE (use, names[i])
            if (use->op != store && use->op != declare && use->op != loop && !op_is_load(use->op))
                return;
    for (size_t i = 0; i < COUNT_OF(names) && op_is(copy->def, OP_ACC_PRIVATE); i++) {
        FOR_EACH_USE (use, names[i]) {
            if (op_is_load(use->op)) {
                value_replace_uses(op_result(use->op, 0), store->operands[0].value);
                op_erase(use->op);
            }
        }
    }
    if (op_is(copy->def, OP_ACC_PRIVATE)) {
        op_erase(store);
        op_erase(declare);
    }
}

/* The launches can share one copy on the device, or for a reduction the variable itself. */
static bool can_outlive_loop(const SplitPlan *plan, const Op *entry)
{
    const Scheduler *scheduler = plan->host.scheduler;
    const Type *type = entry->results[0].type;
    const Scalar *scalar = map_get(&scheduler->flow.by_root, &entry->results[0]);
    if (op_is(entry, OP_ACC_REDUCTION))
        return acc_entry_var(entry)->type == type;
    return op_is(entry, OP_ACC_PRIVATE) && (!scalar || !scalar->is_exposed) &&
           fir_is_plain_reference(type) && is_fortran_scalar(type->type);
}

static bool host_can_count(const SplitPlan *plan, const Op *loop)
{
    const Block *body = op_region(loop, 0)->first;
    for (uint32_t i = 3 * body->args.count; i < loop->operand_count; i++) {
        const Op *entry = loop->operands[i].value->def;
        if (!acc_is_private_entry(entry) || !can_outlive_loop(plan, entry))
            return false;
    }
    return body->args.count && !body->next && op_is(body->last, OP_ACC_YIELD);
}

static bool host_can_run(SplitPlan *plan, Op *op)
{
    bool is_if = op_is(op, OP_FIR_IF) || op_is(op, OP_SCF_IF);
    if (op->result_count || loop_is_parallel(op) || !(is_if || op_is(op, OP_ACC_LOOP)))
        return false;
    return holds_parallel_loop(op) && (is_if || host_can_count(plan, op));
}

static void add_piece(SplitPlan *plan, const PlanStep *first, const PlanStep *end, bool is_nest)
{
    if (first != end)
        VEC_PUSH(plan->host.scheduler->arena, &plan->pieces,
                 (Piece){first->op, end[-1].op, is_nest});
    plan->nest_count += is_nest;
}

static void plan_block(SplitPlan *plan, Block *block, uint32_t depth);

/* Returns false, with the plan as it was, if no nest in the op gains by that. */
static bool plan_hosted(SplitPlan *plan, const PlanStep *start, const PlanStep *step,
                        uint32_t depth)
{
    uint32_t pieces = plan->pieces.count, hosted = plan->hosted.count, nests = plan->nest_count;
    for (uint32_t i = 0; i < op_operands(step->op, SLOT_lower).count; i++)
        forward_do_variable(step->op, i);
    add_piece(plan, start, step, false);
    VEC_PUSH(plan->host.scheduler->arena, &plan->hosted, step->op);
    FOR_EACH_REGION (region, step->op)
        if (region->first)
            plan_block(plan, region->first, depth + 1);
    if (plan->nest_count > nests)
        return true;
    plan->pieces.count = pieces;
    plan->hosted.count = hosted;
    return false;
}

static void plan_block(SplitPlan *plan, Block *block, uint32_t depth)
{
    uint32_t count = 0;
    const PlanStep *start = study_block(plan, block, &count), *end = start + count - 1;
    for (const PlanStep *step = start; step != end; step++) {
        if (!step[1].follows_cut)
            continue;
        /* Such a loop relies on each thread having the scalar, which launches would share. */
        bool is_nest = loop_is_parallel(step->op) &&
                       !loop_note(plan->host.scheduler, step->op)->carries_private_scalar;
        const PlanStep *first = is_nest ? start_of_nest(plan, start, step) : NULL;
        if (first) {
            add_piece(plan, start, first, false);
            add_piece(plan, first, step + 1, true);
            start = step + 1;
        } else if (step->follows_cut && depth < MOST_NESTED_LOOPS && host_can_run(plan, step->op) &&
                   plan_hosted(plan, start, step, depth)) {
            start = step + 1;
        }
    }
    add_piece(plan, start, end, false);
}

/* A loop of few trips would fill few gangs. If it cannot take in the loops inside it, they are
 * better off as launches of their own. */
static void sequence_short_loops(SplitPlan *plan)
{
    Scheduler *scheduler = plan->host.scheduler;
    Op *root = plan->host.construct;
    for (Op *op = op_walk_next(root, root); op;) {
        LoopNote *note = loop_is_parallel(op) ? loop_note(scheduler, op) : NULL;
        while (note && note->trips < FEW_TRIPS && merge_inner_loop(scheduler, op, true))
            ;
        if (note && note->trips < FEW_TRIPS && !loop_levels(op) && !note->counts_tiles &&
            holds_parallel_loop(op) && host_can_count(plan, op)) {
            note->reason = "it has few trips";
            loop_set_mode(scheduler->context, op, SLOT_seq);
        }
        op = loop_is_parallel(op) ? op_walk_past(op, root) : op_walk_next(op, root);
    }
}

SplitPlan plan_split(Scheduler *scheduler, Op *construct)
{
    SplitPlan plan = {host_view_of(scheduler, construct), .steps = {.arena = scheduler->arena}};
    Block *body = op_region(construct, 0)->first;
    if (op_is(construct, OP_ACC_KERNELS))
        sequence_short_loops(&plan);
    if (region_has_one_block(op_region(construct, 0)) && !body->args.count &&
        (op_is(body->last, OP_ACC_TERMINATOR) || op_is(body->last, OP_ACC_YIELD)))
        plan_block(&plan, body, 0);
    return plan;
}

bool is_sole_nest(const SplitPlan *plan)
{
    if (plan->nest_count != 1 || plan->hosted.count)
        return false;
    VEC_FOR_EACH (piece, &plan->pieces)
        for (const Op *op = piece->first; !piece->is_nest && op != piece->last->next; op = op->next)
            if (!can_remake(plan, op))
                return false;
    return true;
}
