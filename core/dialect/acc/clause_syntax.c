/* The text of the clauses of clauses.h:
 *
 *   vector                                      a bare keyword, before any device_type
 *   vector([nvidia], %n : i32 [radeon])         bare for one device type, a value for another
 *   num_gangs({%x : i32, %y : i32} [nvidia])    with segments, each group is in braces
 *
 * LLVM cannot read back a list of bare keywords that no values follow, and drops one that values do
 * follow. We keep both. */
#include "core/dialect/acc/clauses.h"
#include "core/ir/hooks.gen.h"
#include "core/text/parser.h"
#include "core/text/printer.h"

static const char *const gang_args[] = {"num=", "dim=", "static="};

typedef VEC(Attr *) AttrList;

typedef struct ClauseReader {
    Parser *parser;
    OpState *state;
    const DeviceClause *clause;
    AttrList values, devices, marks;
    VEC(int64_t) sizes;
} ClauseReader;

static void set_array(Parser *parser, OpState *state, SlotName slot, const AttrList *list)
{
    if (slot)
        state_set_attr(state, slot, attr_array(parser->context, (Attrs){list->items, list->count}));
}

static Attr *parse_device_suffix(Parser *parser)
{
    if (!consume(parser, '['))
        return device_type_attr(parser->context, ACC_DEVICE_TYPE_NONE);
    Attr *device = parse_attr(parser);
    expect(parser, ']');
    return device;
}

static void parse_gang_arg(ClauseReader *reader, bool first)
{
    Parser *parser = reader->parser;
    int64_t kind = 0;
    while (!consume_text(parser, gang_args[kind]))
        if (++kind == COUNT_OF(gang_args))
            parse_error(parser, parser->at, "%s",
                        first ? "expect at least one of num, dim or static values"
                              : "new value expected after comma");
    VEC_PUSH(parser->scratch, &reader->marks,
             INTERN(parser->context, .kind = KIND_ACC_GANG_ARG_TYPE, .value = kind));
}

/* `dim: 1 : i64`, or the older `dim = 1 : i32`. */
static Attr *parse_gang_dim(Parser *parser)
{
    expect_text(parser, "dim");
    if (!consume(parser, '=')) {
        expect(parser, ':');
        return parse_attr(parser);
    }
    int64_t dimension = parse_int(parser);
    if (consume(parser, ':'))
        parse_type(parser);
    return attr_integer(parser->context, parser->context->types[TYPE_I64], dimension);
}

static void parse_clause_value(ClauseReader *reader, bool first)
{
    const DeviceClause *clause = reader->clause;
    if (clause->value_marks)
        parse_gang_arg(reader, first);
    if (clause->values == SLOT_gangDim)
        VEC_PUSH(reader->parser->scratch, &reader->values, parse_gang_dim(reader->parser));
    else
        parse_typed_operand(reader->parser, reader->state, clause->values);
}

static void parse_group(ClauseReader *reader)
{
    Parser *parser = reader->parser;
    if (reader->clause->segments) {
        expect(parser, '{');
        if (reader->clause->group_marks)
            VEC_PUSH(parser->scratch, &reader->marks,
                     attr_bool(parser->context, consume_text(parser, "devnum:")));
        int64_t size = 0;
        do
            parse_clause_value(reader, size++ == 0);
        while (consume(parser, ','));
        expect(parser, '}');
        VEC_PUSH(parser->scratch, &reader->sizes, size);
    } else {
        parse_clause_value(reader, true);
    }
    VEC_PUSH(parser->scratch, &reader->devices, parse_device_suffix(parser));
}

void parse_device_clause(Parser *parser, OpState *state, const SlotName *slots)
{
    const DeviceClause *clause = device_clause_of(slots[0]);
    if (clause->keyword && !peek(parser, '(')) {
        state_set_attr(state, clause->keyword, default_device_only(parser->context));
        return;
    }
    expect(parser, '(');
    if (clause->keyword && peek(parser, '[')) {
        state_set_attr(state, clause->keyword, parse_attr(parser));
        if (consume(parser, ')'))
            return;
        expect(parser, ',');
    } else if (clause->keyword && (clause->segments || clause->values == SLOT_gangDim)) {
        /* LLVM leaves an empty list on these, which the generic form shows. */
        set_array(parser, state, clause->keyword, &(AttrList){0});
    }

    ClauseReader reader = {.parser = parser, .state = state, .clause = clause};
    do
        parse_group(&reader);
    while (consume(parser, ','));
    expect(parser, ')');
    set_array(parser, state, reader.values.count ? clause->values : SLOT_NONE, &reader.values);
    set_array(parser, state, clause->devices, &reader.devices);
    set_array(parser, state, clause->group_marks ? clause->group_marks : clause->value_marks,
              &reader.marks);
    if (clause->segments)
        state_set_attr(state, clause->segments,
                       attr_dense_array(parser->context, parser->context->types[TYPE_I32],
                                        reader.sizes.items, reader.sizes.count));
}

static bool is_default_only(const Attr *devices)
{
    return devices && devices->count == 1 && devices->items[0]->value == ACC_DEVICE_TYPE_NONE;
}

static void print_device_suffix(Printer *printer, Attr *device)
{
    if (device->value == ACC_DEVICE_TYPE_NONE)
        return;
    print_text(printer, " [");
    print_attr(printer, device);
    print_char(printer, ']');
}

static void print_clause_value(Printer *printer, Op *op, const DeviceClause *clause, uint32_t index)
{
    if (clause->value_marks)
        print_text(printer, gang_args[op_attr(op, clause->value_marks)->items[index]->value]);
    if (clause->values == SLOT_gangDim) {
        print_text(printer, "dim: ");
        print_attr(printer, op_attr(op, SLOT_gangDim)->items[index]);
    } else {
        print_typed_operands(printer, (Uses){op_operands(op, clause->values).items + index, 1});
    }
}

void print_device_clause(Printer *printer, Op *op, const SlotName *slots)
{
    const DeviceClause *clause = device_clause_of(slots[0]);
    Attr *keyword = op_attr(op, clause->keyword);
    Attrs devices = clause_groups(op, clause), marks = attr_items(op_attr(op, clause->group_marks));
    if (!devices.count && is_default_only(keyword))
        return;

    print_char(printer, '(');
    bool has_keyword = keyword && keyword->count;
    if (has_keyword)
        print_attr(printer, keyword);
    for (uint32_t group = 0, next = 0; group < devices.count; group++) {
        print_comma(printer, group + has_keyword);
        print_text(printer, clause->segments ? "{" : "");
        print_text(printer, group < marks.count && marks.items[group]->value ? "devnum: " : "");
        for (uint32_t i = 0; i < clause_group_size(op, clause, group); i++) {
            print_comma(printer, i);
            print_clause_value(printer, op, clause, next++);
        }
        print_text(printer, clause->segments ? "}" : "");
        print_device_suffix(printer, devices.items[group]);
    }
    print_char(printer, ')');
}

void parse_device_keyword(Parser *parser, OpState *state, const SlotName *slots)
{
    bool listed = consume(parser, '(');
    state_set_attr(state, slots[0],
                   listed ? parse_attr(parser) : default_device_only(parser->context));
    expect_text(parser, listed ? ")" : "");
}

void print_device_keyword(Printer *printer, Op *op, const SlotName *slots)
{
    Attr *devices = op_attr(op, slots[0]);
    if (!devices->count || is_default_only(devices))
        return;
    print_char(printer, '(');
    print_attr(printer, devices);
    print_char(printer, ')');
}

/* The slots are the symbols and their device types, then the strings and theirs. */
void parse_bind_names(Parser *parser, OpState *state, const SlotName *slots)
{
    AttrList lists[4] = {{0}};
    do {
        AttrList *names = peek(parser, '@') ? &lists[0] : &lists[2];
        VEC_PUSH(parser->scratch, names, parse_attr(parser));
        VEC_PUSH(parser->scratch, names + 1, parse_device_suffix(parser));
    } while (consume(parser, ','));
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        set_array(parser, state, slots[i], &lists[i]);
}

void print_bind_names(Printer *printer, Op *op, const SlotName *slots)
{
    for (uint32_t list = 0, printed = 0; list < 4; list += 2) {
        Attrs names = attr_items(op_attr(op, slots[list]));
        for (uint32_t i = 0; i < names.count; i++) {
            print_comma(printer, printed++);
            print_attr(printer, names.items[i]);
            print_device_suffix(printer, op_attr(op, slots[list + 1])->items[i]);
        }
    }
}
