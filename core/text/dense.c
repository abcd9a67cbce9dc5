#include "core/text/dense.h"

#include "core/ir/context.h"
#include "core/text/hex.h"

UnsignedWide dense_read(const DenseLayout *layout, const char *digits)
{
    UnsignedWide bits = 0;
    for (size_t i = layout->scalar_size; i; i -= 2)
        bits = bits << 8 | hex_byte(digits + i - 2);
    return bits;
}

char *dense_write(const DenseLayout *layout, char *digits, UnsignedWide bits)
{
    uint32_t width = type_bit_width(layout->scalar);
    if (width < 128)
        bits &= ((UnsignedWide)1 << width) - 1;
    for (size_t i = 0; i < layout->scalar_size; i += 2, bits >>= 8)
        hex_write_byte(digits + i, (unsigned)bits);
    return digits + layout->scalar_size;
}

Attr *dense_of_data(Context *context, Type *shaped, Str data)
{
    DenseLayout layout = dense_layout(shaped);
    size_t element_size = layout.parts * layout.scalar_size;
    bool splat =
        data.size && !memcmp(data.data, data.data + element_size, data.size - element_size);
    data.size = splat ? element_size : data.size;
    return INTERN(context, .kind = KIND_DENSE, .str = data, .type = shaped, .value = splat);
}

UnsignedWide dense_scalar(const Attr *dense, uint64_t index)
{
    DenseLayout layout = dense_layout(dense->type);
    return dense_read(&layout, dense->str.data + (dense->value ? 0 : index * layout.scalar_size));
}

Attr *dense_list_of(Context *context, uint32_t kind, Attrs numbers)
{
    int64_t size = numbers.count;
    Type *shaped = INTERN(context, .kind = kind, .type = numbers.items[0]->type, .ints = &size,
                          .int_count = 1);
    DenseLayout layout = dense_layout(shaped);
    char *data = arena_alloc(&context->arena, numbers.count * layout.scalar_size), *end = data;
    for (uint32_t i = 0; i < numbers.count; i++)
        end = dense_write(&layout, end, (UnsignedWide)attr_wide(numbers.items[i]));
    return dense_of_data(context, shaped, str_between(data, end));
}
