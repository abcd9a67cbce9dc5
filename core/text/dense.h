/* How a KIND_DENSE attribute lays out its elements. The data stays in hex, which is how large ones
 * arrive and leave. Each scalar takes whole bytes, even an i1, which text packs into bits. */
#pragma once

#include "core/ir/attr.h"

typedef struct DenseLayout {
    Type *scalar;       /* NULL if the elements are not numbers */
    size_t parts;       /* scalars in an element: 2 for a complex */
    size_t scalar_size; /* in hex digits */
    uint64_t count;     /* of elements; UINT64_MAX if it overflows or the shape is dynamic */
} DenseLayout;

static inline DenseLayout dense_layout(const Type *shaped)
{
    bool complex = shaped->type->kind == KIND_COMPLEX_TYPE;
    DenseLayout layout = {complex ? shaped->type->type : shaped->type, complex ? 2 : 1, 0, 1};
    uint32_t kind = layout.scalar->kind;
    if (kind == KIND_INTEGER_TYPE || kind == KIND_INDEX_TYPE || kind == KIND_FLOAT_TYPE)
        layout.scalar_size = (size_t)(type_bit_width(layout.scalar) + 7) / 8 * 2;
    if (!layout.scalar_size || layout.scalar_size > 32)
        layout.scalar = NULL;
    for (uint32_t i = 0; i < shaped->int_count && layout.count != UINT64_MAX; i++)
        if (shaped->ints[i] < 0 ||
            __builtin_mul_overflow(layout.count, (uint64_t)shaped->ints[i], &layout.count))
            layout.count = UINT64_MAX;
    return layout;
}

static inline bool dense_is_packed(const DenseLayout *layout)
{
    return layout->parts == 1 && type_bit_width(layout->scalar) == 1;
}

/* The bits of the scalar that starts at `digits`. Writing returns where the next one starts. */
UnsignedWide dense_read(const DenseLayout *layout, const char *digits);
char *dense_write(const DenseLayout *layout, char *digits, UnsignedWide bits);

/* `data` holds all elements, or one for all. */
Attr *dense_of_data(Context *context, Type *shaped, Str data);
/* A vector or tensor, as `kind` says, of at least one number, all of one type. */
Attr *dense_list_of(Context *context, uint32_t kind, Attrs numbers);
/* The bits of an element that is not complex. */
UnsignedWide dense_scalar(const Attr *dense, uint64_t index);
