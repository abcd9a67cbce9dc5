/* DO CONCURRENT, and the recipes of its local variables. */
#include "core/dialect/builtin/lists.h"
#include "core/dialect/fir/checks.h"
#include "core/dialect/scf/syntax.h"
#include "core/ir/hooks.gen.h"

/* `byref @recipe #fir.reduce_attr<add> %var -> %arg, ... : types)`. A local variable has only the
 * recipe and the two names. */
static void parse_specifiers(Parser *parser, OpState *state, SlotName slot, RegionArgs *args)
{
    Context *context = parser->context;
    bool reduces = slot == SLOT_reduce_vars;
    VEC(Attr *) recipes = {0}, operations = {0};
    VEC(int64_t) by_reference = {0};
    do {
        VEC_PUSH(parser->scratch, &by_reference, reduces && consume_text(parser, "byref"));
        VEC_PUSH(parser->scratch, &recipes, parse_symbol(parser));
        if (reduces)
            VEC_PUSH(parser->scratch, &operations, parse_of_kind(parser, KIND_FIR_REDUCE_ATTR));
        parse_operand(parser, state, slot);
        expect_text(parser, "->");
        add_region_arg(parser, args, parse_new_name(parser), NULL);
    } while (consume(parser, ','));

    uint32_t base = parser->attrs.count;
    expect(parser, ':');
    FOR_EACH_LISTED (parser, ')')
        push_attr(parser, parse_type(parser));
    set_binding_types(parser, state, slot, args, pop_attrs(parser, base));
    state_set_attr(state, reduces ? SLOT_reduce_syms : SLOT_local_syms,
                   attr_array(context, (Attrs){recipes.items, recipes.count}));
    if (!reduces)
        return;
    state_set_attr(state, SLOT_reduce_attrs,
                   attr_array(context, (Attrs){operations.items, operations.count}));
    state_set_attr(
        state, SLOT_reduce_byref,
        attr_dense_array(context, context->types[TYPE_I1], by_reference.items, by_reference.count));
}

static void print_specifiers(Printer *printer, Op *op, SlotName slot, uint32_t first_arg)
{
    bool reduces = slot == SLOT_reduce_vars;
    Uses variables = op_operands(op, slot);
    if (!variables.count)
        return;
    print_text(printer, reduces ? " reduce(" : " local(");
    for (uint32_t i = 0; i < variables.count; i++) {
        print_comma(printer, i);
        print_text(printer, reduces && op_attr(op, SLOT_reduce_byref)->ints[i] ? "byref " : "");
        print_attr(printer, op_attr(op, reduces ? SLOT_reduce_syms : SLOT_local_syms)->items[i]);
        print_char(printer, ' ');
        if (reduces) {
            print_attr(printer, op_attr(op, SLOT_reduce_attrs)->items[i]);
            print_char(printer, ' ');
        }
        print_value(printer, variables.items[i].value);
        print_text(printer, " -> ");
        print_value(printer, block_arg(op_region(op, 0)->first, first_arg + i));
    }
    print_text(printer, " : ");
    print_operand_types(printer, variables);
    print_char(printer, ')');
}

void parse_fir_concurrent_loop(Parser *parser, OpState *state, const SlotName *slots)
{
    RegionArgs args = parse_loop_ranges(parser, state);
    if (consume_text(parser, "local("))
        parse_specifiers(parser, state, SLOT_local_vars, &args);
    if (consume_text(parser, "reduce("))
        parse_specifiers(parser, state, SLOT_reduce_vars, &args);
    parse_region(parser, state, 0, &args);
}

void print_fir_concurrent_loop(Printer *printer, Op *op, const SlotName *slots)
{
    uint32_t rank = op_operands(op, SLOT_step).count;
    print_loop_ranges(printer, op);
    print_specifiers(printer, op, SLOT_local_vars, rank);
    print_specifiers(printer, op, SLOT_reduce_vars, rank + op_operands(op, SLOT_local_vars).count);
    print_char(printer, ' ');
    print_region(printer, op_region(op, 0), REGION_HIDE_ARGS);
}

bool verify_fir_do_concurrent(Context *context, Op *op)
{
    return op_is(op_region(op, 0)->first->last, OP_FIR_DO_CONCURRENT_LOOP) ||
           op_error(context, op, "must be terminated by 'fir.do_concurrent.loop'");
}

bool verify_fir_concurrent_loop(Context *context, Op *op)
{
    const Block *body = op_region(op, 0)->first;
    uint32_t rank = op_operands(op, SLOT_step).count;
    uint32_t locals = op_operands(op, SLOT_local_vars).count;
    uint32_t reduced = op_operands(op, SLOT_reduce_vars).count;
    if (!rank || op_operands(op, SLOT_lowerBound).count != rank ||
        op_operands(op, SLOT_upperBound).count != rank)
        return op_error(context, op, "needs as many lower bounds as upper bounds and steps");
    if (body->args.count != rank + locals + reduced)
        return op_error(context, op, "needs a block argument for each range and each variable");
    for (uint32_t i = 0; i < body->args.count; i++)
        if (block_arg(body, i)->type != op->operands[2 * rank + i].value->type)
            return op_error(context, op, "block argument #%u has the wrong type", i);
    const Attr *by_reference = op_attr(op, SLOT_reduce_byref);
    return (attr_items(op_attr(op, SLOT_local_syms)).count == locals &&
            attr_items(op_attr(op, SLOT_reduce_syms)).count == reduced &&
            attr_items(op_attr(op, SLOT_reduce_attrs)).count == reduced &&
            (by_reference ? by_reference->int_count : 0) == reduced) ||
           op_error(context, op, "needs one of each attribute for each local or reduced variable");
}

static bool verify_recipe_region(Context *context, Op *op, SlotName slot, uint32_t arguments)
{
    const Region *region = op_named_region(op, slot);
    if (!region->first)
        return true;
    if (region->first->args.count != arguments)
        return op_error(context, op, "expected a region with %u arguments", arguments);
    Type *type = block_arg(region->first, 0)->type;
    FOR_EACH_BLOCK (block, region) {
        const Op *last = block->last;
        if (last->successor_count)
            continue;
        if (!op_is(last, OP_FIR_YIELD))
            return error_at_op(context, last, "expected exit block terminator to be 'fir.yield'");
        if (!verify_types(context, last, "yielded values", op_all_operands(last),
                          (Types){&type, slot != SLOT_dealloc_region}))
            return false;
    }
    return true;
}

bool verify_fir_local(Context *context, Op *op)
{
    bool copies = op_named_region(op, SLOT_copy_region)->first;
    if (copies != (op_attr_value(op, SLOT_locality_specifier_type) != 0))
        return op_error(context, op, "must have a copy region if it is local_init, and only then");
    return verify_recipe_region(context, op, SLOT_init_region, 2) &&
           verify_recipe_region(context, op, SLOT_copy_region, 2) &&
           verify_recipe_region(context, op, SLOT_dealloc_region, 1);
}

bool verify_fir_reduction_recipe(Context *context, Op *op)
{
    const Block *initializer = op_named_region(op, SLOT_initializerRegion)->first;
    const Block *combiner = op_named_region(op, SLOT_reductionRegion)->first;
    uint32_t arguments = op_named_region(op, SLOT_allocRegion)->first ? 2 : 1;
    if (!initializer || initializer->args.count != arguments)
        return op_error(context, op, "expects an initializer region with %u arguments", arguments);
    return (combiner && combiner->args.count == 2) ||
           op_error(context, op, "expects a combiner region with two arguments");
}
