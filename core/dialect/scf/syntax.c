/* The custom forms of the scf dialect. */
#include "core/dialect/scf/syntax.h"

#include "core/dialect/builtin/lists.h"
#include "core/ir/hooks.gen.h"

void parse_loop_range(Parser *parser, OpState *state, RegionArgs *args)
{
    add_region_arg(parser, args, parse_new_name(parser), parser->context->types[TYPE_INDEX]);
    expect(parser, '=');
    parse_operand(parser, state, SLOT_lowerBound);
    expect_text(parser, "to");
    parse_operand(parser, state, SLOT_upperBound);
    expect_text(parser, "step");
    parse_operand(parser, state, SLOT_step);
}

void print_loop_range(Printer *printer, const Op *op)
{
    static const char *const before[] = {" = ", " to ", " step "};
    print_value(printer, block_arg(op_region(op, 0)->first, 0));
    for (int i = 0; i < 3; i++) {
        print_text(printer, before[i]);
        print_value(printer, op->operands[i].value);
    }
}

/* `%i = %lower to %upper step %step iter_args(%a = %init) -> (type) : type {...}` */
void parse_scf_for(Parser *parser, OpState *state, const SlotName *slots)
{
    RegionArgs args = {0};
    parse_loop_range(parser, state, &args);
    if (consume_text(parser, "iter_args(")) {
        parse_bindings(parser, state, SLOT_initArgs, &args);
        set_binding_types(parser, state, SLOT_initArgs, &args, parse_arrow_types(parser, state));
    }
    if (consume(parser, ':'))
        args.items[0].value->type = parse_type(parser);
    state_set_type(parser, state, SLOT_lowerBound, args.items[0].value->type);
    parse_region(parser, state, 0, &args);
}

void print_scf_for(Printer *printer, Op *op, const SlotName *slots)
{
    const Block *body = op_region(op, 0)->first;
    print_loop_range(printer, op);
    print_bindings(printer, " iter_args(", body, op_operands(op, SLOT_initArgs));
    print_bracketed_results(printer, op, slots);
    if (block_arg(body, 0)->type->kind != KIND_INDEX_TYPE) {
        print_text(printer, "  : ");
        print_type(printer, block_arg(body, 0)->type);
    }
    print_char(printer, ' ');
    print_region(printer, op_region(op, 0), REGION_HIDE_ARGS);
}

/* `(%a = %init) : (type) -> type {...}` */
void parse_scf_while(Parser *parser, OpState *state, const SlotName *slots)
{
    RegionArgs args = {0};
    if (consume(parser, '('))
        parse_bindings(parser, state, SLOT_inits, &args);
    expect(parser, ':');
    const char *at = parser->at;
    const Type *function = parse_type(parser);
    if (function->kind != KIND_FUNCTION_TYPE)
        parse_error(parser, at, "expected function type");
    state_set_signature(parser, state, SLOT_inits, function);
    for (uint32_t i = 0; i < args.count; i++)
        args.items[i].value->type = function->items[i];
    parse_region(parser, state, 0, &args);
}

void print_scf_while(Printer *printer, Op *op, const SlotName *slots)
{
    print_bindings(printer, " (", op_region(op, 0)->first, op_all_operands(op));
    print_text(printer, " : ");
    print_signature(printer, op_all_operands(op), op);
    print_char(printer, ' ');
    print_region(printer, op_region(op, 0), REGION_HIDE_ARGS);
}

/* `(%i, %j)` */
static RegionArgs parse_induction_names(Parser *parser)
{
    RegionArgs args = {0};
    expect(parser, '(');
    FOR_EACH_LISTED (parser, ')')
        add_region_arg(parser, &args, parse_new_name(parser), parser->context->types[TYPE_INDEX]);
    return args;
}

/* Leaves the parenthesis open. */
static void print_induction_names(Printer *printer, const Block *body, uint32_t count)
{
    print_char(printer, '(');
    for (uint32_t i = 0; i < count; i++) {
        print_comma(printer, i);
        print_value(printer, block_arg(body, i));
    }
}

/* What stands before the lower bounds, the upper bounds and the steps. */
static const char *const bound_openings[] = {" = (", " to (", " step ("};

RegionArgs parse_loop_ranges(Parser *parser, OpState *state)
{
    RegionArgs args = parse_induction_names(parser);
    for (int i = 0; i < 3; i++) {
        expect_text(parser, bound_openings[i]);
        parse_operands(parser, state, state->info->slot_names[i]);
        expect(parser, ')');
    }
    return args;
}

void print_loop_ranges(Printer *printer, const Op *op)
{
    print_induction_names(printer, op_region(op, 0)->first, op_operands_at(op, 0).count);
    for (int i = 0; i < 3; i++) {
        print_char(printer, ')');
        print_text(printer, bound_openings[i]);
        print_operands(printer, op_operands_at(op, i));
    }
    print_char(printer, ')');
}

void parse_scf_parallel(Parser *parser, OpState *state, const SlotName *slots)
{
    RegionArgs args = parse_loop_ranges(parser, state);
    if (consume_text(parser, "init (")) {
        parse_operands(parser, state, SLOT_initVals);
        expect(parser, ')');
    }
    state_set_types(parser, state, SLOT_initVals, parse_arrow_types(parser, state));
    parse_region(parser, state, 0, &args);
}

void print_scf_parallel(Printer *printer, Op *op, const SlotName *slots)
{
    print_loop_ranges(printer, op);
    if (op->result_count) {
        print_text(printer, " init (");
        print_operands(printer, op_operands(op, SLOT_initVals));
        print_char(printer, ')');
    }
    print_optional_results(printer, op, slots);
    print_char(printer, ' ');
    print_region(printer, op_region(op, 0), REGION_HIDE_ARGS | REGION_SHOW_TERMINATOR);
}

/* `{...}, {...}`: one for each operand. */
void parse_region_list(Parser *parser, OpState *state, const SlotName *slots)
{
    bool more = state_entry(parser, state, SLOT_values, 0) != NULL;
    for (uint32_t i = 0; more; more = consume(parser, ','))
        parse_region(parser, state, i++, NULL);
}

void print_region_list(Printer *printer, Op *op, const SlotName *slots)
{
    for (uint32_t i = 0; i < op->region_count; i++) {
        print_comma(printer, i);
        print_region(printer, op_region(op, i), REGION_PLAIN);
    }
}

static Attr *repeated(Parser *parser, int64_t value, uint32_t count)
{
    int64_t *values = NEW_ARRAY(parser->scratch, int64_t, count);
    for (uint32_t i = 0; i < count; i++)
        values[i] = value;
    return attr_dense_array(parser->context, parser->context->types[TYPE_I64], values, count);
}

/* `slots` are the static bounds. `in (4, %n)` is short for from 0 in steps of 1. */
void parse_scf_forall(Parser *parser, OpState *state, const SlotName *slots)
{
    RegionArgs args = parse_induction_names(parser);
    bool normal = consume_text(parser, "in (");
    for (int i = 0; i < 3; i++) {
        expect_text(parser, normal ? "" : bound_openings[i]);
        if (normal && i != 1)
            state_set_attr(state, slots[i], repeated(parser, i / 2, args.count));
        else
            parse_mixed_items(parser, state, state->info->slot_names[i], slots[i], ')');
    }
    if (consume_text(parser, "shared_outs(")) {
        parse_bindings(parser, state, SLOT_outputs, &args);
        set_binding_types(parser, state, SLOT_outputs, &args, parse_arrow_types(parser, state));
    }
    parse_region(parser, state, 0, &args);
}

static bool all_are(Uses operands, const Attr *numbers, int64_t wanted)
{
    for (uint32_t i = 0; i < numbers->int_count; i++)
        if (numbers->ints[i] != wanted && numbers->ints[i] != DYNAMIC_SIZE)
            return false;
    FOR_EACH_OPERAND (use, operands) {
        const Op *def = use->value->def;
        const Attr *value = op_has(def, TRAIT_CONSTANT) ? op_attr(def, SLOT_value) : NULL;
        if (!value || value->kind != KIND_INTEGER || value->value != wanted)
            return false;
    }
    return true;
}

void print_scf_forall(Printer *printer, Op *op, const SlotName *slots)
{
    const Block *body = op_region(op, 0)->first;
    bool normal = all_are(op_operands_at(op, 0), op_attr(op, slots[0]), 0) &&
                  all_are(op_operands_at(op, 2), op_attr(op, slots[2]), 1);
    print_induction_names(printer, body, body->args.count - op->result_count);
    for (int i = normal; i < 3 - normal; i++) {
        print_char(printer, ')');
        print_text(printer, normal ? " in (" : bound_openings[i]);
        print_mixed_items(printer, op_operands_at(op, i), op_attr(op, slots[i]));
    }
    print_char(printer, ')');
    print_bindings(printer, " shared_outs(", body, op_operands(op, SLOT_outputs));
    print_bracketed_results(printer, op, slots);
    print_char(printer, ' ');
    bool combines = op->result_count || op_region(body->last, 0)->first->first;
    print_region(printer, op_region(op, 0),
                 REGION_HIDE_ARGS | (combines ? REGION_SHOW_TERMINATOR : 0));
}

/* `case 4 {...}` on a line each. The default region is the first. */
void parse_case_regions(Parser *parser, OpState *state, const SlotName *slots)
{
    uint32_t base = parser->ints.count;
    while (consume_text(parser, "case")) {
        push_int(parser, parse_int(parser));
        parse_region(parser, state, parser->ints.count - base, NULL);
    }
    Attr key = {.kind = KIND_DENSE_ARRAY, .type = parser->context->types[TYPE_I64]};
    state_set_attr(state, SLOT_cases, pop_node(parser, key, parser->attrs.count, base));
}

void print_case_regions(Printer *printer, Op *op, const SlotName *slots)
{
    const Attr *cases = op_attr(op, SLOT_cases);
    for (uint32_t i = 0; i < cases->int_count; i++) {
        print_newline(printer);
        print_text(printer, "case ");
        print_int(printer, cases->ints[i]);
        print_char(printer, ' ');
        print_region(printer, op_region(op, i + 1), REGION_SHOW_TERMINATOR);
    }
    print_newline(printer);
}
