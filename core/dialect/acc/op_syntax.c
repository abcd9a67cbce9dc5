/* The pieces of OpenACC ops that a format cannot picture, other than device-typed clauses. */
#include "core/dialect/acc/acc.h"
#include "core/ir/hooks.gen.h"
#include "core/text/parser.h"
#include "core/text/printer.h"

/* What `varType` is when the text leaves it out; NULL for a pointer that does not say. */
static Type *implied_var_type(Type *type)
{
    return acc_is_pointer_like(type) ? acc_pointee(type) : type;
}

/* The typed pointers of older LLVM still say what they point at. */
static Type *written_pointee(Parser *parser, const char *type_at)
{
    const char *after = parser->at;
    parser->at = type_at;
    Type *pointee = consume_text(parser, "!llvm.ptr<") && peek_type(parser)
                        ? parse_type(parser)
                        : INTERN(parser->context, .kind = KIND_NONE_TYPE);
    parser->at = after;
    return pointee;
}

/* `varPtr(%x : type)` for a pointer, else `var(...)`; with a second slot, `varType(type)` may
 * follow. The accelerator's side is `accPtr` or `accVar`. */
void parse_variable(Parser *parser, OpState *state, const SlotName *slots)
{
    bool host = slots[0] == SLOT_var;
    if (!consume_text(parser, host ? "varPtr(" : "accPtr("))
        expect_text(parser, host ? "var(" : "accVar(");
    parse_operand(parser, state, slots[0]);
    expect(parser, ':');
    const char *type_at = parser->at;
    Type *type = parse_type(parser);
    state_set_type(parser, state, slots[0], type);
    expect(parser, ')');
    if (!slots[1])
        return;

    Type *var_type = implied_var_type(type);
    if (consume_text(parser, "varType(")) {
        var_type = parse_type(parser);
        expect(parser, ')');
    }
    state_set_attr(state, slots[1], var_type ? var_type : written_pointee(parser, type_at));
}

void print_variable(Printer *printer, Op *op, const SlotName *slots)
{
    static const char *const openings[2][2] = {{"accVar(", "accPtr("}, {"var(", "varPtr("}};
    Uses variable = op_operands(op, slots[0]);
    Type *type = variable.items[0].value->type;
    print_text(printer, openings[slots[0] == SLOT_var][acc_is_pointer_like(type)]);
    print_typed_operands(printer, variable);
    print_char(printer, ')');
    if (slots[1] && op_attr(op, slots[1]) != implied_var_type(type)) {
        print_text(printer, " varType(");
        print_type(printer, op_attr(op, slots[1]));
        print_char(printer, ')');
    }
}

/* `(%a, %b : types)`, or nothing, which sets the unit attribute in the second slot. */
void parse_values_or_keyword(Parser *parser, OpState *state, const SlotName *slots)
{
    if (!consume(parser, '(')) {
        state_set_attr(state, slots[1], attr_unit(parser->context));
        return;
    }
    if (!parse_typed_operands(parser, state, slots[0]))
        parse_expected(parser, "SSA operand");
    expect(parser, ')');
}

static void print_list(Printer *printer, const char *opening, Uses values)
{
    print_text(printer, opening);
    print_typed_operands(printer, values);
    print_char(printer, ')');
}

void print_values_or_keyword(Printer *printer, Op *op, const SlotName *slots)
{
    if (!op_attr(op, slots[1]))
        print_list(printer, "(", op_operands(op, slots[0]));
}

static const char *const combined_names[] = {
    [ACC_COMBINED_KERNELS_LOOP] = "kernels",
    [ACC_COMBINED_PARALLEL_LOOP] = "parallel",
    [ACC_COMBINED_SERIAL_LOOP] = "serial",
};

void parse_combined_with(Parser *parser, OpState *state, const SlotName *slots)
{
    int64_t kind = ACC_COMBINED_KERNELS_LOOP;
    while (!consume_text(parser, combined_names[kind]))
        if (++kind == COUNT_OF(combined_names))
            parse_error(parser, parser->at, "expected compute construct name");
    state_set_attr(state, slots[0],
                   INTERN(parser->context, .kind = KIND_ACC_COMBINED, .value = kind));
}

void print_combined_with(Printer *printer, Op *op, const SlotName *slots)
{
    print_text(printer, combined_names[op_attr_value(op, slots[0])]);
}

static void parse_limits(Parser *parser, OpState *state, const char *opening, SlotName slot,
                         uint32_t count)
{
    expect_text(parser, opening);
    const char *at = parser->at;
    if (parse_typed_operands(parser, state, slot) != count)
        parse_error(parser, at, "expected %u operands, one for each induction variable", count);
    expect(parser, ')');
}

/* `control(%i : i32) = (%a : i32) to (%b : i32) step (%c : i32)`, if any, and the body. */
void parse_loop_control(Parser *parser, OpState *state, const SlotName *slots)
{
    RegionArgs variables = {0};
    if (consume_text(parser, "control(")) {
        FOR_EACH_LISTED (parser, ')')
            parse_arg_location(parser, parse_region_arg(parser, &variables));
        parse_limits(parser, state, "= (", SLOT_lower, variables.count);
        parse_limits(parser, state, "to (", SLOT_upper, variables.count);
        parse_limits(parser, state, "step (", SLOT_steps, variables.count);
    }
    parse_region(parser, state, 0, &variables);
}

void print_loop_control(Printer *printer, Op *op, const SlotName *slots)
{
    const Block *entry = op_region(op, 0)->first;
    for (uint32_t i = 0; i < entry->args.count; i++) {
        print_text(printer, i ? ", " : "control(");
        print_value(printer, block_arg(entry, i));
        print_text(printer, " : ");
        print_type(printer, block_arg(entry, i)->type);
    }
    if (entry->args.count) {
        print_list(printer, ") = (", op_operands(op, SLOT_lower));
        print_list(printer, " to (", op_operands(op, SLOT_upper));
        print_list(printer, "  step (", op_operands(op, SLOT_steps));
        print_char(printer, ' ');
    }
    print_region(printer, op_region(op, 0), REGION_HIDE_ARGS);
}
