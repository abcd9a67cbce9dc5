#include "core/device/parts.h"

#include <assert.h>

#include "core/dialect/builtin/shaped.h"
#include "core/dialect/fir/types.h"
#include "core/dialect/llvm/types.h"
#include "core/ir/floats.h"
#include "core/pass/emit/bound_calls.h"
#include "core/pass/emit/fir.h"
#include "core/pass/emit/llvm.h"
#include "core/pass/emit/pointer.h"
#include "core/pass/emit/scalar.h"
#include "core/pass/query/sizes.h"
#include "core/pass/query/storage.h"

/* Where flang's descriptors keep what fir.embox cannot set. */
enum {
    ELEMENT_SIZE_OFFSET = 8,
    FIRST_DIMENSION_OFFSET = 24,
    FIRST_STRIDE_OFFSET = 40,
    DIMENSION_BYTES = 24,
};

/* One description of each type serves for listing its parts, splitting and joining. */
typedef struct Packer {
    Context *context;
    Builder *builder; /* NULL when only listing */
    bool joins;
    Parts *list;
    Value **values;
    uint32_t count;
} Packer;

static bool splits(const Packer *packer)
{
    return packer->builder && !packer->joins;
}

/* Records `value` when splitting, and returns the next part when joining. */
static Value *next_part(Packer *packer, Part part, Value *value)
{
    uint32_t index = packer->count++;
    if (!packer->builder)
        packer->list->items[index] = part;
    else if (packer->joins)
        return packer->values[index];
    else
        packer->values[index] = value;
    return NULL;
}

Type *part_integer(Context *context, const Type *type)
{
    int64_t width = 8;
    while (width < (type->kind == KIND_LLVM_PTR ? 64 : type_bit_width(type)))
        width *= 2;
    return type_integer(context, width, SIGNLESS);
}

static Value *emit_scalar_cast(Builder *builder, Value *value, Type *type)
{
    const Type *from = value->type;
    if (from == type)
        return value;
    if (from->kind == KIND_FLOAT_TYPE || type->kind == KIND_FLOAT_TYPE)
        return build_value(builder, OP_ARITH_BITCAST, VALUES(value), type);
    bool is_plain = (from->kind == KIND_INTEGER_TYPE || from->kind == KIND_INDEX_TYPE) &&
                    (type->kind == KIND_INTEGER_TYPE || type->kind == KIND_INDEX_TYPE) &&
                    type_signedness(from) == SIGNLESS && type_signedness(type) == SIGNLESS;
    return is_plain ? emit_int_cast(builder, value, type, UNSIGNED)
                    : emit_convert(builder, value, type);
}

/* A value that becomes one part, by a cast. */
static Value *pack_as(Packer *packer, Part part, Type *type, Value *value)
{
    assert(value || !splits(packer));
    value = next_part(packer, part,
                      splits(packer) ? emit_scalar_cast(packer->builder, value, part.type) : NULL);
    return value ? emit_scalar_cast(packer->builder, value, type) : NULL;
}

static Value *pack_index(Packer *packer, const char *role, uint32_t dimension, Value *value)
{
    Type **types = packer->context->types;
    return pack_as(packer, (Part){types[TYPE_I64], role, dimension}, types[TYPE_INDEX], value);
}

static Value *pack_address(Packer *packer, Type *type, Value *value)
{
    return pack_as(packer, (Part){llvm_pointer(packer->context), "address", 0}, type, value);
}

static Value *pack_number(Packer *packer, const char *role, Type *type, Value *value)
{
    Context *context = packer->context;
    bool is_native = type == context->types[TYPE_F32] || type == context->types[TYPE_F64];
    Type *part = is_native ? type
                 : type->kind == KIND_FIR_LOGICAL
                     ? type_integer(context, 8 * fir_kind(type), SIGNLESS)
                     : part_integer(context, type);
    return pack_as(packer, (Part){part, role, 0}, type, value);
}

static Value *pack_wide_integer(Packer *packer, Type *type, Value *value)
{
    Builder *builder = packer->builder;
    Type *half = packer->context->types[TYPE_I64];
    Value *shift = builder ? emit_int(builder, type, 64) : NULL;
    Value *low = pack_as(packer, (Part){half, "low", 0}, type, value);
    Value *high =
        pack_as(packer, (Part){half, "high", 0}, type,
                splits(packer) ? emit_binary(builder, OP_ARITH_SHRUI, value, shift) : NULL);
    return low ? emit_binary(builder, OP_ARITH_ORI, low,
                             emit_binary(builder, OP_ARITH_SHLI, high, shift))
               : NULL;
}

static Value *pack_complex(Packer *packer, Type *type, Value *value)
{
    Builder *builder = packer->builder;
    Value *halves[2] = {0};
    for (int i = 0; i < 2; i++) {
        if (splits(packer))
            halves[i] =
                build_value(builder, i ? OP_COMPLEX_IM : OP_COMPLEX_RE, VALUES(value), type->type);
        halves[i] = pack_number(packer, i ? "imaginary" : "real", type->type, halves[i]);
    }
    return packer->joins ? build_value(builder, OP_COMPLEX_CREATE, (Values){halves, 2}, type)
                         : NULL;
}

static Value *pack_string(Packer *packer, Type *type, Value *value)
{
    Context *context = packer->context;
    Type *address = fir_wrap(
        context, KIND_FIR_REF,
        INTERN(context, .kind = KIND_FIR_CHAR, .value = fir_kind(type), .high = DYNAMIC_SIZE));
    Op *pair = splits(packer) ? build_op(packer->builder, OP_FIR_UNBOXCHAR, VALUES(value),
                                         TYPES(address, context->types[TYPE_INDEX]))
                              : NULL;
    Value *start = pack_address(packer, address, pair ? op_result(pair, 0) : NULL);
    Value *length = pack_index(packer, "length", 0, pair ? op_result(pair, 1) : NULL);
    return start ? build_value(packer->builder, OP_FIR_EMBOXCHAR, VALUES(start, length), type)
                 : NULL;
}

static void overwrite_word(Builder *builder, Value *slot, int64_t offset, Value *index)
{
    Type *word = builder->context->types[TYPE_I64];
    emit_store(builder, emit_int_cast(builder, index, word, SIGNED),
               emit_byte_offset(builder, emit_raw_pointer(builder, slot),
                                emit_int(builder, word, offset)));
}

Value *emit_with_type(Builder *builder, Value *descriptor, Value *type)
{
    const Type *stored = fir_object_type(descriptor->type);
    int64_t rank = stored->kind == KIND_FIR_ARRAY ? stored->int_count : 0;
    Value *slot = emit_stack_slot(builder, descriptor->type);
    emit_store(builder, descriptor, slot);
    overwrite_word(builder, slot, FIRST_DIMENSION_OFFSET + DIMENSION_BYTES * rank, type);
    return emit_load(builder, slot, descriptor->type);
}

/* The optimizer takes the descriptor apart again, so its fields end up in registers. */
static Value *emit_descriptor(Builder *builder, Type *type, Value *address, Values bounds,
                              Value *const *strides, Value *size)
{
    const Type *element = fir_scalar_type(type);
    uint32_t rank = bounds.count / 2;
    Value *shape = NULL, *length = NULL;
    OpDraft draft = op_draft(OP_FIR_EMBOX);
    draft.results = (Types){&type, 1};
    draft_operands(&draft, SLOT_memref, (Values){&address, 1});
    if (rank)
        shape = build_value(builder, OP_FIR_SHAPE_SHIFT, bounds,
                            INTERN(builder->context, .kind = KIND_FIR_SHAPESHIFT, .value = rank));
    if (size && element->kind == KIND_FIR_CHAR)
        length = emit_binary(builder, OP_ARITH_DIVUI, size, emit_index(builder, fir_kind(element)));
    draft_operands(&draft, SLOT_shape, (Values){&shape, shape != NULL});
    draft_operands(&draft, SLOT_typeparams, (Values){&length, length != NULL});
    Value *box = op_result(build_draft(builder, &draft), 0);
    if (!strides[0] && type->kind != KIND_FIR_CLASS)
        return box;
    if (type->kind == KIND_FIR_CLASS)
        box->def->extra =
            dict_set(builder->context, NULL, ACCKILN_GETS_TYPE, attr_unit(builder->context));

    Value *slot = emit_stack_slot(builder, type);
    emit_store(builder, box, slot);
    if (size)
        overwrite_word(builder, slot, ELEMENT_SIZE_OFFSET, size);
    for (uint32_t i = 0; i < rank; i++)
        overwrite_word(builder, slot, FIRST_STRIDE_OFFSET + DIMENSION_BYTES * i, strides[i]);
    return emit_load(builder, slot, type);
}

static Value *pack_descriptor(Packer *packer, Type *type, Value *box)
{
    Builder *builder = packer->builder;
    Type *index = packer->context->types[TYPE_INDEX], *content = type->type;
    const Type *stored = fir_object_type(type), *element = fir_scalar_type(type);
    bool polymorphic = type->kind == KIND_FIR_CLASS;
    bool contiguous = content->kind == KIND_FIR_HEAP && !polymorphic;
    uint32_t rank = stored->kind == KIND_FIR_ARRAY ? stored->int_count : 0;

    Value *address = pack_address(
        packer,
        fir_is_reference(content) ? content : fir_wrap(packer->context, KIND_FIR_REF, content),
        splits(packer) ? emit_box_address(builder, box) : NULL);
    Value *bounds[2 * MAX_RANK], *strides[MAX_RANK] = {0}, *size = NULL;
    for (size_t i = 0; i < rank; i++) {
        Op *dims = splits(packer) ? emit_box_dimension(builder, box, (uint32_t)i) : NULL;
        uint32_t number = (uint32_t)i + 1;
        bounds[2 * i] = pack_index(packer, "lower_bound", number, dims ? &dims->results[0] : NULL);
        bounds[2 * i + 1] = pack_index(packer, "extent", number, dims ? &dims->results[1] : NULL);
        if (!contiguous)
            strides[i] = pack_index(packer, "byte_stride", number, dims ? &dims->results[2] : NULL);
    }
    if (polymorphic ||
        (element->kind == KIND_FIR_CHAR && fir_string_length(element) == DYNAMIC_SIZE))
        size = pack_index(
            packer, "element_size", 0,
            splits(packer) ? build_value(builder, OP_FIR_BOX_ELESIZE, VALUES(box), index) : NULL);
    Value *dynamic_type = NULL;
    if (polymorphic)
        dynamic_type = pack_number(packer, "type", packer->context->types[TYPE_I64],
                                   splits(packer) ? emit_dynamic_type(builder, box) : NULL);
    if (!address)
        return NULL;
    box = emit_descriptor(builder, type, address, (Values){bounds, 2 * rank}, strides, size);
    return polymorphic ? emit_with_type(builder, box, dynamic_type) : box;
}

static Op *emit_memref_metadata(Builder *builder, Value *memref)
{
    Context *context = builder->context;
    Type *types[2 + 2 * MAX_RANK] = {scalar_memref_type(context, memref->type->type)};
    uint32_t count = 2 + 2 * memref->type->int_count;
    for (uint32_t i = 1; i < count; i++)
        types[i] = context->types[TYPE_INDEX];
    return build_op(builder, OP_MEMREF_EXTRACT_STRIDED_METADATA, VALUES(memref),
                    (Types){types, count});
}

Value *emit_raw_pointer(Builder *builder, Value *address)
{
    Context *context = builder->context;
    if (address->type->kind != KIND_MEMREF_TYPE)
        return emit_convert(builder, address, llvm_pointer(context));
    Value *number = build_value(builder, OP_MEMREF_EXTRACT_ALIGNED_POINTER_AS_INDEX,
                                VALUES(address), context->types[TYPE_INDEX]);
    if (memref_layout(address->type)) {
        Value *offset = op_result(emit_memref_metadata(builder, address), 1);
        Value *size = emit_index(builder, storage_bytes(address->type->type, INT32_MAX));
        number = emit_binary(builder, OP_ARITH_ADDI, number,
                             emit_binary(builder, OP_ARITH_MULI, offset, size));
    }
    return emit_part_from_bits(builder,
                               emit_int_cast(builder, number, context->types[TYPE_I64], UNSIGNED),
                               llvm_pointer(context));
}

static Value *insert_field(Builder *builder, Value *record, Value *value, int64_t field, int64_t at)
{
    Context *context = builder->context;
    if (value->type->kind == KIND_INDEX_TYPE)
        value = emit_int_cast(builder, value, context->types[TYPE_I64], SIGNED);
    record = build_value(builder, OP_LLVM_INSERTVALUE, VALUES(record, value), record->type);
    op_set_attr(record->def, SLOT_position,
                attr_dense_array(context, context->types[TYPE_I64], (int64_t[]){field, at},
                                 at < 0 ? 1 : 2));
    return record;
}

/* Builds the record that mlir-opt lowers a memref to; the cast then cancels against its own. A
 * stride that is NULL follows from the sizes. */
static Value *emit_memref(Builder *builder, Type *type, Value *first, Value *const *sizes,
                          Value *const *strides)
{
    Context *context = builder->context;
    const Attr *layout = memref_layout(type);
    int64_t offset = layout && layout->value != DYNAMIC_SIZE ? layout->value : 0;
    Type *word = context->types[TYPE_I64];
    Type *list = INTERN(context, .kind = KIND_LLVM_ARRAY, .value = type->int_count, .type = word);
    Type *fields[] = {first->type, first->type, word, list, list};
    Value *record = build_value(builder, OP_LLVM_MLIR_UNDEF, NO_VALUES,
                                INTERN(context, .kind = KIND_LLVM_STRUCT, .items = fields,
                                       .count = type->int_count ? 5 : 3));
    if (offset)
        first = emit_byte_offset(
            builder, first,
            emit_int(builder, word, -(Wide)offset * storage_bytes(type->type, INT32_MAX)));
    record = insert_field(builder, insert_field(builder, record, first, 0, -1), first, 1, -1);
    record = insert_field(builder, record, emit_int(builder, word, offset), 2, -1);
    Value *packed = NULL;
    for (uint32_t i = type->int_count; i--;) {
        packed = packed ? emit_binary(builder, OP_ARITH_MULI, sizes[i + 1], packed)
                        : emit_index(builder, 1);
        record = insert_field(builder, record, sizes[i], 3, i);
        record = insert_field(builder, record, strides[i] ? strides[i] : packed, 4, i);
    }
    return build_value(builder, OP_BUILTIN_UNREALIZED_CONVERSION_CAST, VALUES(record), type);
}

/* A size or stride is a part only if the type leaves it open. */
static Value *pack_if_dynamic(Packer *packer, const char *role, uint32_t i, int64_t size,
                              Value *value)
{
    if (size == DYNAMIC_SIZE)
        return pack_index(packer, role, i + 1, value);
    return packer->joins ? emit_index(packer->builder, size) : NULL;
}

static Value *pack_memref(Packer *packer, Type *type, Value *memref)
{
    const Attr *layout = memref_layout(type);
    uint32_t rank = type->int_count;
    Op *known = splits(packer) && rank ? emit_memref_metadata(packer->builder, memref) : NULL;
    Value *first = pack_address(packer, llvm_pointer(packer->context),
                                splits(packer) ? emit_raw_pointer(packer->builder, memref) : NULL);
    Value *sizes[MAX_RANK], *strides[MAX_RANK] = {0};
    for (uint32_t i = 0; i < rank; i++) {
        sizes[i] = pack_if_dynamic(packer, "extent", i, type->ints[i],
                                   known ? op_result(known, 2 + i) : NULL);
        if (layout)
            strides[i] = pack_if_dynamic(packer, "stride", i, layout->ints[i],
                                         known ? op_result(known, 2 + rank + i) : NULL);
    }
    return first ? emit_memref(packer->builder, type, first, sizes, strides) : NULL;
}

static Value *pack(Packer *packer, Type *type, Value *value)
{
    if (type->kind == KIND_MEMREF_TYPE)
        return pack_memref(packer, type, value);
    if (fir_is_box(type))
        return pack_descriptor(packer, type, value);
    if (type->kind == KIND_FIR_BOXCHAR)
        return pack_string(packer, type, value);
    if (type->kind == KIND_COMPLEX_TYPE)
        return pack_complex(packer, type, value);
    if (type->kind == KIND_LLVM_PTR || fir_is_reference(type))
        return pack_address(packer, type, value);
    if (type->kind == KIND_INTEGER_TYPE && type_bit_width(type) > 64)
        return pack_wide_integer(packer, type, value);
    return pack_number(packer, "value", type, value);
}

static bool is_number(const Type *type)
{
    switch (type->kind) {
    case KIND_INTEGER_TYPE:
        return type_bit_width(type) &&
               type_bit_width(type) <= (type_signedness(type) == SIGNLESS ? 128 : 64);
    case KIND_FLOAT_TYPE:
        return float_kind(type) <= FLOAT_BF16;
    case KIND_COMPLEX_TYPE:
        return type->type->kind == KIND_FLOAT_TYPE && is_number(type->type);
    case KIND_FIR_LOGICAL:
        return fir_kind(type) <= 8;
    default:
        return type->kind == KIND_INDEX_TYPE;
    }
}

bool has_parts(Type *type)
{
    if (type->kind == KIND_MEMREF_TYPE) {
        const Attr *layout = memref_layout(type);
        return shaped_has_rank(type) && type->int_count <= MAX_RANK && !memref_space(type) &&
               (!layout || (layout->kind == KIND_STRIDED && is_number(type->type)));
    }
    if (fir_is_box(type)) {
        const Type *stored = fir_object_type(type), *element = fir_scalar_type(type);
        return !fir_is_assumed_rank(stored) && element->kind != KIND_NONE_TYPE &&
               (stored->kind != KIND_FIR_ARRAY || stored->int_count <= MAX_RANK) &&
               (element->kind != KIND_FIR_TYPE || !fir_length_parameter_count(element));
    }
    return is_number(type) || fir_is_reference(type) || type->kind == KIND_FIR_BOXCHAR ||
           (type->kind == KIND_LLVM_PTR && !llvm_address_space(type));
}

bool parts_of(Context *context, Type *type, Parts *parts)
{
    if (!has_parts(type))
        return false;
    Packer packer = {context, .list = parts};
    pack(&packer, type, NULL);
    parts->count = packer.count;
    return true;
}

bool is_passed_by_value(const Value *variable)
{
    return is_scalar_address(variable->type) && has_parts(variable->type->type);
}

Values emit_split(Builder *builder, Value *value, Value *parts[static MAX_PARTS])
{
    Packer packer = {builder->context, builder, .values = parts};
    pack(&packer, value->type, value);
    return (Values){parts, packer.count};
}

Value *emit_join(Builder *builder, Type *type, Value *const *parts)
{
    return pack(&(Packer){builder->context, builder, .joins = true, .values = (Value **)parts},
                type, NULL);
}

Value *emit_zero_part(Builder *builder, Type *type)
{
    return build_value(builder, OP_LLVM_MLIR_ZERO, NO_VALUES, type);
}

Value *emit_part_bits(Builder *builder, Value *part, Type *integer)
{
    if (part->type->kind == KIND_LLVM_PTR)
        return build_value(builder, OP_LLVM_PTRTOINT, VALUES(part), integer);
    part = emit_scalar_cast(builder, part, part_integer(builder->context, part->type));
    return emit_scalar_cast(builder, part, integer);
}

Value *emit_part_from_bits(Builder *builder, Value *bits, Type *type)
{
    if (type->kind == KIND_LLVM_PTR)
        return build_value(builder, OP_LLVM_INTTOPTR, VALUES(bits), type);
    bits = emit_scalar_cast(builder, bits, part_integer(builder->context, type));
    return emit_scalar_cast(builder, bits, type);
}

Value *emit_differs(Builder *builder, Value *left, Value *right)
{
    Value *lefts[MAX_PARTS], *rights[MAX_PARTS], *differs = NULL;
    uint32_t count = emit_split(builder, left, lefts).count;
    uint32_t right_count = emit_split(builder, right, rights).count;
    assert(count == right_count);
    for (uint32_t i = count; i--;) {
        Type *bits = part_integer(builder->context, lefts[i]->type);
        Value *own = emit_part_bits(builder, lefts[i], bits);
        Value *here = emit_compare(builder, ARITH_CMPI_PREDICATE_NE, own,
                                   emit_part_bits(builder, rights[i], bits));
        differs = differs ? emit_binary(builder, OP_ARITH_ORI, differs, here) : here;
    }
    return differs;
}
