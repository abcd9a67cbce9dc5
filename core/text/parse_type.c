/* The builtin types. */
#include "core/ir/floats.h"
#include "core/text/aliases.h"
#include "core/text/parser_internal.h"

enum {
    MAX_INTEGER_WIDTH = (1 << 24) - 1,
};

/* Reads the width and signedness of `i32`, `si8` or `ui1`. Returns -1 for another word. */
static int64_t integer_width(Str word, Signedness *signedness)
{
    *signedness = word.data[0] == 's' ? SIGNED : word.data[0] == 'u' ? UNSIGNED : SIGNLESS;
    size_t i = *signedness != SIGNLESS;
    if (word.size < i + 2 || word.data[i++] != 'i')
        return -1;
    int64_t width = 0;
    for (; i < word.size; i++) {
        if (!char_is(word.data[i], CHAR_DIGIT))
            return -1;
        width = width > MAX_INTEGER_WIDTH ? width : width * 10 + (word.data[i] - '0');
    }
    return width;
}

static int float_format_index(Str word)
{
    for (int i = 0; float_formats[i].name; i++)
        if (word.data[0] == float_formats[i].name[0] && str_is(word, float_formats[i].name))
            return i;
    return -1;
}

static void parse_type_list(Parser *parser, char close)
{
    FOR_EACH_LISTED (parser, close)
        push_attr(parser, parse_type(parser));
}

void parse_result_types(Parser *parser)
{
    if (consume(parser, '('))
        parse_type_list(parser, ')');
    else
        push_attr(parser, parse_type(parser));
}

static Type *parse_function_type(Parser *parser)
{
    uint32_t base = parser->attrs.count;
    expect(parser, '(');
    parse_type_list(parser, ')');
    Attr key = {.kind = KIND_FUNCTION_TYPE, .value = parser->attrs.count - base};
    expect_text(parser, "->");
    parse_result_types(parser);
    return pop_node(parser, key, base, parser->ints.count);
}

static Type *parse_tuple(Parser *parser)
{
    uint32_t base = parser->attrs.count;
    expect(parser, '<');
    parse_type_list(parser, '>');
    parser->context->has_aliases |= parser->attrs.count - base > LONGEST_UNALIASED_TUPLE;
    return pop_node(parser, (Attr){.kind = KIND_TUPLE_TYPE}, base, parser->ints.count);
}

static Type *parse_complex(Parser *parser)
{
    expect(parser, '<');
    const char *at = parser->at;
    Type *part = parse_type(parser);
    if (part->kind != KIND_INTEGER_TYPE && part->kind != KIND_FLOAT_TYPE)
        parse_error(parser, at, "invalid element type for complex");
    expect(parser, '>');
    return INTERN(parser->context, .kind = KIND_COMPLEX_TYPE, .type = part);
}

/* Decimal only: the `0xf32` of a shape is not a hex number. */
static int64_t parse_size(Parser *parser)
{
    if (parser->at[0] == '0' && parser->at[1] == 'x') {
        parser->at++;
        return 0;
    }
    return parse_int(parser);
}

void parse_dimensions(Parser *parser)
{
    while (peek(parser, '?') || char_is(*parser->at, CHAR_DIGIT)) {
        push_int(parser, consume(parser, '?') ? DYNAMIC_SIZE : parse_size(parser));
        expect(parser, 'x');
    }
}

static Type *parse_vector(Parser *parser)
{
    uint32_t base = parser->ints.count;
    Attr key = {.kind = KIND_VECTOR_TYPE};
    expect(parser, '<');
    while (peek(parser, '[') || char_is(*parser->at, CHAR_DIGIT)) {
        const char *at = parser->at;
        bool scalable = consume(parser, '[');
        int64_t size = parse_size(parser);
        if (size <= 0 || parser->ints.count - base >= 63)
            parse_error(parser, at, "vector types must have at most 63 positive constant sizes");
        key.value |= (int64_t)scalable << (parser->ints.count - base);
        push_int(parser, size);
        expect_text(parser, scalable ? "]" : "");
        expect(parser, 'x');
    }
    key.type = parse_type(parser);
    expect(parser, '>');
    return pop_node(parser, key, parser->attrs.count, base);
}

static Attr parse_shape_and_element(Parser *parser, uint32_t kind)
{
    expect(parser, '<');
    Attr key = {.kind = kind, .value = consume(parser, '*')};
    if (key.value)
        expect(parser, 'x');
    else
        parse_dimensions(parser);
    const char *at = parser->at;
    key.type = parse_type(parser);
    uint32_t element = key.type->kind;
    if (element == KIND_NONE_TYPE || element == KIND_TUPLE_TYPE || element == KIND_FUNCTION_TYPE ||
        element == KIND_TENSOR_TYPE)
        parse_error(parser, at, "invalid %s element type",
                    kind == KIND_MEMREF_TYPE ? "memref" : "tensor");
    return key;
}

static Type *parse_tensor(Parser *parser)
{
    uint32_t attr_base = parser->attrs.count, int_base = parser->ints.count;
    Attr key = parse_shape_and_element(parser, KIND_TENSOR_TYPE);
    if (!key.value && consume(parser, ','))
        push_attr(parser, parse_attr(parser));
    expect(parser, '>');
    return pop_node(parser, key, attr_base, int_base);
}

static Type *parse_memref(Parser *parser)
{
    uint32_t attr_base = parser->attrs.count, int_base = parser->ints.count;
    Attr key = parse_shape_and_element(parser, KIND_MEMREF_TYPE);
    uint32_t rank = parser->ints.count - int_base;

    const char *at = parser->at;
    Attr *layout = NULL, *space = consume(parser, ',') ? parse_attr(parser) : NULL;
    if (space && (space->kind == KIND_STRIDED || space->kind == KIND_AFFINE_MAP)) {
        layout = space;
        space = consume(parser, ',') ? parse_attr(parser) : NULL;
        if (key.value || (layout->kind == KIND_STRIDED ? layout->int_count : layout->value) != rank)
            parse_error(parser, at, "memref layout does not match the rank");
    }
    expect(parser, '>');
    bool identity = layout && layout->kind == KIND_AFFINE_MAP && affine_map_is_identity(layout);
    push_attr(parser, identity ? NULL : layout);
    push_attr(parser, space && space->kind == KIND_INTEGER && !space->value ? NULL : space);
    return pop_node(parser, key, attr_base, int_base);
}

static Type *parse_none(Parser *parser)
{
    return INTERN(parser->context, .kind = KIND_NONE_TYPE);
}

static Type *parse_index(Parser *parser)
{
    return parser->context->types[TYPE_INDEX];
}

typedef Type *KeywordParser(Parser *parser);

static KeywordParser *keyword_parser(Str word)
{
    static const struct {
        const char *keyword;
        KeywordParser *parse;
    } keywords[] = {
        {"index", parse_index},   {"none", parse_none},     {"complex", parse_complex},
        {"tuple", parse_tuple},   {"memref", parse_memref}, {"tensor", parse_tensor},
        {"vector", parse_vector},
    };
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        if (word.data[0] == keywords[i].keyword[0] && str_is(word, keywords[i].keyword))
            return keywords[i].parse;
    return NULL;
}

bool peek_type(const Parser *parser)
{
    Str word = peek_word(parser);
    Signedness signedness;
    if (!word.size)
        return peek(parser, '!') || peek(parser, '(');
    return integer_width(word, &signedness) >= 0 || keyword_parser(word) ||
           float_format_index(word) >= 0;
}

static Type *parse_builtin(Parser *parser)
{
    if (peek(parser, '('))
        return parse_function_type(parser);
    if (!peek_type(parser))
        parse_expected(parser, "a type");

    Str word = parse_word(parser);
    Signedness signedness;
    int64_t width = integer_width(word, &signedness);
    if (width > MAX_INTEGER_WIDTH)
        parse_error(parser, word.data, "integer bitwidth is limited to %d bits", MAX_INTEGER_WIDTH);
    if (width >= 0)
        return type_integer(parser->context, width, signedness);
    KeywordParser *parse = keyword_parser(word);
    if (parse)
        return parse(parser);
    return INTERN(parser->context, .kind = KIND_FLOAT_TYPE, .value = float_format_index(word));
}

static inline bool consume_word(Parser *parser, Str word)
{
    if (memcmp(parser->at, word.data, word.size) != 0 || char_is(parser->at[word.size], CHAR_WORD))
        return false;
    advance_to(parser, parser->at + word.size);
    return true;
}

/* Nearly every builtin type that flang writes is one of these. */
static CommonType consume_common_type(Parser *parser)
{
    if (consume_word(parser, STR("index")))
        return TYPE_INDEX;
    if (consume_word(parser, STR("i32")))
        return TYPE_I32;
    if (consume_word(parser, STR("i64")))
        return TYPE_I64;
    if (consume_word(parser, STR("f64")))
        return TYPE_F64;
    if (consume_word(parser, STR("f32")))
        return TYPE_F32;
    return consume_word(parser, STR("i1")) ? TYPE_I1 : TYPE_UNSET;
}

Type *parse_type(Parser *parser)
{
    if (peek(parser, '!'))
        return parse_sigil(parser);
    CommonType common = consume_common_type(parser);
    if (common)
        return parser->context->types[common];
    enter_attr(parser);
    Type *type = parse_builtin(parser);
    parser->attr_depth--;
    return type;
}
