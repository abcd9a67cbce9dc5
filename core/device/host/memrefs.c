/* Describes memrefs, from the parts that a kernel would get of them. */
#include "core/device/host/offload.h"
#include "core/device/parts.h"
#include "core/dialect/builtin/shaped.h"
#include "core/pass/emit/scalar.h"
#include "core/pass/query/sizes.h"

Value *emit_memref_layout(Builder *builder, Value *memref, Value **element_size, Value **extents,
                          Value **strides)
{
    const Type *type = memref->type;
    if (!has_parts(memref->type) || !is_fortran_scalar(type->type))
        return NULL;
    const Attr *layout = memref_layout(type);
    Value *parts[MAX_PARTS];
    Value **next = emit_split(builder, memref, parts).items + 1;
    uint32_t rank = type->int_count;
    for (uint32_t i = 0; i < rank; i++) {
        extents[rank - 1 - i] =
            type->ints[i] == DYNAMIC_SIZE ? *next++ : emit_word(builder, type->ints[i]);
        if (layout)
            strides[rank - 1 - i] =
                layout->ints[i] == DYNAMIC_SIZE ? *next++ : emit_word(builder, layout->ints[i]);
    }
    *element_size = emit_word(builder, storage_bytes(type->type, INT32_MAX));
    for (uint32_t i = 0; i < rank; i++)
        strides[i] = layout ? emit_binary(builder, OP_ARITH_MULI, strides[i], *element_size)
                     : i    ? emit_binary(builder, OP_ARITH_MULI, strides[i - 1], extents[i - 1])
                            : *element_size;
    return parts[0];
}

Value *emit_memref_at(Builder *builder, Value *memref, Value *address)
{
    Value *parts[MAX_PARTS];
    emit_split(builder, memref, parts);
    parts[0] = address;
    return emit_join(builder, memref->type, parts);
}
