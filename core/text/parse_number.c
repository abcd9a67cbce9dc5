/* Integer and float literals. A literal comes before the type that gives it its meaning. */
#include "core/ir/floats.h"
#include "core/text/float_text.h"
#include "core/text/parser_internal.h"

typedef struct Literal {
    Str text; /* without the sign */
    UnsignedWide magnitude;
    bool negative, is_float;
} Literal;

static const char *scan_fraction(const char *point)
{
    const char *at = skip_class(point + 1, CHAR_DIGIT);
    if ((*at | 32) != 'e')
        return at;
    const char *digits = at + 1 + (at[1] == '-' || at[1] == '+');
    return char_is(*digits, CHAR_DIGIT) ? skip_class(digits, CHAR_DIGIT) : at;
}

static Literal parse_literal(Parser *parser)
{
    Literal literal = {.negative = consume(parser, '-')};
    const char *begin = parser->at, *end = skip_class(begin, CHAR_DIGIT);
    if (end == begin)
        parse_expected(parser, "constant integer or floating point value");
    literal.is_float = *end == '.';
    end = literal.is_float ? scan_fraction(end) : scan_magnitude(parser, begin, &literal.magnitude);
    literal.text = str_between(begin, end);
    advance_to(parser, end);
    return literal;
}

static UnsignedWide float_bits(Parser *parser, const Literal *literal, const Type *type)
{
    const FloatFormat *format = float_format(type);
    const char *at = literal->text.data;
    if (literal->is_float)
        return float_read(format, literal->text, literal->negative);
    if (at[1] != 'x')
        parse_error(parser, at,
                    "unexpected decimal integer literal for a floating point value; add a "
                    "trailing dot to make it a float");
    if (literal->negative)
        parse_error(parser, at, "hexadecimal float literal should not have a leading minus");
    if (format->width < 128 && literal->magnitude >> format->width)
        parse_error(parser, at, "hexadecimal float constant out of range for type");
    return literal->magnitude;
}

static bool integer_fits(const Literal *literal, const Type *type)
{
    uint32_t width = type_bit_width(type);
    if (!literal->magnitude || !width)
        return !literal->magnitude;
    bool is_signed =
        type_signedness(type) == SIGNED || type->kind == KIND_INDEX_TYPE || width > 128;
    UnsignedWide half = (UnsignedWide)1 << (width > 128 ? 127 : width - 1);
    if (literal->negative)
        return literal->magnitude <= half;
    return literal->magnitude <= (is_signed ? half - 1 : half - 1 + half);
}

static UnsignedWide literal_bits(Parser *parser, const Literal *literal, const Type *type)
{
    const char *at = literal->text.data;
    if (type->kind == KIND_FLOAT_TYPE)
        return float_bits(parser, literal, type);
    if (literal->is_float)
        parse_error(parser, at, "floating point value not valid for specified type");
    if (type->kind != KIND_INTEGER_TYPE && type->kind != KIND_INDEX_TYPE)
        parse_error(parser, at, "integer literal not valid for specified type");
    if (literal->negative && type_signedness(type) == UNSIGNED)
        parse_error(parser, at, "negative integer literal not valid for unsigned integer type");
    if (!integer_fits(literal, type))
        parse_error(parser, at, "integer constant out of range for attribute");
    return literal->negative ? -literal->magnitude : literal->magnitude;
}

static Attr *number_attr(Parser *parser, Type *type, UnsignedWide bits)
{
    if (type->kind == KIND_FLOAT_TYPE)
        return attr_float_bits(parser->context, type, bits);
    return attr_integer(parser->context, type, (Wide)bits);
}

UnsignedWide parse_scalar_bits(Parser *parser, Type *type)
{
    /* Most are the sizes of an op's segments: one digit, which any type of a byte holds. */
    const char *at = parser->at;
    if (char_is(at[0], CHAR_DIGIT) && !char_is(at[1], CHAR_WORD) &&
        type->kind == KIND_INTEGER_TYPE && type_bit_width(type) >= 8) {
        advance_to(parser, at + 1);
        return (UnsignedWide)(at[0] - '0');
    }
    if (type->kind == KIND_INTEGER_TYPE && type_bit_width(type) == 1) {
        if (consume_text(parser, "true"))
            return 1;
        if (consume_text(parser, "false"))
            return 0;
    }
    Literal literal = parse_literal(parser);
    return literal_bits(parser, &literal, type);
}

Attr *parse_number(Parser *parser, Type *type)
{
    return number_attr(parser, type, parse_scalar_bits(parser, type));
}

void parse_list_item(Parser *parser, Type *type)
{
    Wide bits = (Wide)parse_scalar_bits(parser, type);
    push_int(parser, (int64_t)(type->kind == KIND_FLOAT_TYPE ? bits : type_wrap(type, bits)));
}

Attr *parse_typed_number(Parser *parser)
{
    Literal literal = parse_literal(parser);
    Type *type = consume(parser, ':')
                     ? parse_type(parser)
                     : parser->context->types[literal.is_float ? TYPE_F64 : TYPE_I64];
    return number_attr(parser, type, literal_bits(parser, &literal, type));
}
