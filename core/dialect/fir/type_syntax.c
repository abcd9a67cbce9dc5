/* The text of FIR's types. */
#include "core/dialect/fir/types.h"
#include "core/ir/hooks.gen.h"
#include "core/text/parser.h"
#include "core/text/printer.h"

static Type *parse_element(Parser *parser, uint32_t kind)
{
    const char *at = parser->at;
    Type *element = parse_type(parser);
    if (!fir_can_hold(kind, element))
        parse_error(parser, at, "'%.*s' cannot hold '%s'", STR_ARGS(kind_info(kind)->name),
                    attr_text(parser->context, element));
    return element;
}

static int64_t parse_count(Parser *parser, int64_t most)
{
    const char *at = parser->at;
    int64_t count = parse_int(parser);
    if (count < 0 || count > most)
        parse_error(parser, at, "integer value out of range");
    return count;
}

static Attr *parse_wrapper(Parser *parser, uint32_t kind, bool may_be_volatile)
{
    expect(parser, '<');
    Attr key = {.kind = kind, .type = parse_element(parser, kind)};
    key.value = may_be_volatile && consume(parser, ',');
    expect_text(parser, key.value ? "volatile>" : ">");
    return attr_intern(parser->context, &key);
}

Attr *parse_fir_wrapper(Parser *parser, uint32_t kind)
{
    return parse_wrapper(parser, kind, false);
}

Attr *parse_fir_volatile_wrapper(Parser *parser, uint32_t kind)
{
    return parse_wrapper(parser, kind, true);
}

void print_fir_wrapper(Printer *printer, Attr *attr)
{
    print_char(printer, '<');
    print_type(printer, attr->type);
    print_text(printer, attr->value ? ", volatile>" : ">");
}

void print_fir_volatile_wrapper(Printer *printer, Attr *attr)
{
    print_fir_wrapper(printer, attr);
}

Attr *parse_fir_numbered(Parser *parser, uint32_t kind)
{
    expect(parser, '<');
    int64_t number = parse_count(parser, INT32_MAX);
    expect(parser, '>');
    return INTERN(parser->context, .kind = kind, .value = number);
}

void print_fir_numbered(Printer *printer, Attr *attr)
{
    print_char(printer, '<');
    print_int(printer, attr->value);
    print_char(printer, '>');
}

Attr *parse_fir_char(Parser *parser, uint32_t kind)
{
    expect(parser, '<');
    Attr key = {.kind = kind, .value = parse_count(parser, INT32_MAX), .high = 1};
    if (consume(parser, ','))
        key.high = consume(parser, '?') ? DYNAMIC_SIZE : parse_int(parser);
    expect(parser, '>');
    return attr_intern(parser->context, &key);
}

void print_fir_char(Printer *printer, Attr *attr)
{
    print_char(printer, '<');
    print_int(printer, attr->value);
    if (attr->high == DYNAMIC_SIZE) {
        print_text(printer, ",?");
    } else if (attr->high != 1) {
        print_char(printer, ',');
        print_int(printer, attr->high);
    }
    print_char(printer, '>');
}

Attr *parse_fir_array(Parser *parser, uint32_t kind)
{
    uint32_t attr_base = parser->attrs.count, int_base = parser->ints.count;
    expect(parser, '<');
    if (consume(parser, '*'))
        expect(parser, ':');
    else
        parse_dimensions(parser);
    Attr key = {.kind = kind, .value = parser->ints.count == int_base};
    key.type = parse_element(parser, kind);
    if (consume(parser, ',')) {
        const char *at = parser->at;
        push_attr(parser, parse_attr(parser));
        if (parser->attrs.items[attr_base]->kind != KIND_AFFINE_MAP)
            parse_error(parser, at, "expecting affine map");
    }
    expect(parser, '>');
    return pop_node(parser, key, attr_base, int_base);
}

void print_fir_array(Printer *printer, Attr *attr)
{
    print_text(printer, attr->value ? "<*:" : "<");
    print_dimensions(printer, attr->ints, attr->int_count);
    print_type(printer, attr->type);
    if (attr->count) {
        print_text(printer, ", affine_map<");
        print_str(printer, attr->items[0]->str);
        print_char(printer, '>');
    }
    print_char(printer, '>');
}

Attr *parse_fir_vector(Parser *parser, uint32_t kind)
{
    expect(parser, '<');
    Attr key = {.kind = kind, .value = parse_count(parser, INT64_MAX)};
    expect(parser, ':');
    key.type = parse_element(parser, kind);
    expect(parser, '>');
    return attr_intern(parser->context, &key);
}

void print_fir_vector(Printer *printer, Attr *attr)
{
    print_char(printer, '<');
    print_int(printer, attr->value);
    print_char(printer, ':');
    print_type(printer, attr->type);
    print_char(printer, '>');
}

/* Pushes each `name:type` up to the closing bracket. */
static void parse_members(Parser *parser, char close)
{
    do {
        push_attr(parser, attr_string(parser->context, parse_word(parser)));
        expect(parser, ':');
        const char *at = parser->at;
        Type *type = parse_element(parser, KIND_FIR_TYPE);
        if (close == ')' && !is_fir_integer(type))
            parse_error(parser, at, "LEN parameter must be integral type");
        push_attr(parser, type);
    } while (consume(parser, ','));
    expect(parser, close);
}

static void check_distinct_names(Parser *parser, const char *at, const Attr *body)
{
    Map seen = {.arena = parser->scratch};
    for (uint32_t i = 0; i < body->count; i += 2) {
        void **name = map_str_slot(&seen, body->items[i]->str);
        if (*name)
            parse_error(parser, at, "field cannot have duplicate name '%.*s'",
                        STR_ARGS(body->items[i]->str));
        *name = body->items[i];
    }
}

Attr *parse_fir_record(Parser *parser, uint32_t kind)
{
    expect(parser, '<');
    const char *at = parser->at;
    Type *record = type_named(parser->context, kind, parse_word(parser));
    uint32_t base = parser->attrs.count;
    if (consume(parser, '('))
        parse_members(parser, ')');
    Attr key = {.kind = KIND_ARRAY, .value = (parser->attrs.count - base) / 2};
    key.high = consume(parser, '<');
    if (consume(parser, '{'))
        parse_members(parser, '}');
    expect_text(parser, key.high ? ">>" : ">");
    if (parser->attrs.count == base)
        return record;

    Attr *body = pop_node(parser, key, base, parser->ints.count);
    if (!record->body)
        check_distinct_names(parser, at, body);
    else if (record->body != body)
        parse_error(parser, at, "cannot redefine record type members");
    record->body = body;
    return record;
}

static void print_members(Printer *printer, const Attr *body, uint32_t begin, uint32_t end,
                          const char *opening, const char *closing)
{
    for (uint32_t i = begin; i < end; i += 2) {
        print_text(printer, i == begin ? opening : ",");
        print_str(printer, body->items[i]->str);
        print_char(printer, ':');
        print_type(printer, body->items[i + 1]);
    }
    print_text(printer, begin < end ? closing : "");
}

void print_fir_record(Printer *printer, Attr *attr)
{
    const Attr *body = attr->body;
    print_char(printer, '<');
    print_str(printer, attr->str);
    if (body && print_enter_named(printer, attr)) {
        uint32_t first_field = 2 * fir_length_parameter_count(attr);
        print_members(printer, body, 0, first_field, "(", ")");
        print_members(printer, body, first_field, body->count, body->high ? "<{" : "{",
                      body->high ? "}>" : "}");
        print_leave_named(printer);
    }
    print_char(printer, '>');
}
