/* The syntax and checks of FORALL, WHERE and the assignments inside them. */
#include "core/dialect/fir/checks.h"
#include "core/dialect/hlfir/types.h"
#include "core/ir/hooks.gen.h"
#include "core/text/parser.h"
#include "core/text/printer.h"

/* `(%a: type) to (%b: type) {...}`, for the op's last region. */
void parse_hlfir_named_region(Parser *parser, OpState *state, const SlotName *slots)
{
    RegionArgs args = {0};
    do {
        expect(parser, '(');
        parse_region_arg(parser, &args);
        expect(parser, ')');
    } while (consume_text(parser, "to"));
    int index = slot_index(state->info, slots[0]) - state->info->first_region;
    parse_region(parser, state, (uint32_t)index, &args);
}

void print_hlfir_named_region(Printer *printer, Op *op, const SlotName *slots)
{
    Region *region = op_named_region(op, slots[0]);
    for (uint32_t i = 0; i < region->first->args.count; i++) {
        print_text(printer, i ? "to (" : "(");
        print_value(printer, block_arg(region->first, i));
        print_text(printer, ": ");
        print_type(printer, block_arg(region->first, i)->type);
        print_text(printer, ") ");
    }
    print_region(printer, region, REGION_HIDE_ARGS);
}

/* NULL unless the region ends in hlfir.yield. */
static Type *yielded_type(const Op *op, SlotName slot)
{
    const Block *block = op_named_region(op, slot)->first;
    return block && op_is(block->last, OP_HLFIR_YIELD) ? block->last->operands->value->type : NULL;
}

static bool verify_statements(Context *context, Op *op, bool allow_forall)
{
    FOR_EACH_OP (child, op_named_region(op, SLOT_body)->first) {
        if (op_is(child, OP_HLFIR_FORALL) && !allow_forall)
            return op_error(context, op, "body region must not contain hlfir.forall");
        if (!op_has(child, TRAIT_HLFIR_STATEMENT) && !op_is(child, OP_FIR_END))
            return op_error(context, op, "body region must only contain assignment statements");
    }
    return true;
}

bool verify_hlfir_region_assign(Context *context, Op *op)
{
    if (!yielded_type(op, SLOT_rhs_region))
        return op_error(context, op, "right-hand side region must be terminated by an hlfir.yield");
    if (!yielded_type(op, SLOT_lhs_region) &&
        !op_is(op_named_region(op, SLOT_lhs_region)->first->last, OP_HLFIR_ELEMENTAL_ADDR))
        return op_error(context, op,
                        "left-hand side region must be terminated by an hlfir.yield or "
                        "hlfir.elemental_addr");
    const Block *defined = op_named_region(op, SLOT_user_defined_assignment)->first;
    return !defined || defined->args.count == 2 ||
           op_error(context, op, "a user-defined assignment takes two arguments");
}

bool verify_hlfir_forall(Context *context, Op *op)
{
    static const SlotName bounds[] = {SLOT_lb_region, SLOT_ub_region, SLOT_step_region};
    for (size_t i = 0; i < COUNT_OF(bounds); i++) {
        const Type *type = yielded_type(op, bounds[i]);
        if (op_named_region(op, bounds[i])->first && (!type || !is_fir_integer(type)))
            return op_error(context, op, "region #%zu must yield an integer scalar value", i);
    }
    if (op_named_region(op, SLOT_body)->first->args.count != 1)
        return op_error(context, op, "body region must have one argument");
    return verify_statements(context, op, true);
}

bool verify_hlfir_masked(Context *context, Op *op)
{
    Type *mask = yielded_type(op, SLOT_mask_region);
    bool scalar = op_is(op, OP_HLFIR_FORALL_MASK);
    if (op_named_region(op, SLOT_mask_region)->first &&
        !(scalar ? mask == context->types[TYPE_I1] : mask && is_hlfir_logicals(mask)))
        return op_error(context, op, "mask region must yield a %s",
                        scalar ? "scalar i1" : "logical array");
    if (scalar && !op_is(op_parent(op), OP_HLFIR_FORALL))
        return op_error(context, op, "must be inside the body region of an hlfir.forall");
    return verify_statements(context, op, scalar);
}
