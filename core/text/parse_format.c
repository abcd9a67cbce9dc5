/* Runs an op's format program to read its custom form. print_format.c is the mirror image. */
#include "core/text/parser_internal.h"

static bool is_unit(const Constraint *constraint)
{
    return constraint->kind == KIND_UNIT;
}

static Attr *parse_int_list(Parser *parser, Type *element)
{
    uint32_t base = parser->ints.count;
    expect(parser, '[');
    FOR_EACH_LISTED (parser, ']')
        parse_list_item(parser, element);
    return pop_node(parser, (Attr){.kind = KIND_DENSE_ARRAY, .type = element}, parser->attrs.count,
                    base);
}

/* An attribute, without what its constraint makes plain. */
static Attr *parse_short_attr(Parser *parser, const Constraint *constraint)
{
    Context *context = parser->context;
    if (is_unit(constraint))
        return attr_unit(context);
    if (constraint->cases && !peek(parser, '#'))
        return constraint_attr(context, constraint, parse_enum(parser, constraint->cases));
    if (constraint->kind == KIND_DENSE_ARRAY && constraint->type && peek(parser, '['))
        return parse_int_list(parser, context->types[constraint->type]);
    if (constraint->type && !constraint->kind)
        return parse_number(parser, context->types[constraint->type]);
    if (constraint->kind == KIND_STRING)
        return attr_string(context, parse_string(parser));
    if (constraint->kind >= KIND_BUILTIN_END)
        return parse_of_kind(parser, constraint->kind);
    return parse_attr(parser);
}

static bool peek_attr(const Parser *parser, const Constraint *constraint)
{
    if (constraint->cases) {
        const EnumCase *each = constraint->cases->cases;
        while (each->name && !str_is(peek_word(parser), each->name))
            each++;
        return each->name != NULL;
    }
    if (constraint->element || constraint->kind == KIND_ARRAY ||
        constraint->kind == KIND_DENSE_ARRAY)
        return peek(parser, '[');
    if (constraint->type)
        return peek(parser, '-') || char_is(*parser->at, CHAR_DIGIT);
    if (constraint->kind == KIND_STRING || constraint->kind == KIND_SYMBOL)
        return peek(parser, constraint->kind == KIND_STRING ? '"' : '@');
    return peek(parser, '#') || peek(parser, '<') || peek_type(parser);
}

/* Whether an optional group that starts with this step is there. Text is read if so. */
static bool starts_here(Parser *parser, const OpState *state, const Step *step)
{
    switch (step->code) {
    case STEP_TEXT:
        return consume_text(parser, step->text);
    case STEP_OPERANDS:
    case STEP_ALL_OPERANDS:
        return peek(parser, '%');
    case STEP_REGION:
    case STEP_BARE_REGION:
        return peek(parser, '{');
    case STEP_SUCCESSOR:
        return peek(parser, '^');
    case STEP_SYMBOL_NAME:
        return peek(parser, '@');
    case STEP_ATTR:
    case STEP_FULL_ATTR:
        return peek_attr(parser, state->info->slots[step->slot].constraint);
    default:
        return peek_type(parser);
    }
}

static void run(Parser *parser, OpState *state, const Step *step, const Step *end);

static bool try_group(Parser *parser, OpState *state, const Step *group)
{
    const Step *first = group + 1, *end = first + group->length;
    while (first->code == STEP_BLANK)
        first++;
    if (!starts_here(parser, state, first))
        return false;
    run(parser, state, first + (first->code == STEP_TEXT), end);
    return true;
}

static void parse_clauses(Parser *parser, OpState *state, const Step *clauses)
{
    const Step *end = clauses + 1 + clauses->length;
    uint64_t seen = 0, bit = 1;
    for (const Step *group = clauses + 1; group != end;) {
        const char *at = parser->at;
        if (!try_group(parser, state, group)) {
            group += 1 + group->length;
            bit <<= 1;
            continue;
        }
        if (seen & bit)
            parse_error(parser, at, "`%.*s` clause can appear at most once",
                        (int)(skip_class(at, CHAR_WORD) - at), at);
        seen |= bit;
        group = clauses + 1;
        bit = 1;
    }
}

static void parse_slot_operands(Parser *parser, const OpState *state, int slot)
{
    Arity arity = state->info->slots[slot].arity;
    const char *at = parser->at;
    if (arity == ARITY_MANY)
        parse_operands_at(parser, slot);
    else if (arity == ARITY_ONE || peek(parser, '%'))
        push_entry(parser, parse_value(parser), NULL, at, slot);
}

static void parse_results(Parser *parser, const OpState *state, int slot, Arity arity)
{
    if (arity != ARITY_ONE && !peek_type(parser))
        return;
    do
        push_entry(parser, NULL, parse_type(parser), state->at, slot);
    while (arity == ARITY_MANY && consume(parser, ','));
}

static void parse_slot_signature(Parser *parser, OpState *state, int slot)
{
    const char *at = parser->at;
    Type *function = parse_type(parser);
    if (function->kind != KIND_FUNCTION_TYPE)
        parse_error(parser, at, "expected function type");
    state_set_signature(parser, state, state->info->slot_names[slot], function);
}

static void parse_slot_successors(Parser *parser, const Slot *slot)
{
    if (slot->arity != ARITY_ONE && !peek(parser, '^'))
        return;
    do
        parse_successor(parser);
    while (slot->arity == ARITY_MANY && consume(parser, ','));
}

static void run(Parser *parser, OpState *state, const Step *step, const Step *end)
{
    const OpInfo *info = state->info;
    bool taken = false;
    for (; step != end && step->code != STEP_END; step++) {
        const Slot *slot = &info->slots[step->slot];
        switch ((StepCode)step->code) {
        case STEP_END:
        case STEP_BLANK:
            break;
        case STEP_TEXT:
            expect_text(parser, step->text);
            break;
        case STEP_OPERANDS:
            parse_slot_operands(parser, state, step->slot);
            break;
        case STEP_TYPES:
            if (step->slot < info->first_result)
                parse_operand_types_at(parser, state, step->slot);
            else
                parse_results(parser, state, step->slot, slot->arity);
            break;
        case STEP_ALL_OPERANDS:
            state->unsplit = true;
            parse_operands_at(parser, UNSPLIT);
            break;
        case STEP_ALL_OPERAND_TYPES:
            parse_all_operand_types(parser, state);
            break;
        case STEP_ALL_RESULT_TYPES:
            state->results_listed = true;
            parse_results(parser, state, info->first_result, ARITY_MANY);
            break;
        case STEP_SIGNATURE:
            parse_signature(parser, state);
            break;
        case STEP_SLOT_SIGNATURE:
            parse_slot_signature(parser, state, step->slot);
            break;
        case STEP_ATTR:
            state_set_attr_at(state, step->slot, parse_short_attr(parser, slot->constraint));
            break;
        case STEP_FULL_ATTR:
            state_set_attr_at(state, step->slot, parse_attr(parser));
            break;
        case STEP_SYMBOL_NAME:
            state_set_attr_at(state, step->slot, parse_symbol_name(parser));
            break;
        case STEP_DICT:
            parse_op_dict(parser, state);
            break;
        case STEP_KEYWORD_DICT:
            parse_op_keyword_dict(parser, state);
            break;
        case STEP_REGION:
        case STEP_BARE_REGION:
            parse_region(parser, state, (uint32_t)(step->slot - info->first_region), NULL);
            break;
        case STEP_SUCCESSOR:
            parse_slot_successors(parser, slot);
            break;
        case STEP_HOOK:
            step->hook->parse(parser, state, step->hook->slots);
            break;
        case STEP_OPTIONAL:
            taken = try_group(parser, state, step);
            step += step->length;
            break;
        case STEP_ELSE:
            step += taken ? step->length : 0;
            break;
        case STEP_CLAUSES:
            parse_clauses(parser, state, step);
            step += step->length;
            break;
        }
    }
}

void parse_format(Parser *parser, OpState *state)
{
    const OpInfo *info = state->info;
    run(parser, state, info->format, NULL);
    /* A region that the text leaves out is there, and empty. */
    for (int slot = info->first_region; slot < info->first_successor; slot++)
        if (info->slots[slot].arity == ARITY_ONE)
            state_region(parser, state, (uint32_t)(slot - info->first_region));
}
