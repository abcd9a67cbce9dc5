/* Decides what runs in parallel, and on which level, one function at a time.
 *
 * It takes a module as the `device` preset leaves it, and leaves it in that form, with no
 * acc.kernels, `tile` or `self`. Each acc.loop of device code is then either `seq`, or
 * `independent` with its levels named and all the clauses that it needs; its last induction
 * variable varies fastest between threads. */
#include "core/device/schedule/scheduler.h"
#include "core/device/stdpar/stdpar.h"
#include "core/dialect/acckiln/acckiln.h"
#include "core/pass/emit/if_clause.h"
#include "core/pass/if_clause_lowering.h"
#include "core/pass/passes.h"
#include "core/pass/query/device_code.h"
#include "core/pass/query/symbol_uses.h"

static Levels open_levels(const Op *root)
{
    if (op_has(root, TRAIT_ACC_COMPUTE))
        return op_is(root, OP_ACC_SERIAL) ? 0 : ON_ANY_LEVEL;
    return routine_levels(function_specialization(root)->value);
}

static void finish(Scheduler *scheduler, Op *root)
{
    if (!op_has(root, TRAIT_ACC_COMPUTE)) {
        assign_levels(scheduler, root, open_levels(root), GANGS_AS_WRITTEN);
        return;
    }
    Launches launches = split_construct(scheduler, root);
    VEC_FOR_EACH (launch, &launches) {
        assign_levels(scheduler, launch->construct, open_levels(launch->construct), launch->gangs);
        if (launch->gangs == GANGS_AS_WRITTEN)
            warn_of_races(scheduler, launch->construct);
    }
}

static bool schedule_function(Scheduler *scheduler, Op *function, OpList roots)
{
    Analysis analysis = lasting_analysis(scheduler);
    scheduler->notes = scheduler->copy_owners = scheduler->owner_flows =
        (Map){.arena = scheduler->arena};
    bool succeeded = true;
    VEC_FOR_EACH (root, &roots)
        succeeded &= prepare_loops(scheduler, *root);
    if (!succeeded)
        return false;

    scheduler->flow = scalar_flow_of(&analysis, function);
    Statements *left = NEW_ARRAY(scheduler->arena, Statements, roots.count);
    for (uint32_t i = 0; i < roots.count; i++) {
        settle_do_variables(scheduler, roots.items[i]);
        if (open_levels(roots.items[i]))
            left[i] = expand_array_syntax(scheduler, roots.items[i]);
    }
    scheduler->flow = scalar_flow_of(&analysis, function);
    VEC_FOR_EACH (root, &roots)
        succeeded &= decide_loops(scheduler, *root, open_levels(*root));
    for (uint32_t i = 0; succeeded && i < roots.count; i++) {
        buffer_array_assignments(scheduler, roots.items[i], left[i]);
        finish(scheduler, roots.items[i]);
    }
    return succeeded;
}

static OpList device_roots(Arena *arena, Op *op)
{
    OpList roots = {0};
    if (op_has(op, TRAIT_ACC_COMPUTE) ||
        (op_is_function(op) && function_has_body(op) && function_specialization(op)))
        VEC_PUSH(arena, &roots, op);
    else if (!op_is(op, OP_BUILTIN_MODULE) && !op_is_global(op))
        roots = outer_compute_constructs(arena, op);
    return roots;
}

/* Its loops will take the shapes for given, which the host's version must not. */
static bool assigns_allocatables(const Op *construct)
{
    if (!op_has(construct, TRAIT_ACC_COMPUTE))
        return false;
    FOR_EACH_NESTED_OP (op, construct)
        if (may_change_shape(op))
            return true;
    return false;
}

static bool settle_allocations(Scheduler *scheduler, Op *function, OpList constructs)
{
    OpList chosen = {0};
    VEC_FOR_EACH (construct, &constructs) {
        if (!assigns_allocatables(*construct))
            continue;
        ask_for_device(scheduler->context, *construct);
        VEC_PUSH(scheduler->arena, &chosen, *construct);
    }
    if (!chosen.count)
        return true;
    if (!lower_chosen_if_clauses(scheduler->pass, function, assigns_allocatables))
        return false;
    Analysis analysis = lasting_analysis(scheduler);
    scheduler->flow = scalar_flow_of(&analysis, function);
    VEC_FOR_EACH (construct, &chosen)
        reallocate_on_host(scheduler, *construct);
    return true;
}

static bool run(Pass *pass, Op *module)
{
    Arena arena = {.budget = pass->scratch->budget}, brief = arena;
    Scheduler scheduler = {
        .pass = pass,
        .context = pass->context,
        .module = module,
        .routines = routines_of(pass->context, pass->scratch, module, ACC_DEVICE_TYPE_NONE),
        .recipes = {.arena = pass->scratch},
        .callees = {.arena = pass->scratch},
        .arena = &arena,
        .brief = &brief,
        .is_for_cores = pass->options[0],
    };
    if (scheduler.is_for_cores)
        module->extra =
            dict_set(pass->context, module->extra, ACCKILN_FOR_CORES, attr_unit(pass->context));
    warn_of_host_concurrent_loops(pass, module);
    simplify_constructs(pass->context, pass->scratch, module);
    bool succeeded = true;
    FOR_EACH_OP (op, op_region(module, 0)->first) {
        OpList roots = device_roots(&arena, op);
        if (!roots.count)
            continue;
        if (roots.items[0] != op && !scheduler.is_for_cores)
            succeeded &= settle_allocations(&scheduler, op, roots);
        succeeded &= schedule_function(&scheduler, op, roots);
        report_remarks(&scheduler);
        arena_reset(&arena);
    }
    return succeeded;
}

const PassInfo acc_schedule_loops = {
    .name = "acc-schedule-loops",
    .summary = "Decide which loops run in parallel, and on which levels",
    .scope = PASS_ON_MODULE,
    .run = run,
    .options = {{"target", "What to schedule for", (const char *const[]){"gpu", "cores", NULL}, 0}},
    .needs = "device",
    /* The cores dispatch on a dynamic type as the host does. */
    .needs_with_option = DEVICE_PASSES("acc-resolve-device-type{device-type=multicore}"),
    .is_stage = true,
};
