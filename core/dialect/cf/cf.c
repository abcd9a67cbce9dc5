/* Branches. The llvm dialect's are of the same families. */
#include "core/dialect/cf/cf.h"

#include "core/analysis/verify.h"
#include "core/ir/hooks.gen.h"
#include "core/text/dense.h"
#include "core/text/parser.h"
#include "core/text/printer.h"

bool is_int_elements(const Attr *attr)
{
    return attr->kind == KIND_DENSE && is_int_or_index(attr->type->type);
}

bool verify_jump(Context *context, Op *op)
{
    return verify_successor_operands(context, op, 0, op_all_operands(op));
}

/* The second and third operand slots go to the two successors. */
bool verify_two_way_jump(Context *context, Op *op)
{
    return verify_successor_operands(context, op, 0, op_operands_at(op, 1)) &&
           verify_successor_operands(context, op, 1, op_operands_at(op, 2));
}

bool verify_branch_weights(Context *context, Op *op)
{
    const Attr *weights = op_attr(op, SLOT_branch_weights);
    return !weights || !weights->int_count || weights->int_count == op->successor_count ||
           error_at_op(context, op, "expects a branch weight for each of its %u successors",
                       op->successor_count);
}

bool verify_many_way_jump(Context *context, Op *op)
{
    const Attr *values = op_attr(op, SLOT_case_values);
    const Attr *sizes = op_attr(op, SLOT_case_operand_segments);
    uint32_t cases = op->successor_count - 1;
    Uses rest = op_operands(op, SLOT_caseOperands);
    if (values && values->type->type != op->operands[0].value->type)
        return op_error(context, op, "the case values must have the type of the flag");
    if ((values ? dense_layout(values->type).count : 0) != cases)
        return op_error(context, op, "expects a value for each of its %u cases", cases);
    if (!verify_segment_sizes(context, op, sizes, cases, rest.count))
        return false;
    for (uint32_t i = 0; i < cases; rest.items += sizes->ints[i++])
        if (!verify_successor_operands(context, op, i + 1,
                                       (Uses){rest.items, (uint32_t)sizes->ints[i]}))
            return false;
    return verify_successor_operands(context, op, 0, op_operands(op, SLOT_defaultOperands));
}

uint32_t parse_target(Parser *parser, OpState *state, SlotName slot)
{
    parse_successor(parser);
    if (!consume(parser, '('))
        return 0;
    uint32_t count = parse_typed_operands(parser, state, slot);
    expect(parser, ')');
    return count;
}

void print_target(Printer *printer, const Op *op, uint32_t successor, Uses operands)
{
    print_successor(printer, op_successors(op)[successor]);
    if (!operands.count)
        return;
    print_char(printer, '(');
    print_typed_operands(printer, operands);
    print_char(printer, ')');
}

/* cf's table starts with its default, and llvm's default stands before the table. */
static bool lists_default(const OpInfo *info)
{
    return info->code == OP_CF_SWITCH;
}

void parse_jump_table(Parser *parser, OpState *state, const SlotName *slots)
{
    Context *context = parser->context;
    Type *flag = state_entry(parser, state, SLOT_flag, 0)->type;
    if (flag->kind != KIND_INTEGER_TYPE || !type_bit_width(flag) || type_bit_width(flag) > 128)
        parse_error(parser, state->at, "the flag must be an integer of 1 to 128 bits");
    if (lists_default(state->info)) {
        expect_text(parser, "default:");
        parse_target(parser, state, SLOT_defaultOperands);
    }
    uint32_t attr_base = parser->attrs.count, int_base = parser->ints.count;
    for (bool more = lists_default(state->info) ? consume(parser, ',') : !peek(parser, ']'); more;
         more = consume(parser, ',')) {
        push_attr(parser, attr_integer(context, flag, parse_int(parser)));
        expect(parser, ':');
        push_int(parser, parse_target(parser, state, SLOT_caseOperands));
    }
    Attrs values = pop_attrs(parser, attr_base);
    if (values.count)
        state_set_attr(state, SLOT_case_values, dense_list_of(context, KIND_VECTOR_TYPE, values));
    state_set_attr(state, SLOT_case_operand_segments,
                   pop_node(parser,
                            (Attr){.kind = KIND_DENSE_ARRAY, .type = context->types[TYPE_I32]},
                            attr_base, int_base));
}

void print_jump_table(Printer *printer, Op *op, const SlotName *slots)
{
    const Attr *values = op_attr(op, SLOT_case_values);
    const Attr *sizes = op_attr(op, SLOT_case_operand_segments);
    bool has_default = lists_default(op->info);
    if (has_default) {
        print_newline(printer);
        print_text(printer, "  default: ");
        print_target(printer, op, 0, op_operands(op, SLOT_defaultOperands));
    }
    Use *next = op_operands(op, SLOT_caseOperands).items;
    for (uint32_t i = 0; i < sizes->int_count; next += sizes->ints[i++]) {
        print_text(printer, i || has_default ? "," : "");
        print_newline(printer);
        print_text(printer, "  ");
        /* cf shows a value's bits, and llvm its signed value. */
        UnsignedWide bits = dense_scalar(values, i);
        Wide value = attr_wide(attr_integer(printer->context, values->type->type, (Wide)bits));
        bool negative = !has_default && value < 0;
        char text[MAX_INT_TEXT];
        print_text(printer, negative ? "-" : "");
        print_str(printer,
                  str_between(text, write_wide(text, negative ? -(UnsignedWide)value : bits)));
        print_text(printer, ": ");
        print_target(printer, op, i + 1, (Uses){next, (uint32_t)sizes->ints[i]});
    }
    if (sizes->int_count || !has_default)
        print_newline(printer);
}
