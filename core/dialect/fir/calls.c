/* The syntax and checks of calls. */
#include "core/dialect/fir/checks.h"
#include "core/dialect/func/signature.h"
#include "core/ir/hooks.gen.h"

/* An indirect call's first operand is the procedure. */
static Uses call_arguments(const Op *op)
{
    bool indirect = !op_attr(op, SLOT_callee);
    return (Uses){op->operands + indirect, op->operand_count - indirect};
}

/* Counts through the arguments and then the results. */
static Type *call_type(const Op *op, Uses args, uint32_t index)
{
    return index < args.count ? args.items[index].value->type
                              : op->results[index - args.count].type;
}

/* `@name(%a, %b)` or `%procedure(%a, %b)` */
void parse_fir_callee(Parser *parser, OpState *state, const SlotName *slots)
{
    if (peek(parser, '%'))
        parse_operand(parser, state, SLOT_args);
    else
        state_set_attr(state, SLOT_callee, parse_symbol(parser));
    expect(parser, '(');
    parse_operands(parser, state, SLOT_args);
    expect(parser, ')');
}

void print_fir_callee(Printer *printer, Op *op, const SlotName *slots)
{
    if (op_attr(op, SLOT_callee))
        print_attr(printer, op_attr(op, SLOT_callee));
    else
        print_value(printer, op->operands[0].value);
    print_char(printer, '(');
    print_operands(printer, call_arguments(op));
    print_char(printer, ')');
}

/* ` proc_attrs<pure>`, unless there are none. */
void parse_fir_procedure_flags(Parser *parser, OpState *state, const SlotName *slots)
{
    if (consume_text(parser, "proc_attrs"))
        state_set_attr(state, slots[0], parse_of_kind(parser, KIND_FIR_PROC_ATTRS));
}

void print_fir_procedure_flags(Printer *printer, Op *op, const SlotName *slots)
{
    if (!op_attr_value(op, slots[0]))
        return;
    print_text(printer, " proc_attrs");
    print_attr_body(printer, op_attr(op, slots[0]));
}

void parse_fir_call_types(Parser *parser, OpState *state, const SlotName *slots)
{
    Type *function = parse_function_signature(parser, state, false).type;
    Entry *procedure = state_entry(parser, state, SLOT_args, 0);
    if (procedure && !state_attr(state, SLOT_callee))
        procedure->type = function;
    state_set_signature(parser, state, SLOT_args, function);
}

void print_fir_call_types(Printer *printer, Op *op, const SlotName *slots)
{
    Uses args = call_arguments(op);
    if (!op_attr(op, SLOT_arg_attrs) && !op_attr(op, SLOT_res_attrs)) {
        print_signature(printer, args, op);
        return;
    }
    Type **types = NEW_ARRAY(printer->scratch, Type *, args.count + op->result_count);
    for (uint32_t i = 0; i < args.count + op->result_count; i++)
        types[i] = call_type(op, args, i);
    print_function_signature(printer, op, (Types){types, args.count},
                             (Types){types + args.count, op->result_count}, false);
    print_text(printer, op->result_count ? "" : " -> ()");
}

/* The custom form gives the procedure the type of the call. */
static bool calls_own_type(const Op *op)
{
    const Type *procedure = op->operand_count ? op->operands[0].value->type : NULL;
    Uses args = call_arguments(op);
    if (!procedure || procedure->kind != KIND_FUNCTION_TYPE || procedure->value != args.count ||
        procedure->count != args.count + op->result_count)
        return false;
    for (uint32_t i = 0; i < procedure->count; i++)
        if (procedure->items[i] != call_type(op, args, i))
            return false;
    return true;
}

bool verify_fir_call(Context *context, Op *op)
{
    if (!op_attr(op, SLOT_callee) && !calls_own_type(op))
        return op_error(context, op,
                        "requires a callee, or a procedure of its own type as its first operand");
    const Attr *arg_attrs = op_attr(op, SLOT_arg_attrs), *res_attrs = op_attr(op, SLOT_res_attrs);
    return ((!arg_attrs || arg_attrs->count >= call_arguments(op).count) &&
            (!res_attrs || res_attrs->count >= op->result_count)) ||
           op_error(context, op, "expects an attribute dictionary for each argument or result");
}

bool verify_fir_dispatch(Context *context, Op *op)
{
    const Attr *position = op_attr(op, SLOT_pass_arg_pos);
    Uses args = op_operands(op, SLOT_args);
    if (position && (position->value < 0 || position->value >= args.count))
        return op_error(context, op, "pass_arg_pos must be smaller than the number of operands");
    return true;
}
