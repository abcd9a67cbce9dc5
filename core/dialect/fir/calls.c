/* The syntax and checks of calls. */
#include "core/dialect/fir/checks.h"
#include "core/dialect/func/call.h"
#include "core/dialect/func/signature.h"
#include "core/ir/hooks.gen.h"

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
    print_call_signature(printer, op);
}

/* The custom form gives the procedure the type of the call. */
static bool calls_own_type(const Op *op)
{
    const Type *procedure = op->operands[0].value->type;
    Uses args = call_arguments(op);
    if (procedure->kind != KIND_FUNCTION_TYPE || function_inputs(procedure).count != args.count ||
        procedure->count != args.count + op->result_count)
        return false;
    for (uint32_t i = 0; i < procedure->count; i++)
        if (procedure->items[i] !=
            (i < args.count ? args.items[i].value : &op->results[i - args.count])->type)
            return false;
    return true;
}

bool verify_fir_call(Context *context, Op *op)
{
    if (call_is_indirect(op) && !(op->operand_count && calls_own_type(op)))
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
