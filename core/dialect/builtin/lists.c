#include "core/dialect/builtin/lists.h"

#include "core/ir/hooks.gen.h"

static int64_t gap_of(const Type *element)
{
    return type_bit_width(element) == 32 ? INT32_MIN : DYNAMIC_SIZE;
}

void parse_mixed_items(Parser *parser, OpState *state, SlotName operands, SlotName numbers,
                       char close)
{
    Type *element = parser->context->types[slot_named(state->info, numbers)->constraint->type];
    uint32_t base = parser->ints.count;
    FOR_EACH_LISTED (parser, close) {
        bool dynamic = peek(parser, '%');
        if (dynamic)
            parse_operand(parser, state, operands);
        push_int(parser, dynamic ? gap_of(element) : parse_number(parser, element)->value);
    }
    Attr key = {.kind = KIND_DENSE_ARRAY, .type = element};
    state_set_attr(state, numbers, pop_node(parser, key, parser->attrs.count, base));
}

void print_mixed_items(Printer *printer, Uses operands, const Attr *numbers)
{
    for (uint32_t i = 0; i < numbers->int_count; i++) {
        print_comma(printer, i);
        if (numbers->ints[i] == gap_of(numbers->type))
            print_value(printer, operands.items++->value);
        else
            print_int(printer, numbers->ints[i]);
    }
}

bool verify_mixed_items(Context *context, const Op *op, SlotName operands, SlotName numbers,
                        uint32_t count)
{
    const Attr *array = op_attr(op, numbers);
    Str name = slot_named(op->info, numbers)->name;
    if (array->int_count != count)
        return op_error(context, op, "expected %u values in '%.*s', but got %u", count,
                        STR_ARGS(name), array->int_count);
    uint32_t gaps = 0;
    for (uint32_t i = 0; i < count; i++)
        gaps += array->ints[i] == gap_of(array->type);
    return gaps == op_operands(op, operands).count ||
           op_error(context, op, "expected an operand for each dynamic value in '%.*s'",
                    STR_ARGS(name));
}

/* `[4, %n]`, for an operand slot and an array. */
void parse_mixed_list(Parser *parser, OpState *state, const SlotName *slots)
{
    expect(parser, '[');
    parse_mixed_items(parser, state, slots[0], slots[1], ']');
}

void print_mixed_list(Printer *printer, Op *op, const SlotName *slots)
{
    print_char(printer, '[');
    print_mixed_items(printer, op_operands(op, slots[0]), op_attr(op, slots[1]));
    print_char(printer, ']');
}

uint32_t parse_bindings(Parser *parser, OpState *state, SlotName slot, RegionArgs *args)
{
    uint32_t before = args->count;
    FOR_EACH_LISTED (parser, ')') {
        add_region_arg(parser, args, parse_new_name(parser), NULL);
        expect(parser, '=');
        parse_operand(parser, state, slot);
    }
    return args->count - before;
}

void set_binding_types(Parser *parser, OpState *state, SlotName slot, RegionArgs *args, Types types)
{
    state_set_types(parser, state, slot, types);
    for (uint32_t i = 0; i < types.count; i++)
        args->items[args->count - types.count + i].value->type = types.items[i];
}

void print_bindings(Printer *printer, const char *opening, const Block *block, Uses values)
{
    for (uint32_t i = 0; i < values.count; i++) {
        print_text(printer, i ? ", " : opening);
        print_value(printer, block_arg(block, block->args.count - values.count + i));
        print_text(printer, " = ");
        print_value(printer, values.items[i].value);
    }
    if (values.count)
        print_char(printer, ')');
}

Types parse_arrow_types(Parser *parser, OpState *state)
{
    uint32_t base = parser->attrs.count;
    if (consume_text(parser, "->"))
        parse_result_types(parser);
    Types types = pop_attrs(parser, base);
    for (uint32_t i = 0; i < types.count; i++)
        state_add_result(parser, state, types.items[i]);
    return types;
}

/* ` -> type` or ` -> (type, type)`, if there are results. */
void parse_optional_results(Parser *parser, OpState *state, const SlotName *slots)
{
    parse_arrow_types(parser, state);
}

void print_optional_results(Printer *printer, Op *op, const SlotName *slots)
{
    if (op->result_count != 1 || op->results[0].type->kind == KIND_FUNCTION_TYPE) {
        print_bracketed_results(printer, op, slots);
        return;
    }
    print_text(printer, " -> ");
    print_type(printer, op->results[0].type);
}

/* The same, always in parentheses. */
void parse_bracketed_results(Parser *parser, OpState *state, const SlotName *slots)
{
    parse_arrow_types(parser, state);
}

void print_bracketed_results(Printer *printer, Op *op, const SlotName *slots)
{
    if (!op->result_count)
        return;
    print_text(printer, " -> (");
    print_value_types(printer, (Results){op->results, op->result_count});
    print_char(printer, ')');
}
