/* An op's operands, results, attributes, regions and successors: `name[:constraint][?*][=default]`.
 */
#include <stdlib.h>

#include "core/opgen/opgen.h"

enum {
    MAX_SLOTS = 64,
    MAX_OPERAND_SLOTS = 16,
    MAX_ATTRS = 56,
    MAX_DEFAULTS = 255,
};

static const char *const sort_keys[SORT_COUNT] = {"operands", "results", "attrs", "regions",
                                                  "successors"};

int find_slot(const OpDef *op, Str name)
{
    for (uint32_t i = 0; i < op->slots.count; i++)
        if (str_is(name, op->slots.items[i].name))
            return (int)i;
    return -1;
}

int require_slot(const OpDef *op, Str name)
{
    int slot = find_slot(op, name);
    if (slot < 0)
        fail(op->head, "the op has no slot '%.*s'", STR_ARGS(name));
    return slot;
}

static int default_index(Generator *generator, const TableLine *line,
                         const ConstraintDef *constraint, const char *word)
{
    const char *entry = TEXT(generator, "    {&%s, %s},", constraint->symbol,
                             default_value(generator, constraint, word));
    void **index = map_str_slot(&generator->defaults, str_from(entry));
    if (!*index) {
        if (++generator->default_count > MAX_DEFAULTS)
            fail(line, "too many different defaults");
        *index = arena_copy(&generator->arena, &generator->default_count, sizeof(int));
        emit(generator, OUT_DEFAULTS, "%s\n", entry);
    }
    return *(int *)*index;
}

static const char *region_limits(const TableLine *line, const char *blocks)
{
    if (!is(blocks, "any") && !is(blocks, "one") && !is(blocks, "some") && !is(blocks, "lone"))
        fail(line, "a region has 'any', 'one', 'some' or 'lone' blocks");
    static const char *const limits[] = {"", ".min_blocks = 1", ".max_blocks = 1",
                                         ".min_blocks = 1, .max_blocks = 1"};
    return limits[is(blocks, "one") ? 3 : is(blocks, "lone") ? 2 : is(blocks, "some")];
}

static SlotDef read_slot(Generator *generator, const TableLine *line, SlotSort sort,
                         const char *word)
{
    int name_size = (int)strcspn(word, ":?*="), spec_size = (int)strcspn(word, "?*=");
    SlotDef slot = {.name = TEXT(generator, "%.*s", name_size, word), .sort = sort};
    const char *spec = spec_size > name_size ? TEXT(generator, "%.*s", spec_size - name_size - 1,
                                                    word + name_size + 1)
                                             : "any";
    char mark = word[spec_size];
    bool optional = mark == '?' || mark == '=' || is(spec, "unit");
    const char *details;
    if (sort == SORT_REGION) {
        details = region_limits(line, spec);
    } else {
        const ConstraintDef *constraint = find_constraint(generator, line, spec);
        const char *equals = strchr(word, '=');
        details = TEXT(generator, ".constraint = &%s, .default_index = %d", constraint->symbol,
                       equals ? default_index(generator, line, constraint, equals + 1) : 0);
    }
    slot.defaulted = mark == '=';
    slot.many = mark == '*';
    slot.optional = optional || slot.many;
    slot.initializer =
        TEXT(generator, "{.name = {\"%s\", %d}, .arity = ARITY_%s, %s}", slot.name, name_size,
             mark == '*' ? "MANY"
             : optional  ? "OPTIONAL"
                         : "ONE",
             details);
    emit_once(generator, OUT_SLOT_NAMES, TEXT(generator, "    SLOT_%s,", slot.name));
    return slot;
}

/* A slot given again replaces the one that a family gave. */
static void add_slot(Generator *generator, OpDef *op, SlotDef slot)
{
    int known = find_slot(op, str_from(slot.name));
    if (known < 0)
        VEC_PUSH(&generator->arena, &op->slots, slot);
    else if (op->slots.items[known].sort == slot.sort)
        op->slots.items[known] = slot;
    else
        fail(op->head, "two slots are named '%s'", slot.name);
}

static int compare_slots(const void *a, const void *b)
{
    return strcmp(((const SlotDef *)a)->name, ((const SlotDef *)b)->name);
}

void resolve_slots(Generator *generator, OpDef *op)
{
    for (SlotSort sort = 0; sort < SORT_COUNT; sort++) {
        VEC_FOR_EACH (field, &op->fields)
            for (uint32_t i = 0; is(field->key, sort_keys[sort]) && i < field->words.count; i++)
                add_slot(generator, op, read_slot(generator, field, sort, word_at(field, i)));
        op->first[sort + 1] = (int)op->slots.count;
    }
    int attrs = op->first[SORT_ATTR + 1] - op->first[SORT_ATTR];
    if (op->slots.count > MAX_SLOTS || op->first[SORT_RESULT] > MAX_OPERAND_SLOTS ||
        attrs > MAX_ATTRS)
        fail(op->head, "the op has too many slots");
    if (attrs)
        qsort(op->slots.items + op->first[SORT_ATTR], (size_t)attrs, sizeof(SlotDef),
              compare_slots);
}
