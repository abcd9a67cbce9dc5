#include "core/device/threads/host_sizes.h"

#include "core/dialect/acc/acc.h"
#include "core/dialect/fir/types.h"
#include "core/pass/emit/fir.h"
#include "core/pass/emit/recast.h"
#include "core/pass/emit/scalar.h"
#include "core/pass/query/sizes.h"
#include "core/pass/query/symbol_uses.h"

enum {
    MOST_SIZE_OPS = 512,
    MOST_ELEMENT_BYTES = 1 << 30,
    MOST_WIDENED_BYTES = 8 << 10, /* a short section of a long array must not cost gangs */
    ALIGNMENT = 16,
};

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

const SlotUses *uses_of_slot(Planner *planner, Value *address)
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

Value *emit_allocation_bytes(Builder *builder, const Op *allocation, Values extents)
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

Value *find_host_bytes(Planner *planner, const Op *allocation)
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
    Value *bytes = emit_allocation_bytes(host, allocation, extents);
    bytes = emit_binary(host, OP_ARITH_MAXUI, bytes, emit_int(host, bytes->type, ALIGNMENT));
    return planner->has_widened ? emit_binary(host, OP_ARITH_MINUI, bytes,
                                              emit_int(host, bytes->type, MOST_WIDENED_BYTES))
                                : bytes;
}
