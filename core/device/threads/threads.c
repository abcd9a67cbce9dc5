/* Turns kernels and routines that have OpenACC loops into code that every thread runs.
 *
 * A loop deals its iterations out to the threads. Outside such loops the threads of a gang, or of
 * a worker, all run the same code on their own copies of its private scalars, which keeps their
 * control flow alike with no broadcast. Only what changes shared memory is left to the first of
 * them, between the barriers that it needs. */
#include "core/device/threads/steps.h"
#include "core/ir/symbol.h"
#include "core/pass/convert_scf_to_fir.h"
#include "core/pass/emit/slot.h"
#include "core/pass/erase_declarations.h"
#include "core/pass/passes.h"
#include "core/pass/query/routines.h"
#include "core/pass/query/symbol_uses.h"

/* A vector loop that no worker loop surrounds spreads over the workers too, which would be idle. */
static Group group_inside(const Threads *threads, Group outer, Levels levels)
{
    if (levels & ON_VECTOR || (levels & ON_WORKER && !(threads->levels & ON_VECTOR)))
        return GROUP_THREAD;
    return levels & ON_WORKER && outer == GROUP_GANG ? GROUP_WORKER : outer;
}

static void enter(Lowering *lowering, Op *construct)
{
    Threads *threads = threads_of(lowering);
    Frame *outer = threads->frame, *frame = threads->frame = NEW(threads->scratch, Frame);
    bool is_loop = op_is(construct, OP_ACC_LOOP) && op_operands(construct, SLOT_lower).count;
    Levels levels = is_loop ? loop_levels(construct) & threads->levels & ~outer->taken : 0;
    *frame = (Frame){outer, outer->scope, levels, outer->taken | levels, NULL};
    Group group = group_inside(threads, outer->scope->group, levels);
    if (group == outer->scope->group)
        return;
    frame->scope = arena_copy(threads->scratch, &(Scope){group}, sizeof(Scope));
    Builder builder = builder_before(threads->context, construct);
    frame->start = build_op(&builder, OP_BUILTIN_UNREALIZED_CONVERSION_CAST, NO_VALUES, NO_TYPES);
}

static void leave(Lowering *lowering, Op *construct)
{
    Threads *threads = threads_of(lowering);
    const Frame *frame = threads->frame;
    threads->frame = frame->outer;
    if (!frame->start)
        return;
    for (Op *op = frame->start->next; op != construct; op = op->next)
        if (!map_get(&threads->scopes, op))
            map_put(&threads->scopes, op, frame->scope);
    op_erase(frame->start);
}

/* The first step: loops and clauses. Returns NULL after an error. */
static Threads *partition(ThreadedModule *module, Op *function)
{
    Pass *pass = module->pass;
    Kernel *kernel = is_kernel(function) ? NEW(pass->scratch, Kernel) : NULL;
    if (kernel)
        *kernel = kernel_read(function);
    Map empty = {.arena = pass->scratch};
    Op *launch = kernel ? map_get(&module->launches, op_attr(function, SLOT_sym_name)) : NULL;
    Levels levels = kernel ? kernel->levels : declared_levels(function);
    Group group = !(levels & (ON_WORKER | ON_VECTOR)) ? GROUP_THREAD
                  : kernel || levels & ON_WORKER      ? GROUP_GANG
                                                      : GROUP_WORKER;
    Threads *threads = NEW(pass->scratch, Threads);
    *threads =
        (Threads){.hooks = {enter, leave, begin_reduction, partition_loop},
                  .context = pass->context,
                  .scratch = pass->scratch,
                  .module = module,
                  .function = function,
                  .kernel = kernel,
                  .launch = op_is(launch, OP_ACCKILN_LAUNCH) ? launch : NULL,
                  .parameters = parameters_read(pass->scratch, function),
                  /* A vector routine must still tell the workers' storage apart. */
                  .levels = group == GROUP_WORKER ? levels | ON_WORKER : levels,
                  .is_alone = kernel && group == GROUP_THREAD,
                  .stretched = kernel ? find_stretched_loop(pass->context, function, kernel) : NULL,
                  .base = {group},
                  .frame = NEW(pass->scratch, Frame),
                  .scopes = empty,
                  .partitioned = empty};
    *threads->frame = (Frame){.scope = &threads->base, .taken = ON_ANY_LEVEL & ~levels};
    bool is_sequential = !kernel && !levels;
    return acc_rewrite_for_threads(pass, function, is_sequential ? NULL : &threads->hooks) ? threads
                                                                                           : NULL;
}

/* The second step only reads, so that each function sees what those that it calls really do. */
static bool analyze(Threads *threads)
{
    bool moved = false;
    if (!plan_steps(threads->memory = memory_of(threads), &threads->steps) ||
        !move_to_heap(threads->memory, &moved))
        return false;
    return !moved || plan_steps(threads->memory = memory_of(threads), &threads->steps);
}

typedef struct RealAtomic {
    Op *construct;
    bool may_be_own;
} RealAtomic;
typedef VEC(RealAtomic) RealAtomics;

static RealAtomics find_real_atomics(Threads *threads)
{
    RealAtomics atomics = {0};
    FOR_EACH_NESTED_OP (op, threads->function) {
        const Value *address = op_has(op, TRAIT_ACC_ATOMIC) ? op_operand(op, SLOT_x) : NULL;
        const Pool *pool = address ? pool_of(threads->memory, address) : NULL;
        Op *construct = op_is(op_parent(op), OP_ACC_ATOMIC_CAPTURE) ? op_parent(op) : op;
        if (pool && (pool->is_outside || (pool->is_shared && pool->owner > GROUP_THREAD)) &&
            (construct == op || !op->prev))
            VEC_PUSH(threads->scratch, &atomics,
                     (RealAtomic){construct, pool->has_lane_storage ||
                                                 (!threads->kernel && pool->is_outside)});
    }
    return atomics;
}

/* LLVM moves accesses through a `noalias` pointer across calls, and so across barriers, and across
 * the lock that an atomic in a routine may take. */
static void update_kernel(const Threads *threads)
{
    const Block *entry = op_region(threads->function, 0)->first;
    for (uint32_t i = 0; i < entry->args.count; i++) {
        const Pool *pool = pool_of(threads->memory, block_arg(entry, i));
        if (pool->is_locked || (threads->synchronizes && pool->is_written))
            threads->parameters.items[i].is_distinct = false;
    }
    parameters_write(threads->context, threads->scratch, threads->function, threads->parameters);
    kernel_write(threads->context, threads->function, threads->kernel);
}

static void hoist_stack_slots(const Threads *threads)
{
    OpList slots = {0};
    for (Op *op = op_walk_next(threads->function, threads->function); op;) {
        if (is_fixed_stack_slot(op))
            VEC_PUSH(threads->scratch, &slots, op);
        /* flang expects the variables of a DO CONCURRENT inside it. */
        op = op_is(op, OP_FIR_DO_CONCURRENT) ? op_walk_past(op, threads->function)
                                             : op_walk_next(op, threads->function);
    }
    while (slots.count)
        move_stack_slot(threads->context, threads->scratch, slots.items[--slots.count],
                        op_region(threads->function, 0)->first);
}

/* The last: barriers, shared memory and atomics. */
static bool finish(Threads *threads)
{
    Pass *pass = threads->module->pass;
    RealAtomics atomics = find_real_atomics(threads);
    Workspaces workspaces = plan_workspaces(threads->memory);
    bool succeeded = emit_steps(threads, threads->steps);
    VEC_FOR_EACH (atomic, &atomics)
        succeeded = succeeded && make_atomic(threads, atomic->construct, atomic->may_be_own);
    if (!succeeded)
        return false;
    move_to_shared_memory(threads->memory);
    use_workspaces(threads, workspaces);
    if (threads->kernel)
        update_kernel(threads);
    if (!acc_rewrite_inside(pass, threads->function, REWRITE_ORPHANS))
        return false;
    hoist_stack_slots(threads);
    use_fir_control_flow(pass, threads->function);
    if (threads->kernel)
        limit_unrolling(pass->context, threads->function);
    return true;
}

static Map find_launches(Arena *arena, Op *host)
{
    Map launches = {.arena = arena};
    FOR_EACH_NESTED_OP (op, host) {
        if (!op_is(op, OP_ACCKILN_LAUNCH))
            continue;
        void **known = map_slot(&launches, symbol_leaf(op_attr(op, SLOT_kernel)));
        *known = *known ? host : op;
    }
    return launches;
}

static bool run(Pass *pass, Op *host)
{
    Op *kernels = kernel_module_of(pass->context, host);
    if (!kernels)
        return true;
    if (!expose_call_storage(pass->context, pass->scratch, kernels))
        return false;
    Map launches = find_launches(pass->scratch, host);
    Analysis analysis = analysis_in(pass->context, pass->scratch);
    FOR_EACH_OP (op, op_region(kernels, 0)->first)
        if (op_is_function(op) && !is_kernel(op) && !declared_levels(op))
            expose_overlaps(&analysis, op);
    inline_automatic_arrays(pass->context, pass->scratch, kernels, &launches);
    analysis = analysis_in(pass->context, pass->scratch);
    FOR_EACH_OP (op, op_region(kernels, 0)->first) {
        if (!op_is_function(op) || !function_has_body(op))
            continue;
        if (is_kernel(op))
            expose_lane_copies(&analysis, op);
        if (!stage_arrays(pass, &analysis, op))
            return false;
        carry_recurrences(&analysis, op);
    }
    ThreadedModule module = {.pass = pass,
                             .analysis = analysis_in(pass->context, pass->scratch),
                             .halves_sums = can_halve_sums(kernels),
                             .launches = launches,
                             .seats = {.arena = pass->scratch}};
    VEC(Threads *) all = {0};
    bool succeeded = true;
    FOR_EACH_OP (op, op_region(kernels, 0)->first) {
        if (!op_is_function(op) || !function_has_body(op))
            continue;
        Threads *threads = partition(&module, op);
        succeeded &= threads != NULL;
        VEC_PUSH(pass->scratch, &all, threads);
    }
    VEC_FOR_EACH (threads, &all)
        succeeded = succeeded && analyze(*threads);
    VEC_FOR_EACH (threads, &all)
        succeeded = succeeded && finish(*threads);
    return succeeded && erase_declarations(pass, kernels);
}

const PassInfo acc_lower_threads = {
    .name = "acc-lower-threads",
    .summary = "Turn the loops, clauses and atomics of device code into code for each thread",
    .scope = PASS_ON_MODULE,
    .run = run,
    .needs = "acc-outline-kernels",
    .is_stage = true,
};
