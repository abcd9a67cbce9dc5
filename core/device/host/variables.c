/* Tells the runtime where a clause's variable lies, and makes the device's version of it. */
#include "core/device/host/offload.h"
#include "core/dialect/acc/acc.h"
#include "core/dialect/fir/types.h"
#include "core/ir/symbol.h"
#include "core/pass/emit/data_clause.h"
#include "core/pass/emit/fir.h"
#include "core/pass/emit/if_clause.h"
#include "core/pass/emit/llvm.h"
#include "core/pass/emit/scalar.h"
#include "core/pass/emit/section.h"
#include "core/pass/query/sizes.h"
#include "core/pass/query/storage.h"
#include "core/pass/query/symbol_uses.h"

/* A variable without a descriptor. */
typedef struct Layout {
    Value *address, *element_size;
    uint32_t rank;
    Value *extents[MAX_RANK];
    Value *strides[MAX_RANK]; /* NULL for one that leaves no gap */
} Layout;

static Value *as_word(Builder *builder, Value *number)
{
    Type *word = builder->context->types[TYPE_I64];
    bool is_plain =
        number->type->kind == KIND_INDEX_TYPE ||
        (number->type->kind == KIND_INTEGER_TYPE && type_signedness(number->type) == SIGNLESS);
    return is_plain ? emit_int_cast(builder, number, word, SIGNED)
                    : emit_convert(builder, number, word);
}

static Value *character_length(const Value *address)
{
    for (int step = 0; address && address->def && step < MAX_STORAGE_STEPS; step++) {
        if (op_is(address->def, OP_FIR_UNBOXCHAR))
            return op_result(address->def, 1);
        Uses given = op_operands(address->def, SLOT_typeparams);
        if (given.count)
            return given.items[0].value;
        address = storage_alias(address);
    }
    return NULL;
}

/* NULL if the IR does not say. */
static Value *emit_element_size(Builder *builder, Value *address, Type *element)
{
    if (element->kind == KIND_NONE_TYPE)
        return NULL;
    if (is_fortran_scalar(element))
        return emit_word(builder, storage_bytes(element, INT32_MAX));
    if (element->kind != KIND_FIR_CHAR || fir_string_length(element) != DYNAMIC_SIZE)
        return fir_has_dynamic_size(element) ? NULL : emit_size_of(builder, element);
    Value *length = character_length(address);
    return length ? emit_binary(builder, OP_ARITH_MULI, as_word(builder, length),
                                emit_word(builder, fir_kind(element)))
                  : NULL;
}

static Value *extent_in(Builder *builder, const Value *bounds)
{
    Value *extent = op_operand(bounds->def, SLOT_extent);
    return extent ? as_word(builder, extent) : NULL;
}

/* Only the last extent may be unknown. */
static bool emit_fortran_layout(Builder *builder, Value *address, Uses bounds, Layout *layout)
{
    Type *stored = address->type->type;
    layout->address = address;
    layout->element_size = emit_element_size(builder, address, fir_array_element(stored));
    layout->rank = stored->kind == KIND_FIR_ARRAY ? stored->int_count : 0;
    if (!layout->element_size || fir_is_assumed_rank(stored) || layout->rank > MAX_RANK)
        return false;
    Values whole = emit_whole_bounds(builder, address);
    for (uint32_t i = 0; i < layout->rank; i++) {
        Value *extent = stored->ints[i] != DYNAMIC_SIZE ? emit_word(builder, stored->ints[i])
                        : whole.count                   ? extent_in(builder, whole.items[i])
                        : bounds.count == layout->rank  ? extent_in(builder, bounds.items[i].value)
                                                        : NULL;
        if (!extent && i + 1 < layout->rank)
            return false;
        layout->extents[i] = extent ? extent : emit_word(builder, -1);
        layout->strides[i] = NULL;
    }
    return true;
}

Value *emit_variable_size(Builder *builder, Value *address)
{
    Layout layout;
    if (!fir_is_reference(address->type) || fir_is_box(address->type->type) ||
        !emit_fortran_layout(builder, address, (Uses){0}, &layout))
        return NULL;
    Value *size = layout.element_size;
    for (uint32_t i = 0; i < layout.rank; i++)
        size = emit_binary(builder, OP_ARITH_MULI, size, layout.extents[i]);
    return size;
}

/* Whether device code, or the code of a `host_data`, gets the descriptor that a clause gives. */
static bool wants_descriptor(const Op *entry)
{
    FOR_EACH_USE (use, &entry->results[0]) {
        const Op *parent = op_parent(use->op);
        if (op_is(use->op, OP_ACC_HOST_DATA))
            return true;
        while (parent && !op_is(parent, OP_ACC_KERNEL_ENVIRONMENT))
            parent = op_parent(parent);
        if (parent && !op_is(use->op, OP_FIR_BOX_ADDR))
            return true;
    }
    return false;
}

/* flang gives an array of explicit shape a descriptor only to hold its bounds, and builds that, at
 * some length, only if it is used. */
static bool emit_declared_layout(Builder *builder, const Op *origin, const Variable *variable,
                                 Layout *layout)
{
    Op *declare = variable->value->def;
    if (!op_is(declare, OP_HLFIR_DECLARE) || !fir_is_reference(declare->results[1].type) ||
        variable->resizable || variable->optional || !variable->array ||
        !is_fortran_scalar(variable->element) || !op_has(origin, TRAIT_ACC_ENTRY) ||
        wants_descriptor(origin) || fir_is_assumed_rank(variable->array) ||
        variable->array->int_count > MAX_RANK)
        return false;
    *layout = (Layout){op_result(declare, 1), .rank = variable->array->int_count};
    find_extents(variable, layout->extents);
    for (uint32_t i = 0; i < layout->rank; i++)
        if (!layout->extents[i] && variable->array->ints[i] == DYNAMIC_SIZE)
            return false;
    for (uint32_t i = 0; i < layout->rank; i++)
        layout->extents[i] = layout->extents[i] ? as_word(builder, layout->extents[i])
                                                : emit_word(builder, variable->array->ints[i]);
    layout->element_size = emit_element_size(builder, layout->address, variable->element);
    return true;
}

/* A bare pointer is like an assumed-size array, of numbers if the clause names their type. */
static bool emit_pointer_layout(Builder *builder, const Op *origin, Value *pointer, Uses bounds,
                                Layout *layout)
{
    const Type *element = op_attr(origin, SLOT_varType);
    bool is_number =
        element && (element->kind == KIND_INTEGER_TYPE || element->kind == KIND_FLOAT_TYPE) &&
        type_bit_width(element) % 8 == 0 && __builtin_popcount(type_bit_width(element)) == 1;
    Value *size = emit_word(builder, is_number ? type_bit_width(element) / 8 : 1);
    *layout = (Layout){pointer, size, 1, .extents = {emit_word(builder, is_number ? 1 : -1)}};
    return bounds.count <= is_number;
}

static bool emit_layout(Builder *builder, const Op *origin, Value *variable, Uses bounds,
                        Layout *layout)
{
    const Type *type = variable->type;
    if (fir_is_reference(type))
        return emit_fortran_layout(builder, variable, bounds, layout);
    if (type->kind == KIND_LLVM_PTR)
        return emit_pointer_layout(builder, origin, variable, bounds, layout);
    if (type->kind != KIND_MEMREF_TYPE || type->int_count > MAX_RANK)
        return false;
    layout->rank = type->int_count;
    layout->address = emit_memref_layout(builder, variable, &layout->element_size, layout->extents,
                                         layout->strides);
    return layout->address;
}

/* Bounds */

static bool are_plain_bounds(Uses bounds)
{
    FOR_EACH_OPERAND (use, bounds)
        if (!op_is(use->value->def, OP_ACC_BOUNDS))
            return false;
    return true;
}

typedef struct Span {
    Value *first, *last;
} Span;

static Span emit_span(Builder *builder, const Value *bounds)
{
    Value *lower = op_operand(bounds->def, SLOT_lowerbound);
    Value *upper = op_operand(bounds->def, SLOT_upperbound);
    Value *first = lower ? as_word(builder, lower) : emit_word(builder, 0);
    if (upper)
        return (Span){first, as_word(builder, upper)};
    Value *end = emit_binary(builder, OP_ARITH_ADDI, first, extent_in(builder, bounds));
    return (Span){first, emit_offset(builder, end, -1)};
}

/* flang reads the lower bounds of an optional allocatable without asking whether it is present. */
static void protect_bounds(Context *context, const Variable *variable, const Op *user, int depth)
{
    FOR_EACH_OPERAND (use, op_all_operands(user)) {
        Op *op = use->value->def;
        if (op_is(op, OP_FIR_LOAD) && declaration_of(op->operands[0].value) == variable->declare) {
            Builder builder = builder_before(context, op);
            Value *address = op->operands[0].value;
            Value *stand_in = emit_pointer_cast(
                &builder, emit_record(&builder, descriptor_words(use->value->type)), address->type);
            use_set(&op->operands[0],
                    emit_select(&builder, emit_is_present(&builder, variable), address, stand_in));
        } else if (depth && op_has(op, TRAIT_PURE) && !op_is_declare(op)) {
            protect_bounds(context, variable, op, depth - 1);
        }
    }
}

/* Clauses */

bool is_common_block(const Op *global)
{
    Type *type = op_is(global, OP_FIR_GLOBAL) ? op_attr(global, SLOT_type) : NULL;
    if (!type || str_starts_with(symbol_name(global)->str, STR("_Q")) || fir_has_dynamic_size(type))
        return false;
    return type->kind == KIND_TUPLE_TYPE ||
           (type->kind == KIND_FIR_ARRAY && type->int_count == 1 &&
            type->type->kind == KIND_INTEGER_TYPE && type_bit_width(type->type) == 8);
}

/* A clause that is being described. */
typedef struct Listing {
    Offload *offload;
    Builder *builder;
    ClauseRecord *record;
    Str name;
    Uses bounds;
    unsigned flags;
} Listing;

static void place_record(const Listing *listing, int64_t rank)
{
    listing->record->place = extend_record(listing->offload, listing->record->directive,
                                           CLAUSE_WORDS + DIMENSION_WORDS * rank);
}

static Value *emit_clause_address(Builder *builder, const ClauseRecord *record)
{
    return emit_word_address(builder, record->directive, record->place);
}

/* With CLAUSE_ON_POINTER, the layout has only the address of a descriptor, and its rank. */
static void list_layout(const Listing *listing, const Layout *layout, unsigned flags)
{
    Offload *offload = listing->offload;
    Table *table = &offload->listed;
    place_record(listing, layout->rank);
    table_begin_row(offload, table);
    table_add(offload, table, listing->record->place);
    table_add_name(offload, table, listing->name);
    table_add(offload, table, listing->flags | flags);
    table_add(offload, table, layout->rank);
    VEC_PUSH(offload->scratch, &table->given, layout->address);
    if (layout->element_size)
        table_add_number(offload, table, layout->element_size);
    for (uint32_t i = 0; layout->element_size && i < layout->rank; i++) {
        table_add_number(offload, table, layout->extents[i]);
        if (layout->strides[i])
            table_add_number(offload, table, layout->strides[i]);
        else
            table_add(offload, table, NUMBER_PACKED);
    }
    table_add(offload, table, listing->bounds.count);
    FOR_EACH_OPERAND (use, listing->bounds) {
        Span span = emit_span(listing->builder, use->value);
        table_add_number(offload, table, span.first);
        table_add_number(offload, table, span.last);
    }
}

/* A descriptor that is a value has an address only as the argument of a func.call. */
static void emit_on_array(const Listing *listing, Value *box, unsigned flags)
{
    Builder *builder = listing->builder;
    Value *directive = listing->record->directive;
    emit_listed_clauses(listing->offload, builder, directive);
    place_record(listing, descriptor_rank(box->type));
    Value *clause = emit_clause_address(builder, listing->record);
    emit_runtime_call(builder, "acckiln_clause_on_array",
                      VALUES(directive, clause,
                             emit_string(listing->offload, builder, listing->name),
                             emit_word(builder, listing->flags | flags), box,
                             emit_word(builder, descriptor_rank(box->type))),
                      NULL);
    for (uint32_t i = 0; i < listing->bounds.count; i++) {
        Span span = emit_span(builder, listing->bounds.items[i].value);
        emit_runtime_call(builder, "acckiln_narrow",
                          VALUES(clause, emit_word(builder, i), span.first, span.last), NULL);
    }
}

static void list_described(const Listing *listing, const Op *origin, const Variable *variable)
{
    enum {
        BOUNDS_DEPTH = 6 /* of the arithmetic between a bound and the descriptor */
    };
    if (variable->resizable && variable->optional && variable->declare)
        FOR_EACH_OPERAND (use, listing->bounds)
            protect_bounds(listing->offload->context, variable, use->value->def, BOUNDS_DEPTH);
    const Type *box = variable->resizable ? variable->value->type->type : variable->value->type;
    unsigned flags = descriptor_has_addendum(box) ? CLAUSE_HAS_ADDENDUM : 0;
    Layout layout = {variable->value, .rank = (uint32_t)descriptor_rank(box)};
    if (variable->resizable)
        list_layout(listing, &layout, flags | CLAUSE_ON_POINTER);
    else if (emit_declared_layout(listing->builder, origin, variable, &layout))
        list_layout(listing, &layout, 0);
    else
        emit_on_array(listing, variable->value, flags);
}

ClauseRecord *list_clause(Offload *offload, Builder *builder, Value *directive, const Op *origin,
                          Value *value, Uses bounds, unsigned flags)
{
    Context *context = offload->context;
    const Attr *given = op_attr(origin, SLOT_name);
    given = given ? given : selected_component(origin);
    Str text = given && given->str.size ? given->str : variable_name(context, value);
    Listing listing = {offload, builder, NEW(offload->scratch, ClauseRecord), text, bounds, flags};
    listing.record->directive = directive;
    Variable variable;
    Layout layout;
    if (!are_plain_bounds(bounds)) {
        op_error(context, origin, "needs bounds that come from acc.bounds");
        return NULL;
    }
    if (variable_of(value, &variable) && variable.boxed) {
        list_described(&listing, origin, &variable);
    } else if (is_common_block(symbol_used_by(context, value->def)) && !bounds.count) {
        /* It is no array of bytes but a record, whose members may each have a copy of their own. */
        layout = (Layout){value, emit_variable_size(builder, value), .rank = 0};
        list_layout(&listing, &layout, CLAUSE_TAKES_PART);
    } else if (emit_layout(builder, origin, value, bounds, &layout)) {
        list_layout(&listing, &layout, 0);
    } else {
        error_at_op(context, origin, "cannot map %s%.*s%s to a device: its size is not known",
                    text.size ? "'" : "a variable", STR_ARGS(text), text.size ? "'" : "");
        return NULL;
    }
    return listing.record;
}

/* Results */

static Value *emit_device_descriptor(Builder *builder, const ClauseRecord *record, Type *box)
{
    Context *context = builder->context;
    Value *clause = emit_clause_address(builder, record);
    Value *copy = emit_runtime_call(builder, "acckiln_device_descriptor",
                                    VALUES(clause, emit_record(builder, descriptor_words(box))),
                                    llvm_pointer(context));
    return emit_pointer_cast(builder, copy, fir_wrap(context, KIND_FIR_REF, box));
}

static Value *emit_device_box(Builder *builder, const ClauseRecord *record, Value *host)
{
    Variable variable;
    variable_of(host, &variable);
    Value *address = emit_device_descriptor(builder, record, host->type);
    Value *absent =
        variable.optional ? build_value(builder, OP_FIR_ABSENT, NO_VALUES, host->type) : NULL;
    Guard guard = guard_begin(builder, emit_is_present(builder, &variable), VALUES(absent));
    Value *box = build_value(builder, OP_FIR_LOAD, VALUES(address), host->type);
    guard_end(builder, guard, (Values){&box, 1});
    return box;
}

Value *emit_device_address(Builder *builder, const ClauseRecord *record)
{
    Value *clause = emit_clause_address(builder, record);
    return emit_runtime_call(builder, "acckiln_device_address", VALUES(clause),
                             llvm_pointer(builder->context));
}

Value *emit_device_version(Offload *offload, Builder *builder, Op *entry)
{
    const ClauseRecord *record = map_get(&offload->clauses, entry);
    Value *host = host_variable(acc_entry_var(entry));
    Type *type = op_result(entry, 0)->type;
    if (!record)
        return type == host->type ? host : op_result(entry, 0);
    if (fir_is_box(type))
        return emit_convert(builder, emit_device_box(builder, record, host), type);
    if (fir_is_reference(type) && fir_is_box(type->type))
        return emit_convert(builder, emit_device_descriptor(builder, record, type->type), type);
    Value *address = emit_device_address(builder, record);
    return type->kind == KIND_MEMREF_TYPE ? emit_memref_at(builder, host, address)
                                          : emit_pointer_cast(builder, address, type);
}
