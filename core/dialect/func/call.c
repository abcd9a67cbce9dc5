#include "core/dialect/func/call.h"

#include "core/dialect/func/signature.h"
#include "core/ir/builder.h"
#include "core/ir/hooks.gen.h"

bool call_is_indirect(const Op *op)
{
    int callee = slot_index(op->info, SLOT_callee);
    return callee >= 0 && !op_attr_at(op, callee);
}

Uses call_arguments(const Op *op)
{
    Uses operands = op_operands_at(op, 0);
    return call_is_indirect(op) ? (Uses){operands.items + 1, operands.count - 1} : operands;
}

/* `@name(%a, %b)` or `%procedure(%a, %b)` */
void parse_callee(Parser *parser, OpState *state, const SlotName *slots)
{
    SlotName operands = state->info->slot_names[0];
    if (peek(parser, '%'))
        parse_operand(parser, state, operands);
    else
        state_set_attr(state, SLOT_callee, parse_symbol(parser));
    expect(parser, '(');
    parse_operands(parser, state, operands);
    expect(parser, ')');
}

void print_callee(Printer *printer, Op *op, const SlotName *slots)
{
    if (call_is_indirect(op))
        print_value(printer, op->operands[0].value);
    else
        print_attr(printer, op_attr(op, SLOT_callee));
    print_char(printer, '(');
    print_operands(printer, call_arguments(op));
    print_char(printer, ')');
}

void print_call_signature(Printer *printer, Op *op)
{
    Uses arguments = call_arguments(op);
    if (!op_attr(op, SLOT_arg_attrs) && !op_attr(op, SLOT_res_attrs)) {
        print_signature(printer, arguments, op);
        return;
    }
    Types inputs = {NEW_ARRAY(printer->scratch, Type *, arguments.count), arguments.count};
    for (uint32_t i = 0; i < inputs.count; i++)
        inputs.items[i] = arguments.items[i].value->type;
    print_function_signature(printer, op, inputs, result_types_of(printer->scratch, op), false);
    print_text(printer, op->result_count ? "" : " -> ()");
}
