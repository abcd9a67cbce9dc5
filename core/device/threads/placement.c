/* Gives a home to the stack storage that a gang or a worker shares: the GPU's shared memory while
 * there is room, and otherwise the heap.
 *
 * A kernel may be linked with the routines of any number of files. So routines have no shared
 * memory of their own, but seats in a few segments, which the linker makes one for all files. Only
 * one file uses them at a time, since a routine that may call another file's has no seat. */
#include "core/device/parts.h"
#include "core/device/threads/memory.h"
#include "core/ir/symbol.h"
#include "core/pass/emit/fir.h"
#include "core/pass/emit/llvm.h"
#include "core/pass/emit/recast.h"
#include "core/pass/emit/scalar.h"
#include "core/pass/emit/slot.h"
#include "core/pass/query/routines.h"
#include "core/pass/query/sizes.h"
#include "core/pass/query/symbol_uses.h"

enum {
    /* A kernel may have 48 KiB, with those of its routines and of the device library. */
    KERNEL_ROOM = 32 << 10,
    CALLER_ROOM = 16 << 10,
    ALIGNMENT = 16,
};

/* Small ones come first, since a kernel pays for the whole of each that it uses. */
static const struct {
    Group group;
    int64_t bytes; /* for each such group of a gang */
} segments[SEGMENT_COUNT] = {{GROUP_GANG, 256},  {GROUP_GANG, 1024}, {GROUP_GANG, 14464},
                             {GROUP_WORKER, 32}, {GROUP_WORKER, 96}, {GROUP_WORKER, 352}};

typedef struct Seat {
    int segment;
    int64_t offset;
} Seat;

static bool needs_home(const Storage *storage)
{
    const Op *op = storage->op;
    return storage->pool->is_shared && storage->owner->group > GROUP_THREAD &&
           !op_is(op, OP_FIR_ALLOCMEM) && !op_is(op, OP_MEMREF_ALLOC);
}

/* Anything above KERNEL_ROOM if that is passed, or if the size is not constant. */
static int64_t slot_bytes(const Op *slot)
{
    int64_t count = 1;
    const Type *type = op_is(slot, OP_FIR_ALLOCA)    ? op_attr(slot, SLOT_in_type)
                       : op_is(slot, OP_LLVM_ALLOCA) ? op_attr(slot, SLOT_elem_type)
                                                     : slot->results[0].type;
    if (!is_fixed_stack_slot(slot))
        return KERNEL_ROOM + 1;
    if (slot->operand_count)
        count = op_attr(slot->operands[0].value->def, SLOT_value)->value;
    if (count < 0 || count > KERNEL_ROOM)
        return KERNEL_ROOM + 1;
    return (count * storage_bytes(type, KERNEL_ROOM) + ALIGNMENT) & -ALIGNMENT;
}

/* A worker's storage is there once for each worker that a gang may have. */
int64_t copy_count(const Threads *threads, const Storage *storage)
{
    if (storage->owner->group == GROUP_GANG)
        return 1;
    return threads->kernel && kernel_has_fixed_block(threads->kernel) ? threads->kernel->workers
                                                                      : MOST_WITH_BOTH_LEVELS;
}

static bool leaves_region(const Op *op)
{
    return op_has(op, TRAIT_TERMINATOR) && !op->successor_count;
}

static bool is_used_only_in(const Value *value, const Block *block)
{
    FOR_EACH_USE (use, value)
        if (!op_ancestor_in(block, use->op))
            return false;
    return true;
}

static void free_before(Threads *threads, const Storage *storage, Value *memory, Op *terminator)
{
    Builder builder = builder_before(threads->context, terminator);
    Op *previous = terminator->prev;
    if (memory->type->kind == KIND_MEMREF_TYPE)
        build_op(&builder, OP_MEMREF_DEALLOC, VALUES(memory), NO_TYPES);
    else
        emit_free(&builder, memory);
    for (Op *op = terminator->prev; op != previous && map_get(&threads->scopes, storage->op);
         op = op->prev)
        map_put(&threads->scopes, op, storage->owner);
}

/* The copy of an optional argument is made in a branch, and outlives it. */
static bool is_in_choice(const Op *slot)
{
    const Op *parent = op_parent(slot);
    bool gives_address = false;
    for (uint32_t i = 0; i < parent->result_count; i++)
        gives_address |= is_address_type(parent->results[i].type);
    return gives_address && (op_is(parent, OP_FIR_IF) || op_is(parent, OP_SCF_IF));
}

static bool allocate_instead(Threads *threads, const Storage *storage)
{
    Context *context = threads->context;
    Op *slot = storage->op;
    while (is_in_choice(slot) && !slot->operand_count) {
        Op *choice = op_parent(slot);
        block_insert(choice->block, choice, slot);
        map_put(&threads->scopes, slot, map_get(&threads->scopes, choice));
    }
    Block *block = slot->block;
    Value *address = op_result(slot, 0);
    bool is_local = is_used_only_in(address, block);
    if (op_is(slot, OP_LLVM_ALLOCA) || (block->prev && !is_local) || is_in_choice(slot) ||
        !op_has(block->last, TRAIT_TERMINATOR))
        return error_at_op(context, slot,
                           "threads share this storage, but it does not fit their shared memory");

    Builder builder = builder_before(context, slot);
    bool is_fortran = op_is(slot, OP_FIR_ALLOCA);
    Type *type = is_fortran ? fir_wrap(context, KIND_FIR_HEAP, address->type->type) : address->type;
    Op *allocation =
        build_like(&builder, is_fortran ? OP_FIR_ALLOCMEM : OP_MEMREF_ALLOC, slot, TYPES(type));
    Value *memory = op_result(allocation, 0);
    if (is_fortran)
        keep_on_heap(context, allocation);
    value_replace_uses(address, emit_convert(&builder, memory, address->type));
    for (Op *op = allocation; op != slot; op = op->next)
        map_put(&threads->scopes, op, map_get(&threads->scopes, slot));

    if (block->prev)
        free_before(threads, storage, memory, block->last);
    else
        FOR_EACH_BLOCK (exit, block->region)
            if (leaves_region(exit->last))
                free_before(threads, storage, memory, exit->last);
    op_erase(slot);
    return true;
}

static bool is_parallel_import(const Op *op)
{
    return op_is_function(op) && !function_has_body(op) && declared_levels(op);
}

/* Shared memory has one place for a variable, however many calls are open. The IR does not say
 * which procedures are recursive, so a parallel routine of another file may call back. */
static bool may_be_recursive(const Threads *threads)
{
    Op *module = op_parent(threads->function);
    CallGraph **graph = &threads->module->calls;
    if (!*graph) {
        *graph = call_graph_of(threads->context, threads->scratch, module);
        FOR_EACH_OP (op, op_region(module, 0)->first)
            if (is_parallel_import(op))
                call_graph_mark(*graph, op);
    }
    call_graph_mark(*graph, threads->function);
    OpList reached = call_graph_reach(*graph, threads->function);
    for (uint32_t i = 1; i < reached.count; i++)
        if (reached.items[i] == threads->function || is_parallel_import(reached.items[i]))
            return true;
    return false;
}

int64_t shared_room_of_kernel(Context *context, Op *kernel)
{
    FOR_EACH_NESTED_OP (op, kernel) {
        const Op *symbol = symbol_used_by(context, op);
        if (op_is_function(symbol) && declared_levels(symbol))
            return CALLER_ROOM;
    }
    return KERNEL_ROOM;
}

static bool find_seat(const Threads *threads, const Storage *storage)
{
    int64_t bytes = slot_bytes(storage->op), *taken = threads->module->taken;
    for (int i = 0; i < SEGMENT_COUNT; i++) {
        if (segments[i].group != storage->owner->group || taken[i] + bytes > segments[i].bytes)
            continue;
        map_put(&threads->module->seats, storage->op,
                arena_copy(threads->scratch, &(Seat){i, taken[i]}, sizeof(Seat)));
        taken[i] += bytes;
        return true;
    }
    return false;
}

bool move_to_heap(Memory *memory, bool *moved)
{
    Threads *threads = memory->threads;
    int64_t room = -1;
    bool takes_seats = false;
    VEC_FOR_EACH (storage, &memory->storage) {
        if (!needs_home(storage))
            continue;
        if (room < 0) {
            room = threads->kernel ? shared_room_of_kernel(threads->context, threads->function) : 0;
            takes_seats = declared_levels(threads->function) && !may_be_recursive(threads);
        }
        if (takes_seats && find_seat(threads, storage))
            continue;
        int64_t bytes = slot_bytes(storage->op) * copy_count(threads, storage);
        if (bytes <= room) {
            room -= bytes;
            continue;
        }
        *moved = true;
        if (!allocate_instead(threads, storage))
            return false;
    }
    return true;
}

static Op *add_shared_global(Threads *threads, Attr *name, int64_t bytes, int64_t linkage,
                             const Op *origin)
{
    Context *context = threads->context;
    Op *module = op_parent(threads->function);
    Type *type =
        INTERN(context, .kind = KIND_LLVM_ARRAY, .value = bytes, .type = context->types[TYPE_I8]);
    Op *global = emit_llvm_global(context, module, name, type, OP_LLVM_MLIR_UNDEF, origin);
    llvm_set_linkage(context, global, linkage);
    op_set_attr(global, SLOT_addr_space, attr_integer(context, context->types[TYPE_I32], 3));
    op_set_attr(global, SLOT_alignment, attr_integer(context, context->types[TYPE_I64], ALIGNMENT));
    /* The emulated device finds shared memory by this, and NVPTX ignores it. */
    op_set_attr(global, SLOT_section, attr_string(context, STR("acckiln_shared")));
    return global;
}

static Value *emit_own_start(Threads *threads, Builder *builder, int64_t bytes)
{
    Str stem = arena_format(threads->scratch, "acckiln_shared_%u", ++threads->module->shared_count);
    Attr *name = symbol_fresh_name(threads->context, op_parent(threads->function), stem);
    return emit_llvm_address(
        builder, add_shared_global(threads, name, bytes, LLVM_LINKAGE_INTERNAL, builder->origin));
}

static Value *emit_seat(Threads *threads, Builder *builder, const Seat *seat, int64_t bytes)
{
    Context *context = threads->context;
    Attr *name =
        attr_string(context, arena_format(threads->scratch, "acckiln_segment_%d", seat->segment));
    Op *global = symbol_find(context, op_parent(threads->function), name);
    if (!global)
        global = add_shared_global(threads, name, bytes, LLVM_LINKAGE_WEAK, builder->origin);
    Value *start = emit_llvm_address(builder, global);
    return emit_byte_offset(builder, start,
                            emit_int(builder, context->types[TYPE_I64], seat->offset));
}

Value *emit_worker_part(const Threads *threads, Builder *builder, Value *start, Value *bytes)
{
    Value *worker = emit_share(threads, builder, GROUP_GANG, GROUP_WORKER).index;
    worker = emit_int_cast(builder, worker, bytes->type, UNSIGNED);
    return emit_byte_offset(builder, start, emit_binary(builder, OP_ARITH_MULI, worker, bytes));
}

void move_to_shared_memory(Memory *memory)
{
    Threads *threads = memory->threads;
    Type *word = threads->context->types[TYPE_I64];
    bool has_seat = false;
    VEC_FOR_EACH (storage, &memory->storage) {
        if (!needs_home(storage))
            continue;
        Op *slot = storage->op;
        const Seat *seat = map_get(&threads->module->seats, slot);
        has_seat |= seat != NULL;
        int64_t bytes = seat ? segments[seat->segment].bytes : slot_bytes(slot);
        int64_t count = copy_count(threads, storage);
        Builder builder = builder_before(threads->context, slot);
        Value *pointer = seat ? emit_seat(threads, &builder, seat, bytes * count)
                              : emit_own_start(threads, &builder, bytes * count);
        if (count > 1)
            pointer = emit_worker_part(threads, &builder, pointer, emit_int(&builder, word, bytes));
        value_replace_uses(op_result(slot, 0),
                           emit_join(&builder, slot->results[0].type, &pointer));
        op_erase(slot);
    }
    if (!has_seat)
        return;
    /* Some threads may still be in the routine that had the seats before. */
    Builder entry = builder_at_start(threads->context, op_region(threads->function, 0)->first,
                                     threads->function);
    emit_barrier(threads, &entry, threads->base.group);
}
