/* Runs an op's format program to write its custom form. parse_format.c is the mirror image. */
#include "core/text/printer_internal.h"

static bool attr_differs(Context *context, const Op *op, int slot)
{
    const Attr *attr = op_attr_at(op, slot);
    const Slot *info = &op->info->slots[slot];
    return attr && (!info->default_index || attr != slot_default(context, info));
}

static bool any_present(Context *context, Op *op, SlotSet slots)
{
    const OpInfo *info = op->info;
    for (; slots; slots &= slots - 1) {
        int slot = __builtin_ctzll(slots);
        bool present = slot < info->first_result   ? op_operands_at(op, slot).count > 0
                       : slot < info->first_attr   ? op_results_at(op, slot).count > 0
                       : slot < info->first_region ? attr_differs(context, op, slot)
                       : slot < info->first_successor
                           ? op_region(op, (uint32_t)(slot - info->first_region))->first != NULL
                           : op->successor_count > (uint32_t)(slot - info->first_successor);
        if (present)
            return true;
    }
    return false;
}

/* Merges an op's slots, its other attributes and its segment sizes, in the order of their names. */
typedef struct DictWriter {
    Printer *printer;
    const Op *op;
    Str opening;
    uint32_t count;
    Attrs extras;
    Str hidden_extra;
    bool segments;
} DictWriter;

static void begin_entry(DictWriter *writer)
{
    print_str(writer->printer, writer->count++ ? STR(", ") : writer->opening);
}

static void write_segments(DictWriter *writer)
{
    begin_entry(writer);
    print_text(writer->printer, "operandSegmentSizes = array<i32: ");
    for (int slot = 0; slot < writer->op->info->first_result; slot++) {
        print_comma(writer->printer, (size_t)slot);
        print_int(writer->printer, op_operands_at(writer->op, slot).count);
    }
    print_char(writer->printer, '>');
    writer->segments = false;
}

static void write_entry(DictWriter *writer, Str name, Attr *value)
{
    if (writer->segments && str_compare(name, STR("operandSegmentSizes")) > 0)
        write_segments(writer);
    begin_entry(writer);
    print_named_attr(writer->printer, name, value);
}

static void write_extras_before(DictWriter *writer, const Str *limit)
{
    for (Attrs *rest = &writer->extras; rest->count; rest->items += 2, rest->count -= 2) {
        Str name = rest->items[0]->str;
        if (limit && str_compare(name, *limit) > 0)
            return;
        if (!writer->hidden_extra.size || !str_equal(name, writer->hidden_extra))
            write_entry(writer, name, rest->items[1]);
    }
}

static void write_dict(DictWriter *writer, SlotSet slots, Str closing)
{
    for (; slots; slots &= slots - 1) {
        int slot = __builtin_ctzll(slots);
        const Str *name = &writer->op->info->slots[slot].name;
        write_extras_before(writer, name);
        write_entry(writer, *name, op_attr_at(writer->op, slot));
    }
    write_extras_before(writer, NULL);
    if (writer->segments)
        write_segments(writer);
    if (writer->count)
        print_str(writer->printer, closing);
}

static SlotSet slots_to_show(Context *context, const Op *op, SlotSet hidden, bool defaults)
{
    SlotSet shown = 0;
    SlotSet attrs = slot_bit(op->info->first_region) - slot_bit(op->info->first_attr);
    for (SlotSet rest = attrs & ~hidden; rest; rest &= rest - 1) {
        int slot = __builtin_ctzll(rest);
        if (op_attr_at(op, slot) && (defaults || attr_differs(context, op, slot)))
            shown |= slot_bit(slot);
    }
    return shown;
}

void print_op_dict(Printer *printer, const Op *op, DictStyle style)
{
    SlotSet shown =
        slots_to_show(printer->context, op, op->info->in_format & ~style.shown, style.defaults);
    if (!shown && !op->extra && !style.segments)
        return;
    DictWriter writer = {.printer = printer,
                         .op = op,
                         .opening = style.keyword ? STR(" attributes {") : STR(" {"),
                         .extras = attr_items(op->extra),
                         .hidden_extra = style.hidden_extra,
                         .segments = style.segments};
    write_dict(&writer, shown, STR("}"));
}

void print_properties(Printer *printer, const Op *op)
{
    if (!op_is(op, OP_UNKNOWN)) {
        DictWriter writer = {printer, op, STR(" <{"), .segments = op_has(op, TRAIT_SEGMENTS)};
        write_dict(&writer, slots_to_show(printer->context, op, op->info->discardable, true),
                   STR("}>"));
    } else if (op_attr(op, SLOT_properties)) {
        print_text(printer, " <");
        print_attr(printer, op_attr(op, SLOT_properties));
        print_char(printer, '>');
    }
}

void print_discardable_attrs(Printer *printer, const Op *op)
{
    if (!op->extra && !op->info->discardable)
        return;
    DictWriter writer = {printer, op, STR(" {"), .extras = attr_items(op->extra)};
    write_dict(&writer, slots_to_show(printer->context, op, ~op->info->discardable, true),
               STR("}"));
}

/* An attribute, without what its constraint makes plain. */
static void print_short_attr(Printer *printer, const Constraint *constraint, Attr *attr)
{
    if (!attr || constraint->kind == KIND_UNIT)
        return;
    if (constraint->cases) {
        print_enum(printer, constraint->cases, attr->value);
    } else if (constraint->kind == KIND_DENSE_ARRAY && constraint->type) {
        print_char(printer, '[');
        print_dense_array_values(printer, attr);
        print_char(printer, ']');
    } else if (constraint->type) {
        print_number(printer, attr);
    } else if (constraint->kind == KIND_STRING) {
        print_string(printer, attr->str);
    } else if (constraint->kind >= KIND_BUILTIN_END) {
        print_attr_body(printer, attr);
    } else {
        print_attr(printer, attr);
    }
}

static void print_slot_successors(Printer *printer, const Op *op, int slot)
{
    uint32_t first = (uint32_t)(slot - op->info->first_successor);
    uint32_t end = op->info->slots[slot].arity == ARITY_ONE ? first + 1 : op->successor_count;
    for (uint32_t i = first; i < end; i++) {
        print_comma(printer, i - first);
        print_successor(printer, op_successors(op)[i]);
    }
}

void print_format(Printer *printer, Op *op)
{
    const OpInfo *info = op->info;
    for (const Step *step = info->format;; step++) {
        switch ((StepCode)step->code) {
        case STEP_END:
            return;
        case STEP_TEXT:
        case STEP_BLANK:
            print_str(printer, (Str){step->text, step->length});
            break;
        case STEP_OPERANDS:
            print_operands(printer, op_operands_at(op, step->slot));
            break;
        case STEP_TYPES:
            if (step->slot < info->first_result)
                print_operand_types(printer, op_operands_at(op, step->slot));
            else
                print_value_types(printer, op_results_at(op, step->slot));
            break;
        case STEP_ALL_OPERANDS:
            print_operands(printer, op_all_operands(op));
            break;
        case STEP_ALL_OPERAND_TYPES:
            print_operand_types(printer, op_all_operands(op));
            break;
        case STEP_ALL_RESULT_TYPES:
            print_value_types(printer, (Results){op->results, op->result_count});
            break;
        case STEP_SIGNATURE:
            print_signature(printer, op_all_operands(op), op);
            break;
        case STEP_SLOT_SIGNATURE:
            print_signature(printer, op_operands_at(op, step->slot), op);
            break;
        case STEP_ATTR:
            print_short_attr(printer, info->slots[step->slot].constraint,
                             op_attr_at(op, step->slot));
            break;
        case STEP_FULL_ATTR:
            print_attr(printer, op_attr_at(op, step->slot));
            break;
        case STEP_SYMBOL_NAME:
            print_symbol_name(printer, op_attr_at(op, step->slot));
            break;
        case STEP_DICT:
        case STEP_KEYWORD_DICT:
            print_op_dict(printer, op, (DictStyle){.keyword = step->code == STEP_KEYWORD_DICT});
            break;
        case STEP_REGION:
        case STEP_BARE_REGION:
            print_region(printer, op_region(op, (uint32_t)(step->slot - info->first_region)),
                         step->code == STEP_REGION ? REGION_PLAIN : REGION_HIDE_ARGS);
            break;
        case STEP_SUCCESSOR:
            print_slot_successors(printer, op, step->slot);
            break;
        case STEP_HOOK:
            step->hook->print(printer, op, step->hook->slots);
            break;
        case STEP_OPTIONAL:
            /* A group that is left out also skips the mark of its alternative, which then runs. */
            if (!any_present(printer->context, op, step->anchors))
                step += step->length + step->has_else;
            break;
        case STEP_ELSE:
            step += step->length;
            break;
        case STEP_CLAUSES:
            break;
        }
    }
}
