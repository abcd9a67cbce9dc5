/* Names values as MLIR does. A region's own values are named before those of the regions inside
 * it. In custom form sibling regions start from the same numbers, and ops may suggest names; in
 * generic form every number is unique, and later siblings come first.
 *
 * A name is kept in its value's `scratch`. One of up to seven bytes is packed in the pointer
 * itself, after an odd first byte that gives its size; a longer one is in a LongName. */
#include "core/text/printer_internal.h"

typedef struct LongName {
    size_t size;
    char text[];
} LongName;

typedef struct Counters {
    uint32_t value, argument, conflict;
} Counters;

typedef struct Namer {
    Printer *printer;
    Counters next;
    Map hints; /* to a flag: whether a region around this one uses the name */
    VEC(bool *) taken;
} Namer;

_Static_assert(sizeof(void *) == 8 && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "short names are packed in pointers");

/* `name` has eight readable bytes. */
static void set_name(Namer *namer, Value *value, Str name)
{
    if (name.size < 8) {
        uint64_t packed;
        memcpy(&packed, name.data, 8);
        packed = packed << 8 | name.size << 1 | 1;
        memcpy(&value->scratch, &packed, 8);
        return;
    }
    LongName *stored = arena_alloc(namer->printer->scratch, sizeof *stored + name.size);
    stored->size = name.size;
    memcpy(stored->text, name.data, name.size);
    value->scratch = stored;
}

static inline Str value_name(const Value *value)
{
    uintptr_t packed = (uintptr_t)value->scratch;
    if (packed & 1)
        return (Str){(const char *)&value->scratch + 1, (packed & 0xFF) >> 1};
    const LongName *stored = value->scratch;
    return (Str){stored->text, stored->size};
}

void print_value(Printer *printer, const Value *value)
{
    if (printer->mode == PRINT_SURVEY)
        return;
    if (printer->recording)
        record_hole(printer, value, 1 + value_name(value).size);
    if (!((uintptr_t)value->scratch & 1)) {
        print_char(printer, '%');
        print_str(printer, value_name(value));
        return;
    }
    char *out = printer_reserve(printer);
    memcpy(out, &value->scratch, 8);
    *out = '%';
    printer->at = out + 1 + value_name(value).size;
}

/* The members of a group are named `group#0`, `group#1`... */
static uint32_t group_size(Op *op, uint32_t first, Str *group)
{
    *group = value_name(op_result(op, first));
    if (op->result_count == 1 || group->size < 3 || group->data[group->size - 2] != '#')
        return 1;
    Str prefix = {group->data, group->size - 1};
    uint32_t end = first + 1;
    while (end < op->result_count && str_starts_with(value_name(op_result(op, end)), prefix))
        end++;
    group->size -= 2;
    return end - first;
}

void print_result_names(Printer *printer, Op *op)
{
    for (uint32_t i = 0, size; i < op->result_count; i += size) {
        print_comma(printer, i);
        Str group;
        size = group_size(op, i, &group);
        if (size == 1) {
            print_value(printer, op_result(op, i));
            continue;
        }
        print_char(printer, '%');
        print_str(printer, group);
        print_char(printer, ':');
        print_int(printer, size);
    }
    print_text(printer, " = ");
}

/* Adds a number to a hint that is in use. No hint ends like that, so the result is free. */
static char *claim_hint(Namer *namer, const char *text, char *end)
{
    Arena *scratch = namer->printer->scratch;
    Str hint = str_between(text, end);
    bool *taken = map_str_get(&namer->hints, hint);
    if (!taken) {
        hint.data = arena_copy(scratch, hint.data, hint.size);
        *map_str_slot(&namer->hints, hint) = taken = NEW(scratch, bool);
    }
    if (*taken) {
        *end = '_';
        return write_unsigned(end + 1, namer->next.conflict++);
    }
    *taken = true;
    VEC_PUSH(scratch, &namer->taken, taken);
    return end;
}

static Str result_hint(Namer *namer, Op *op, uint32_t result, char scratch[OP_MAX_NAME_HINT])
{
    if (!op->info->name_hook || namer->printer->options.generic)
        return (Str){0};
    return op->info->name_hook(namer->printer->context, op, result, scratch);
}

static void name_results(Namer *namer, Op *op)
{
    char text[OP_MAX_NAME_HINT + 2 * MAX_INT_TEXT], unused[OP_MAX_NAME_HINT];
    memset(text, 0, 8);
    for (uint32_t first = 0, last; first < op->result_count; first = last) {
        Str hint = result_hint(namer, op, first, text);
        char *end = hint.size
                        ? claim_hint(namer, memmove(text, hint.data, hint.size), text + hint.size)
                        : write_unsigned(text, namer->next.value++);
        for (last = first + 1;
             last < op->result_count && !result_hint(namer, op, last, unused).size;)
            last++;
        *end = '#';
        for (uint32_t i = first; i < last; i++)
            set_name(
                namer, op_result(op, i),
                str_between(text, last - first == 1 ? end : write_unsigned(end + 1, i - first)));
    }
}

static void name_args(Namer *namer, Block *block)
{
    char text[MAX_INT_TEXT] = "arg";
    VEC_FOR_EACH (arg, &block->args) {
        char *end = block->prev ? write_unsigned(text, namer->next.value++)
                                : write_unsigned(text + 3, namer->next.argument++);
        set_name(namer, *arg, str_between(text, end));
    }
}

/* Returns whether any op of the region has regions. */
static bool name_own_values(Namer *namer, Region *region)
{
    bool has_regions = false;
    region_number_blocks(region);
    FOR_EACH_BLOCK (block, region) {
        name_args(namer, block);
        FOR_EACH_OP (op, block) {
            name_results(namer, op);
            has_regions |= op->region_count > 0;
        }
    }
    return has_regions;
}

static void name_regions(Namer *namer, const Op *op);

static void name_nested_values(Namer *namer, const Region *region)
{
    for (const Block *block = region->last; block; block = block->prev)
        for (const Op *op = block->last; op; op = op->prev)
            name_regions(namer, op);
}

static void name_regions(Namer *namer, const Op *op)
{
    for (uint32_t i = op->region_count; i--;) {
        Counters outer = namer->next;
        uint32_t taken = namer->taken.count;
        if (name_own_values(namer, op_region(op, i)))
            name_nested_values(namer, op_region(op, i));
        while (namer->taken.count > taken)
            *namer->taken.items[--namer->taken.count] = false;
        if (!namer->printer->options.generic)
            namer->next = outer;
    }
}

void name_module_values(Printer *printer, Op *module)
{
    Namer *namer = printer->namer = NEW(printer->scratch, Namer);
    *namer = (Namer){.printer = printer, .hints = {.arena = printer->scratch}};
    name_own_values(namer, op_region(module, 0));
    if (printer->options.generic)
        name_nested_values(namer, op_region(module, 0));
}

void name_values_inside(Printer *printer, const Op *op)
{
    if (!printer->options.generic)
        name_regions(printer->namer, op);
}
