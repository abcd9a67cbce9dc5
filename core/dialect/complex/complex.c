/* The complex dialect's syntax and checks. */
#include "core/analysis/verify.h"
#include "core/ir/hooks.gen.h"
#include "core/text/parser.h"
#include "core/text/printer.h"

bool is_float_complex(const Attr *attr)
{
    return attr->kind == KIND_COMPLEX_TYPE && attr->type->kind == KIND_FLOAT_TYPE;
}

/* `<:f64 1.0, 0.0>`. */
Attr *parse_complex_number(Parser *parser, uint32_t kind)
{
    expect_text(parser, "<:");
    const char *at = parser->at;
    Type *part = parse_type(parser);
    if (part->kind != KIND_FLOAT_TYPE)
        parse_error(parser, at, "the parts of a complex number must have a float type");
    Attr *real = parse_number(parser, part);
    expect(parser, ',');
    Attr *parts[] = {real, parse_number(parser, part)};
    expect(parser, '>');
    return INTERN(parser->context, .kind = kind, .items = parts, .count = 2,
                  .type = INTERN(parser->context, .kind = KIND_COMPLEX_TYPE, .type = part));
}

void print_complex_number(Printer *printer, Attr *attr)
{
    print_text(printer, "<:");
    print_type(printer, attr->type->type);
    print_char(printer, ' ');
    print_number(printer, attr->items[0]);
    print_text(printer, ", ");
    print_number(printer, attr->items[1]);
    print_text(printer, "> : ");
    print_type(printer, attr->type);
}

bool verify_complex_constant(Context *context, Op *op)
{
    const Attr *value = op_attr(op, SLOT_value);
    Type *part = op->results[0].type->type;
    bool valid = value->count == 2;
    for (uint32_t i = 0; valid && i < 2; i++)
        valid = (value->items[i]->kind == KIND_FLOAT || value->items[i]->kind == KIND_INTEGER) &&
                value->items[i]->type == part;
    return valid || op_error(context, op, "requires 'value' to be two numbers of type '%s'",
                             attr_text(context, part));
}

bool verify_complex_bitcast(Context *context, Op *op)
{
    const Type *from = op->operands[0].value->type, *to = op->results[0].type;
    const Type *pair = from->kind == KIND_COMPLEX_TYPE ? from : to,
               *flat = pair == from ? to : from;
    if (from == to)
        return true;
    if (pair->kind != KIND_COMPLEX_TYPE ||
        (flat->kind != KIND_INTEGER_TYPE && flat->kind != KIND_FLOAT_TYPE))
        return op_error(context, op, "must cast between a complex and an integer or float");
    return 2 * type_bit_width(pair->type) == type_bit_width(flat) ||
           op_error(context, op, "casting bitwidths do not match");
}
