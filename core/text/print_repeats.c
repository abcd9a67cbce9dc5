/* Writes an op that repeats an earlier one: see repeats.h. */
#include "core/base/hash.h"
#include "core/text/printer_internal.h"

enum {
    MAX_RESULTS = 4
};

static size_t attr_count(const Op *op)
{
    return (size_t)(op->info->first_region - op->info->first_attr);
}

static uint64_t hash_op(const Op *op)
{
    const void *parts[2 + OP_MAX_ATTRS + MAX_RESULTS + MAX_HOLES], **end = parts;
    *end++ = op->info;
    *end++ = op->extra;
    for (size_t i = 0; i < attr_count(op); i++)
        *end++ = op_attr_array(op)[i];
    for (uint32_t i = 0; i < op->result_count; i++)
        *end++ = op->results[i].type;
    for (uint32_t i = 0; i < op->operand_count; i++)
        *end++ = op->operands[i].value->type;
    return hash_bytes(parts, (size_t)(end - parts) * sizeof *parts, 0);
}

/* In all that their text shows, but for the names of values. */
static bool are_alike(const Op *a, const Op *b)
{
    if (a->info != b->info || a->extra != b->extra || a->result_count != b->result_count ||
        a->operand_count != b->operand_count)
        return false;
    bool alike = true;
    for (size_t i = 0; i < attr_count(a); i++)
        alike &= op_attr_array(a)[i] == op_attr_array(b)[i];
    for (uint32_t i = 0; i < a->result_count; i++)
        alike &= a->results[i].type == b->results[i].type;
    for (uint32_t i = 0; i < a->operand_count; i++)
        alike &= a->operands[i].value->type == b->operands[i].value->type;
    for (int slot = 1; slot < a->info->first_result; slot++)
        alike &= op_operand_ends(a)[slot - 1] == op_operand_ends(b)[slot - 1];
    return alike;
}

static void print_from_pattern(Printer *printer, const Pattern *pattern, const Op *op)
{
    const char *piece = pattern->text;
    for (uint32_t i = 0; i < op->operand_count; i++) {
        Hole hole = pattern->holes[i];
        print_str(printer, str_between(piece, pattern->text + hole.begin));
        print_value(printer, op->operands[hole.operand].value);
        piece = pattern->text + hole.begin + hole.size;
    }
    print_str(printer, str_between(piece, pattern->text + pattern->size));
}

typedef struct Recording {
    Pattern *pattern;
    const Op *op;
    size_t start; /* in the printer's buffer */
    uint32_t hole_count;
    bool is_unclear;
} Recording;

void record_hole(Printer *printer, const Value *value, size_t name_size)
{
    Recording *recording = printer->recording;
    const Op *op = recording->op;
    uint32_t operand = 0, matches = 0;
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (op->operands[i].value == value) {
            operand = i;
            matches++;
        }
    recording->is_unclear |=
        matches != 1 || name_size > UINT8_MAX || recording->hole_count == op->operand_count;
    size_t begin = (size_t)(printer->at - printer->begin) - recording->start;
    if (!recording->is_unclear)
        recording->pattern->holes[recording->hole_count++] =
            (Hole){(uint16_t)begin, (uint8_t)name_size, (uint8_t)operand};
}

static void print_and_record(Printer *printer, Pattern *pattern, Op *op, OpPrinter *print)
{
    Recording recording = {pattern, op, .start = (size_t)(printer->at - printer->begin)};
    uint32_t flush_count = printer->flush_count;
    printer->recording = &recording;
    print(printer, op);
    printer->recording = NULL;
    Str text = str_between(printer->begin + recording.start, printer->at);
    if (recording.is_unclear || recording.hole_count != op->operand_count ||
        printer->flush_count != flush_count || text.size > LONGEST_PATTERN)
        return;
    pattern->model = op;
    pattern->text = arena_copy(printer->scratch, text.data, text.size);
    pattern->size = (uint16_t)text.size;
}

void print_or_repeat(Printer *printer, Op *op, OpPrinter *print)
{
    if (printer->mode != PRINT_OUTPUT || !op_fits_pattern(op) || op->result_count > MAX_RESULTS) {
        print(printer, op);
        return;
    }
    uint64_t hash = hash_op(op);
    Pattern *pattern = pattern_at(printer->scratch, &printer->patterns, hash);
    bool was_seen = pattern->hash == hash;
    if (was_seen && pattern->model && are_alike(op, pattern->model)) {
        pattern->was_used = true;
        print_from_pattern(printer, pattern, op);
    } else if (was_seen) {
        /* Many come only once, so a text is kept at the second sight. */
        pattern->model = NULL;
        print_and_record(printer, pattern, op, print);
    } else {
        if (pattern_gives_way(pattern))
            *pattern = (Pattern){.hash = hash};
        print(printer, op);
    }
}
