/* The `op` rows. The ops of one row share everything but their names. */
#include "core/base/hash.h"
#include "core/opgen/opgen.h"

enum {
    NAME_TABLE_SIZE = 2048
};

static void gather_fields(Generator *generator, OpDef *op, const Row *row)
{
    static const char *const keys[] = {"operands",   "results", "attrs",  "regions", "successors",
                                       "traits",     "same",    "derive", "format",  "terminator",
                                       "parents",    "verify",  "names",  "like",    "discardable",
                                       "implied_in", "reads",   "writes", "atomic"};
    VEC_FOR_EACH (field, &row->fields) {
        size_t key = 0;
        while (!is(field->key, keys[key]))
            if (++key == COUNT_OF(keys))
                fail(field, "unknown field '%s'", field->key);
        VEC_PUSH(&generator->arena, &op->fields, *field);
        for (uint32_t i = 0; is(field->key, "like") && i < field->words.count; i++)
            gather_fields(generator, op, find_row(generator, field, "family", word_at(field, i)));
    }
}

typedef const char *WordWriter(Generator *generator, const char *word);

static const char *write_trait(Generator *generator, const char *word)
{
    return TEXT(generator, "1ULL << TRAIT_%s | ", constant_name(generator, word));
}

static const char *write_op_code(Generator *generator, const char *word)
{
    return TEXT(generator, "OP_%s, ", constant_name(generator, word));
}

static const char *write_verify_hook(Generator *generator, const char *word)
{
    emit_once(generator, OUT_HOOKS,
              TEXT(generator, "bool verify_%s(Context *context, Op *op);", word));
    return TEXT(generator, "verify_%s, ", word);
}

static const char *write_name_hook(Generator *generator, const char *word)
{
    emit_once(generator, OUT_HOOKS, TEXT(generator, "NameHook name_%s;", word));
    return TEXT(generator, "name_%s, ", word);
}

/* The words of all fields with this key, between `before` and `after`; empty if there are none. */
static const char *join_words(Generator *generator, const OpDef *op, const char *key,
                              const char *before, WordWriter *write, const char *after)
{
    const char *text = "";
    VEC_FOR_EACH (field, &op->fields)
        for (uint32_t i = 0; is(field->key, key) && i < field->words.count; i++)
            text = TEXT(generator, "%s%s", text, write(generator, word_at(field, i)));
    return *text ? TEXT(generator, "%s%s%s", before, text, after) : "";
}

/* The initializer of the SlotSet that a field with this key lists. */
static const char *generate_slot_set(Generator *generator, const OpDef *op, const char *key)
{
    unsigned long long slots = 0;
    VEC_FOR_EACH (field, &op->fields)
        for (uint32_t i = 0; is(field->key, key) && i < field->words.count; i++)
            slots |= 1ULL << require_slot(op, str_from(word_at(field, i)));
    return slots ? TEXT(generator, ".%s = %#llx, ", key, slots) : "";
}

static const char *rule_initializer(Generator *generator, const OpDef *op, const TableLine *field)
{
    if (is(field->key, "derive")) {
        const char *hook = word_at(field, 1);
        emit_once(generator, OUT_HOOKS,
                  TEXT(generator, "Type *derive_%s(Context *context, Type *source);", hook));
        return TEXT(generator, "{.derive = derive_%s, .target = %d, .source = %d}", hook,
                    require_slot(op, str_from(word_at(field, 0))),
                    require_slot(op, str_from(word_at(field, 2))));
    }
    unsigned long long same = 0;
    VEC_FOR_EACH (word, &field->words)
        same |= 1ULL << require_slot(op, str_from(*word));
    return TEXT(generator, "{.same = %#llx}", same);
}

static const char *generate_rules(Generator *generator, const OpDef *op)
{
    const char *rules = "";
    int count = 0;
    VEC_FOR_EACH (field, &op->fields) {
        if (is(field->key, "same") || is(field->key, "derive")) {
            rules = TEXT(generator, "%s%s, ", rules, rule_initializer(generator, op, field));
            count++;
        }
    }
    return count ? TEXT(generator, ".rule_count = %d, .rules = (const TypeRule[]){%s}, ", count,
                        rules)
                 : "";
}

static const char *generate_slots(Generator *generator, const OpDef *op)
{
    int serial = generator->serial++;
    unsigned long long defaulted = 0;
    emit(generator, OUT_DATA, "static const Slot slots_%d[] = {\n", serial);
    VEC_FOR_EACH (slot, &op->slots) {
        emit(generator, OUT_DATA, "    %s,\n", slot->initializer);
        defaulted |= (unsigned long long)slot->defaulted << (slot - op->slots.items);
    }
    emit(generator, OUT_DATA, "%s};\nstatic const SlotName slot_names_%d[] = {",
         op->slots.count ? "" : "    {.arity = 0}", serial);
    VEC_FOR_EACH (slot, &op->slots)
        emit(generator, OUT_DATA, "SLOT_%s, ", slot->name);
    emit(generator, OUT_DATA,
         "SLOT_NONE};\nstatic const uint8_t slot_numbers_%d[SLOT_NAME_COUNT] = {0", serial);
    VEC_FOR_EACH (slot, &op->slots)
        emit(generator, OUT_DATA, ", [SLOT_%s] = %td", slot->name, slot - op->slots.items + 1);
    emit(generator, OUT_DATA, "};\n");
    return TEXT(generator,
                ".slots = slots_%d, .slot_names = slot_names_%d, .slot_numbers = slot_numbers_%d, "
                ".first_result = %d, .first_attr = %d, "
                ".first_region = %d, .first_successor = %d, .slot_count = %u, .defaulted = %#llx, ",
                serial, serial, serial, op->first[SORT_RESULT], op->first[SORT_ATTR],
                op->first[SORT_REGION], op->first[SORT_SUCCESSOR], op->slots.count, defaulted);
}

static const char *count_range(Generator *generator, const OpDef *op, SlotSort sort)
{
    int least = 0;
    bool many = false;
    for (int i = op->first[sort]; i < op->first[sort + 1]; i++) {
        least += !op->slots.items[i].optional;
        many |= op->slots.items[i].many;
    }
    return TEXT(generator, "{%d, %uU}", least,
                many ? UINT32_MAX : (uint32_t)(op->first[sort + 1] - op->first[sort]));
}

/* What follows from the slots' arities, worked out here so that no op has to. */
static const char *generate_counts(Generator *generator, const OpDef *op)
{
    int varying = op->first[SORT_RESULT];
    while (varying < op->first[SORT_ATTR] && !op->slots.items[varying].optional)
        varying++;
    return TEXT(generator, ".varying_result = %d, .results = %s, .regions = %s, .successors = %s, ",
                varying, count_range(generator, op, SORT_RESULT),
                count_range(generator, op, SORT_REGION),
                count_range(generator, op, SORT_SUCCESSOR));
}

static void generate_row(Generator *generator, const Row *row)
{
    OpDef op = {.head = &row->head};
    gather_fields(generator, &op, row);
    resolve_slots(generator, &op);
    const char *format = generate_format(generator, &op);
    const char *parts[] = {
        generate_slots(generator, &op),
        generate_counts(generator, &op),
        generate_rules(generator, &op),
        generate_slot_set(generator, &op, "discardable"),
        generate_slot_set(generator, &op, "implied_in"),
        generate_slot_set(generator, &op, "reads"),
        generate_slot_set(generator, &op, "writes"),
        generate_slot_set(generator, &op, "atomic"),
        join_words(generator, &op, "traits", ".traits = ", write_trait, "0, "),
        join_words(generator, &op, "terminator", ".terminator = ", write_op_code, ""),
        join_words(generator, &op, "parents", ".parents = (const OpCode[]){", write_op_code,
                   "OP_UNKNOWN}, "),
        join_words(generator, &op, "verify", ".verify = (VerifyHook *const[]){", write_verify_hook,
                   "NULL}, "),
        join_words(generator, &op, "names", ".name_hook = ", write_name_hook, ""),
    };
    VEC_FOR_EACH (name, &row->head.words) {
        const char *code = constant_name(generator, *name);
        VEC_PUSH(&generator->arena, &generator->op_names, *name);
        emit(generator, OUT_OP_CODES, "    OP_%s,\n", code);
        emit(generator, OUT_OP_INFOS,
             "    {.name = {\"%s\", %zu}, .code = OP_%s, .dialect_size = %zu, .format = %s, "
             ".in_format = %#llx,\n     ",
             *name, strlen(*name), code, strcspn(*name, "."), format,
             (unsigned long long)op.in_format);
        emit(generator, OUT_OP_INFOS, ".dialect = DIALECT_%.*s, ", (int)strcspn(*name, "."), code);
        for (size_t i = 0; i < COUNT_OF(parts); i++)
            emit(generator, OUT_OP_INFOS, "%s", parts[i]);
        emit(generator, OUT_OP_INFOS, "},\n");
    }
}

static void generate_name_table(Generator *generator, const TableLine *first)
{
    if (!generator->op_names.count || !is(generator->op_names.items[0], "unknown") ||
        generator->op_names.count > NAME_TABLE_SIZE / 2)
        fail(first, "the first op must be 'unknown', and there may be at most %d",
             NAME_TABLE_SIZE / 2);
    bool used[NAME_TABLE_SIZE] = {0};
    for (uint32_t code = 1; code < generator->op_names.count; code++) {
        uint64_t at = hash_str(str_from(generator->op_names.items[code]));
        while (used[at % NAME_TABLE_SIZE])
            at++;
        used[at % NAME_TABLE_SIZE] = true;
        emit(generator, OUT_NAME_TABLE, "    [%d] = %u,\n", (int)(at % NAME_TABLE_SIZE), code);
    }
}

void generate_ops(Generator *generator)
{
    VEC_FOR_EACH (row, &generator->rows)
        if (is(row->head.key, "op"))
            generate_row(generator, row);
    generate_name_table(generator, &(TableLine){.file = "opgen"});
    emit(generator, OUT_COUNTS, "    OP_NAME_TABLE_SIZE = %d,\n    ATTR_DEFAULT_COUNT = %d,\n",
         NAME_TABLE_SIZE, generator->default_count + 1);
}
