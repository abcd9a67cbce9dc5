/* Takes a kernel's private and automatic arrays off the heap, where the host can work out their
 * sizes from the launch's arguments. Each gets two more parameters: a workspace with a copy for
 * every thread or gang, which the runtime provides, and the size of one copy.
 *
 * A size that is read from device memory, as a module's variable is, is guessed from the host's
 * copy. The kernel compares it with the true one, and turns to the heap if that is larger. */
#include "core/device/parts.h"
#include "core/device/threads/host_sizes.h"
#include "core/dialect/fir/types.h"
#include "core/pass/emit/call.h"
#include "core/pass/emit/fir.h"
#include "core/pass/emit/llvm.h"
#include "core/pass/emit/recast.h"
#include "core/pass/emit/scalar.h"

enum {
    MOST_GUESSED_BYTES = 16 << 20,
    MOST_CONDITIONAL_BYTES = 16 << 10,   /* for a thread */
    MOST_DOUBTFUL_WORKSPACE = 256 << 20, /* under `num_gangs` */
    MOST_GIVEN_GANGS = 4096,             /* the heap needs room only for those that run at once */
};

typedef struct Workspace {
    const Storage *storage;
    OpList frees;
    VEC(Use *) uses;  /* before a broadcast came between */
    Value *bytes;     /* of one copy, on the host */
    bool may_not_fit; /* the kernel then turns to the heap */
} Workspace;

/* Lifetimes */

/* The copy of an allocatable is freed through its descriptor, which is set twice if the code does
 * not reallocate it: to the original's, and then to the copy's. */
static void find_frees(Planner *planner, Value *address, int depth, OpList *frees)
{
    FOR_EACH_USE (use, address) {
        Op *op = use->op;
        if (op_is(op, OP_FIR_FREEMEM)) {
            VEC_PUSH(planner->threads->scratch, frees, op);
        } else if (!depth) {
            continue;
        } else if (op_is(op, OP_FIR_RESULT) && op_is(op_parent(op), OP_FIR_IF)) {
            find_frees(planner, op_result(op_parent(op), (uint32_t)(use - op->operands)), depth - 1,
                       frees);
        } else if (op_is(op, OP_FIR_STORE) && op_is(address->def, OP_FIR_EMBOX) &&
                   address->type->type->kind == KIND_FIR_HEAP) {
            const SlotUses *uses = uses_of_slot(planner, op->operands[1].value);
            VEC_FOR_EACH (load, &uses->loads)
                if (!uses->has_others && uses->stores.count == 2)
                    find_frees(planner, op_result(*load, 0), depth - 1, frees);
        } else if (op->result_count == 1 && storage_alias(op->results) == address) {
            find_frees(planner, op_result(op, 0), depth - 1, frees);
        }
    }
}

static bool is_shared_copy(const Storage *storage)
{
    return storage->pool->is_shared && storage->owner->group > GROUP_THREAD;
}

static bool is_conditional(const Op *op, const Op *function)
{
    while ((op = op_parent(op)) != function)
        if (op_is(op, OP_FIR_IF) || op_is(op, OP_SCF_IF))
            return true;
    return false;
}

/* What one copy of an array may have whose size is in doubt, or that may never be used. */
static int64_t most_doubtful_bytes(const Threads *threads, const Storage *storage,
                                   bool may_be_unused)
{
    const Kernel *kernel = threads->kernel;
    bool is_shared = is_shared_copy(storage);
    int64_t most = !may_be_unused ? MOST_GUESSED_BYTES
                                  : MOST_CONDITIONAL_BYTES * (is_shared ? INTERLEAVED : 1);
    if (kernel->gangs[0] == GANGS_ANY)
        return most;
    /* The runtime cannot make room by taking fewer gangs. */
    int64_t room = MOST_DOUBTFUL_WORKSPACE / (is_shared ? copy_count(threads, storage)
                                              : kernel_has_fixed_block(kernel)
                                                  ? kernel->workers * kernel->lanes
                                                  : MOST_THREADS);
    for (int i = 0; i < GANG_DIMENSIONS; i++)
        room /= kernel->gangs[i] == GANGS_ANY ? 1 : kernel->gangs[i];
    return room < most ? room : most;
}

/* A size above `most` becomes 0, which tells the runtime that the array will be on the heap. */
static Value *emit_modest_bytes(Builder *builder, Value *bytes, int64_t most)
{
    Value *is_modest = emit_compare(builder, ARITH_CMPI_PREDICATE_ULE, bytes,
                                    emit_int(builder, bytes->type, most));
    return emit_select(builder, is_modest, bytes, emit_int(builder, bytes->type, 0));
}

/* Whether the op's memory is dead by the time that its thread or gang comes to the op again. */
static bool is_scoped(Planner *planner, Op *op, OpList *frees)
{
    const Attr *name = op_attr(op, SLOT_uniq_name);
    if (op_is(op, OP_FIR_ALLOCA))
        return op->operand_count && name;
    if (!op_is(op, OP_FIR_ALLOCMEM) || !dict_get(op->extra, STR("fir.must_be_heap")) ||
        (name && str_contains(name->str, STR(".alloc"))))
        return false;
    find_frees(planner, op_result(op, 0), 8, frees);
    return frees->count;
}

static bool has_few_gangs(const Kernel *kernel)
{
    int64_t room = MOST_GIVEN_GANGS;
    for (int i = 0; i < GANG_DIMENSIONS; i++)
        if (kernel->gangs[i] != GANGS_ANY)
            room = kernel->gangs[i] == GANGS_AT_RUN_TIME ? 0 : room / kernel->gangs[i];
    return room;
}

Workspaces plan_workspaces(Memory *memory)
{
    Threads *threads = memory->threads;
    Workspaces found = {0};
    if (!threads->launch || !has_few_gangs(threads->kernel))
        return found;
    Map empty = {.arena = threads->scratch};
    Planner planner = {threads, empty, empty,
                       .host = builder_before(threads->context, threads->launch)};
    Uses arguments = op_operands(threads->launch, SLOT_args);
    for (uint32_t i = 0; i < arguments.count; i++)
        map_put(&planner.on_host, block_arg(op_region(threads->function, 0)->first, i),
                arguments.items[i].value);
    VEC_FOR_EACH (storage, &memory->storage) {
        Workspace workspace = {.storage = storage};
        if (arguments.count + 2 * (found.count + 1) > MOST_PARAMETERS ||
            !is_scoped(&planner, storage->op, &workspace.frees) ||
            !(workspace.bytes = find_host_bytes(&planner, storage->op)))
            continue;
        /* The size of a variable under a condition may be nonsense when that is false. */
        const Attr *name = op_attr(storage->op, SLOT_uniq_name);
        bool may_be_unused = name && name->str.size && storage->op->operand_count &&
                             is_conditional(storage->op, threads->function);
        workspace.may_not_fit = planner.has_guessed || may_be_unused;
        if (workspace.may_not_fit)
            workspace.bytes =
                emit_modest_bytes(&planner.host, workspace.bytes,
                                  most_doubtful_bytes(threads, storage, may_be_unused));
        FOR_EACH_USE (use, op_result(storage->op, 0))
            VEC_PUSH(threads->scratch, &workspace.uses, use);
        VEC_PUSH(threads->scratch, &found,
                 (Workspace *)arena_copy(threads->scratch, &workspace, sizeof workspace));
    }
    return found;
}

static Value *add_parameter(Threads *threads, ValueList *arguments, Value *argument,
                            Parameter parameter)
{
    parameter.type = argument->type;
    VEC_PUSH(threads->scratch, arguments, argument);
    VEC_PUSH(threads->scratch, &threads->parameters, parameter);
    return block_add_arg(threads->context, op_region(threads->function, 0)->first, argument->type,
                         threads->function);
}

/* The copy if its `size` is enough for the allocation, and otherwise memory from the heap. */
static Value *emit_fitting(Threads *threads, Op *allocation, Value *copy, Value *size)
{
    Context *context = threads->context;
    Builder builder = builder_before(context, allocation);
    Value *needed = emit_allocation_bytes(&builder, allocation,
                                          values_of(threads->scratch, op_all_operands(allocation)));
    Value *fits = emit_compare(&builder, ARITH_CMPI_PREDICATE_ULE, needed, size);
    Value *extent = allocation->operands[0].value;
    extent = emit_select(&builder, fits, emit_int(&builder, extent->type, 0), extent);
    Op *spare =
        build_like(&builder, OP_FIR_ALLOCA, allocation,
                   TYPES(fir_wrap(context, KIND_FIR_REF, op_attr(allocation, SLOT_in_type))));
    use_set(&spare->operands[0], extent);
    op_set_attr(spare, SLOT_uniq_name, attr_string(context, SPARE_SLOT));
    Value *other = emit_convert(&builder, op_result(spare, 0), copy->type);
    fits = emit_int_cast(&builder, fits, context->types[TYPE_I32], UNSIGNED);
    return emit_call(&builder, FITTING_COPY, VALUES(copy, other, fits), copy->type);
}

static void use_workspace(Threads *threads, ValueList *arguments, const Workspace *workspace)
{
    Context *context = threads->context;
    const Storage *storage = workspace->storage;
    Op *op = storage->op;
    Type *word = context->types[TYPE_I64], *pointer = llvm_pointer(context);
    Builder host = builder_before(context, threads->launch);
    /* Each thread works it out, so LLVM sees that it is in global memory. */
    Builder builder = builder_at_start(context, op_region(threads->function, 0)->first, op);
    bool is_shared = is_shared_copy(storage);
    Value *count = emit_int(&host, word, is_shared ? copy_count(threads, storage) : 1);

    Str name = variable_name(context, op_result(op, 0));
    Value *start = add_parameter(
        threads, arguments, emit_zero_part(&host, pointer),
        (Parameter){NULL, name, is_shared ? ROLE_GANG_COPIES : ROLE_THREAD_COPIES, 0, !is_shared});
    Value *size = add_parameter(threads, arguments,
                                emit_binary(&host, OP_ARITH_MULI, workspace->bytes, count),
                                (Parameter){NULL, name, STR("copy_size"), 0, false});
    Value *address = is_shared
                         ? emit_call(&builder, GANG_COPY, VALUES(start, size), pointer)
                         : emit_call(&builder, THREAD_COPY, VALUES(start, size, size), pointer);
    if (is_shared && copy_count(threads, storage) > 1) {
        size = emit_binary(&builder, OP_ARITH_DIVUI, size,
                           emit_int(&builder, word, copy_count(threads, storage)));
        address = emit_worker_part(threads, &builder, address, size);
    }
    if (workspace->may_not_fit) {
        address = emit_fitting(threads, op, address, size);
        builder = builder_before(context, op);
    }
    address = emit_convert(&builder, address, op->results[0].type);
    value_replace_uses(op_result(op, 0), address);
    /* A group's first thread may have chosen for all, and then the broadcast is needed. */
    VEC_FOR_EACH (use, &workspace->uses)
        if ((*use)->op->block && !workspace->may_not_fit)
            use_set(*use, address);
    op_erase(op);
    VEC_FOR_EACH (release, &workspace->frees)
        if ((*release)->block)
            op_erase(*release);
}

void use_workspaces(Threads *threads, Workspaces workspaces)
{
    if (!workspaces.count)
        return;
    ValueList arguments = {0};
    FOR_EACH_OPERAND (use, op_operands(threads->launch, SLOT_args))
        VEC_PUSH(threads->scratch, &arguments, use->value);
    VEC_FOR_EACH (workspace, &workspaces)
        use_workspace(threads, &arguments, *workspace);
    op_set_operands(threads->context, threads->launch, SLOT_args,
                    (Values){arguments.items, arguments.count});
    Types types = {NEW_ARRAY(threads->scratch, Type *, arguments.count), arguments.count};
    for (uint32_t i = 0; i < types.count; i++)
        types.items[i] = arguments.items[i]->type;
    op_set_attr(threads->function, SLOT_function_type,
                type_function(threads->context, types, NO_TYPES));
}
