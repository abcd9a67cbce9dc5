#include "core/device/schedule/analysis/effects.h"

#include "core/device/schedule/analysis/calls.h"
#include "core/dialect/acc/acc.h"
#include "core/dialect/fir/types.h"
#include "core/pass/query/fortran.h"

enum {
    MOST_DISTINCT_PLACES = 64,
    MOST_READER_OPS = 256,
};

bool op_only_computes(const Op *op)
{
    return op && !op->region_count && !op_has(op, TRAIT_TERMINATOR) &&
           (op_has(op, TRAIT_PURE) || op_is_declare(op) || op_is(op, OP_FIR_DUMMY_SCOPE) ||
            op_is(op, OP_MEMREF_DIM) || op_is(op, OP_HLFIR_PARENT_COMP) ||
            op_in_dialect(op, DIALECT_ARITH) || op_in_dialect(op, DIALECT_INDEX));
}

static bool is_volatile(const Value *address)
{
    return acc_is_mappable(address->type) && address->type->value;
}

bool op_is_load(const Op *op)
{
    return (op_is(op, OP_FIR_LOAD) || op_is(op, OP_MEMREF_LOAD)) &&
           !is_volatile(op->operands[0].value);
}

Value *stored_scalar(const Op *op)
{
    bool stores =
        op_is(op, OP_FIR_STORE) || op_is(op, OP_MEMREF_STORE) || op_is(op, OP_HLFIR_ASSIGN);
    Value *value = stores ? op->operands[0].value : NULL;
    return value && is_fortran_scalar(value->type) &&
                   op->operands[1].value->type->type == value->type
               ? value
               : NULL;
}

/* The place of an op that loads or stores one value. */
static Place element_place(Context *context, Op *op, Value *address)
{
    Place place = place_of(context, address);
    if (op_in_dialect(op, DIALECT_MEMREF) && op_operands(op, SLOT_indices).count)
        place_add_subscripts(&place, op);
    if (fir_is_reference(address->type) && fir_is_box(address->type->type))
        place.element = address->type->type;
    place.shallow = true;
    return place;
}

Place loaded_place(Context *context, Op *load)
{
    return element_place(context, load, load->operands[0].value);
}

static void add(Analysis *analysis, AccessList *list, Value *address, Access access)
{
    if (!is_memory_type(address->type))
        return;
    if (!access.place.root)
        access.place = place_of(analysis->context, address);
    access.ordered |= is_volatile(address);
    VEC_PUSH(analysis->arena, list, access);
}

static void add_element(Analysis *analysis, AccessList *list, Value *address, Access access)
{
    access.place = element_place(analysis->context, access.op, address);
    add(analysis, list, address, access);
}

static void add_operands(Analysis *analysis, AccessList *list, Access access)
{
    FOR_EACH_OPERAND (use, op_all_operands(access.op))
        add(analysis, list, use->value, access);
}

static void add_unknown(Analysis *analysis, AccessList *list, Op *op)
{
    add_operands(analysis, list, (Access){op, .reads = true, .writes = true});
    VEC_PUSH(analysis->arena, list,
             (Access){op, {op, .origin = ORIGIN_OUTSIDE}, true, true, .ordered = true});
}

static void add_call(Analysis *analysis, AccessList *list, Op *call)
{
    const Callee *callee = callee_of(analysis, call);
    for (uint32_t i = 0; i < call->operand_count; i++) {
        uint64_t bit = callee_argument_bit(i);
        bool defines = callee->defines & bit;
        add(analysis, list, call->operands[i].value,
            (Access){call, .reads = !defines, .writes = defines || callee->writes & bit,
                     .defines = defines, .atomic = callee->atomic & bit});
    }
    Place outside = {call, .origin = callee->reaches_anything ? ORIGIN_UNKNOWN : ORIGIN_OUTSIDE};
    if (callee->reads_outside || callee->writes_outside)
        VEC_PUSH(analysis->arena, list,
                 (Access){call, outside, true, callee->writes_outside, .ordered = callee->ordered});
}

static void add_clauses(Analysis *analysis, AccessList *list, Op *op)
{
    FOR_EACH_OPERAND (use, op_operands(op, SLOT_firstprivates))
        add(analysis, list, acc_entry_var(use->value->def), (Access){op, .reads = true});
    FOR_EACH_OPERAND (use, op_operands(op, SLOT_reductions))
        add(analysis, list, acc_entry_var(use->value->def),
            (Access){op, .reads = true, .writes = true, .reduction = use->value->def});
}

static void add_atomic(Analysis *analysis, AccessList *list, Op *op)
{
    Value *shared = op_operand(op, SLOT_x), *captured = op_operand(op, SLOT_v);
    if (shared)
        add(analysis, list, shared,
            (Access){op, .reads = true, .writes = !captured, .atomic = true});
    if (captured)
        add(analysis, list, captured, (Access){op, .writes = true, .defines = true});
}

static void add_assignment(Analysis *analysis, AccessList *list, Op *op)
{
    Value *target = op_operand(op, SLOT_lhs);
    add(analysis, list, op_operand(op, SLOT_rhs), (Access){op, .reads = true});
    add(analysis, list, target, (Access){op, .writes = true, .defines = true});
}

static bool uses_no_memory(const Op *op)
{
    switch (op->info->code) {
    case OP_CF_ASSERT:
    case OP_FIR_ALLOCA:
    case OP_FIR_ALLOCMEM:
    case OP_FIR_DO_CONCURRENT:
    case OP_FIR_DO_LOOP:
    case OP_FIR_IF:
    case OP_FIR_ITERATE_WHILE:
    case OP_LLVM_ALLOCA:
    case OP_MEMREF_ALLOC:
    case OP_MEMREF_ALLOCA:
    case OP_MEMREF_ALLOCA_SCOPE:
        return true;
    default:
        return op_only_computes(op) || op_in_dialect(op, DIALECT_SCF) ||
               op_has(op, TRAIT_ACC_ENTRY) || op_has(op, TRAIT_ACC_EXIT) ||
               op_has(op, TRAIT_ACC_DATA_REGION) ||
               (op_has(op, TRAIT_TERMINATOR) && !op->region_count);
    }
}

void op_accesses(Analysis *analysis, Op *op, AccessList *list)
{
    switch (op->info->code) {
    case OP_FIR_LOAD:
    case OP_MEMREF_LOAD:
    case OP_LLVM_LOAD:
        add_element(analysis, list, op->operands[0].value, (Access){op, .reads = true});
        return;
    case OP_FIR_STORE:
    case OP_MEMREF_STORE:
    case OP_LLVM_STORE:
        add_element(analysis, list, op->operands[1].value,
                    (Access){op, .writes = true, .defines = true});
        return;
    case OP_HLFIR_ASSIGN:
        add_assignment(analysis, list, op);
        return;
    case OP_HLFIR_YIELD:
        add_operands(analysis, list, (Access){op, .reads = true, .writes = yields_target(op)});
        return;
    case OP_FIR_COPY:
    case OP_MEMREF_COPY:
        add(analysis, list, op->operands[0].value, (Access){op, .reads = true});
        add(analysis, list, op->operands[1].value, (Access){op, .writes = true});
        return;
    case OP_FIR_FREEMEM:
    case OP_FIR_SAVE_RESULT:
    case OP_HLFIR_COPY_IN:
    case OP_HLFIR_COPY_OUT:
    case OP_MEMREF_ATOMIC_RMW:
    case OP_MEMREF_DEALLOC:
        add_operands(analysis, list, (Access){op, .reads = true, .writes = true});
        return;
    case OP_FIR_CALL:
    case OP_FUNC_CALL:
    case OP_LLVM_CALL:
        add_call(analysis, list, op);
        return;
    default:
        break;
    }
    if (op_has(op, TRAIT_ACC_ATOMIC))
        add_atomic(analysis, list, op);
    else if (op_is(op, OP_ACC_LOOP) || op_has(op, TRAIT_ACC_COMPUTE))
        add_clauses(analysis, list, op);
    else if (uses_no_memory(op))
        return;
    else if (op_in_dialect(op, DIALECT_HLFIR))
        add_operands(analysis, list, (Access){op, .reads = true});
    else
        add_unknown(analysis, list, op);
}

bool op_only_reads(Analysis *analysis, Op *op)
{
    AccessList list = {0};
    int budget = MOST_READER_OPS;
    for (Op *nested = op; nested; nested = op_walk_next(nested, op)) {
        if (op_is_load(nested))
            continue;
        list.count = 0;
        op_accesses(analysis, nested, &list);
        VEC_FOR_EACH (access, &list)
            if (access->writes || access->ordered)
                return false;
        if (!--budget)
            return false;
    }
    return true;
}

static void set_add(Arena *arena, PlaceSet *set, const Place *place)
{
    VEC_FOR_EACH (known, &set->distinct)
        if (places_are_alike(*known, place))
            return;
    if (set->distinct.count == MOST_DISTINCT_PLACES)
        set->overflowed = true;
    else
        VEC_PUSH(arena, &set->distinct, place);
}

static bool set_overlaps(const PlaceSet *set, const Place *place)
{
    VEC_FOR_EACH (known, &set->distinct)
        if (places_may_overlap(*known, place))
            return true;
    return false;
}

Effects effects_of(Analysis *analysis, Op *root, bool with_root)
{
    Arena *arena = analysis->arena;
    Effects effects = {.written = {.arena = arena}};
    for (Op *op = with_root ? root : op_walk_next(root, root); op; op = op_walk_next(op, root))
        op_accesses(analysis, op, &effects.accesses);
    VEC_FOR_EACH (access, &effects.accesses) {
        if (!access->writes)
            continue;
        void **set = map_slot(&effects.written, access->place.root);
        if (!*set)
            *set = NEW(arena, PlaceSet);
        set_add(arena, *set, &access->place);
        if (place_has_aliases(&access->place))
            set_add(arena, &effects.aliased, &access->place);
    }
    return effects;
}

bool effects_may_write(const Effects *effects, const Place *place)
{
    const PlaceSet *own = map_get(&effects->written, place->root);
    if (place->is_constant)
        return false;
    if (place->origin == ORIGIN_UNKNOWN)
        return effects->written.count;
    return (own && (own->overflowed || set_overlaps(own, place))) || effects->aliased.overflowed ||
           set_overlaps(&effects->aliased, place);
}
