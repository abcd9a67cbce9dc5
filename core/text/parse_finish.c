/* Turns the gathered parts into an op: deals operands to slots, infers the types that the syntax
 * leaves out, and checks the op's shape, so that everything later may rely on it. */
#include "core/ir/shape.h"
#include "core/text/parser_internal.h"
#include "core/text/printer.h"

typedef struct Entries {
    Entry *items;
    uint32_t count;
} Entries;

static Entries state_entries(const Parser *parser, const OpState *state)
{
    return (Entries){parser->entries.items + state->first_entry,
                     parser->entries.count - state->first_entry};
}

static void segments_from_attr(Parser *parser, const OpState *state, uint32_t count,
                               uint32_t *sizes)
{
    const OpInfo *info = state->info;
    const Attr *segments = state->segments;
    if (!segments && !count)
        return;
    if (!segments || segments->kind != KIND_DENSE_ARRAY ||
        segments->type != parser->context->types[TYPE_I32] ||
        segments->int_count != info->first_result)
        parse_error(parser, state->at,
                    "'%.*s' op requires 'operandSegmentSizes' to be an array<i32> of %d sizes",
                    STR_ARGS(info->name), info->first_result);
    int64_t total = 0;
    for (int slot = 0; slot < info->first_result; slot++) {
        total += segments->ints[slot] < 0 ? (int64_t)count + 1 : segments->ints[slot];
        sizes[slot] = (uint32_t)segments->ints[slot];
    }
    if (total != count)
        parse_error(
            parser, state->at,
            "'%.*s' op operand count (%u) does not match the sizes in 'operandSegmentSizes'",
            STR_ARGS(info->name), count);
}

static void segments_from_arity(Parser *parser, const OpState *state, uint32_t count,
                                uint32_t *sizes)
{
    const OpInfo *info = state->info;
    uint32_t plain = 0, varying = 0;
    for (int slot = 0; slot < info->first_result; slot++)
        *(info->slots[slot].arity == ARITY_ONE ? &plain : &varying) += 1;
    if (count < plain || (varying ? (count - plain) % varying : count - plain))
        parse_error(parser, state->at, "'%.*s' op expected %u%s operands, but found %u",
                    STR_ARGS(info->name), plain, varying ? " or more" : "", count);
    for (int slot = 0; slot < info->first_result; slot++)
        sizes[slot] = info->slots[slot].arity == ARITY_ONE ? 1 : (count - plain) / varying;
}

/* For operands that came as one list. */
static void deal_operands(Parser *parser, const OpState *state)
{
    Entries entries = state_entries(parser, state);
    uint32_t count = 0, sizes[OP_MAX_OPERAND_SLOTS] = {0};
    for (uint32_t i = 0; i < entries.count; i++)
        count += entries.items[i].slot == UNSPLIT;
    if (state->info->traits >> TRAIT_SEGMENTS & 1)
        segments_from_attr(parser, state, count, sizes);
    else
        segments_from_arity(parser, state, count, sizes);

    uint8_t slot = 0;
    for (uint32_t i = 0; i < entries.count; i++) {
        if (entries.items[i].slot != UNSPLIT)
            continue;
        while (!sizes[slot])
            slot++;
        entries.items[i].slot = slot;
        sizes[slot]--;
    }
}

static Type *known_type(Entries entries, SlotSet slots)
{
    for (uint32_t i = 0; i < entries.count; i++)
        if (entries.items[i].type && slots & slot_bit(entries.items[i].slot))
            return entries.items[i].type;
    return NULL;
}

static void give_type(Entries entries, SlotSet slots, Type *type)
{
    for (uint32_t i = 0; i < entries.count; i++)
        if (!entries.items[i].type && slots & slot_bit(entries.items[i].slot))
            entries.items[i].type = type;
}

static void apply_rule(Parser *parser, const OpState *state, Entries entries, const TypeRule *rule)
{
    if (!rule->derive) {
        give_type(entries, rule->same, known_type(entries, rule->same));
        return;
    }
    const OpInfo *info = state->info;
    Type *source = known_type(entries, slot_bit(rule->source));
    if (rule->source >= info->first_attr && state->given & slot_bit(rule->source))
        source = state->attrs[rule->source - info->first_attr];
    if (!source)
        return;
    Type *derived = rule->derive(parser->context, source);
    if (!derived)
        parse_error(parser, state->at, "'%.*s' op '%.*s' cannot be '%s'", STR_ARGS(info->name),
                    STR_ARGS(info->slots[rule->source].name), attr_text(parser->context, source));
    give_type(entries, slot_bit(rule->target), derived);
}

static void infer_types(Parser *parser, const OpState *state)
{
    const OpInfo *info = state->info;
    Entries entries = state_entries(parser, state);
    SlotSet present = 0;
    uint32_t untyped = 0;
    for (uint32_t i = 0; i < entries.count; i++) {
        present |= slot_bit(entries.items[i].slot);
        untyped += !entries.items[i].type;
    }
    /* A list of all result types is filed under the first slot, and leaves none to add. */
    for (int slot = info->first_result; slot < info->first_attr && !state->results_listed; slot++) {
        if (info->slots[slot].arity == ARITY_ONE && !(present & slot_bit(slot))) {
            push_entry(parser, NULL, NULL, state->at, slot);
            untyped++;
        }
    }
    if (!untyped)
        return;

    entries = state_entries(parser, state);
    for (int i = 0; i < info->rule_count; i++)
        apply_rule(parser, state, entries, &info->rules[i]);
    for (Entry *entry = entries.items; entry != entries.items + entries.count; entry++) {
        if (!entry->type)
            entry->type =
                constraint_only_type(parser->context, info->slots[entry->slot].constraint);
        if (!entry->type && !entry->value)
            parse_error(parser, state->at, "'%.*s' op has no type for its result",
                        STR_ARGS(info->name));
    }
}

static void fill_draft(Parser *parser, const OpState *state, OpDraft *draft)
{
    Entries entries = state_entries(parser, state);
    uint32_t type_base = parser->attrs.count;
    parser->sorted_values.count = 0;
    for (int slot = 0; slot < state->info->first_result; slot++)
        draft->operands[slot].count = 0;
    for (const Entry *entry = entries.items; entry != entries.items + entries.count; entry++) {
        if (entry->value) {
            VEC_PUSH(parser->scratch, &parser->sorted_values, resolve_operand(parser, entry));
            draft->operands[entry->slot].count++;
        } else {
            VEC_PUSH(parser->scratch, &parser->attrs, entry->type);
        }
    }
    Value **next = parser->sorted_values.items;
    for (int slot = 0; slot < state->info->first_result; slot++) {
        draft->operands[slot].items = next;
        next += draft->operands[slot].count;
    }
    draft->info = state->info;
    draft->results = pop_attrs(parser, type_base);
    draft->region_count = parser->regions.count - state->first_region;
    draft->successor_count = parser->successors.count - state->first_successor;
    draft->successors = parser->successors.items + state->first_successor;
}

Op *state_finish(Parser *parser, OpState *state)
{
    const OpInfo *info = state->info;
    if (state->unsplit)
        deal_operands(parser, state);
    infer_types(parser, state);
    sort_entries(parser, state);

    OpDraft draft;
    fill_draft(parser, state, &draft);
    Op *op = op_create(parser->context, &draft);
    op->offset = parser_offset(parser, state->at);
    op->extra = state->extra;
    for (SlotSet rest = state->given; rest; rest &= rest - 1) {
        int index = __builtin_ctzll(rest) - info->first_attr;
        op_attr_array(op)[index] = state->attrs[index];
    }
    for (uint32_t i = 0; i < op->region_count; i++)
        region_take_blocks(op_region(op, i), parser->regions.items[state->first_region + i]);

    parser->entries.count = state->first_entry;
    parser->regions.count = state->first_region;
    parser->successors.count = state->first_successor;
    if (!op_check_shape(parser->context, op))
        longjmp(parser->context->budget.escape, ESCAPE_REJECTED);
    return op;
}
