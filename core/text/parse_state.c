/* Gathers the parts of an op as its syntax gives them. */
#include <assert.h>

#include "core/text/parser_internal.h"

#define FOR_EACH_ENTRY(entry, parser, state)                                                       \
    for (Entry * (entry) = (parser)->entries.items + (state)->first_entry;                         \
         (entry) != (parser)->entries.items + (parser)->entries.count; (entry)++)

static int slot_of(const OpState *state, SlotName name)
{
    int slot = slot_index(state->info, name);
    assert(slot >= 0);
    return slot;
}

void push_entry(Parser *parser, Value *value, Type *type, const char *at, int slot)
{
    VEC_PUSH(parser->scratch, &parser->entries, (Entry){value, type, at, (uint8_t)slot});
}

void state_add_operand(Parser *parser, OpState *state, SlotName slot, Entry operand)
{
    push_entry(parser, operand.value, operand.type, operand.at, slot_of(state, slot));
}

void state_add_result(Parser *parser, OpState *state, Type *type)
{
    state->results_listed = true;
    push_entry(parser, NULL, type, state->at, state->info->first_result);
}

void parse_operand(Parser *parser, OpState *state, SlotName slot)
{
    const char *at = parser->at;
    push_entry(parser, parse_value(parser), NULL, at, slot_of(state, slot));
}

uint32_t parse_operands_at(Parser *parser, int slot)
{
    uint32_t count = 0;
    if (!peek(parser, '%'))
        return 0;
    do {
        const char *at = parser->at;
        push_entry(parser, parse_value(parser), NULL, at, slot);
        count++;
    } while (consume(parser, ','));
    return count;
}

uint32_t parse_operands(Parser *parser, OpState *state, SlotName slot)
{
    return parse_operands_at(parser, slot_of(state, slot));
}

/* Types are given in order, so a slot's untyped operands follow its typed ones. Looking from the
 * end keeps a hook that reads operand after operand linear. */
static Entry *first_untyped(Parser *parser, const OpState *state, int slot)
{
    Entry *first = parser->entries.items + parser->entries.count;
    for (uint32_t i = parser->entries.count; i > state->first_entry; i--) {
        Entry *entry = &parser->entries.items[i - 1];
        if (entry->slot == slot && entry->type)
            break;
        first = entry->slot == slot ? entry : first;
    }
    return first;
}

#define FOR_EACH_UNTYPED(entry, parser, state, wanted)                                             \
    for (Entry * (entry) = first_untyped(parser, state, wanted);                                   \
         (entry) != (parser)->entries.items + (parser)->entries.count; (entry)++)                  \
        if ((entry)->slot == (wanted))

static void parse_entry_type(Parser *parser, Entry *entry, bool first)
{
    if (!first && !consume(parser, ','))
        parse_expected(parser, "',' and a type for each operand");
    entry->type = parse_likely_type(parser, entry->value->type);
}

void parse_operand_types_at(Parser *parser, OpState *state, int slot)
{
    uint32_t count = 0;
    FOR_EACH_UNTYPED (entry, parser, state, slot)
        parse_entry_type(parser, entry, count++ == 0);
}

void parse_operand_types(Parser *parser, OpState *state, SlotName slot)
{
    parse_operand_types_at(parser, state, slot_of(state, slot));
}

void parse_typed_operand(Parser *parser, OpState *state, SlotName slot)
{
    parse_operand(parser, state, slot);
    expect(parser, ':');
    parse_entry_type(parser, &parser->entries.items[parser->entries.count - 1], true);
}

uint32_t parse_typed_operands(Parser *parser, OpState *state, SlotName slot)
{
    uint32_t count = parse_operands(parser, state, slot);
    if (count) {
        expect(parser, ':');
        parse_operand_types(parser, state, slot);
    }
    return count;
}

void state_set_type(Parser *parser, OpState *state, SlotName slot, Type *type)
{
    int index = slot_of(state, slot);
    FOR_EACH_UNTYPED (entry, parser, state, index)
        entry->type = type;
}

static void check_type_count(Parser *parser, const OpState *state, uint32_t operands,
                             uint32_t types)
{
    if (operands != types)
        parse_error(parser, state->at,
                    "number of operands and types do not match: got %u operands and %u types",
                    operands, types);
}

void state_set_types(Parser *parser, OpState *state, SlotName slot, Types types)
{
    int index = slot_of(state, slot);
    uint32_t count = 0;
    FOR_EACH_UNTYPED (entry, parser, state, index) {
        entry->type = count < types.count ? types.items[count] : NULL;
        count++;
    }
    check_type_count(parser, state, count, types.count);
}

static void add_results(Parser *parser, OpState *state, Types types)
{
    state->results_listed = true;
    for (uint32_t i = 0; i < types.count; i++)
        state_add_result(parser, state, types.items[i]);
}

void state_set_signature(Parser *parser, OpState *state, SlotName slot, const Type *function)
{
    state_set_types(parser, state, slot, function_inputs(function));
    add_results(parser, state, function_results(function));
}

Entry *state_entry(Parser *parser, OpState *state, SlotName slot, uint32_t index)
{
    int wanted = slot_of(state, slot);
    FOR_EACH_ENTRY (entry, parser, state)
        if (entry->slot == wanted && index-- == 0)
            return entry;
    return NULL;
}

void sort_entries(Parser *parser, const OpState *state)
{
    Entry *entries = parser->entries.items + state->first_entry;
    uint32_t count = parser->entries.count - state->first_entry, sorted = 1;
    while (sorted < count && entries[sorted - 1].slot <= entries[sorted].slot)
        sorted++;
    if (sorted >= count)
        return;

    /* One stable pass for each slot in use, by way of the top of the stack. */
    uint32_t top = parser->entries.count;
    for (int slot = 0, next; slot <= UNSPLIT; slot = next) {
        next = UNSPLIT + 1;
        for (uint32_t i = state->first_entry; i < top; i++) {
            Entry entry = parser->entries.items[i];
            if (entry.slot == slot)
                VEC_PUSH(parser->scratch, &parser->entries, entry);
            else if (entry.slot > slot && entry.slot < next)
                next = entry.slot;
        }
    }
    memcpy(parser->entries.items + state->first_entry, parser->entries.items + top,
           count * sizeof(Entry));
    parser->entries.count = top;
}

void parse_all_operand_types(Parser *parser, OpState *state)
{
    uint32_t count = 0;
    sort_entries(parser, state);
    FOR_EACH_ENTRY (entry, parser, state)
        if (entry->value)
            parse_entry_type(parser, entry, count++ == 0);
}

static void set_operand_types(Parser *parser, OpState *state, Types types)
{
    uint32_t count = 0;
    FOR_EACH_ENTRY (entry, parser, state) {
        if (entry->value && count < types.count)
            entry->type = types.items[count];
        count += entry->value != NULL;
    }
    check_type_count(parser, state, count, types.count);
}

void parse_signature(Parser *parser, OpState *state)
{
    sort_entries(parser, state);
    uint32_t base = parser->attrs.count;
    Types results;
    /* The usual spelling is read without interning a function type that nothing would keep. */
    if (consume(parser, '(')) {
        uint32_t next = state->first_entry;
        FOR_EACH_LISTED (parser, ')') {
            const Value *operand =
                next < parser->entries.count ? parser->entries.items[next++].value : NULL;
            push_attr(parser, parse_likely_type(parser, operand ? operand->type : NULL));
        }
        set_operand_types(parser, state, pop_attrs(parser, base));
        expect_text(parser, "->");
        parse_result_types(parser);
        results = pop_attrs(parser, base);
    } else {
        const char *at = parser->at;
        Type *function = parse_type(parser);
        if (function->kind != KIND_FUNCTION_TYPE)
            parse_error(parser, at, "expected function type");
        set_operand_types(parser, state, function_inputs(function));
        results = function_results(function);
    }
    add_results(parser, state, results);
}

void state_set_attr_at(OpState *state, int slot, Attr *attr)
{
    state->attrs[slot - state->info->first_attr] = attr;
    state->given = attr ? state->given | slot_bit(slot) : state->given & ~slot_bit(slot);
}

void state_set_attr(OpState *state, SlotName slot, Attr *attr)
{
    state_set_attr_at(state, slot_of(state, slot), attr);
}

Attr *state_attr(const OpState *state, SlotName slot)
{
    int index = slot_of(state, slot);
    return state->given & slot_bit(index) ? state->attrs[index - state->info->first_attr] : NULL;
}

void parse_op_attrs(Parser *parser, OpState *state, bool properties)
{
    const OpInfo *info = state->info;
    const char *begin = parser->at;
    uint32_t base = parser->attrs.count;
    expect(parser, '{');
    FOR_EACH_LISTED (parser, '}') {
        const char *at = parser->at;
        Str name = peek(parser, '"') ? parse_string(parser) : parse_word(parser);
        Attr *value = consume(parser, '=') ? parse_attr(parser) : parser->context->unit;
        int slot = attr_slot_index(info, name);
        if (slot >= 0 && state->given & slot_bit(slot))
            parse_error(parser, at, "duplicate key '%.*s' in dictionary attribute", STR_ARGS(name));
        if (slot >= 0) {
            state_set_attr_at(state, slot, value);
        } else if (info->traits >> TRAIT_SEGMENTS & 1 &&
                   (str_is(name, "operandSegmentSizes") || str_is(name, "operand_segment_sizes"))) {
            state->segments = value;
        } else if (!properties) { /* MLIR drops a property that it does not know. */
            push_attr(parser, attr_string(parser->context, name));
            push_attr(parser, value);
        }
    }
    if (parser->attrs.count == base)
        return;
    for (uint32_t i = 0; state->extra && i < state->extra->count; i++)
        push_attr(parser, state->extra->items[i]);
    state->extra = pop_dict(parser, base, begin);
}

void parse_op_dict(Parser *parser, OpState *state)
{
    if (peek(parser, '{') && memcmp(parser->at, "{-#", 3) != 0)
        parse_op_attrs(parser, state, false);
}

void parse_op_keyword_dict(Parser *parser, OpState *state)
{
    if (consume_text(parser, "attributes"))
        parse_op_attrs(parser, state, false);
}

void parse_successor(Parser *parser)
{
    VEC_PUSH(parser->scratch, &parser->successors, parse_label(parser));
}

Region *state_region(Parser *parser, OpState *state, uint32_t index)
{
    while (parser->regions.count <= state->first_region + index)
        VEC_PUSH(parser->scratch, &parser->regions, NEW(parser->scratch, Region));
    return parser->regions.items[state->first_region + index];
}
