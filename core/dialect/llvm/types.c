/* The llvm dialect's types and attributes. Inside one of its types, the others drop `!llvm.`. */
#include "core/dialect/llvm/types.h"

#include "core/dialect/builtin/shaped.h"
#include "core/ir/hooks.gen.h"
#include "core/text/parser.h"
#include "core/text/printer.h"

bool is_llvm_floats(const Attr *attr)
{
    return is_float_like(attr) || type_scalar(attr)->kind == KIND_LLVM_PPC_FP128;
}

bool is_llvm_pointers(const Attr *attr)
{
    return type_scalar(attr)->kind == KIND_LLVM_PTR;
}

bool is_llvm_aggregate(const Attr *attr)
{
    return attr->kind == KIND_LLVM_STRUCT || attr->kind == KIND_LLVM_ARRAY;
}

bool is_llvm_vector(const Attr *attr)
{
    return attr->kind == KIND_VECTOR_TYPE && attr->int_count == 1;
}

Type *derive_llvm_flagged(Context *context, Type *source)
{
    Type *members[] = {source, context->types[TYPE_I1]};
    return INTERN(context, .kind = KIND_LLVM_STRUCT, .items = members, .count = 2);
}

static Type *parse_inner(Parser *parser)
{
    return parse_type_within(parser, STR("llvm"));
}

static void print_inner(Printer *printer, Type *type)
{
    if (type->kind == KIND_LLVM_PPC_FP128)
        print_type(printer, type);
    else
        print_type_within(printer, type, STR("llvm"));
}

static void print_inner_list(Printer *printer, const Type *type)
{
    for (uint32_t i = 0; i < type->count; i++) {
        print_comma(printer, i);
        print_inner(printer, type->items[i]);
    }
}

static int64_t parse_count(Parser *parser)
{
    if (peek(parser, '-'))
        parse_expected(parser, "a number that is not negative");
    return parse_int(parser);
}

/* Older text names what the pointer points at, as in `<f32, 1>`. That is dropped. */
Attr *parse_llvm_pointer(Parser *parser, uint32_t kind)
{
    int64_t space = 0;
    if (consume(parser, '<')) {
        if (char_is(*parser->at, CHAR_DIGIT) || (parse_inner(parser), consume(parser, ',')))
            space = parse_count(parser);
        expect(parser, '>');
    }
    return INTERN(parser->context, .kind = kind, .value = space);
}

void print_llvm_pointer(Printer *printer, Attr *attr)
{
    if (!attr->value)
        return;
    print_char(printer, '<');
    print_int(printer, attr->value);
    print_char(printer, '>');
}

Attr *parse_llvm_array(Parser *parser, uint32_t kind)
{
    expect(parser, '<');
    uint32_t base = parser->ints.count;
    const char *at = parser->at;
    parse_dimensions(parser);
    if (parser->ints.count != base + 1 || parser->ints.items[base] < 0)
        parse_error(parser, at, "expected a length and a type, as in '4 x i32'");
    Attr key = {.kind = kind, .value = parser->ints.items[--parser->ints.count]};
    key.type = parse_inner(parser);
    expect(parser, '>');
    return attr_intern(parser->context, &key);
}

void print_llvm_array(Printer *printer, Attr *attr)
{
    print_char(printer, '<');
    print_int(printer, attr->value);
    print_text(printer, " x ");
    print_inner(printer, attr->type);
    print_char(printer, '>');
}

static Type *parse_members(Parser *parser)
{
    uint32_t base = parser->attrs.count;
    Attr key = {.kind = KIND_LLVM_STRUCT,
                .value = consume_text(parser, "packed") ? STRUCT_PACKED : STRUCT_PLAIN};
    expect(parser, '(');
    FOR_EACH_LISTED (parser, ')')
        push_attr(parser, parse_inner(parser));
    return pop_node(parser, key, base, parser->ints.count);
}

/* While a named struct's members are read its body is the unit, and they may give just its name. */
static Type *parse_named_struct(Parser *parser)
{
    Context *context = parser->context;
    const char *at = parser->at;
    Type *type = type_named(context, KIND_LLVM_STRUCT, parse_string(parser));
    if (!type->body && !peek(parser, ','))
        parse_error(parser, at, "struct without a body only allowed in a recursive struct");
    if (!consume(parser, ','))
        return type;
    type->body = type->body ? type->body : context->unit;
    Type *body = consume_text(parser, "opaque")
                     ? INTERN(context, .kind = KIND_LLVM_STRUCT, .value = STRUCT_OPAQUE)
                     : parse_members(parser);
    if (type->body != context->unit && type->body != body)
        parse_error(parser, at, "identified type already used with a different body");
    type->body = body;
    return type;
}

Attr *parse_llvm_struct(Parser *parser, uint32_t kind)
{
    expect(parser, '<');
    Type *type = peek(parser, '"') ? parse_named_struct(parser) : parse_members(parser);
    expect(parser, '>');
    return type;
}

static void print_members(Printer *printer, const Type *members)
{
    if (members->value == STRUCT_OPAQUE) {
        print_text(printer, "opaque");
        return;
    }
    print_text(printer, members->value == STRUCT_PACKED ? "packed (" : "(");
    print_inner_list(printer, members);
    print_char(printer, ')');
}

void print_llvm_struct(Printer *printer, Attr *attr)
{
    print_char(printer, '<');
    if (!attr->body) {
        print_members(printer, attr);
    } else {
        print_string(printer, attr->str);
        if (print_enter_named(printer, attr)) {
            print_text(printer, ", ");
            print_members(printer, attr->body);
            print_leave_named(printer);
        }
    }
    print_char(printer, '>');
}

Attr *parse_llvm_function(Parser *parser, uint32_t kind)
{
    expect(parser, '<');
    uint32_t base = parser->attrs.count;
    Attr key = {.kind = kind, .type = parse_inner(parser)};
    expect(parser, '(');
    FOR_EACH_LISTED (parser, ')') {
        if (key.value)
            parse_error(parser, parser->at, "'...' must be the last parameter");
        if (!(key.value = consume_text(parser, "...")))
            push_attr(parser, parse_inner(parser));
    }
    expect(parser, '>');
    return pop_node(parser, key, base, parser->ints.count);
}

void print_llvm_function(Printer *printer, Attr *attr)
{
    print_char(printer, '<');
    print_inner(printer, attr->type);
    print_text(printer, " (");
    print_inner_list(printer, attr);
    print_text(printer, !attr->value ? ")>" : attr->count ? ", ...)>" : "...)>");
}

Attr *parse_llvm_target(Parser *parser, uint32_t kind)
{
    expect(parser, '<');
    uint32_t attr_base = parser->attrs.count, int_base = parser->ints.count;
    Attr key = {.kind = kind, .str = parse_string(parser)};
    while (consume(parser, ',')) {
        if (parser->ints.count > int_base || char_is(*parser->at, CHAR_DIGIT))
            push_int(parser, parse_count(parser));
        else
            push_attr(parser, parse_inner(parser));
    }
    expect(parser, '>');
    return pop_node(parser, key, attr_base, int_base);
}

void print_llvm_target(Printer *printer, Attr *attr)
{
    print_char(printer, '<');
    print_string(printer, attr->str);
    print_comma(printer, attr->count);
    print_attrs(printer, attr_items(attr));
    for (uint32_t i = 0; i < attr->int_count; i++) {
        print_text(printer, ", ");
        print_int(printer, attr->ints[i]);
    }
    print_char(printer, '>');
}

Attr *parse_llvm_dereferenceable(Parser *parser, uint32_t kind)
{
    expect_text(parser, "<bytes =");
    Attr key = {.kind = kind, .value = parse_count(parser)};
    if (consume_text(parser, ", mayBeNull ="))
        key.high = parse_number(parser, parser->context->types[TYPE_I1])->value;
    expect(parser, '>');
    return attr_intern(parser->context, &key);
}

void print_llvm_dereferenceable(Printer *printer, Attr *attr)
{
    print_text(printer, "<bytes = ");
    print_int(printer, attr->value);
    print_text(printer, attr->high ? ", mayBeNull = true>" : ">");
}

static Attr *parse_range_end(Parser *parser, const char *before)
{
    expect_text(parser, before);
    const char *at = parser->at;
    Attr *end = parse_attr(parser);
    if (end->kind != KIND_INTEGER)
        parse_error(parser, at, "expected an integer");
    return end;
}

Attr *parse_llvm_vscale_range(Parser *parser, uint32_t kind)
{
    Attr *least = parse_range_end(parser, "<minRange =");
    Attr *ends[] = {least, parse_range_end(parser, ", maxRange =")};
    expect(parser, '>');
    return INTERN(parser->context, .kind = kind, .items = ends, .count = 2);
}

void print_llvm_vscale_range(Printer *printer, Attr *attr)
{
    print_text(printer, "<minRange = ");
    print_attr(printer, attr->items[0]);
    print_text(printer, ", maxRange = ");
    print_attr(printer, attr->items[1]);
    print_char(printer, '>');
}
