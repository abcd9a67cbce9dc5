#include "core/device/threads/steps.h"
#include "core/pass/emit/slot.h"
#include "core/pass/passes.h"

enum {
    ROUTINE_ROOM = 15 << 10
};

ThreadedModule threaded_module(Pass *pass)
{
    Map empty = {.arena = pass->scratch};
    return (ThreadedModule){
        pass, empty, {pass->context, .known = empty}, .routine_room = ROUTINE_ROOM};
}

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

Threads *threads_partition(ThreadedModule *module, Op *function, Kernel *kernel)
{
    Pass *pass = module->pass;
    Map empty = {.arena = pass->scratch};
    Levels levels = kernel ? kernel->levels : declared_levels(function);
    Group group = !(levels & (ON_WORKER | ON_VECTOR)) ? GROUP_THREAD
                  : kernel || levels & ON_WORKER      ? GROUP_GANG
                                                      : GROUP_WORKER;
    Threads *threads = NEW(pass->scratch, Threads);
    *threads = (Threads){{enter, leave, begin_reduction, partition_loop},
                         pass->context,
                         pass->scratch,
                         module,
                         function,
                         kernel,
                         /* A vector routine must still tell the workers' storage apart. */
                         .levels = group == GROUP_WORKER ? levels | ON_WORKER : levels,
                         .is_alone = kernel && group == GROUP_THREAD,
                         .base = {group},
                         .frame = NEW(pass->scratch, Frame),
                         .scopes = empty,
                         .partitioned = empty};
    *threads->frame = (Frame){.scope = &threads->base, .taken = ON_ANY_LEVEL & ~levels};
    bool is_sequential = !kernel && !levels;
    return acc_rewrite_for_threads(pass, function, is_sequential ? NULL : &threads->hooks) ? threads
                                                                                           : NULL;
}

bool threads_analyze(Threads *threads)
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

/* LLVM moves accesses through a `noalias` pointer across calls, and so across barriers. */
static void mark_distinct_parameters(const Threads *threads)
{
    Context *context = threads->context;
    const Block *entry = op_region(threads->function, 0)->first;
    Attrs attrs = {NEW_ARRAY(threads->scratch, Attr *, entry->args.count), entry->args.count};
    Attr *plain = INTERN(context, .kind = KIND_DICT);
    Attr *distinct = dict_set(context, NULL, STR("llvm.noalias"), attr_unit(context));
    for (uint32_t i = 0; i < attrs.count; i++) {
        bool is_distinct =
            threads->kernel->parameters.items[i].is_distinct &&
            !(threads->synchronizes && pool_of(threads->memory, block_arg(entry, i))->is_written);
        attrs.items[i] = is_distinct ? distinct : plain;
    }
    if (attrs.count)
        op_set_attr(threads->function, SLOT_arg_attrs, attr_array(context, attrs));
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

bool threads_finish(Threads *threads)
{
    Pass *pass = threads->module->pass;
    RealAtomics atomics = find_real_atomics(threads);
    bool succeeded = emit_steps(threads, threads->steps);
    VEC_FOR_EACH (atomic, &atomics)
        succeeded = succeeded && make_atomic(threads, atomic->construct, atomic->may_be_own);
    if (!succeeded)
        return false;
    move_to_shared_memory(threads->memory);
    if (threads->kernel)
        mark_distinct_parameters(threads);
    if (!acc_rewrite_inside(pass, threads->function, REWRITE_ORPHANS))
        return false;
    hoist_stack_slots(threads);
    return convert_scf_to_fir.run(pass, threads->function);
}
