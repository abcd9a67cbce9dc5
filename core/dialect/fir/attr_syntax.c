/* The text of FIR's attributes. */
#include "core/ir/floats.h"
#include "core/ir/hooks.gen.h"
#include "core/text/hex.h"
#include "core/text/parser.h"
#include "core/text/printer.h"

static Type *parse_real_kind(Parser *parser, int64_t *kind)
{
    static const struct {
        int64_t kind, format;
    } reals[] = {{2, FLOAT_F16}, {3, FLOAT_BF16}, {4, FLOAT_F32},
                 {8, FLOAT_F64}, {10, FLOAT_F80}, {16, FLOAT_F128}};
    const char *at = parser->at;
    *kind = parse_int(parser);
    for (size_t i = 0; i < COUNT_OF(reals); i++)
        if (reals[i].kind == *kind)
            return INTERN(parser->context, .kind = KIND_FLOAT_TYPE, .value = reals[i].format);
    parse_error(parser, at, "expected the kind of a real");
}

/* `x3F800000` */
static Attr *parse_real_bits(Parser *parser, Type *type)
{
    Str word = parse_word(parser);
    UnsignedWide bits = 0;
    if (word.data[0] != 'x' || word.size < 2 || word.size - 1 > type_bit_width(type) / 4 ||
        skip_class(word.data + 1, CHAR_HEX) != word.data + word.size)
        parse_error(parser, word.data, "expected 'x' and the number's bits in hexadecimal");
    for (size_t i = 1; i < word.size; i++)
        bits = bits << 4 | hex_digit_value(word.data[i]);
    return attr_float_bits(parser->context, type, bits);
}

Attr *parse_fir_real(Parser *parser, uint32_t kind)
{
    Attr key = {.kind = kind};
    expect(parser, '<');
    Type *type = parse_real_kind(parser, &key.value);
    expect(parser, ',');
    key.type =
        consume_text(parser, "i") ? parse_real_bits(parser, type) : parse_number(parser, type);
    expect(parser, '>');
    return attr_intern(parser->context, &key);
}

void print_fir_real(Printer *printer, Attr *attr)
{
    print_char(printer, '<');
    print_int(printer, attr->value);
    print_text(printer, ", i x");
    UnsignedWide bits = (UnsignedWide)attr_wide(attr->type);
    for (int shift = 124; shift >= 0; shift -= 4)
        if (bits >> shift || !shift)
            print_char(printer, HEX_DIGITS[bits >> shift & 15]);
    print_char(printer, '>');
}

Attr *parse_fir_use_rename(Parser *parser, uint32_t kind)
{
    expect(parser, '<');
    Attr *name = attr_string(parser->context, parse_string(parser));
    expect(parser, ',');
    Attr *symbol = attr_symbol(parser->context, parse_symbol_name(parser));
    expect(parser, '>');
    return INTERN(parser->context, .kind = kind, .items = (Attr *[]){name, symbol}, .count = 2);
}

void print_fir_use_rename(Printer *printer, Attr *attr)
{
    print_char(printer, '<');
    print_attrs(printer, attr_items(attr));
    print_char(printer, '>');
}

Attr *parse_fir_loc_kinds(Parser *parser, uint32_t kind)
{
    uint32_t base = parser->ints.count;
    expect(parser, '[');
    FOR_EACH_LISTED (parser, ']')
        push_int(parser, parse_of_kind(parser, KIND_FIR_LOC_KIND)->value);
    return pop_node(parser, (Attr){.kind = kind}, parser->attrs.count, base);
}

void print_fir_loc_kinds(Printer *printer, Attr *attr)
{
    print_char(printer, '[');
    for (uint32_t i = 0; i < attr->int_count; i++) {
        print_text(printer, i ? ",  " : " ");
        print_enum(printer, kind_info(KIND_FIR_LOC_KIND)->cases, attr->ints[i]);
    }
    print_char(printer, ']');
}

Attr *parse_fir_locality_kind(Parser *parser, uint32_t kind)
{
    expect_text(parser, "{type =");
    bool initialized = consume_text(parser, "local_init");
    expect_text(parser, initialized ? "}" : "local}");
    return INTERN(parser->context, .kind = kind, .value = initialized);
}

void print_fir_locality_kind(Printer *printer, Attr *attr)
{
    print_text(printer, attr->value ? "{type = local_init}" : "{type = local}");
}
