/* A memref is reached through the struct that LLVM lowers it to: two pointers, an offset, and then
 * sizes and strides. The casts between the two cancel once that has happened. */
#include "core/device/host/offload.h"
#include "core/dialect/builtin/shaped.h"
#include "core/pass/emit/llvm.h"
#include "core/pass/emit/scalar.h"

enum {
    FIELD_ALLOCATED,
    FIELD_ALIGNED,
    FIELD_OFFSET,
    FIELD_SIZES,
    FIELD_STRIDES,
    FIELD_COUNT,
};

/* 0 if it is not a number. */
static int64_t size_of(const Type *type)
{
    if (type->kind == KIND_COMPLEX_TYPE)
        return 2 * size_of(type->type);
    if (type->kind != KIND_INTEGER_TYPE && type->kind != KIND_INDEX_TYPE &&
        type->kind != KIND_FLOAT_TYPE)
        return 0;
    int64_t size = 1;
    while (8 * size < type_bit_width(type))
        size *= 2;
    return size;
}

static Value *emit_struct(Builder *builder, Value *memref)
{
    Context *context = builder->context;
    Type *pointer = llvm_pointer(context), *word = context->types[TYPE_I64];
    uint32_t rank = memref->type->int_count;
    Type *list = INTERN(context, .kind = KIND_LLVM_ARRAY, .value = rank, .type = word);
    Type *type = INTERN(context, .kind = KIND_LLVM_STRUCT,
                        .items = (Type *[]){pointer, pointer, word, list, list},
                        .count = rank ? FIELD_COUNT : FIELD_SIZES);
    return build_value(builder, OP_BUILTIN_UNREALIZED_CONVERSION_CAST, VALUES(memref), type);
}

static void set_position(Context *context, Op *op, const int64_t *position, uint32_t count)
{
    op_set_attr(op, SLOT_position,
                attr_dense_array(context, context->types[TYPE_I64], position, count));
}

static Value *emit_field(Builder *builder, Value *parts, int64_t field, int64_t dimension)
{
    Type *type = parts->type->items[field];
    bool is_list = field >= FIELD_SIZES;
    Value *value =
        build_value(builder, OP_LLVM_EXTRACTVALUE, VALUES(parts), is_list ? type->type : type);
    set_position(builder->context, value->def, (int64_t[]){field, dimension}, 1 + is_list);
    return value;
}

static Value *emit_offset_bytes(Builder *builder, Value *parts, int64_t element_size)
{
    return emit_binary(builder, OP_ARITH_MULI, emit_field(builder, parts, FIELD_OFFSET, 0),
                       emit_word(builder, element_size));
}

Value *emit_memref_layout(Builder *builder, Value *memref, Value **element_size, Value **extents,
                          Value **strides)
{
    const Type *type = memref->type;
    const Attr *layout = memref_layout(type);
    int64_t size = size_of(type->type);
    if (!size || !shaped_has_rank(type) || memref_space(type) ||
        (layout && layout->kind != KIND_STRIDED))
        return NULL;
    Value *parts = emit_struct(builder, memref);
    *element_size = emit_word(builder, size);
    for (uint32_t i = 0, dimension = type->int_count; dimension--; i++) {
        extents[i] = emit_field(builder, parts, FIELD_SIZES, dimension);
        strides[i] =
            emit_binary(builder, OP_ARITH_MULI,
                        emit_field(builder, parts, FIELD_STRIDES, dimension), *element_size);
    }
    return emit_byte_offset(builder, emit_field(builder, parts, FIELD_ALIGNED, 0),
                            emit_offset_bytes(builder, parts, size));
}

Value *emit_memref_at(Builder *builder, Value *memref, Value *address)
{
    Value *parts = emit_struct(builder, memref);
    Value *start = emit_byte_offset(
        builder, address, emit_offset_bytes(builder, parts, -size_of(memref->type->type)));
    for (int64_t field = FIELD_ALLOCATED; field <= FIELD_ALIGNED; field++) {
        parts = build_value(builder, OP_LLVM_INSERTVALUE, VALUES(parts, start), parts->type);
        set_position(builder->context, parts->def, &field, 1);
    }
    return build_value(builder, OP_BUILTIN_UNREALIZED_CONVERSION_CAST, VALUES(parts), memref->type);
}
