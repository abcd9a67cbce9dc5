/* !hlfir.expr, and the constraints of HLFIR's tables. */
#include "core/dialect/hlfir/types.h"

#include "core/ir/hooks.gen.h"
#include "core/text/parser.h"
#include "core/text/printer.h"

Attr *parse_hlfir_expr(Parser *parser, uint32_t kind)
{
    uint32_t base = parser->ints.count;
    expect(parser, '<');
    parse_dimensions(parser);
    Attr key = {.kind = kind, .type = parse_type(parser)};
    key.value = consume(parser, '?');
    expect(parser, '>');
    return pop_node(parser, key, parser->attrs.count, base);
}

void print_hlfir_expr(Printer *printer, Attr *attr)
{
    print_char(printer, '<');
    print_dimensions(printer, attr->ints, attr->int_count);
    print_type(printer, attr->type);
    print_text(printer, attr->value ? "?>" : ">");
}

bool is_hlfir_variable(const Attr *attr)
{
    if (fir_is_reference(attr))
        return is_fir_storage(attr) && (!fir_has_dynamic_size(attr->type) ||
                                        fir_array_element(attr->type)->kind == KIND_FIR_TYPE);
    return fir_is_box(attr) || attr->kind == KIND_FIR_BOXCHAR || attr->kind == KIND_FIR_VECTOR;
}

bool is_hlfir_value(const Attr *attr)
{
    return attr->kind == KIND_HLFIR_EXPR || attr->kind == KIND_FIR_BOXPROC || fir_is_trivial(attr);
}

bool is_hlfir_entity(const Attr *attr)
{
    return is_hlfir_value(attr) || is_hlfir_variable(attr);
}

bool is_hlfir_string(const Attr *attr)
{
    return hlfir_character_kind((Type *)attr) && !is_hlfir_array(attr);
}

bool is_hlfir_text(const Attr *attr)
{
    return attr->kind == KIND_HLFIR_EXPR && attr->type->kind == KIND_FIR_CHAR;
}

bool is_hlfir_scalar_text(const Attr *attr)
{
    return is_hlfir_text(attr) && !attr->int_count;
}

bool is_hlfir_array(const Attr *attr)
{
    return hlfir_is_array((Type *)attr);
}

bool is_hlfir_numbers(const Attr *attr)
{
    const Type *element = hlfir_element_type((Type *)attr);
    return is_hlfir_array(attr) &&
           (is_fir_integer(element) || element->kind == KIND_FLOAT_TYPE || is_fir_complex(element));
}

bool is_hlfir_mask(const Attr *attr)
{
    return is_fir_logical(hlfir_element_type((Type *)attr));
}

bool is_hlfir_logicals(const Attr *attr)
{
    return is_hlfir_array(attr) && hlfir_element_type((Type *)attr)->kind == KIND_FIR_LOGICAL;
}

bool is_hlfir_factors(const Attr *attr)
{
    return is_hlfir_numbers(attr) || is_hlfir_logicals(attr);
}

bool is_hlfir_integers(const Attr *attr)
{
    return is_fir_integer(hlfir_element_type((Type *)attr));
}
