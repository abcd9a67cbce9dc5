/* Tells the runtime where the components lie that a record's clause lists. */
#include "core/device/host/offload.h"
#include "core/dialect/fir/types.h"
#include "core/pass/emit/fir.h"
#include "core/pass/query/used_components.h"

typedef struct Listing {
    Offload *offload;
    Builder *builder;
    Value *clause;
} Listing;

/* The field's address in a record at address 0. */
static Value *emit_field_offset(Builder *builder, Type *record, int64_t index)
{
    Context *context = builder->context;
    Value *null =
        build_value(builder, OP_FIR_ZERO_BITS, NO_VALUES, fir_wrap(context, KIND_FIR_REF, record));
    Value *field =
        build_value(builder, OP_FIR_COORDINATE_OF, VALUES(null),
                    fir_wrap(context, KIND_FIR_REF, fir_field(record, (uint32_t)index).type));
    op_set_attr(field->def, SLOT_baseType, null->type);
    op_set_attr(field->def, SLOT_field_indices,
                attr_dense_array(context, context->types[TYPE_I32], &index, 1));
    return emit_convert(builder, field, context->types[TYPE_I64]);
}

static unsigned descriptor_flags(const Type *box, Str action)
{
    return CLAUSE_ON_POINTER | (descriptor_has_addendum(box) ? CLAUSE_HAS_ADDENDUM : 0) |
           (str_is(action, "attach") ? 0 : CLAUSE_ALLOCATES | CLAUSE_COPIES_IN) |
           (str_is(action, "copy") ? CLAUSE_COPIES_OUT : 0);
}

static int64_t element_count(const Type *type)
{
    uint64_t count = 1;
    for (uint32_t i = 0; type->kind == KIND_FIR_ARRAY && i < type->int_count; i++)
        count *= (uint64_t)type->ints[i];
    return (int64_t)count;
}

/* Returns false if the items are not of this record. */
static bool emit_items(const Listing *listing, Value *outer, Type *record, const Attr *items)
{
    Builder *builder = listing->builder;
    if (items->kind != KIND_ARRAY)
        return false;
    for (uint32_t i = 0; i < items->count; i++) {
        const Attr *item = items->items[i];
        if (item->kind != KIND_ARRAY || item->count != 3)
            return false;
        int64_t index = fir_find_field(record, item->items[0]->str);
        Type *field = index < 0 ? NULL : fir_field(record, (uint32_t)index).type;
        bool is_descriptor = field && fir_is_box(field);
        if (!field || (!is_descriptor && fir_has_dynamic_size(field)))
            return false;
        Value *component = emit_record(builder, COMPONENT_WORDS);
        emit_runtime_call(
            builder, "acckiln_component",
            VALUES(
                listing->clause, outer, component,
                emit_string(listing->offload, builder, item->items[0]->str),
                emit_word(builder,
                          is_descriptor ? descriptor_flags(field, item->items[1]->str) : 0),
                emit_field_offset(builder, record, index),
                emit_word(builder, is_descriptor ? descriptor_rank(field) : element_count(field)),
                is_descriptor ? emit_word(builder, 0)
                              : emit_size_of(builder, fir_array_element(field))),
            NULL);
        if (!emit_items(listing, component, fir_scalar_type(field), item->items[2]))
            return false;
    }
    return true;
}

bool emit_components(Offload *offload, Builder *builder, const ClauseRecord *record,
                     const Op *entry)
{
    const Attr *items = dict_get(entry->extra, ACC_COMPONENTS);
    if (!items)
        return true;
    emit_listed_clauses(offload, builder, record->directive);
    Value *clause = emit_word_address(builder, record->directive, record->place);
    Value *none = build_value(builder, OP_LLVM_MLIR_ZERO, NO_VALUES, clause->type);
    return emit_items(&(Listing){offload, builder, clause}, none,
                      fir_scalar_type(entry->results[0].type), items) ||
           op_error(offload->context, entry, "lists components that its variable does not have");
}
