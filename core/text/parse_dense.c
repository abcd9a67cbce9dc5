/* `dense<...> : type` and `array<type: ...>`. The type of a dense attribute comes last, so its
 * literal is passed over first and read once the type is known. */
#include "core/text/dense.h"
#include "core/text/hex.h"
#include "core/text/parser_internal.h"

typedef struct DenseReader {
    Parser *parser;
    const Type *shaped;
    DenseLayout layout;
    char *out;
} DenseReader;

static void read_scalar(DenseReader *reader)
{
    UnsignedWide bits = parse_scalar_bits(reader->parser, reader->layout.scalar);
    reader->out = dense_write(&reader->layout, reader->out, bits);
}

static void read_element(DenseReader *reader)
{
    if (reader->layout.parts == 1) {
        read_scalar(reader);
        return;
    }
    expect(reader->parser, '(');
    read_scalar(reader);
    expect(reader->parser, ',');
    read_scalar(reader);
    expect(reader->parser, ')');
}

static _Noreturn void wrong_shape(Parser *parser)
{
    parse_error(parser, parser->at, "inferred shape of elements literal does not match type");
}

static void read_list(DenseReader *reader, uint32_t dimension)
{
    Parser *parser = reader->parser;
    if (peek(parser, '[') != (dimension < reader->shaped->int_count))
        wrong_shape(parser);
    if (!consume(parser, '[')) {
        read_element(reader);
        return;
    }
    enter_attr(parser);
    int64_t left = reader->shaped->ints[dimension];
    FOR_EACH_LISTED (parser, ']') {
        if (!left--)
            wrong_shape(parser);
        read_list(reader, dimension + 1);
    }
    if (left)
        wrong_shape(parser);
    parser->attr_depth--;
}

static Str read_literal(DenseReader *reader, size_t text_size)
{
    Parser *parser = reader->parser;
    bool splat = !peek(parser, '[');
    uint64_t count = splat ? 1 : reader->layout.count;
    if (count > text_size)
        wrong_shape(parser);
    char *data =
        arena_alloc(parser->scratch, count * reader->layout.parts * reader->layout.scalar_size);
    reader->out = data;
    if (splat)
        read_element(reader);
    else
        read_list(reader, 0);
    return str_between(data, reader->out);
}

/* Fixed blocks with no early exit, which the compiler vectorizes. */
static const char *skip_upper_hex(const char *at)
{
    for (;; at += 32) {
        unsigned char other = 0;
        for (int i = 0; i < 32; i++)
            other |= ((unsigned char)(at[i] - '0') > 9) & ((unsigned char)(at[i] - 'A') > 5);
        if (other)
            break;
    }
    while (char_is(*at, CHAR_HEX) && *at < 'a')
        at++;
    return at;
}

static Str unpack_bits(Parser *parser, Str hex, uint64_t count)
{
    char *data = arena_alloc(parser->scratch, count * 2);
    for (uint64_t i = 0; i < count; i++)
        hex_write_byte(data + 2 * i, hex_byte(hex.data + i / 8 * 2) >> i % 8 & 1);
    return (Str){data, count * 2};
}

static Str check_hex(DenseReader *reader, Str hex)
{
    const DenseLayout *layout = &reader->layout;
    size_t element_size = layout->parts * layout->scalar_size;
    if (dense_is_packed(layout)) {
        if (str_is(hex, "00") || str_is(hex, "FF"))
            return unpack_bits(reader->parser, hex, 1);
        if (hex.size == (layout->count + 7) / 8 * 2 && hex.size)
            return unpack_bits(reader->parser, hex, layout->count);
    } else if (hex.size % element_size == 0 &&
               (hex.size == element_size || hex.size / element_size == layout->count)) {
        return hex;
    }
    parse_error(reader->parser, reader->parser->at,
                "elements hex data size is invalid for provided type");
}

/* Reads "0x..." if that is all there is to the literal. */
static bool consume_hex(Parser *parser, Str *hex)
{
    if (memcmp(parser->at, "\"0x", 3) != 0)
        return false;
    const char *begin = parser->at + 3, *upper_end = skip_upper_hex(begin);
    const char *end = skip_class(upper_end, CHAR_HEX);
    if (*end != '"')
        return false;
    *hex = str_between(begin, end);
    if (end != upper_end) {
        char *upper = arena_alloc(parser->scratch, hex->size);
        for (size_t i = 0; i < hex->size; i++)
            upper[i] = HEX_DIGITS[hex_digit_value(begin[i])];
        hex->data = upper;
    }
    advance_to(parser, end + 1);
    return true;
}

/* Returns whether the literal holds strings. */
static bool skip_literal(Parser *parser)
{
    bool strings = false;
    for (;;) {
        parser->at += strcspn(parser->at, ">\"/");
        if (peek(parser, '"')) {
            strings = true;
            parser->at = scan_string(parser, parser->at);
        } else if (peek(parser, '/') && parser->at[1] == '/') {
            advance_to(parser, parser->at);
        } else {
            return strings;
        }
    }
}

Type *parse_elements_type(Parser *parser, Type *known)
{
    expect_text(parser, known ? "" : ":");
    const char *at = parser->at;
    Type *type = known ? known : parse_type(parser);
    if (type->kind != KIND_VECTOR_TYPE && type->kind != KIND_TENSOR_TYPE &&
        type->kind != KIND_MEMREF_TYPE)
        parse_error(parser, at, "elements literal must be a shaped type");
    if ((type->kind != KIND_VECTOR_TYPE && type->value) || dense_layout(type).count == UINT64_MAX)
        parse_error(parser, at, "elements literal type must have static shape");
    return type;
}

Attr *parse_dense(Parser *parser, Type *known)
{
    const char *open = parser->at;
    expect(parser, '<');
    const char *literal = parser->at;
    Str data = {0};
    bool is_hex = consume_hex(parser, &data), strings = !is_hex && skip_literal(parser);
    const char *close = parser->at;
    expect(parser, '>');
    Type *type = parse_elements_type(parser, known);
    const char *after = parser->at;

    DenseReader reader = {parser, type, dense_layout(type), NULL};
    if (!reader.layout.scalar && (strings || is_hex)) {
        Str text = arena_format(parser->scratch, "dense%.*s>", (int)(close - open), open);
        return INTERN(parser->context, .kind = KIND_OPAQUE, .str = text, .type = type);
    }
    parser->at = literal;
    if (!reader.layout.scalar)
        parse_error(parser, literal, "dense numbers need a numeric element type of 1 to 128 bits");
    if (is_hex) {
        data = check_hex(&reader, data);
    } else if (literal != close || reader.layout.count) {
        data = read_literal(&reader, (size_t)(close - literal));
        expect(parser, '>');
    }
    parser->at = after;
    return dense_of_data(parser->context, type, data);
}

Attr *parse_dense_array(Parser *parser)
{
    expect(parser, '<');
    const char *at = parser->at;
    Type *element = parse_type(parser);
    uint32_t width = type_bit_width(element);
    if ((element->kind != KIND_INTEGER_TYPE && element->kind != KIND_FLOAT_TYPE) || width > 64 ||
        (width % 8 && width != 1))
        parse_error(parser, at, "expected i1, or an integer or float type of 8 to 64 bits");

    uint32_t base = parser->ints.count;
    if (consume(parser, ':')) {
        do
            push_int(parser, parse_number(parser, element)->value);
        while (consume(parser, ','));
    }
    expect(parser, '>');
    return pop_node(parser, (Attr){.kind = KIND_DENSE_ARRAY, .type = element}, parser->attrs.count,
                    base);
}
