/* Takes a kernel's private and automatic arrays off the heap, where the host can work out their
 * sizes from the launch's arguments. Each gets two more parameters: a workspace with a copy for
 * every thread or gang, which the runtime provides, and the size of one copy.
 *
 * A size that is read from device memory, as a module's variable is, is guessed from the host's
 * copy. The kernel compares it with the true one, and turns to the heap if that is larger. */
#include "core/device/parts.h"
#include "core/device/threads/memory.h"
#include "core/dialect/acc/acc.h"
#include "core/dialect/fir/types.h"
#include "core/pass/emit/call.h"
#include "core/pass/emit/fir.h"
#include "core/pass/emit/llvm.h"
#include "core/pass/emit/recast.h"
#include "core/pass/emit/scalar.h"
#include "core/pass/query/sizes.h"
#include "core/pass/query/symbol_uses.h"

enum {
    MOST_SIZE_OPS = 512,
    MOST_ELEMENT_BYTES = 1 << 30,
    MOST_GUESSED_BYTES = 16 << 20,
    MOST_CONDITIONAL_BYTES = 16 << 10,   /* for a thread */
    MOST_DOUBTFUL_WORKSPACE = 256 << 20, /* under `num_gangs` */
    MOST_WIDENED_BYTES = 8 << 10,        /* a short section of a long array must not cost gangs */
    MOST_GIVEN_GANGS = 4096,             /* the heap needs room only for those that run at once */
    ALIGNMENT = 16,
};

typedef struct Workspace {
    const Storage *storage;
    OpList frees;
    VEC(Use *) uses;  /* before a broadcast came between */
    Value *bytes;     /* of one copy, on the host */
    bool may_not_fit; /* the kernel then turns to the heap */
} Workspace;

/* What is done to a stack slot, under any of its names. */
typedef struct SlotUses {
    OpList stores, loads;
    bool has_others; /* that may change it */
} SlotUses;

typedef struct Planner {
    Threads *threads;
    Map slots;
    Map on_host;
    Builder host;
    bool has_guessed, has_widened; /* for the size at hand */
    bool is_trying;                /* whether a section's own extent can be found */
} Planner;

static bool keeps_slot(Analysis *analysis, const Use *use)
{
    const Op *op = use->op;
    if (op_is(op, OP_HLFIR_END_ASSOCIATE))
        return true;
    /* The first sets strides in a descriptor that emit_join builds. */
    if ((op_is(op, OP_LLVM_GETELEMENTPTR) && fir_is_box(storage_root(use->value)->type->type)) ||
        (op_attr(op, SLOT_realloc) && is_fortran_scalar(op->operands[0].value->type)))
        return true;
    for (uint32_t i = 0; i < op->result_count; i++)
        if (is_address_type(op->results[i].type))
            return false;
    return !op_has(op, TRAIT_STORES) && !op_has(op, TRAIT_TERMINATOR) && !loses_address(op) &&
           !(use_effect(analysis, use) & EFFECT_WRITE);
}

static const SlotUses *uses_of_slot(Planner *planner, Value *address)
{
    Arena *scratch = planner->threads->scratch;
    Value *slot = storage_root(address);
    SlotUses *uses = map_get(&planner->slots, slot);
    if (uses)
        return uses;
    map_put(&planner->slots, slot, uses = NEW(scratch, SlotUses));
    uses->has_others = !op_is(slot->def, OP_FIR_ALLOCA);
    ValueList names = {0};
    VEC_PUSH(scratch, &names, slot);
    /* An expression that is passed as an argument, and has two names. */
    if (op_is(slot->def, OP_HLFIR_ASSOCIATE) && is_scalar_address(slot->type)) {
        uses->has_others = false;
        VEC_PUSH(scratch, &uses->stores, slot->def);
        VEC_PUSH(scratch, &names, op_result(slot->def, slot == slot->def->results));
    }
    while (names.count && !uses->has_others) {
        Value *name = names.items[--names.count];
        FOR_EACH_USE (use, name) {
            Op *op = use->op;
            if (op_is(op, OP_FIR_LOAD))
                VEC_PUSH(scratch, &uses->loads, op);
            else if ((op_is(op, OP_FIR_STORE) || stored_scalar(op)) && use == op->operands + 1 &&
                     !op_attr(op, SLOT_realloc))
                VEC_PUSH(scratch, &uses->stores, op);
            else if (op->result_count && use == op->operands && storage_alias(op->results) &&
                     is_address_type(op->results[0].type))
                for (uint32_t i = 0; i < op->result_count; i++)
                    VEC_PUSH(scratch, &names, op_result(op, i));
            else if (!keeps_slot(&planner->threads->module->analysis, use))
                uses->has_others = true;
        }
    }
    return uses;
}

/* Sizes. These return NULL if they cannot tell. */

static Value *loaded_value(Planner *planner, const Op *load)
{
    const SlotUses *uses = uses_of_slot(planner, load->operands[0].value);
    Value *stored = !uses->has_others && uses->stores.count == 1
                        ? uses->stores.items[0]->operands[0].value
                        : NULL;
    return stored && stored->type == load->results[0].type ? stored : NULL;
}

/* The op that gives a descriptor its extents. With `has_bounds`, its lower bounds too. */
static const Op *shape_of(Planner *planner, Value *box, bool has_bounds)
{
    for (int step = 0; step < MAX_STORAGE_STEPS && box && box->def; step++) {
        const Op *op = box->def;
        const Value *shape = op_operand(op, SLOT_shape);
        const Op *given = shape ? shape->def : NULL;
        Value *source = storage_alias(box);
        if (op_is(op, OP_FIR_LOAD))
            box = loaded_value(planner, op);
        else if (has_bounds)
            return source && op_is(given, OP_FIR_SHAPE_SHIFT) ? given : NULL;
        else if (op_is(given, OP_FIR_SHAPE) || op_is(given, OP_FIR_SHAPE_SHIFT))
            return source || op_is(op, OP_HLFIR_DESIGNATE) ? given : NULL;
        else
            box = source && fir_is_box(source->type) && (!shape || op_is(given, OP_FIR_SHIFT))
                      ? source
                      : NULL;
    }
    return NULL;
}

static Value *find_on_host(Planner *planner, Value *value, bool builds, int *budget);

Value *mapped_variable(Value *argument)
{
    for (int step = 0; step < MAX_STORAGE_STEPS; step++) {
        const Op *op = argument->def;
        if (!op_is(op, OP_FIR_CONVERT) && !op_is(op, OP_FIR_BOX_ADDR) && !op_is(op, OP_FIR_LOAD))
            return op && op_has(op, TRAIT_ACC_ENTRY) && !op_is(op, OP_ACC_DEVICEPTR)
                       ? acc_entry_var(op)
                       : NULL;
        argument = op->operands[0].value;
    }
    return NULL;
}

/* Repeats an op on the host, with another first operand. */
static Op *emit_again(Planner *planner, Op *op, Value *first)
{
    Map copies = {.arena = planner->threads->scratch};
    int64_t index;
    for (uint32_t i = 0; i < op->operand_count; i++) {
        Value *operand = op->operands[i].value;
        map_put(&copies, operand,
                i && constant_int(operand, &index) ? emit_int(&planner->host, operand->type, index)
                                                   : first);
    }
    return build_clone(&planner->host, op, &copies);
}

/* A component, or a member of a common block. */
static bool selects_fixed_part(const Op *op)
{
    int64_t index;
    return ((selected_component(op) && op->operand_count == 1) ||
            (op_is(op, OP_FIR_COORDINATE_OF) && op->operand_count == 2 &&
             constant_int(op->operands[1].value, &index))) &&
           op->operands[0].value->type->kind == KIND_FIR_REF;
}

static bool may_be_absent(Context *context, Value *variable)
{
    const Op *declare = place_of(context, variable).declare;
    return !declare || op_attr_value(declare, SLOT_fortran_attrs) & FIR_VAR_ATTRS_OPTIONAL;
}

/* The host's version of an address that is always safe to read: in a global or a mapped variable,
 * and behind no pointer. */
static Value *find_host_address(Planner *planner, Value *address, bool builds, int *budget)
{
    Op *op = address->def;
    if (!op || --*budget < 0 || address->type->kind != KIND_FIR_REF)
        return NULL;
    const Op *global = symbol_used_by(planner->threads->context, op);
    if (op_is(global, OP_FIR_GLOBAL) && !global_has_value(global))
        return builds ? op_result(emit_again(planner, op, NULL), 0) : address;
    if (!op->operand_count)
        return NULL;
    Value *whole = op->operands[0].value;
    if (op_is(op, OP_FIR_CONVERT) && !whole->def) {
        Value *argument = map_get(&planner->on_host, whole);
        Value *variable = argument ? mapped_variable(argument) : NULL;
        bool is_safe = variable && variable->type == address->type &&
                       !may_be_absent(planner->threads->context, variable);
        return is_safe ? variable : NULL;
    }
    if (op_is_declare(op) && whole->type == address->type)
        return find_host_address(planner, whole, builds, budget);
    if (!op_is(op, OP_FIR_CONVERT) && !selects_fixed_part(op))
        return NULL;
    whole = find_host_address(planner, whole, builds, budget);
    return whole && builds ? op_result(emit_again(planner, op, whole), 0) : whole;
}

/* What the load would give if the host's copy were the device's. */
static Value *guess_loaded(Planner *planner, Op *load, bool builds, int *budget)
{
    Value *address = op_is(load, OP_FIR_LOAD) && op_is_load(load)
                         ? find_host_address(planner, load->operands[0].value, builds, budget)
                         : NULL;
    planner->has_guessed |= address != NULL;
    return address && builds ? op_result(emit_again(planner, load, address), 0) : address;
}

/* The extent of a dimension, or with `is_bound` its lower bound. */
static Value *find_dimension(Planner *planner, Value *box, int64_t at, bool is_bound, bool builds,
                             int *budget)
{
    const Op *shape = shape_of(planner, box, is_bound);
    if (!shape) {
        box = fir_is_box(box->type) ? guess_loaded(planner, box->def, builds, budget) : NULL;
        return box && builds
                   ? op_result(emit_box_dimension(&planner->host, box, (uint32_t)at), !is_bound)
                   : box;
    }
    at = op_is(shape, OP_FIR_SHAPE) ? at : 2 * at + 1;
    Value *extent = at < shape->operand_count
                        ? find_on_host(planner, shape->operands[at].value, builds, budget)
                        : NULL;
    Value *found = extent && is_bound
                       ? find_on_host(planner, shape->operands[at - 1].value, builds, budget)
                       : extent;
    if (!found || !builds)
        return found;
    Builder *host = &planner->host;
    found = emit_to_index(host, found);
    if (!is_bound)
        return found;
    /* An empty dimension starts at 1. */
    Value *is_empty = emit_compare(host, ARITH_CMPI_PREDICATE_EQ, emit_to_index(host, extent),
                                   emit_index(host, 0));
    return emit_select(host, is_empty, emit_index(host, 1), found);
}

/* A section whose extent the host cannot tell is at most as long as its array. */
static Value *find_extent(Planner *planner, Value *box, int64_t at, bool builds, int *budget)
{
    const Op *section = storage_root(box)->def;
    const Attr *triplets = op_is(section, OP_HLFIR_DESIGNATE) && !op_attr(section, SLOT_component)
                               ? op_attr(section, SLOT_is_triplet)
                               : NULL;
    if (!triplets || planner->is_trying)
        return find_dimension(planner, box, at, false, builds, budget);
    planner->is_trying = true;
    bool is_known = find_dimension(planner, box, at, false, false, &(int){MOST_SIZE_OPS});
    planner->is_trying = false;
    if (is_known)
        return find_dimension(planner, box, at, false, builds, budget);

    Value *array = section->operands[0].value;
    const Type *type = fir_object_type(array->type);
    planner->has_guessed = planner->has_widened = true;
    for (uint32_t i = 0; i < triplets->int_count && i < type->int_count; i++) {
        if (!triplets->ints[i] || at--)
            continue;
        if (type->ints[i] == DYNAMIC_SIZE)
            return find_dimension(planner, array, i, false, builds, budget);
        return builds ? emit_index(&planner->host, type->ints[i]) : array;
    }
    return NULL;
}

static Value *find_inquiry(Planner *planner, const Value *value, bool builds, int *budget)
{
    const Op *op = value->def;
    Value *box = op->operands[0].value;
    int64_t at;
    if (value == op->results + 2 || !constant_int(op->operands[1].value, &at) || at < 0 ||
        at >= MAX_RANK)
        return NULL;
    return value == op->results ? find_dimension(planner, box, at, true, builds, budget)
                                : find_extent(planner, box, at, builds, budget);
}

/* With `builds`, the host's version of an integer. Without, only whether there is one. */
static Value *find_on_host(Planner *planner, Value *value, bool builds, int *budget)
{
    if (!value || --*budget < 0 || !is_fortran_scalar(value->type))
        return NULL;
    Op *op = value->def;
    int64_t number;
    if (!op || (builds && map_get(&planner->on_host, value)))
        return map_get(&planner->on_host, value);
    if (op_is(op, OP_FIR_LOAD)) {
        Value *stored = loaded_value(planner, op);
        return stored ? find_on_host(planner, stored, builds, budget)
                      : guess_loaded(planner, op, builds, budget);
    }
    if (op_is(op, OP_FIR_BOX_DIMS))
        return find_inquiry(planner, value, builds, budget);
    bool divides_safely = op_is(op, OP_ARITH_DIVSI) &&
                          constant_int(op->operands[1].value, &number) &&
                          (number > 0 || (number && value->type->kind == KIND_INDEX_TYPE));
    bool computes = (op_in_dialect(op, DIALECT_ARITH) && op_has(op, TRAIT_PURE)) ||
                    op_is(op, OP_FIR_CONVERT) || op_is(op, OP_HLFIR_NO_REASSOC);
    if (!divides_safely && !computes)
        return NULL;
    FOR_EACH_OPERAND (use, op_all_operands(op)) {
        Value *operand = find_on_host(planner, use->value, builds, budget);
        if (!operand)
            return NULL;
        if (builds)
            map_put(&planner->on_host, use->value, operand);
    }
    if (builds)
        build_clone(&planner->host, op, &planner->on_host);
    return value_copy(&planner->on_host, value);
}

/* `extents` stand for the allocation's operands. */
static Value *emit_bytes(Builder *builder, const Op *allocation, Values extents)
{
    Type *type = op_attr(allocation, SLOT_in_type), *element = fir_array_element(type);
    Value *bytes = emit_index(builder, storage_bytes(element, MOST_ELEMENT_BYTES));
    for (uint32_t i = 0; type != element && i < type->int_count; i++)
        if (type->ints[i] != DYNAMIC_SIZE)
            bytes = emit_binary(builder, OP_ARITH_MULI, bytes, emit_index(builder, type->ints[i]));
    for (uint32_t i = 0; i < extents.count; i++) {
        Value *extent = emit_to_index(builder, extents.items[i]);
        extent = emit_binary(builder, OP_ARITH_MAXSI, extent, emit_index(builder, 0));
        bytes = emit_binary(builder, OP_ARITH_MULI, bytes, extent);
    }
    bytes = emit_binary(builder, OP_ARITH_ANDI, emit_offset(builder, bytes, ALIGNMENT - 1),
                        emit_index(builder, -ALIGNMENT));
    return emit_int_cast(builder, bytes, builder->context->types[TYPE_I64], SIGNED);
}

static Value *find_bytes(Planner *planner, const Op *allocation)
{
    Type *element = fir_array_element(op_attr(allocation, SLOT_in_type));
    if (storage_bytes(element, MOST_ELEMENT_BYTES) > MOST_ELEMENT_BYTES ||
        fir_has_dynamic_size(element))
        return NULL;
    planner->has_guessed = planner->has_widened = false;
    Values extents = values_of(planner->threads->scratch, op_all_operands(allocation));
    for (uint32_t i = 0; i < extents.count; i++)
        if (!find_on_host(planner, extents.items[i], false, &(int){MOST_SIZE_OPS}))
            return NULL;
    for (uint32_t i = 0; i < extents.count; i++)
        extents.items[i] = find_on_host(planner, extents.items[i], true, &(int){MOST_SIZE_OPS});
    Builder *host = &planner->host;
    Value *bytes = emit_bytes(host, allocation, extents);
    bytes = emit_binary(host, OP_ARITH_MAXUI, bytes, emit_int(host, bytes->type, ALIGNMENT));
    return planner->has_widened ? emit_binary(host, OP_ARITH_MINUI, bytes,
                                              emit_int(host, bytes->type, MOST_WIDENED_BYTES))
                                : bytes;
}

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
            !(workspace.bytes = find_bytes(&planner, storage->op)))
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
    Value *needed =
        emit_bytes(&builder, allocation, values_of(threads->scratch, op_all_operands(allocation)));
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
