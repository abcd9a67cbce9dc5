/* Follows an address back to its variable. */
#include "core/memory/place.h"

#include "core/dialect/acc/acc.h"
#include "core/dialect/acckiln/acckiln.h"
#include "core/dialect/hlfir/types.h"
#include "core/pass/query/fortran.h"
#include "core/pass/query/symbol_uses.h"

enum {
    MOST_USES = 1024 /* of a private copy, beyond which its address may go anywhere */
};

static bool has_attribute(const Op *declare, int64_t attribute)
{
    return declare && op_attr_value(declare, SLOT_fortran_attrs) & attribute;
}

static Place place_at(Value *value, Origin origin)
{
    return (Place){.root = value, .variable = value, .origin = origin};
}

bool place_has_part(const Place *place, PartKind kind)
{
    for (uint32_t i = 0; i < place->count; i++)
        if (place->parts[i].kind == kind)
            return true;
    return false;
}

/* Paths */

static void add_part(Place *place, PlacePart part)
{
    if (place->count == MAX_PLACE_PARTS) {
        /* What does not fit is somewhere in what does, unless a pointer leads out of that. */
        PlacePart *last = &place->parts[--place->count];
        bool leaves = last->kind == PART_POINTED || part.kind == PART_POINTED;
        part = (PlacePart){leaves ? PART_POINTED : PART_VIEW, .value = part.value};
    }
    place->parts[place->count++] = part;
}

static PlacePart *last_elements(Place *place)
{
    PlacePart *last = place->count ? &place->parts[place->count - 1] : NULL;
    return last && last->kind == PART_ELEMENTS ? last : NULL;
}

static bool is_section(const Op *op)
{
    const Attr *triplets = op_attr(op, SLOT_is_triplet);
    return triplets && op_operands(op, SLOT_indices).count != triplets->int_count;
}

static void add_view(Place *place, Value *value)
{
    if (place->count && place->parts[place->count - 1].kind == PART_VIEW)
        place->count--;
    add_part(place, (PlacePart){PART_VIEW, .value = value});
}

/* The address of an element can stand for the rest of its array. */
static void add_sequence(Place *place, Value *value)
{
    place->count -= last_elements(place) != NULL;
    add_view(place, value);
}

static void add_subscripts(Place *place, Op *op, Value *array)
{
    PlacePart *last = last_elements(place);
    if (last && is_section(last->subscripts) && !last->picks && !is_section(op))
        last->picks = op;
    else if (last)
        add_view(place, array);
    if (!last_elements(place))
        add_part(place, (PlacePart){PART_ELEMENTS, .value = array, .subscripts = op});
}

static void add_designation(Place *place, Op *op)
{
    Value *result = op_result(op, 0), *whole = op_operand(op, SLOT_memref);
    Attr *component = op_attr(op, SLOT_component);
    bool has_subscripts = op_operands(op, SLOT_indices).count;
    /* A part of each element of an array is subscripted like a new array. */
    if (component ? hlfir_is_array(whole->type) : !has_subscripts) {
        add_view(place, result);
        return;
    }
    if (component)
        add_part(place, (PlacePart){PART_COMPONENT, component, .value = result});
    if (has_subscripts)
        add_subscripts(place, op, component ? result : whole);
}

/* Such a declaration or conversion brings no subscripts of its own. */
static bool keeps_layout(const Type *from, const Type *to)
{
    return from->type && from->type == to->type && fir_is_reference(from) && fir_is_reference(to) &&
           from->type->kind != KIND_FIR_ARRAY;
}

static void add_conversion(Place *place, const Value *source, Value *value)
{
    place->is_retyped |= fir_scalar_type(source->type) != fir_scalar_type(value->type);
    if (!keeps_layout(source->type, value->type))
        add_sequence(place, value);
}

/* Declarations */

static Place trace(Context *context, Value *value, int steps);

static bool is_only_viewed(const Place *place)
{
    return !place->count || (place->count == 1 && place->parts[0].kind == PART_VIEW);
}

/* Whether a declaration is the first of its variable, and not of a name for a part of another. */
static bool starts_variable(const Place *place, const Op *declare)
{
    if (place->origin == ORIGIN_COPY || has_attribute(declare, FIR_VAR_ATTRS_HOST_ASSOC))
        return place->origin != ORIGIN_COPY;
    return !place->declare && (!place->count || op_operand(declare, SLOT_storage) ||
                               op_operand(declare, SLOT_dummy_scope) ||
                               (is_only_viewed(place) && place->origin != ORIGIN_GLOBAL &&
                                place->origin != ORIGIN_LOCAL));
}

static void start_variable(Context *context, Place *place, Op *declare, int steps)
{
    Value *variable = op_result(declare, 0), *storage = op_operand(declare, SLOT_storage);
    const Type *type = declare->operands[0].value->type;
    /* flang gives that type to the address of what is in an EQUIVALENCE. */
    bool is_overlaid = type->kind == KIND_FIR_PTR;
    /* A VALUE argument is a local variable. A kernel makes the descriptors of its arguments. */
    bool is_local =
        place->origin == ORIGIN_LOCAL && is_only_viewed(place) && !fir_is_box_address(type);
    if (storage) {
        Place block = trace(context, storage, steps / 4);
        *place =
            (Place){op_attr(declare, SLOT_uniq_name), .storage = block.root, .origin = block.origin,
                    .is_reachable = block.is_reachable, .is_equivalenced = is_overlaid};
    } else if (has_attribute(declare, FIR_VAR_ATTRS_HOST_ASSOC) &&
               !op_operand(declare, SLOT_dummy_scope)) {
        *place = place_at(variable, is_overlaid ? ORIGIN_UNKNOWN : ORIGIN_DUMMY);
        place->is_reachable = true;
    } else if (place->origin == ORIGIN_ARGUMENT) {
        place->origin = ORIGIN_DUMMY;
    } else if (op_operand(declare, SLOT_dummy_scope) && !is_local) {
        *place = place_at(variable, ORIGIN_DUMMY);
    }
    place->variable = variable;
    place->declare = declare;
    place->count = 0;
    if (has_attribute(declare, FIR_VAR_ATTRS_CRAY_POINTEE))
        place->origin = ORIGIN_UNKNOWN;
}

static void add_declaration(Context *context, Place *place, Op *declare, int steps)
{
    Value *result = op_result(declare, 0);
    /* flang declares a variable again in each construct that has a clause for it. */
    if (place->declare && is_only_viewed(place) &&
        op_attr(place->declare, SLOT_uniq_name) == op_attr(declare, SLOT_uniq_name))
        place->count = 0;
    else if (starts_variable(place, declare))
        start_variable(context, place, declare, steps);
    else if (!keeps_layout(declare->operands[0].value->type, result->type))
        add_view(place, result);
    if (place->origin == ORIGIN_COPY)
        return;
    place->is_target |= has_attribute(declare, FIR_VAR_ATTRS_TARGET);
    place->is_reachable |= has_attribute(declare, FIR_VAR_ATTRS_INTERNAL_ASSOC);
}

/* Roots */

/* Whether the address may be stored, which is the only way for a pointer or an internal procedure
 * to come by it. */
static bool may_be_kept(const Value *address, bool by_callees, int *budget)
{
    FOR_EACH_USE (use, address) {
        const Op *op = use->op;
        if (--*budget < 0 || (op_has(op, TRAIT_STORES) && use == op->operands) ||
            (by_callees && op_is_call(op)) || loses_address(op) ||
            (op_has(op, TRAIT_TERMINATOR) && !op_in_dialect(op, DIALECT_HLFIR)))
            return true;
        for (uint32_t i = 0; i < op->result_count && !acc_is_private_entry(op); i++)
            if (is_address_type(op->results[i].type) &&
                may_be_kept(&op->results[i], by_callees, budget))
                return true;
    }
    return false;
}

/* A copy has its original's attributes, but none of its aliases. */
static Place copy_place(Context *context, Value *copy, int steps)
{
    Place place = place_at(copy, ORIGIN_COPY);
    place.declare = declaration_of(copy);
    Place original = trace(context, acc_entry_var(copy->def), steps / 2);
    bool is_target =
        place_is_target(&original) || has_attribute(place.declare, FIR_VAR_ATTRS_TARGET);
    bool is_captured =
        has_attribute(place.declare, FIR_VAR_ATTRS_INTERNAL_ASSOC | FIR_VAR_ATTRS_HOST_ASSOC);
    if ((is_target || is_captured) && may_be_kept(copy, is_target, &(int){MOST_USES})) {
        place.is_target = is_target;
        place.is_reachable = is_captured;
    }
    return place;
}

/* What an `if` or a select gives if its condition is true, or false; NULL for any other value. */
static Value *chosen_value(const Value *value, bool condition)
{
    const Op *op = value->def;
    if (op_is(op, OP_ARITH_SELECT))
        return op->operands[2 - condition].value;
    const Block *side = op_is(op, OP_FIR_IF) ? op_region(op, !condition)->first : NULL;
    return side && op_is(side->last, OP_FIR_RESULT)
               ? side->last->operands[value - op->results].value
               : NULL;
}

/* A stack slot that is only filled, and then chosen instead of a variable, has no other name. */
static bool is_stand_in(Value *value)
{
    const Value *slot = strip_address_casts(value);
    uint32_t others = 0;
    if (!op_is(slot->def, OP_FIR_ALLOCA))
        return false;
    FOR_EACH_USE (use, slot)
        if ((!op_is(use->op, OP_FIR_STORE) || use_slot(use) != SLOT_memref) && others++)
            return false;
    return !value->uses->next || value == slot;
}

/* flang chooses between an optional argument and nothing. */
static Place chosen_place(Context *context, Value *value, int steps)
{
    Place place = trace(context, chosen_value(value, true), steps / 2);
    Place other = trace(context, chosen_value(value, false), steps / 2);
    other.is_constant |= !place.is_constant && is_stand_in(chosen_value(value, false));
    if (!place.is_constant && !other.is_constant)
        return place_at(value, ORIGIN_UNKNOWN);
    if (place.is_constant)
        place = other;
    if (!keeps_layout(value->type, value->type))
        add_view(&place, value);
    return place;
}

/* The device library's calls that find a private array in a workspace. */
static bool finds_copy(const Op *op)
{
    const Attr *callee = op_is(op, OP_FUNC_CALL) ? op_attr(op, SLOT_callee) : NULL;
    return callee && (str_equal(symbol_leaf(callee)->str, THREAD_COPY) ||
                      str_equal(symbol_leaf(callee)->str, GANG_COPY) ||
                      str_equal(symbol_leaf(callee)->str, FITTING_COPY));
}

static Place root_place(Context *context, Value *value, int steps)
{
    Op *op = value->def;
    if (!op) {
        const Block *block = value_block(value);
        Op *owner = block->region->op;
        if (op_is(owner, OP_HLFIR_EVAL_IN_MEM))
            return place_at(op_result(owner, 0), ORIGIN_LOCAL);
        if (op_is(owner, OP_FIR_DO_CONCURRENT_LOOP))
            return place_at(value, ORIGIN_LOCAL);
        return place_at(value,
                        !block->prev && op_is_function(owner) ? ORIGIN_ARGUMENT : ORIGIN_UNKNOWN);
    }
    if (acc_is_private_entry(op) && steps)
        return copy_place(context, value, steps);
    if (steps && chosen_value(value, true) && chosen_value(value, false))
        return chosen_place(context, value, steps);
    Op *global = symbol_used_by(context, op);
    if (op_is_global(global))
        return (Place){.root = global,
                       .variable = value,
                       .origin = ORIGIN_GLOBAL,
                       .is_target = op_attr(global, SLOT_target),
                       .is_reachable = true,
                       .is_constant = op_attr(global, SLOT_constant)};
    bool is_new = op_has(op, TRAIT_ALLOCATES) || op_is(op, OP_HLFIR_ASSOCIATE) ||
                  op_is(op, OP_HLFIR_FORALL_INDEX) || finds_copy(op) || op_gives_no_address(op);
    return (Place){op_result(op, 0), value, .origin = is_new ? ORIGIN_LOCAL : ORIGIN_UNKNOWN,
                   .is_constant = op_gives_no_address(op)};
}

/* The address from which the value is made, or NULL. */
static Value *source_of(const Value *value)
{
    const Op *op = value->def;
    if (op_is(op, OP_ACC_USE_DEVICE) ||
        (op_is(op, OP_FIR_REBOX_ASSUMED_RANK) && fir_is_box(op->operands[0].value->type)))
        return op->operands[0].value;
    return storage_outer(value);
}

static Place trace(Context *context, Value *value, int steps)
{
    Value *source = is_address_type(value->type) ? source_of(value) : NULL;
    if (!source)
        return root_place(context, value, steps);
    Op *op = value->def;
    /* The elements of a reinterpreted memref may overlap each other. */
    if (!steps || op_is(op, OP_MEMREF_REINTERPRET_CAST))
        return place_at(value, ORIGIN_UNKNOWN);
    Place place = trace(context, source, steps - 1);
    if (op_is_declare(op))
        add_declaration(context, &place, op, steps - 1);
    else if (op_is(op, OP_HLFIR_DESIGNATE))
        add_designation(&place, op);
    else if (op_is(op, OP_FIR_LOAD))
        add_part(&place, (PlacePart){value->type->type->kind == KIND_FIR_HEAP ? PART_ALLOCATED
                                                                              : PART_POINTED,
                                     .value = value});
    else if (op_is(op, OP_FIR_CONVERT) || op_is(op, OP_FIR_NO_REASSOC))
        add_conversion(&place, source, value);
    else if (op_is(op, OP_FIR_COORDINATE_OF) || op_is(op, OP_FIR_EMBOXCHAR) ||
             op_is(op, OP_LLVM_GETELEMENTPTR))
        add_sequence(&place, value);
    else if (!op_has(op, TRAIT_ACC_ENTRY) && !op_is(op, OP_MEMREF_CAST))
        add_view(&place, value);
    return place;
}

Place place_of(Context *context, Value *address)
{
    Place place = trace(context, address, MAX_STORAGE_STEPS);
    if (acc_is_mappable(address->type) && !fir_is_box_address(address->type) && !place.is_retyped)
        place.element = fir_scalar_type(address->type);
    return place;
}

Place loaded_place(Context *context, Op *op)
{
    Value *address = op->operands[op_has(op, TRAIT_STORES)].value;
    Place place = place_of(context, address);
    if (op_operands(op, SLOT_indices).count)
        add_subscripts(&place, op, address);
    if (fir_is_box_address(address->type))
        place.element = address->type->type;
    place.shallow = true;
    return place;
}

Place place_behind(Place place)
{
    add_part(&place, (PlacePart){PART_POINTED, .value = place.variable});
    place.element = NULL;
    place.is_constant = place.shallow = false;
    return place;
}

/* Questions */

bool place_is_scalar(const Place *place)
{
    return place->variable && !place->count && place->origin != ORIGIN_UNKNOWN &&
           is_scalar_address(place->variable->type);
}

static bool is_pointer(const Type *type)
{
    return fir_is_box_address(type) && type->type->type->kind != KIND_FIR_HEAP;
}

Place data_place(Context *context, Value *address)
{
    Place place = place_of(context, address);
    return is_pointer(address->type) ? place_behind(place) : place;
}

static bool may_be_associated(const Value *pointer, int *budget)
{
    FOR_EACH_USE (use, pointer) {
        const Op *op = use->op;
        if (--*budget < 0)
            return true;
        if (op_is_declare(op)) {
            for (uint32_t i = 0; i < op->result_count; i++)
                if (may_be_associated(&op->results[i], budget))
                    return true;
        } else if (!op_has(op, TRAIT_LOADS) && !op_in_dialect(op, DIALECT_ACC)) {
            return true;
        }
    }
    return false;
}

bool place_may_leave_copy(const Place *place)
{
    if (place->origin != ORIGIN_COPY || !place_has_part(place, PART_POINTED))
        return false;
    return !is_pointer(place->variable->type) ||
           may_be_associated(place->variable, &(int){MOST_USES});
}

bool address_is_target(Context *context, Value *address)
{
    Place place = data_place(context, address);
    return place_is_target(&place);
}

bool address_is_read_only(Context *context, Value *address)
{
    Place place = data_place(context, address);
    return place.is_constant ||
           (has_attribute(place.declare, FIR_VAR_ATTRS_INTENT_IN | FIR_VAR_ATTRS_PARAMETER) &&
            !place_has_part(&place, PART_POINTED));
}

Str place_root_name(Context *context, const Place *place)
{
    Str name = STR("");
    if (place->declare || place->variable)
        name =
            variable_name(context, place->declare ? op_result(place->declare, 0) : place->variable);
    if (!name.size && place->variable && place->origin == ORIGIN_COPY &&
        op_attr(place->variable->def, SLOT_name))
        name = op_attr(place->variable->def, SLOT_name)->str;
    return name;
}

const char *place_name(Context *context, Arena *arena, const Place *place)
{
    Str name = place_root_name(context, place);
    if (!name.size)
        return place->origin == ORIGIN_OUTSIDE ? "a callee's variables" : "unnamed memory";
    for (uint32_t i = 0; i < place->count; i++)
        if (place->parts[i].component)
            name = arena_format(arena, "%.*s%%%.*s", STR_ARGS(name),
                                STR_ARGS(place->parts[i].component->str));
    return arena_format(arena, "'%.*s'", STR_ARGS(name)).data;
}
