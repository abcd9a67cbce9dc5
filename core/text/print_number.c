/* Numbers, alone and in dense attributes. */
#include "core/ir/floats.h"
#include "core/text/dense.h"
#include "core/text/float_text.h"
#include "core/text/hex.h"
#include "core/text/printer_internal.h"

enum {
    MOST_ELEMENTS_IN_DECIMAL = 100
};

char *write_wide(char *out, UnsignedWide value)
{
    char digits[MAX_INT_TEXT], *end = digits + sizeof digits, *at = end;
    for (; value > UINT64_MAX; value /= 10)
        *--at = (char)('0' + (int)(value % 10));
    out = write_unsigned(out, (uint64_t)value);
    return at == end ? out : mempcpy(out, at, (size_t)(end - at));
}

static void print_magnitude(Printer *printer, UnsignedWide value)
{
    printer->at = write_wide(printer_reserve(printer), value);
}

bool print_scalar(Printer *printer, const Type *type, UnsignedWide bits)
{
    uint32_t width = type_bit_width(type);
    if (width < 128)
        bits &= ((UnsignedWide)1 << width) - 1;
    bool is_hex = false;
    if (type->kind == KIND_FLOAT_TYPE) {
        char text[FLOAT_MAX_TEXT];
        print_str(printer, float_write(float_format(type), bits, text, &is_hex));
    } else if (width == 1 && type_signedness(type) == SIGNLESS) {
        print_text(printer, bits ? "true" : "false");
    } else if (type_signedness(type) != UNSIGNED && width &&
               bits >> (width > 128 ? 127 : width - 1)) {
        print_char(printer, '-');
        print_magnitude(printer, (width < 128 ? (UnsignedWide)1 << width : 0) - bits);
    } else {
        print_magnitude(printer, bits);
    }
    return is_hex;
}

void print_number(Printer *printer, const Attr *number)
{
    print_scalar(printer, number->type, (UnsignedWide)attr_wide(number));
}

void print_dense_array_values(Printer *printer, const Attr *array)
{
    for (uint32_t i = 0; i < array->int_count; i++) {
        print_comma(printer, i);
        print_scalar(printer, array->type, (uint64_t)array->ints[i]);
    }
}

static void print_element(Printer *printer, const Attr *attr, const DenseLayout *layout,
                          uint64_t index)
{
    if (!layout->scalar) {
        print_string(printer, attr->items[index]->str);
        return;
    }
    const char *digits = attr->str.data + index * layout->parts * layout->scalar_size;
    for (size_t part = 0; part < layout->parts; part++, digits += layout->scalar_size) {
        if (layout->parts == 2)
            print_char(printer, part ? ',' : '(');
        print_scalar(printer, layout->scalar, dense_read(layout, digits));
    }
    if (layout->parts == 2)
        print_char(printer, ')');
}

/* How many dimensions, from the innermost, start anew at this element. */
static uint32_t dimensions_starting(const Type *shaped, uint64_t index)
{
    uint32_t count = 0;
    for (uint32_t i = shaped->int_count; i && index % (uint64_t)shaped->ints[i - 1] == 0; i--) {
        index /= (uint64_t)shaped->ints[i - 1];
        count++;
    }
    return count;
}

static void print_lists(Printer *printer, const Attr *attr, const DenseLayout *layout)
{
    for (uint64_t i = 0; i < layout->count; i++) {
        print_comma(printer, i);
        for (uint32_t open = dimensions_starting(attr->type, i); open; open--)
            print_char(printer, '[');
        print_element(printer, attr, layout, i);
        for (uint32_t close = dimensions_starting(attr->type, i + 1); close; close--)
            print_char(printer, ']');
    }
}

static void print_packed(Printer *printer, const Attr *attr, uint64_t count)
{
    for (uint64_t first = 0; first < count; first += 8) {
        unsigned byte = 0;
        for (uint64_t i = first; i < count && i < first + 8; i++)
            byte |= hex_byte(attr->str.data + 2 * i) << (i - first);
        hex_write_byte(printer_reserve(printer), byte);
        printer->at += 2;
    }
}

static void print_literal(Printer *printer, const Attr *attr, bool allow_hex)
{
    DenseLayout layout = dense_layout(attr->type);
    if (attr->value) {
        print_element(printer, attr, &layout, 0);
    } else if (layout.count <= MOST_ELEMENTS_IN_DECIMAL || !allow_hex || !layout.scalar) {
        print_lists(printer, attr, &layout);
    } else {
        print_text(printer, "\"0x");
        if (dense_is_packed(&layout))
            print_packed(printer, attr, layout.count);
        else
            print_large(printer, attr->str);
        print_char(printer, '"');
    }
}

void print_elements(Printer *printer, const Attr *attr)
{
    print_text(printer, attr->kind == KIND_SPARSE ? "sparse<" : "dense<");
    if (attr->kind != KIND_SPARSE) {
        print_literal(printer, attr, true);
    } else if (attr->count) {
        print_literal(printer, attr->items[0], false);
        print_text(printer, ", ");
        print_literal(printer, attr->items[1], true);
    }
    print_char(printer, '>');
}
