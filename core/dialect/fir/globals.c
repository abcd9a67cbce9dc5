/* The syntax and checks of globals and type information. */
#include "core/dialect/fir/checks.h"
#include "core/ir/hooks.gen.h"
#include "core/text/parser.h"
#include "core/text/printer.h"

static bool is_linkage(Str word)
{
    static const char *const names[] = {"common", "internal", "linkonce", "linkonce_odr", "weak"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (str_is(word, names[i]))
            return true;
    return false;
}

/* `internal @name` */
void parse_fir_global_name(Parser *parser, OpState *state, const SlotName *slots)
{
    if (is_linkage(peek_word(parser)))
        state_set_attr(state, SLOT_linkName, attr_string(parser->context, parse_word(parser)));
    Attr *name = parse_symbol_name(parser);
    state_set_attr(state, SLOT_sym_name, name);
    state_set_attr(state, SLOT_symref, attr_symbol(parser->context, name));
}

void print_fir_global_name(Printer *printer, Op *op, const SlotName *slots)
{
    const Attr *linkage = op_attr(op, SLOT_linkName);
    if (linkage) {
        print_str(printer, linkage->str);
        print_char(printer, ' ');
    }
    print_symbol_name(printer, op_attr(op, SLOT_sym_name));
}

bool verify_fir_global(Context *context, Op *op)
{
    const Attr *linkage = op_attr(op, SLOT_linkName);
    if (linkage && !is_linkage(linkage->str))
        return op_error(context, op, "has an unknown linkage");
    const Block *body = op_region(op, 0)->first;
    return !body || !body->args.count || op_error(context, op, "region should have no arguments");
}

bool verify_fir_type_info(Context *context, Op *op)
{
    const Block *table = op_region(op, 0)->first;
    for (const Op *entry = table ? table->first : NULL; entry; entry = entry->next)
        if (!op_is(entry, OP_FIR_DT_ENTRY) && !op_is(entry, OP_FIR_END))
            return op_error(context, entry, "dispatch table must contain dt_entry");
    return true;
}
