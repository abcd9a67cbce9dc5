/* Locations. */
#include "core/text/parser_internal.h"

static int64_t parse_position(Parser *parser)
{
    const char *at = parser->at, *end = at;
    int64_t value = (int64_t)scan_eight_digits(&end);
    if (end != at && !char_is(*end, CHAR_WORD)) {
        advance_to(parser, end);
        return value;
    }
    value = parse_int(parser);
    if (value < 0 || value > UINT32_MAX)
        parse_error(parser, at, "expected a line or column number");
    return value;
}

/* `:line`, `:line:column`, or a range that ends at `:column` or `line:column`. */
static Attr *parse_file_location(Parser *parser, Attr *file)
{
    Attr key = {.kind = KIND_FILE_LOC, .type = file, .value = parse_position(parser)};
    int64_t end[2];
    if (consume(parser, ':')) {
        key.high = parse_position(parser);
        if (peek(parser, 't') && consume_text(parser, "to")) {
            end[0] = peek(parser, ':') ? key.value : parse_position(parser);
            expect(parser, ':');
            end[1] = parse_position(parser);
            key.ints = end;
            key.int_count = end[0] == key.value && end[1] == key.high ? 0 : 2;
        }
    }
    return attr_intern(parser->context, &key);
}

static Attr *pair_location(Parser *parser, uint32_t kind, Attr *first, Attr *second)
{
    return INTERN(parser->context, .kind = kind, .items = (Attr *[]){first, second}, .count = 2);
}

static Attr *unknown_location(Parser *parser)
{
    return INTERN(parser->context, .kind = KIND_UNKNOWN_LOC);
}

/* A location nearly always names the file that the last one did, and in the same way. */
static Attr *parse_location_name(Parser *parser)
{
    Attr *name = parser->last_file;
    const char *at = parser->at;
    if (name && str_starts_with(str_between(at, parser->end), name->spelling)) {
        advance_to(parser, at + name->spelling.size);
        return name;
    }
    name = attr_string(parser->context, parse_string(parser));
    name->spelling = str_between(at, scan_string(parser, at));
    return name;
}

static Attr *parse_named_location(Parser *parser)
{
    Attr *name = parse_location_name(parser);
    if (consume(parser, ':'))
        return parse_file_location(parser, parser->last_file = name);
    if (!consume(parser, '('))
        return pair_location(parser, KIND_NAME_LOC, name, unknown_location(parser));
    Attr *child = parse_location(parser);
    expect(parser, ')');
    return pair_location(parser, KIND_NAME_LOC, name, child);
}

static void push_once(Parser *parser, Map *seen, Attr *location)
{
    void **slot = map_slot(seen, location);
    if (!*slot && location->kind != KIND_UNKNOWN_LOC)
        push_attr(parser, location);
    *slot = location;
}

/* As in MLIR, repeats and unknown locations drop out, and like fusions merge. */
static Attr *parse_fused_location(Parser *parser)
{
    Attr key = {.kind = KIND_FUSED_LOC};
    if (consume(parser, '<')) {
        key.type = parse_attr(parser);
        expect(parser, '>');
    }
    uint32_t base = parser->attrs.count;
    Map seen = {.arena = parser->scratch};
    expect(parser, '[');
    FOR_EACH_LISTED (parser, ']') {
        Attr *part = parse_location(parser);
        bool merges = part->kind == KIND_FUSED_LOC && part->type == key.type;
        for (uint32_t i = 0; i < (merges ? part->count : 1); i++)
            push_once(parser, &seen, merges ? part->items[i] : part);
    }
    if (parser->attrs.count == base)
        push_attr(parser, unknown_location(parser));
    if (parser->attrs.count == base + 1 && !key.type)
        return pop_attrs(parser, base).items[0];
    return pop_node(parser, key, base, parser->ints.count);
}

static Attr *check_location(Parser *parser, const char *at, Attr *attr)
{
    if (!attr_is_location(attr))
        parse_error(parser, at, "expected location, but found another attribute");
    return attr;
}

static Attr *parse_any_location(Parser *parser)
{
    const char *at = parser->at;
    if (peek(parser, '"'))
        return parse_named_location(parser);
    if (peek(parser, '#'))
        return check_location(parser, at, parse_sigil(parser));
    if (consume_text(parser, "unknown"))
        return unknown_location(parser);
    if (consume_text(parser, "fused"))
        return parse_fused_location(parser);
    if (!consume_text(parser, "callsite("))
        parse_expected(parser, "location instance");
    Attr *callee = parse_location(parser);
    expect_text(parser, "at");
    Attr *caller = parse_location(parser);
    expect(parser, ')');
    return pair_location(parser, KIND_CALLSITE_LOC, callee, caller);
}

Attr *parse_location(Parser *parser)
{
    enter_attr(parser);
    Attr *location = parse_any_location(parser);
    parser->attr_depth--;
    return location;
}

bool consume_location_opening(Parser *parser)
{
    if (memcmp(parser->at, "loc(", 4) != 0)
        return peek(parser, 'l') && consume_text(parser, "loc(");
    advance_to(parser, parser->at + 4);
    return true;
}

void parse_trailing_location(Parser *parser, Attr **target)
{
    if (!consume_location_opening(parser))
        return;
    if (peek(parser, '#')) {
        const char *end = parser->at;
        void **slot = scan_location_alias(parser, &end);
        uint32_t number = slot ? (uint32_t)(slot - parser->locations.items) + 1 : 0;
        VEC_PUSH(parser->scratch, &parser->late_locations,
                 (struct LateLocation){target, parser_offset(parser, parser->at), number});
        advance_to(parser, slot ? end : skip_class(end + 1, CHAR_SUFFIX));
    } else {
        *target = parse_location(parser);
    }
    expect(parser, ')');
}

void resolve_late_locations(Parser *parser)
{
    VEC_FOR_EACH (late, &parser->late_locations) {
        const char *at = parser->context->source.data + late->offset;
        Attr *location =
            late->number ? parser->locations.items[late->number - 1] : alias_meaning(parser, at);
        if (!location)
            parse_error(parser, at, "operation location alias was never defined");
        *late->target = check_location(parser, at, location);
    }
}
