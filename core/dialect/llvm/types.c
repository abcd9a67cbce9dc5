/* The llvm dialect's types. */
#include "core/ir/hooks.gen.h"
#include "core/text/parser.h"
#include "core/text/printer.h"

/* Older text names what the pointer points at, as in `<f32, 1>`. That is dropped. */
Attr *parse_llvm_pointer(Parser *parser, uint32_t kind)
{
    int64_t space = 0;
    if (consume(parser, '<')) {
        if (char_is(*parser->at, CHAR_DIGIT) || (parse_type(parser), consume(parser, ',')))
            space = parse_int(parser);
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
