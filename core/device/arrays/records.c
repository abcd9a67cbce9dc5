#include "core/device/arrays/records.h"

#include "core/device/arrays/entities.h"
#include "core/device/arrays/expand.h"
#include "core/ir/symbol.h"
#include "core/pass/emit/fir.h"
#include "core/pass/emit/pointer.h"
#include "core/pass/emit/scalar.h"
#include "core/pass/query/sizes.h"
#include "core/pass/query/symbol_uses.h"

enum {
    /* Components are expanded in line, so their number is limited, at all depths together. */
    MAX_EXPANDED_COMPONENTS = 10000,
    /* LLVM takes a loaded record apart. It copies a larger one by bytes, knowing no alignment. */
    MAX_LOADED_SIZE = 512,
    MAX_RECORD_DEPTH = 100,
};

typedef struct Record {
    Map initial_values; /* from the names of components to the host's globals */
    uint64_t components;
    const char *obstacle; /* to assigning and destroying it */
    bool owns_memory, needs_initialization, has_defined_assignment, is_complete;
} Record;

static bool is_allocatable(const Type *type)
{
    return fir_is_box(type) && type->type->kind == KIND_FIR_HEAP;
}

/* flang calls the descriptor of `_QMmTnameK4` `_QMmE.dt.name.4`. */
static Op *type_descriptor(Expander *expander, const Type *type)
{
    const char *begin = type->str.data, *end = begin + type->str.size;
    const char *mark = memrchr(begin, 'T', type->str.size);
    if (!mark)
        return NULL;
    Str name = arena_format(expander->scratch, "%.*sE.dt.%.*s", STR_ARGS(str_between(begin, mark)),
                            STR_ARGS(str_between(mark + 1, end)));
    for (char *at = (char *)name.data + (mark - begin); (at = strchr(at, 'K'));)
        *at = '.';
    return symbol_find(expander->context, expander->host, attr_string(expander->context, name));
}

static bool has_defined_assignment(Expander *expander, const Type *type)
{
    Op *descriptor = type_descriptor(expander, type);
    int64_t has_none = 1;
    if (descriptor)
        FOR_EACH_NESTED_OP (op, descriptor) {
            Attrs path = attr_items(op_is(op, OP_FIR_INSERT_VALUE) ? op_attr(op, SLOT_coor) : NULL);
            if (path.count && str_is(path.items[0]->str, "nodefinedassignment"))
                constant_int(op_operand(op, SLOT_val), &has_none);
        }
    return !has_none;
}

static void read_description(Expander *expander, Record *record, const Type *type)
{
    Context *context = expander->context;
    Op *description = symbol_find(context, expander->host, attr_string(context, type->str));
    if (!op_is(description, OP_FIR_TYPE_INFO))
        return;
    if (!op_attr(description, SLOT_no_final))
        record->obstacle = "a derived type with a final procedure";
    record->has_defined_assignment = has_defined_assignment(expander, type);
    FOR_EACH_NESTED_OP (op, description) {
        const Attr *value = op_attr(op, SLOT_init_val);
        if (value)
            map_put(&record->initial_values, op_attr(op, SLOT_name),
                    symbol_find(context, expander->host, symbol_leaf(value)));
    }
}

static const Record *record_of(Expander *expander, Type *type);

static void note_component(Expander *expander, Record *record, Type *type)
{
    bool is_indirect = fir_is_box(type) || type->kind == KIND_FIR_BOXPROC;
    record->components++;
    record->needs_initialization |= is_indirect;
    record->owns_memory |= is_allocatable(type);
    if (is_allocatable(type) && type->kind == KIND_FIR_CLASS)
        record->obstacle = "a derived type with a polymorphic allocatable component";
    if (is_indirect && !is_allocatable(type))
        return;
    const Record *inner = record_of(expander, fir_scalar_type(type));
    record->owns_memory |= inner->owns_memory;
    record->needs_initialization |= inner->needs_initialization;
    record->components +=
        inner->components > MAX_EXPANDED_COMPONENTS ? MAX_EXPANDED_COMPONENTS : inner->components;
    if (!inner->is_complete)
        record->obstacle = "a derived type that has itself as an allocatable component";
    else if (inner->obstacle)
        record->obstacle = inner->obstacle;
    else if (inner->has_defined_assignment)
        record->obstacle = "a derived type whose component has a defined assignment";
}

/* Any other type counts as a record with no component. */
static const Record *record_of(Expander *expander, Type *type)
{
    static const Record plain = {.is_complete = true};
    static const Record too_deep = {.obstacle = "derived types that are nested so deeply",
                                    .components = MAX_EXPANDED_COMPONENTS,
                                    .owns_memory = true,
                                    .is_complete = true};
    Record *record = type->kind == KIND_FIR_TYPE ? map_get(&expander->records, type) : NULL;
    if (record || type->kind != KIND_FIR_TYPE)
        return record ? record : &plain;
    if (expander->record_depth == MAX_RECORD_DEPTH)
        return &too_deep;

    record = NEW(expander->scratch, Record);
    record->initial_values.arena = expander->scratch;
    map_put(&expander->records, type, record);
    read_description(expander, record, type);
    record->needs_initialization = record->initial_values.count;
    expander->record_depth++;
    for (uint32_t i = 0; i < fir_field_count(type); i++)
        note_component(expander, record, fir_field(type, i).type);
    expander->record_depth--;
    record->is_complete = true;
    return record;
}

bool owns_memory(Expander *expander, Type *type)
{
    return record_of(expander, type)->owns_memory;
}

bool is_plain_data(Expander *expander, Type *type)
{
    return !owns_memory(expander, type) && !record_of(expander, type)->obstacle;
}

static bool can_expand(Expander *expander, const Record *record)
{
    if (record->components > MAX_EXPANDED_COMPONENTS && record->needs_initialization)
        give_up(expander, "a derived type with more than %d components in all",
                MAX_EXPANDED_COMPONENTS);
    else if (record->obstacle)
        give_up(expander, "%s", record->obstacle);
    else
        return true;
    return false;
}

static Value *emit_address(Builder *builder, Value *variable, Type *type)
{
    if (fir_is_box(variable->type))
        variable = emit_box_address(builder, variable);
    return emit_convert(builder, variable, fir_wrap(builder->context, KIND_FIR_REF, type));
}

static Value *emit_component(Builder *builder, Value *record, uint32_t index)
{
    Context *context = builder->context;
    Type *type = fir_wrap(context, KIND_FIR_REF, fir_field(record->type->type, index).type);
    Value *address = build_value(builder, OP_FIR_COORDINATE_OF, VALUES(record), type);
    op_set_attr(address->def, SLOT_baseType, record->type);
    op_set_attr(address->def, SLOT_field_indices,
                attr_dense_array(context, common_type(builder, TYPE_I32), &(int64_t){index}, 1));
    return address;
}

/* Moves the builder into loops over the variable, and returns the address of an element. */
static Value *enter_records(Expander *expander, Builder *builder, Value *variable)
{
    Tuple extents = emit_extents(expander, builder, variable);
    Tuple indices = enter_loops(builder, &extents);
    return emit_address(builder, emit_element(builder, variable, &indices),
                        hlfir_element_type(variable->type));
}

static void emit_nullification(Builder *builder, Value *component)
{
    Type *type = component->type->type;
    if (!fir_is_box(type)) {
        Value *null = build_value(builder, OP_FIR_ZERO_BITS, NO_VALUES, type->type);
        emit_store(builder, build_value(builder, OP_FIR_EMBOXPROC, VALUES(null), type), component);
        return;
    }
    Value *zero = emit_index(builder, 0);
    Tuple extents = {.rank = hlfir_rank(type)};
    for (uint32_t i = 0; i < extents.rank; i++)
        extents.at[i] = zero;
    Value *null = build_value(builder, OP_FIR_ZERO_BITS, NO_VALUES, type->type);
    emit_store(builder, emit_descriptor(builder, null, emit_shape(builder, &extents), zero, type),
               component);
}

static void emit_initial_value(Expander *expander, Builder *builder, Value *component, Op *global)
{
    Context *context = expander->context;
    FOR_EACH_NESTED_OP (op, global)
        if (symbol_use_slot(op))
            give_up(expander, "a pointer component with a default target");
    if (!symbol_find(context, expander->module, symbol_name(global))) {
        Builder end = builder_at_end(context, op_region(expander->module, 0)->first, global);
        Op *copy = build_clone(&end, global, &(Map){.arena = expander->scratch});
        op_set_attr(copy, SLOT_linkName, attr_string(context, STR("internal")));
        symbol_insert(context, expander->module, NULL, copy);
    }
    Type *type = op_attr(global, SLOT_type);
    Value *value =
        build_value(builder, OP_FIR_ADDRESS_OF, NO_VALUES, fir_wrap(context, KIND_FIR_REF, type));
    op_set_attr(value->def, SLOT_symbol, attr_symbol(context, symbol_name(global)));
    if (type->kind == KIND_FIR_ARRAY && is_plain_data(expander, type->type))
        emit_assignment(expander, builder, component, value);
    else
        emit_copy(builder, value, emit_convert(builder, component, value->type));
}

void emit_initialization(Expander *expander, Builder *builder, Value *variable)
{
    Type *type = hlfir_element_type(variable->type);
    const Record *record = record_of(expander, type);
    if (!record->needs_initialization || !can_expand(expander, record))
        return;
    Builder inside = *builder;
    Value *element = enter_records(expander, &inside, variable);
    for (uint32_t i = 0; i < fir_field_count(type); i++) {
        FirField field = fir_field(type, i);
        Op *global = map_get(&record->initial_values, field.name);
        Value *component = emit_component(&inside, element, i);
        if (op_is(global, OP_FIR_GLOBAL))
            emit_initial_value(expander, &inside, component, global);
        else if (fir_is_box(field.type) || field.type->kind == KIND_FIR_BOXPROC)
            emit_nullification(&inside, component);
        else
            emit_initialization(expander, &inside, component);
    }
}

void emit_deallocation(Expander *expander, Builder *builder, Value *allocatable)
{
    Value *target = emit_target(builder, allocatable), *address = emit_box_address(builder, target);
    Guard allocated = guard_begin(builder, emit_is_allocated(builder, address), NO_VALUES);
    emit_destruction(expander, builder, target);
    emit_free(builder, address);
    emit_nullification(builder, allocatable);
    guard_end(builder, allocated, NO_VALUES);
}

void emit_destruction(Expander *expander, Builder *builder, Value *variable)
{
    Type *type = hlfir_element_type(variable->type);
    const Record *record = record_of(expander, type);
    if (!can_expand(expander, record) || !record->owns_memory)
        return;
    Builder inside = *builder;
    Value *element = enter_records(expander, &inside, variable);
    for (uint32_t i = 0; i < fir_field_count(type); i++) {
        const Type *field = fir_field(type, i).type;
        if (is_allocatable(field))
            emit_deallocation(expander, &inside, emit_component(&inside, element, i));
        else if (!fir_is_box(field))
            emit_destruction(expander, &inside, emit_component(&inside, element, i));
    }
}

/* The target keeps its memory if that has the right size, so it may be one that the host mapped. */
static void assign_allocatable(Expander *expander, Builder *builder, Value *target, Value *source)
{
    source = emit_target(builder, source);
    Value *has_value = emit_is_allocated(builder, emit_box_address(builder, source));
    Guard allocated = guard_begin(builder, has_value, NO_VALUES);
    emit_reallocation(expander, builder, target, source, false);
    guard_end(builder, allocated, NO_VALUES);
    Guard empty = guard_begin(builder, emit_negation(builder, has_value), NO_VALUES);
    emit_deallocation(expander, builder, target);
    guard_end(builder, empty, NO_VALUES);
}

void emit_record_assignment(Expander *expander, Builder *builder, Value *target, Value *source)
{
    Type *type = hlfir_element_type(target->type);
    const Record *record = record_of(expander, type);
    if (!can_expand(expander, record))
        return;
    target = emit_address(builder, target, type);
    source = emit_address(builder, source, type);
    if (!record->owns_memory) {
        if (storage_bytes(type, MAX_LOADED_SIZE) <= MAX_LOADED_SIZE)
            emit_store(builder, emit_load(builder, source, type), target);
        else
            emit_copy(builder, source, target);
        return;
    }
    for (uint32_t i = 0; i < fir_field_count(type); i++) {
        const Type *field = fir_field(type, i).type;
        Value *to = emit_component(builder, target, i), *from = emit_component(builder, source, i);
        if (is_allocatable(field))
            assign_allocatable(expander, builder, to, from);
        else if (fir_is_box(field) || field->kind == KIND_FIR_BOXPROC)
            emit_copy(builder, from, to);
        else
            emit_assignment(expander, builder, to, from);
    }
}
