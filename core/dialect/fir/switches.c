/* fir.select, fir.select_rank, fir.select_case and fir.select_type. */
#include "core/dialect/cf/cf.h"
#include "core/dialect/fir/checks.h"
#include "core/ir/hooks.gen.h"

/* How many values a case of fir.select_case compares the selector with. */
static uint32_t bound_count(const Attr *tag)
{
    if (tag->kind == KIND_FIR_POINT || tag->kind == KIND_FIR_LOWER || tag->kind == KIND_FIR_UPPER)
        return 1;
    return tag->kind == KIND_FIR_INTERVAL ? 2 : 0;
}

static Attr *pop_sizes(Parser *parser, uint32_t base)
{
    Attr key = {.kind = KIND_DENSE_ARRAY, .type = parser->context->types[TYPE_I32]};
    return pop_node(parser, key, parser->attrs.count, base);
}

/* `[tag, %bound, ^label(%a : type), ...]` */
void parse_fir_cases(Parser *parser, OpState *state, const SlotName *slots)
{
    uint32_t attr_base = parser->attrs.count, int_base = parser->ints.count;
    Type *selector = state_entry(parser, state, SLOT_selector, 0)->type;
    expect(parser, '[');
    FOR_EACH_LISTED (parser, ']') {
        Attr *tag = parse_attr(parser);
        push_attr(parser, tag);
        expect(parser, ',');
        for (uint32_t i = 0; i < bound_count(tag); i++) {
            Entry bound = {.at = parser->at, .type = selector};
            bound.value = parse_value(parser);
            state_add_operand(parser, state, SLOT_compareArgs, bound);
            expect(parser, ',');
        }
        push_int(parser, parse_target(parser, state, SLOT_targetArgs));
    }
    Attr *tags = attr_array(parser->context, pop_attrs(parser, attr_base));
    state_set_attr(state, SLOT_case_tags, tags);
    state_set_attr(state, SLOT_target_operand_offsets, pop_sizes(parser, int_base));
    if (state->info->code != OP_FIR_SELECT_CASE)
        return;
    for (uint32_t i = 0; i < tags->count; i++)
        push_int(parser, bound_count(tags->items[i]));
    state_set_attr(state, SLOT_compare_operand_offsets, pop_sizes(parser, int_base));
}

void print_fir_cases(Printer *printer, Op *op, const SlotName *slots)
{
    const Attr *tags = op_attr(op, SLOT_case_tags);
    const Attr *sizes = op_attr(op, SLOT_target_operand_offsets);
    const Use *bound = op_operands(op, SLOT_compareArgs).items;
    Use *passed = op_operands(op, SLOT_targetArgs).items;
    print_char(printer, '[');
    for (uint32_t i = 0; i < tags->count; passed += sizes->ints[i++]) {
        print_comma(printer, i);
        if (tags->items[i]->kind == KIND_INTEGER)
            print_int(printer, tags->items[i]->value);
        else
            print_attr(printer, tags->items[i]);
        print_text(printer, ", ");
        for (uint32_t left = bound_count(tags->items[i]); left; left--) {
            print_value(printer, bound++->value);
            print_text(printer, ", ");
        }
        print_target(printer, op, i, (Uses){passed, (uint32_t)sizes->ints[i]});
    }
    print_char(printer, ']');
}

static bool takes_tag(const Op *op, const Attr *tag)
{
    if (tag->kind == KIND_UNIT)
        return true;
    if (op_is(op, OP_FIR_SELECT_TYPE))
        return tag->kind == KIND_FIR_TYPE_IS || tag->kind == KIND_FIR_CLASS_IS;
    return op_is(op, OP_FIR_SELECT_CASE) ? bound_count(tag) > 0 : tag->kind == KIND_INTEGER;
}

static bool takes_selector(const Op *op, const Type *type)
{
    if (op_is(op, OP_FIR_SELECT_TYPE))
        return fir_is_box(type);
    return is_fir_integer(type) ||
           (op_is(op, OP_FIR_SELECT_CASE) &&
            (type->kind == KIND_FIR_LOGICAL || type->kind == KIND_FIR_CHAR));
}

static bool verify_tags(Context *context, Op *op, const Attr *tags)
{
    const Attr *counts = op_attr(op, SLOT_compare_operand_offsets);
    bool agree = counts ? counts->int_count == tags->count : !op_is(op, OP_FIR_SELECT_CASE);
    uint32_t bounds = 0;
    for (uint32_t i = 0; i < tags->count; i++) {
        const Attr *tag = tags->items[i];
        if (!takes_tag(op, tag))
            return op_error(context, op, "invalid case alternative");
        if (op_is(op, OP_FIR_SELECT_TYPE) && tag->kind == KIND_UNIT && i + 1 != tags->count)
            return op_error(context, op, "default must be the last attribute");
        bounds += bound_count(tag);
        agree = agree && (!counts || counts->ints[i] == bound_count(tag));
    }
    return (agree && bounds == op_operands(op, SLOT_compareArgs).count) ||
           op_error(context, op, "incorrect number of compare operands");
}

bool verify_fir_cases(Context *context, Op *op)
{
    const Attr *tags = op_attr(op, SLOT_case_tags);
    const Attr *sizes = op_attr(op, SLOT_target_operand_offsets);
    Type *selector = operand_type(op, SLOT_selector);
    if (!takes_selector(op, selector))
        return op_error(context, op, "cannot select by '%s'", attr_text(context, selector));
    if (!op->successor_count)
        return op_error(context, op, "must have at least one successor");
    if (tags->count != op->successor_count)
        return op_error(context, op, "number of cases and targets don't match");
    Uses rest = op_operands(op, SLOT_targetArgs);
    if (!verify_tags(context, op, tags) ||
        !verify_segment_sizes(context, op, sizes, tags->count, rest.count))
        return false;
    for (uint32_t i = 0; i < tags->count; rest.items += sizes->ints[i++])
        if (!verify_successor_operands(context, op, i,
                                       (Uses){rest.items, (uint32_t)sizes->ints[i]}))
            return false;
    return true;
}
