/* The builtin attributes. */
#include <stdlib.h>

#include "core/text/parser_internal.h"

Attr *parse_symbol(Parser *parser)
{
    uint32_t base = parser->attrs.count;
    do
        push_attr(parser, parse_symbol_name(parser));
    while (!memcmp(parser->at, "::", 2) && consume_text(parser, "::"));
    return pop_node(parser, (Attr){.kind = KIND_SYMBOL}, base, parser->ints.count);
}

static int compare_names(const void *a, const void *b)
{
    return str_compare((*(Attr *const *)a)->str, (*(Attr *const *)b)->str);
}

Attr *pop_dict(Parser *parser, uint32_t base, const char *at)
{
    Attrs pairs = pop_attrs(parser, base);
    if (pairs.count > 2)
        qsort(pairs.items, pairs.count / 2, 2 * sizeof(Attr *), compare_names);
    for (uint32_t i = 2; i < pairs.count; i += 2)
        if (pairs.items[i] == pairs.items[i - 2])
            parse_error(parser, at, "duplicate key '%.*s' in dictionary attribute",
                        STR_ARGS(pairs.items[i]->str));
    return INTERN(parser->context, .kind = KIND_DICT, .items = pairs.items, .count = pairs.count);
}

Attr *parse_dict(Parser *parser)
{
    const char *at = parser->at;
    uint32_t base = parser->attrs.count;
    expect(parser, '{');
    FOR_EACH_LISTED (parser, '}') {
        push_attr(parser, parse_attr_name(parser));
        push_attr(parser, consume(parser, '=') ? parse_attr(parser) : parser->context->unit);
    }
    return pop_dict(parser, base, at);
}

static int64_t parse_enum_case(Parser *parser, const EnumInfo *info)
{
    const char *at = parser->at;
    Str word = peek(parser, '"') ? parse_string(parser) : parse_word(parser);
    for (const EnumCase *each = info->cases; each->name; each++)
        if (word.size && word.data[0] == each->name[0] && str_is(word, each->name))
            return each->value;

    const char *names = "";
    for (const EnumCase *each = info->cases; each->name; each++)
        names = arena_format(parser->scratch, "%s%s%s", names, *names ? ", " : "", each->name).data;
    parse_error(parser, at, "expected one of: %s", names);
}

int64_t parse_enum(Parser *parser, const EnumInfo *info)
{
    int64_t value = parse_enum_case(parser, info);
    while (info->separator && consume_text(parser, info->separator))
        value |= parse_enum_case(parser, info);
    return value;
}

static Attr *parse_array(Parser *parser)
{
    uint32_t base = parser->attrs.count;
    expect(parser, '[');
    FOR_EACH_LISTED (parser, ']')
        push_attr(parser, parse_attr(parser));
    return attr_array(parser->context, pop_attrs(parser, base));
}

static Attr *parse_typed_string(Parser *parser)
{
    Str text = parse_string(parser);
    Type *type = consume(parser, ':') ? parse_type(parser) : NULL;
    return INTERN(parser->context, .kind = KIND_STRING, .str = text,
                  .type = type && type->kind != KIND_NONE_TYPE ? type : NULL);
}

static int64_t parse_dynamic_int(Parser *parser)
{
    return consume(parser, '?') ? DYNAMIC_SIZE : parse_int(parser);
}

static Attr *parse_strided(Parser *parser)
{
    uint32_t base = parser->ints.count;
    Attr key = {.kind = KIND_STRIDED};
    expect_text(parser, "<[");
    FOR_EACH_LISTED (parser, ']')
        push_int(parser, parse_dynamic_int(parser));
    if (consume_text(parser, ", offset:"))
        key.value = parse_dynamic_int(parser);
    expect(parser, '>');
    return pop_node(parser, key, parser->attrs.count, base);
}

/* `4]<attribute>`. The number tells it from others that refer to the same attribute. */
static Attr *parse_distinct(Parser *parser)
{
    const char *at = parser->at;
    Attr *referenced = parser->context->unit;
    Attr key = {
        .kind = KIND_DISTINCT, .value = parse_int(parser), .items = &referenced, .count = 1};
    expect_text(parser, "]<");
    if (!peek(parser, '>'))
        referenced = parse_attr(parser);
    expect(parser, '>');
    Attr *attr = attr_intern(parser->context, &key);
    void **earlier =
        map_str_slot(&parser->distincts, (Str){(const char *)&attr->value, sizeof attr->value});
    if (*earlier && *earlier != attr)
        parse_error(parser, at, "referenced attribute does not match previous definition");
    parser->context->has_aliases |= referenced->kind != KIND_UNIT;
    return *earlier = attr;
}

static Attr *parse_keyword_attr(Parser *parser)
{
    Context *context = parser->context;
    if (consume_text(parser, "true"))
        return attr_bool(context, true);
    if (consume_text(parser, "false"))
        return attr_bool(context, false);
    if (consume_text(parser, "array"))
        return parse_dense_array(parser);
    if (peek_type(parser))
        return parse_type(parser);
    if (consume_text(parser, "unit"))
        return attr_unit(context);
    if (consume_location_opening(parser)) {
        Attr *location = parse_location(parser);
        expect(parser, ')');
        return location;
    }
    if (consume_text(parser, "strided"))
        return parse_strided(parser);
    if (consume_text(parser, "affine_map"))
        return parse_affine(parser, KIND_AFFINE_MAP);
    if (consume_text(parser, "affine_set"))
        return parse_affine(parser, KIND_AFFINE_SET);
    return consume_text(parser, "distinct[") ? parse_distinct(parser)
                                             : parse_elements(parser, NULL);
}

static Attr *parse_any(Parser *parser)
{
    switch (*parser->at) {
    case '"':
        return parse_typed_string(parser);
    case '#':
    case '!':
        return parse_sigil(parser);
    case '@':
        return parse_symbol(parser);
    case '[':
        return parse_array(parser);
    case '{':
        return parse_dict(parser);
    default:
        if (peek(parser, '-') || char_is(*parser->at, CHAR_DIGIT))
            return parse_typed_number(parser);
        return parse_keyword_attr(parser);
    }
}

Attr *parse_attr(Parser *parser)
{
    enter_attr(parser);
    Attr *attr = parse_any(parser);
    parser->attr_depth--;
    /* A location prints under an alias only where it stands as an attribute. */
    parser->context->has_aliases |= attr_is_location(attr);
    return attr;
}
