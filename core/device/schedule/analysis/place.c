#include "core/device/schedule/analysis/place.h"

#include "core/dialect/acc/acc.h"
#include "core/dialect/builtin/shaped.h"
#include "core/dialect/hlfir/types.h"
#include "core/pass/query/fortran.h"
#include "core/pass/query/storage.h"
#include "core/pass/query/symbol_uses.h"

bool is_memory_type(const Type *type)
{
    return acc_is_pointer_like(type) || acc_is_mappable(type) || type->kind == KIND_FIR_BOXCHAR ||
           type->kind == KIND_MEMREF_TYPE;
}

static bool has_attribute(const Op *declare, int64_t attribute)
{
    return declare && op_attr_value(declare, SLOT_fortran_attrs) & attribute;
}

/* Following an address back */

static Place place_at(Value *value, Origin origin)
{
    return (Place){.root = value, .variable = value, .origin = origin};
}

static void add_part(Place *place, Part part)
{
    if (place->count == MAX_PARTS)
        *place = place_at(place->variable, ORIGIN_UNKNOWN);
    else
        place->parts[place->count++] = part;
}

static Part *last_elements(Place *place)
{
    Part *last = place->count ? &place->parts[place->count - 1] : NULL;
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
    add_part(place, (Part){PART_VIEW, .value = value});
}

/* The address of an element can stand for the rest of its array. */
static void add_sequence(Place *place, Value *value)
{
    place->count -= last_elements(place) != NULL;
    add_view(place, value);
}

void place_add_subscripts(Place *place, Op *op)
{
    Part *last = last_elements(place);
    if (last && is_section(last->subscripts) && !last->picks && !is_section(op))
        last->picks = op;
    else if (last)
        add_view(place, op->operands[0].value);
    if (!last_elements(place))
        add_part(place, (Part){PART_ELEMENTS, .subscripts = op});
}

static void add_designation(Place *place, Op *op)
{
    Value *result = op_result(op, 0);
    Attr *component = op_attr(op, SLOT_component);
    bool has_subscripts = op_operands(op, SLOT_indices).count;
    /* A part of each element of an array is subscripted like a new array. */
    bool spreads = component ? hlfir_is_array(op_operand(op, SLOT_memref)->type) : !has_subscripts;
    if (spreads) {
        add_view(place, result);
        return;
    }
    if (component)
        add_part(place, (Part){PART_COMPONENT, component, .value = result});
    if (has_subscripts)
        place_add_subscripts(place, op);
}

static void name_root(Place *place, Op *declare, const Place *storage)
{
    Value *variable = op_result(declare, 0);
    if (storage) {
        *place =
            (Place){op_attr(declare, SLOT_uniq_name), .storage = storage->root,
                    .origin = storage->origin, .is_reachable = storage->is_reachable,
                    .is_equivalenced =
                        declare->results[declare->result_count - 1].type->kind == KIND_FIR_PTR};
    } else if (has_attribute(declare, FIR_VAR_ATTRS_HOST_ASSOC)) {
        bool is_overlaid = declare->operands[0].value->type->kind == KIND_FIR_PTR;
        *place = place_at(variable, is_overlaid ? ORIGIN_UNKNOWN : ORIGIN_DUMMY);
        place->is_reachable = true;
    } else if (place->origin == ORIGIN_UNKNOWN && op_operand(declare, SLOT_dummy_scope)) {
        *place = place_at(variable, ORIGIN_DUMMY);
    } else if (place->origin == ORIGIN_ARGUMENT) {
        place->origin = ORIGIN_DUMMY;
    }
    place->variable = variable;
    place->declare = declare;
    place->count = 0;
    place->is_target = has_attribute(declare, FIR_VAR_ATTRS_TARGET);
    place->is_reachable |= has_attribute(declare, FIR_VAR_ATTRS_INTERNAL_ASSOC);
    if (has_attribute(declare, FIR_VAR_ATTRS_CRAY_POINTEE))
        place->origin = ORIGIN_UNKNOWN;
}

/* Such a declaration or conversion brings no subscripts of its own. */
static bool keeps_layout(const Type *from, const Type *to)
{
    return from->type && from->type == to->type && fir_is_reference(from) && fir_is_reference(to) &&
           from->type->kind != KIND_FIR_ARRAY;
}

static bool is_only_viewed(const Place *place)
{
    return !place->count || (place->count == 1 && place->parts[0].kind == PART_VIEW);
}

static Place trace(Context *context, Value *value, int steps);

static void add_declaration(Context *context, Place *place, Op *declare, int steps)
{
    Value *storage = op_operand(declare, SLOT_storage), *result = op_result(declare, 0);
    if (place->declare && is_only_viewed(place) &&
        op_attr(place->declare, SLOT_uniq_name) == op_attr(declare, SLOT_uniq_name)) {
        place->count = 0;
    } else if (storage && !place->declare) {
        Place block = trace(context, storage, steps / 4);
        name_root(place, declare, &block);
    } else if (has_attribute(declare, FIR_VAR_ATTRS_HOST_ASSOC) ||
               (!place->declare && place->origin != ORIGIN_COPY &&
                (!place->count || (is_only_viewed(place) && place->origin != ORIGIN_GLOBAL &&
                                   place->origin != ORIGIN_LOCAL)))) {
        name_root(place, declare, NULL);
    } else if (!keeps_layout(declare->operands[0].value->type, result->type)) {
        add_view(place, result);
    }
}

static Place root_place(Context *context, Value *value)
{
    Op *op = value->def;
    if (!op) {
        const Block *block = value_block(value);
        bool is_argument = !block->prev && op_is_function(block->region->op);
        return place_at(value, is_argument ? ORIGIN_ARGUMENT : ORIGIN_UNKNOWN);
    }
    if (acc_is_private_entry(op)) {
        Place place = place_at(value, ORIGIN_COPY);
        place.declare = declaration_of(value);
        return place;
    }
    Op *global = symbol_used_by(context, op);
    if (op_is_global(global))
        return (Place){global, value, .origin = ORIGIN_GLOBAL, .is_reachable = true,
                       .is_constant = op_attr(global, SLOT_constant)};
    bool allocates = op_is(op, OP_FIR_ALLOCA) || op_is(op, OP_FIR_ALLOCMEM) ||
                     op_is(op, OP_MEMREF_ALLOCA) || op_is(op, OP_MEMREF_ALLOC) ||
                     op_is(op, OP_LLVM_ALLOCA) || op_is(op, OP_HLFIR_ASSOCIATE) ||
                     op_is(op, OP_HLFIR_FORALL_INDEX) || op_is(op, OP_FIR_ABSENT);
    Place place = place_at(op_result(op, 0), allocates ? ORIGIN_LOCAL : ORIGIN_UNKNOWN);
    place.variable = value;
    return place;
}

/* The address from which the value is made, or NULL. */
static Value *source_of(const Value *value)
{
    const Op *op = value->def;
    if (op_is(op, OP_ACC_USE_DEVICE) || op_is(op, OP_LLVM_GETELEMENTPTR) ||
        op_is(op, OP_MEMREF_MEMORY_SPACE_CAST))
        return op->operands[0].value;
    return storage_outer(value);
}

static Place trace(Context *context, Value *value, int steps)
{
    Value *source = is_memory_type(value->type) ? source_of(value) : NULL;
    if (!source)
        return root_place(context, value);
    if (!steps)
        return place_at(value, ORIGIN_UNKNOWN);
    Place place = trace(context, source, steps - 1);
    Op *op = value->def;
    if (op_is_declare(op))
        add_declaration(context, &place, op, steps - 1);
    else if (op_is(op, OP_HLFIR_DESIGNATE))
        add_designation(&place, op);
    else if (op_is(op, OP_FIR_LOAD))
        add_part(&place,
                 (Part){value->type->type->kind == KIND_FIR_HEAP ? PART_ALLOCATED : PART_POINTED,
                        .value = value});
    else if (op_is(op, OP_MEMREF_REINTERPRET_CAST)) /* its elements may overlap each other */
        place = place_at(value, ORIGIN_UNKNOWN);
    else if (op_is(op, OP_FIR_CONVERT) || op_is(op, OP_FIR_COORDINATE_OF) ||
             op_is(op, OP_FIR_EMBOXCHAR)) {
        if (!op_is(op, OP_FIR_CONVERT) || !keeps_layout(source->type, value->type))
            add_sequence(&place, value);
    } else if (!op_has(op, TRAIT_ACC_ENTRY) && !op_is(op, OP_MEMREF_CAST))
        add_view(&place, value);
    return place;
}

Place place_of(Context *context, Value *address)
{
    Place place = trace(context, address, MAX_STORAGE_STEPS);
    Type *type = address->type;
    bool is_descriptor = fir_is_reference(type) && fir_is_box(type->type);
    if (acc_is_mappable(type) && !is_descriptor)
        place.element = fir_scalar_type(type);
    return place;
}

/* Comparing places */

bool place_is_scalar(const Place *place)
{
    const Type *type = place->variable ? place->variable->type : NULL;
    if (!type || place->count || place->origin == ORIGIN_UNKNOWN)
        return false;
    bool is_address =
        type->kind == KIND_MEMREF_TYPE
            ? !type->value && !type->int_count && !memref_layout(type) && !memref_space(type)
            : acc_is_mappable(type) && !fir_is_box(type);
    return is_address && is_fortran_scalar(type->type);
}

bool place_has_part(const Place *place, PartKind kind)
{
    for (uint32_t i = 0; i < place->count; i++)
        if (place->parts[i].kind == kind)
            return true;
    return false;
}

bool place_has_aliases(const Place *place)
{
    return place->origin <= ORIGIN_ARGUMENT || place->is_reachable || place->is_target ||
           place->storage || place_has_part(place, PART_POINTED);
}

bool places_share_frame(const Place *a, const Place *b)
{
    return a->root == b->root && a->origin != ORIGIN_OUTSIDE &&
           (a->declare == b->declare || declares_same_variable(a->declare ? a->declare : b->declare,
                                                               a->declare ? b->declare : NULL));
}

static bool is_intrinsic(const Type *type)
{
    return type && (is_fortran_scalar(type) || fir_is_box(type));
}

/* A pointer and its target have one type, but either may be a part of something larger. */
static bool types_may_overlap(const Type *a, const Type *b)
{
    if (!is_intrinsic(a) || !is_intrinsic(b))
        return true;
    return (a->kind == KIND_COMPLEX_TYPE ? a->type : a) ==
               (b->kind == KIND_COMPLEX_TYPE ? b->type : b) ||
           (fir_is_box(a) && fir_is_box(b));
}

static bool ends_before_descriptor(const Place *shorter, const Place *longer)
{
    for (uint32_t i = shorter->count; shorter->shallow && i < longer->count; i++)
        if (longer->parts[i].kind == PART_ALLOCATED)
            return true;
    return false;
}

/* A type's parent is a component too, and may overlap those that the type inherits. */
static bool is_parent_of(const Part *parent, const Part *other)
{
    const Type *type = fir_object_type(parent->value->type);
    return type->kind == KIND_FIR_TYPE && type != fir_object_type(other->value->type) &&
           fir_find_field(type, other->component->str) >= 0;
}

bool components_may_overlap(const Part *a, const Part *b)
{
    return is_parent_of(a, b) || is_parent_of(b, a);
}

static bool paths_may_overlap(const Place *a, const Place *b)
{
    for (uint32_t i = 0; i < a->count && i < b->count; i++) {
        const Part *left = &a->parts[i], *right = &b->parts[i];
        if (left->kind != right->kind || left->kind == PART_VIEW)
            return true;
        if (left->component != right->component)
            return components_may_overlap(left, right);
    }
    return !ends_before_descriptor(a, b) && !ends_before_descriptor(b, a);
}

/* Whether `a` can stand for memory that is `b`'s, which has another root. */
static bool may_stand_for(const Place *a, const Place *b)
{
    bool pointed = place_has_part(b, PART_POINTED);
    if (a->origin == ORIGIN_UNKNOWN)
        return true;
    if (a->origin == ORIGIN_OUTSIDE)
        return place_has_aliases(b);
    if (a->origin == ORIGIN_ARGUMENT)
        return pointed || b->origin <= ORIGIN_GLOBAL;
    if (place_has_part(a, PART_POINTED))
        return (pointed || b->is_target) && types_may_overlap(a->element, b->element);
    if (a->storage && (a->storage == b->root || (a->storage == b->storage && a->is_equivalenced)))
        return true;
    return a->origin == ORIGIN_DUMMY && a->is_target && b->is_target &&
           b->origin <= ORIGIN_GLOBAL && types_may_overlap(a->element, b->element);
}

bool places_may_overlap(const Place *a, const Place *b)
{
    if (a->is_constant || b->is_constant)
        return false;
    if (a->root != b->root || place_has_part(a, PART_POINTED) || place_has_part(b, PART_POINTED))
        return may_stand_for(a, b) || may_stand_for(b, a);
    return !places_share_frame(a, b) || paths_may_overlap(a, b);
}

bool places_are_alike(const Place *a, const Place *b)
{
    if (a->root != b->root || a->declare != b->declare || a->count != b->count ||
        a->element != b->element || a->shallow != b->shallow)
        return false;
    for (uint32_t i = 0; i < a->count; i++)
        if (a->parts[i].kind != b->parts[i].kind || a->parts[i].component != b->parts[i].component)
            return false;
    return true;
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
