/* Dense, sparse and resource elements, and `array<type: ...>`. The type of elements comes last, so
 * their literal is passed over first and read once the type is known. */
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
    if (!reader->layout.scalar) {
        push_attr(reader->parser,
                  attr_string(reader->parser->context, parse_string(reader->parser)));
        return;
    }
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

bool consume_hex(Parser *parser, Str *hex)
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

/* Where a literal stands, and what can be told of it without its type. */
typedef struct Literal {
    const char *begin, *end;
    Str hex;       /* if it is one string of hex digits */
    int64_t count; /* of the items of its outermost list; 0 if it is no list */
    bool nested;   /* it has lists in that list */
} Literal;

/* Stops at the ',' or '>' after the literal. */
static Literal skip_literal(Parser *parser)
{
    Literal literal = {.begin = parser->at, .count = peek(parser, '[')};
    for (int64_t depth = consume_hex(parser, &literal.hex) ? -1 : 0; depth >= 0;) {
        parser->at += strcspn(parser->at, depth > 1 ? "[]()>\"/" : "[]()>\"/,");
        char c = *parser->at;
        if (c == '"')
            parser->at = scan_string(parser, parser->at);
        else if (c == '/' && parser->at[1] == '/')
            advance_to(parser, parser->at);
        else if (c == '>' || c == '/' || !c || (c == ',' && !depth))
            break;
        else
            parser->at++;
        literal.nested |= c == '[' && depth;
        literal.count += c == ',';
        depth += (c == '[' || c == '(') - (c == ']' || c == ')');
    }
    literal.end = parser->at;
    return literal;
}

static Attr *pop_strings(Parser *parser, Type *type, uint32_t base)
{
    Attrs strings = pop_attrs(parser, base);
    bool splat = strings.count &&
                 !memcmp(strings.items, strings.items + 1, (strings.count - 1) * sizeof(Attr *));
    return INTERN(parser->context, .kind = KIND_DENSE_STRINGS, .items = strings.items,
                  .count = splat ? 1 : strings.count, .type = type, .value = splat);
}

/* Goes back to the literal. Elements that are not numbers are strings. */
static Attr *read_dense(Parser *parser, const Literal *literal, Type *type)
{
    DenseReader reader = {parser, type, dense_layout(type), NULL};
    const char *after = parser->at;
    uint32_t base = parser->attrs.count;
    Str data = {0};
    parser->at = literal->begin;
    if (!reader.layout.scalar && reader.layout.scalar_size)
        parse_error(parser, parser->at,
                    "dense numbers need a numeric element type of 1 to 128 bits");
    if (reader.layout.scalar && literal->hex.data) {
        data = check_hex(&reader, literal->hex);
    } else if (literal->begin != literal->end || reader.layout.count) {
        data = read_literal(&reader, (size_t)(literal->end - literal->begin));
        if (parser->at != literal->end)
            parse_expected(parser, "the end of the literal");
    }
    parser->at = after;
    return reader.layout.scalar ? dense_of_data(parser->context, type, data)
                                : pop_strings(parser, type, base);
}

/* The closing '>', and the type. */
static Type *parse_shaped_end(Parser *parser, Type *known)
{
    expect_text(parser, known ? ">" : "> :");
    const char *at = parser->at;
    Type *type = known ? known : parse_type(parser);
    if (type->kind != KIND_VECTOR_TYPE && type->kind != KIND_TENSOR_TYPE &&
        type->kind != KIND_MEMREF_TYPE)
        parse_error(parser, at, "elements literal must be a shaped type");
    return type;
}

static Type *parse_elements_end(Parser *parser, Type *known)
{
    const char *at = parser->at;
    Type *type = parse_shaped_end(parser, known);
    if (!shaped_has_rank(type) || dense_layout(type).count == UINT64_MAX)
        parse_error(parser, at, "elements literal type must have static shape");
    return type;
}

static Attr *read_sparse_part(Parser *parser, const Literal *literal, Type *element,
                              const int64_t *shape, uint32_t rank)
{
    return read_dense(parser, literal,
                      INTERN(parser->context, .kind = KIND_TENSOR_TYPE, .type = element,
                             .ints = shape, .int_count = rank));
}

/* A list of positions, which for one dimension may be plain numbers, and a value for each. */
static Attr *parse_sparse(Parser *parser, Type *known)
{
    if (peek(parser, '>'))
        return INTERN(parser->context, .kind = KIND_SPARSE,
                      .type = parse_elements_end(parser, known));
    Literal indices = skip_literal(parser);
    expect(parser, ',');
    Literal values = skip_literal(parser);
    Type *type = parse_elements_end(parser, known);
    int64_t shape[] = {indices.count ? indices.count : 1, type->int_count};
    bool flat = indices.count && !indices.nested && type->int_count == 1;
    Attr *parts[2];
    parts[0] =
        read_sparse_part(parser, &indices, parser->context->types[TYPE_I64], shape, flat ? 1 : 2);
    parts[1] = read_sparse_part(parser, &values, type->type, shape, 1);
    for (uint64_t i = 0; i < (uint64_t)shape[0] * type->int_count; i++)
        if (dense_scalar(parts[0], i) >= (uint64_t)type->ints[i % type->int_count])
            parse_error(parser, indices.begin, "sparse index is not contained within the shape");
    return INTERN(parser->context, .kind = KIND_SPARSE, .items = parts, .count = 2, .type = type);
}

Attr *parse_elements(Parser *parser, Type *known)
{
    if (consume_text(parser, "dense<")) {
        Literal literal = skip_literal(parser);
        return read_dense(parser, &literal, parse_elements_end(parser, known));
    }
    if (consume_text(parser, "sparse<"))
        return parse_sparse(parser, known);
    if (!consume_text(parser, "dense_resource<"))
        parse_expected(parser, known ? "dense, sparse or resource elements" : "attribute value");
    Attr *key = parse_attr_name(parser);
    return INTERN(parser->context, .kind = KIND_RESOURCE, .items = &key, .count = 1,
                  .type = parse_shaped_end(parser, known));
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
            parse_list_item(parser, element);
        while (consume(parser, ','));
    }
    expect(parser, '>');
    return pop_node(parser, (Attr){.kind = KIND_DENSE_ARRAY, .type = element}, parser->attrs.count,
                    base);
}
