/* The rows that are not ops: dialects, traits, constraints, types, attributes and enums. */
#include <stdlib.h>

#include "core/opgen/opgen.h"

static const ConstraintDef *define_constraint(Generator *generator, const TableLine *line,
                                              const char *name, const Row *enumeration,
                                              const char *initializer)
{
    ConstraintDef *constraint = NEW(&generator->arena, ConstraintDef);
    *constraint =
        (ConstraintDef){TEXT(generator, "constraint_%d", generator->serial++), enumeration};
    void **slot = map_str_slot(&generator->constraints, str_from(name));
    if (*slot)
        fail(line, "'%s' is defined twice", name);
    *slot = constraint;
    emit(generator, OUT_DATA, "__attribute__((unused)) static const Constraint %s = {%s};\n",
         constraint->symbol, initializer);
    return constraint;
}

const ConstraintDef *find_constraint(Generator *generator, const TableLine *user, const char *name)
{
    const ConstraintDef *known = map_str_get(&generator->constraints, str_from(name));
    if (known)
        return known;
    if (name[0] != '[')
        fail(user, "no constraint is named '%s'", name);
    const char *element = TEXT(generator, "%.*s", (int)strlen(name) - 2, name + 1);
    return define_constraint(generator, user, name, NULL,
                             TEXT(generator, ".summary = \"array of %s\", .element = &%s", element,
                                  find_constraint(generator, user, element)->symbol));
}

static void generate_constraint(Generator *generator, const TableLine *line)
{
    const char *name = word_at(line, 0);
    const char *initializer = TEXT(generator, ".summary = \"%s\"", word_at(line, 1));
    if (line->words.count == 2 && !is(name, "any")) {
        emit(generator, OUT_HOOKS, "bool is_%s(const Attr *attr);\n", name);
        initializer = TEXT(generator, "%s, .accepts = is_%s", initializer, name);
    }
    for (uint32_t i = 2; i < line->words.count; i += 2)
        initializer = TEXT(generator, "%s, .%s = %s_%s", initializer, word_at(line, i),
                           constant_name(generator, word_at(line, i)),
                           constant_name(generator, word_at(line, i + 1)));
    define_constraint(generator, line, name, NULL, initializer);
}

/* Returns the kind's part of a constraint's initializer. */
static const char *define_kind(Generator *generator, const char *name, const char *spelling,
                               const char *syntax)
{
    const char *kind = constant_name(generator, name);
    emit(generator, OUT_KINDS, "    KIND_%s,\n", kind);
    emit(generator, OUT_KIND_INFOS, "    {.name = {\"%s\", %zu}, %s},\n", spelling,
         strlen(spelling), syntax);
    return TEXT(generator, ".summary = \"%s\", .kind = KIND_%s", spelling, kind);
}

static void generate_kind(Generator *generator, const Row *row)
{
    const TableLine *line = &row->head, *verify = find_field(row, "verify");
    const char *name = word_at(line, 0), *syntax = "";
    if (line->words.count > 1) {
        const char *hook = word_at(line, 1);
        emit_once(generator, OUT_HOOKS,
                  TEXT(generator, "Attr *parse_%s(Parser *parser, uint32_t kind);", hook));
        emit_once(generator, OUT_HOOKS,
                  TEXT(generator, "void print_%s(Printer *printer, Attr *attr);", hook));
        syntax = TEXT(generator, ".parse = parse_%s, .print = print_%s, .enclosed = %d", hook, hook,
                      line->words.count > 2 && is(word_at(line, 2), "enclosed"));
    }
    if (verify) {
        const char *hook = word_at(verify, 0);
        emit(generator, OUT_HOOKS, "bool verify_%s(Context *context, Op *op, Attr *attr);\n", hook);
        syntax = TEXT(generator, ".verify = verify_%s, %s", hook, syntax);
    }
    const char *spelling = TEXT(generator, "%c%s", is(line->key, "type") ? '!' : '#', name);
    define_constraint(generator, line, name, NULL, define_kind(generator, name, spelling, syntax));
}

/* The case `acc_copy` of `acc.data_clause` is ACC_DATA_CLAUSE_COPY. */
static const char *case_constant(Generator *generator, const char *enumeration, const char *name)
{
    size_t dialect = strcspn(enumeration, ".");
    if (!strncmp(name, enumeration, dialect) && name[dialect] == '_')
        name += dialect + 1;
    return constant_name(generator, TEXT(generator, "%s_%s", enumeration, name));
}

static const char *generate_cases(Generator *generator, const Row *row)
{
    int serial = generator->serial++;
    emit(generator, OUT_DATA, "static const EnumCase cases_%d[] = {", serial);
    long value = -1;
    VEC_FOR_EACH (field, &row->fields) {
        for (uint32_t i = 0; is(field->key, "cases") && i < field->words.count; i++) {
            const char *word = word_at(field, i), *equals = strchr(word, '=');
            const char *name = TEXT(generator, "%.*s", (int)strcspn(word, "="), word);
            value = equals ? strtol(equals + 1, NULL, 0) : value + 1;
            emit(generator, OUT_DATA, "{\"%s\", %ld}, ", name, value);
            emit(generator, OUT_CASES, "    %s = %ld,\n",
                 case_constant(generator, word_at(&row->head, 0), name), value);
        }
    }
    const TableLine *flags = find_field(row, "flags");
    emit(generator, OUT_DATA, "{0}};\nstatic const EnumInfo enum_%d = {cases_%d, %s, %d};\n",
         serial, serial, flags ? TEXT(generator, "\"%s\"", word_at(flags, 0)) : "NULL",
         find_field(row, "spaced") != NULL);
    return TEXT(generator, ".cases = &enum_%d", serial);
}

static void generate_enum(Generator *generator, const Row *row)
{
    const char *name = word_at(&row->head, 0), *cases = generate_cases(generator, row), *storage;
    const TableLine *stored = find_field(row, "stored"), *spelled = find_field(row, "spelled");
    if (stored)
        storage = TEXT(generator, ".summary = \"a case of %s\", .type = TYPE_%s", name,
                       constant_name(generator, word_at(stored, 0)));
    else
        storage = define_kind(generator, name,
                              TEXT(generator, "#%s", spelled ? word_at(spelled, 0) : name), cases);
    define_constraint(generator, &row->head, name, row, TEXT(generator, "%s, %s", storage, cases));
}

const char *default_value(Generator *generator, const ConstraintDef *constraint, const char *word)
{
    if (constraint->enumeration)
        return case_constant(generator, word_at(&constraint->enumeration->head, 0), word);
    return is(word, "[]") ? "0" : word;
}

void generate_kinds(Generator *generator)
{
    int dialects = 0;
    VEC_FOR_EACH (row, &generator->rows) {
        const TableLine *head = &row->head;
        const char *name = word_at(head, 0);
        if (is(head->key, "dialect")) {
            emit(generator, OUT_DIALECT_INFOS, "    {{\"%s\", %zu}, %d},\n", name, strlen(name),
                 head->words.count > 1 && is(word_at(head, 1), "complete"));
            emit(generator, OUT_DIALECTS, "    DIALECT_%s,\n", constant_name(generator, name));
            dialects++;
        } else if (is(head->key, "trait")) {
            emit(generator, OUT_TRAITS, "    TRAIT_%s,\n", constant_name(generator, name));
        } else if (is(head->key, "constraint")) {
            generate_constraint(generator, head);
        } else if (is(head->key, "type") || is(head->key, "attr")) {
            generate_kind(generator, row);
        } else if (is(head->key, "enum")) {
            generate_enum(generator, row);
        } else if (!is(head->key, "op") && !is(head->key, "family") && !is(head->key, "fragment")) {
            fail(head, "unknown row '%s'", head->key);
        }
    }
    emit(generator, OUT_COUNTS, "    DIALECT_COUNT = %d,\n", dialects);
}
