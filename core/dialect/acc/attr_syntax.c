/* The OpenACC attributes that are not enums. acc.ops says what their fields hold. */
#include "core/ir/hooks.gen.h"
#include "core/text/parser.h"
#include "core/text/printer.h"

/* Reads `name =`, once for each name, and returns its index. */
static size_t parse_field_name(Parser *parser, const char *const *names, unsigned *seen)
{
    Str word = parse_word(parser);
    size_t index = 0;
    while (names[index] && !str_is(word, names[index]))
        index++;
    if (!names[index] || *seen >> index & 1)
        parse_error(parser, word.data, "duplicate or unknown struct parameter name: %.*s",
                    STR_ARGS(word));
    *seen |= 1U << index;
    expect(parser, '=');
    return index;
}

Attr *parse_acc_declare(Parser *parser, uint32_t kind)
{
    static const char *const names[] = {"dataClause", "implicit", NULL};
    const char *at = parser->at;
    Attr key = {.kind = kind};
    unsigned seen = 0;
    expect(parser, '<');
    FOR_EACH_LISTED (parser, '>') {
        if (parse_field_name(parser, names, &seen) == 0)
            key.value = parse_of_kind(parser, KIND_ACC_DATA_CLAUSE)->value;
        else
            key.high = parse_number(parser, parser->context->types[TYPE_I1])->value;
    }
    if (!(seen & 1))
        parse_error(parser, at, "struct is missing required parameter: dataClause");
    return attr_intern(parser->context, &key);
}

void print_acc_declare(Printer *printer, Attr *attr)
{
    print_text(printer, "<dataClause =  ");
    print_enum(printer, kind_info(KIND_ACC_DATA_CLAUSE)->cases, attr->value);
    print_text(printer, attr->high ? ", implicit = true>" : ">");
}

static const char *const action_names[] = {"preAlloc", "postAlloc", "preDealloc", "postDealloc",
                                           NULL};

Attr *parse_acc_declare_action(Parser *parser, uint32_t kind)
{
    Attr *hooks[COUNT_OF(action_names) - 1] = {0};
    unsigned seen = 0;
    expect(parser, '<');
    FOR_EACH_LISTED (parser, '>') {
        size_t index = parse_field_name(parser, action_names, &seen);
        hooks[index] = parse_symbol(parser);
    }
    return INTERN(parser->context, .kind = kind, .items = hooks, .count = COUNT_OF(hooks));
}

void print_acc_declare_action(Printer *printer, Attr *attr)
{
    print_char(printer, '<');
    for (uint32_t i = 0, printed = 0; i < attr->count; i++) {
        if (!attr->items[i])
            continue;
        print_comma(printer, printed++);
        print_text(printer, action_names[i]);
        print_text(printer, " = ");
        print_attr(printer, attr->items[i]);
    }
    print_char(printer, '>');
}

Attr *parse_acc_specialized(Parser *parser, uint32_t kind)
{
    Attr *items[2];
    expect(parser, '<');
    items[0] = parse_symbol(parser);
    expect(parser, ',');
    int64_t level = parse_of_kind(parser, KIND_ACC_PAR_LEVEL)->value;
    expect(parser, ',');
    items[1] = attr_string(parser->context, parse_string(parser));
    expect(parser, '>');
    return INTERN(parser->context, .kind = kind, .items = items, .count = 2, .value = level);
}

void print_acc_specialized(Printer *printer, Attr *attr)
{
    print_char(printer, '<');
    print_attr(printer, attr->items[0]);
    print_text(printer, ", <");
    print_enum(printer, kind_info(KIND_ACC_PAR_LEVEL)->cases, attr->value);
    print_text(printer, ">, ");
    print_attr(printer, attr->items[1]);
    print_char(printer, '>');
}

Attr *parse_acc_var_name(Parser *parser, uint32_t kind)
{
    expect(parser, '<');
    Str name = parse_string(parser);
    expect(parser, '>');
    return INTERN(parser->context, .kind = kind, .str = name);
}

void print_acc_var_name(Printer *printer, Attr *attr)
{
    print_char(printer, '<');
    print_string(printer, attr->str);
    print_char(printer, '>');
}

Attr *parse_acc_routine_info(Parser *parser, uint32_t kind)
{
    uint32_t base = parser->attrs.count;
    expect_text(parser, "<[");
    FOR_EACH_LISTED (parser, ']')
        push_attr(parser, parse_symbol(parser));
    expect(parser, '>');
    return pop_node(parser, (Attr){.kind = kind}, base, parser->ints.count);
}

void print_acc_routine_info(Printer *printer, Attr *attr)
{
    print_text(printer, "<[");
    print_attrs(printer, attr_items(attr));
    print_text(printer, "]>");
}
