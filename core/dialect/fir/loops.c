/* fir.do_loop, fir.iterate_while and fir.if. */
#include "core/dialect/builtin/lists.h"
#include "core/dialect/fir/checks.h"
#include "core/dialect/scf/syntax.h"
#include "core/ir/hooks.gen.h"

/* `-> (types)`. A first type beyond those of the `carried` arguments is the final value's. */
static void parse_loop_results(Parser *parser, OpState *state, RegionArgs *args, uint32_t carried)
{
    uint32_t base = parser->attrs.count;
    if (consume_text(parser, "->"))
        parse_result_types(parser);
    Types types = pop_attrs(parser, base);
    uint32_t flag = state->info->code == OP_FIR_ITERATE_WHILE, skipped = 0;
    if (types.count == carried + flag + 1) {
        state_set_attr(state, SLOT_finalValue, parser->context->unit);
        skipped = flag + 1;
    } else if (flag) {
        state_add_result(parser, state, parser->context->types[TYPE_I1]);
    }
    for (uint32_t i = 0; i < types.count; i++)
        state_add_result(parser, state, types.items[i]);
    set_binding_types(
        parser, state, SLOT_initArgs, args,
        (Types){skipped ? types.items + skipped : types.items, types.count - skipped});
}

/* ` iter_args(%a = %init) -> (types) attributes {...} {...}` */
static void parse_loop_rest(Parser *parser, OpState *state, RegionArgs *args)
{
    uint32_t carried = 0;
    if (consume_text(parser, "iter_args("))
        carried = parse_bindings(parser, state, SLOT_initArgs, args);
    parse_loop_results(parser, state, args, carried);
    parse_op_keyword_dict(parser, state);
    parse_region(parser, state, 0, args);
}

static void print_loop_body(Printer *printer, Op *op, bool show_terminator)
{
    print_op_dict(printer, op, (DictStyle){.keyword = true});
    print_char(printer, ' ');
    print_region(printer, op_region(op, 0),
                 REGION_HIDE_ARGS | (show_terminator ? REGION_SHOW_TERMINATOR : 0));
}

/* `reduce(#fir.reduce_attr<add> -> %sum : type, ...)` */
static void parse_reductions(Parser *parser, OpState *state)
{
    uint32_t base = parser->attrs.count;
    FOR_EACH_LISTED (parser, ')') {
        push_attr(parser, parse_of_kind(parser, KIND_FIR_REDUCE_ATTR));
        expect_text(parser, "->");
        parse_typed_operand(parser, state, SLOT_reduceOperands);
    }
    state_set_attr(state, SLOT_reduceAttrs, attr_array(parser->context, pop_attrs(parser, base)));
}

void parse_fir_do_loop(Parser *parser, OpState *state, const SlotName *slots)
{
    RegionArgs args = {0};
    parse_loop_range(parser, state, &args);
    if (consume_text(parser, "unordered"))
        state_set_attr(state, SLOT_unordered, parser->context->unit);
    if (consume_text(parser, "reduce("))
        parse_reductions(parser, state);
    parse_loop_rest(parser, state, &args);
}

void print_fir_do_loop(Printer *printer, Op *op, const SlotName *slots)
{
    Uses reduced = op_operands(op, SLOT_reduceOperands), carried = op_operands(op, SLOT_initArgs);
    print_loop_range(printer, op);
    print_text(printer, op_attr(op, SLOT_unordered) ? " unordered" : "");
    for (uint32_t i = 0; i < reduced.count; i++) {
        print_text(printer, i ? ", " : " reduce(");
        print_attr(printer, op_attr(op, SLOT_reduceAttrs)->items[i]);
        print_text(printer, " -> ");
        print_typed_operands(printer, (Uses){reduced.items + i, 1});
    }
    print_text(printer, reduced.count ? ")" : "");
    print_bindings(printer, " iter_args(", op_region(op, 0)->first, carried);
    if (carried.count)
        print_bracketed_results(printer, op, slots);
    else
        print_optional_results(printer, op, slots);
    print_loop_body(printer, op, reduced.count);
}

/* That the region's arguments are the index and the `carried` operands, which are the results. */
static bool verify_carried(Context *context, Op *op, Uses carried)
{
    const Block *body = op_region(op, 0)->first;
    uint32_t final = op_attr(op, SLOT_finalValue) != NULL;
    if (!body->args.count || block_arg(body, 0)->type->kind != KIND_INDEX_TYPE)
        return op_error(context, op, "expected the first block argument to be an index");
    if (op->result_count != final + carried.count || body->args.count != 1 + carried.count)
        return op_error(context, op, "mismatch in number of loop-carried values and results");
    for (uint32_t i = 0; i < carried.count; i++) {
        const Type *type = carried.items[i].value->type;
        if (type != op->results[final + i].type || type != block_arg(body, 1 + i)->type)
            return op_error(context, op, "types mismatch in loop-carried value #%u", i);
    }
    return true;
}

bool verify_fir_do_loop(Context *context, Op *op)
{
    if (op_attr(op, SLOT_finalValue) && op_attr(op, SLOT_unordered))
        return op_error(context, op, "unordered loop has no final value");
    if (attr_items(op_attr(op, SLOT_reduceAttrs)).count !=
        op_operands(op, SLOT_reduceOperands).count)
        return op_error(context, op, "needs a reduction attribute for each reduction variable");
    return verify_carried(context, op, op_operands(op, SLOT_initArgs));
}

/* `(%i = %lower to %upper step %step) and (%go = %first)` */
void parse_fir_iterate_while(Parser *parser, OpState *state, const SlotName *slots)
{
    RegionArgs args = {0};
    expect(parser, '(');
    parse_loop_range(parser, state, &args);
    expect_text(parser, ") and (");
    add_region_arg(parser, &args, parse_new_name(parser), parser->context->types[TYPE_I1]);
    expect(parser, '=');
    parse_operand(parser, state, SLOT_iterateIn);
    expect(parser, ')');
    parse_loop_rest(parser, state, &args);
}

void print_fir_iterate_while(Printer *printer, Op *op, const SlotName *slots)
{
    const Block *body = op_region(op, 0)->first;
    print_char(printer, '(');
    print_loop_range(printer, op);
    print_text(printer, ") and (");
    print_value(printer, block_arg(body, 1));
    print_text(printer, " = ");
    print_value(printer, op_operand(op, SLOT_iterateIn));
    print_char(printer, ')');
    print_bindings(printer, " iter_args(", body, op_operands(op, SLOT_initArgs));
    if (op->result_count > 1) {
        /* The flag's type shows only after the final value's. */
        uint32_t hidden = !op_attr(op, SLOT_finalValue);
        print_text(printer, " -> (");
        print_value_types(printer, (Results){op->results + hidden, op->result_count - hidden});
        print_char(printer, ')');
    }
    print_loop_body(printer, op, true);
}

bool verify_fir_iterate_while(Context *context, Op *op)
{
    Uses flag = op_operands(op, SLOT_iterateIn);
    return verify_carried(context, op,
                          (Uses){flag.items, 1 + op_operands(op, SLOT_initArgs).count});
}

bool verify_fir_result(Context *context, Op *op)
{
    const Op *parent = op_parent(op);
    if (op->operand_count != parent->result_count)
        return op_error(context, op, "parent of result must have same arity");
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (op->operands[i].value->type != parent->results[i].type)
            return op_error(context, op, "types mismatch between result op and its parent");
    return true;
}

bool verify_fir_if(Context *context, Op *op)
{
    FOR_EACH_REGION (region, op)
        if (region->first && region->first->args.count)
            return op_error(context, op, "region should have no arguments");
    const Attr *weights = op_attr(op, SLOT_region_weights);
    if (weights && weights->int_count && weights->int_count != 2)
        return op_error(context, op, "expects a weight for each of its regions");
    return !op->result_count || op_region(op, 1)->first ||
           op_error(context, op, "must have an else block if defining values");
}
