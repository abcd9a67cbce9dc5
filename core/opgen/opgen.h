/* Turns the op tables into C at build time. docs/op-tables.md describes their language. */
#pragma once

#include <stdio.h>

#include "core/base/map.h"
#include "core/base/vec.h"

/* A line of a table: a keyword and its words. */
typedef struct TableLine {
    const char *file;
    int number;
    const char *key;
    VEC(const char *) words;
} TableLine;

/* A line that starts in the first column, and the indented ones after it. */
typedef struct Row {
    TableLine head;
    VEC(TableLine) fields;
} Row;

/* A part of an output file. */
typedef struct TableSection {
    FILE *stream;
    char *text;
    size_t size;
} TableSection;

typedef enum SectionId {
    /* tables.gen.h */
    OUT_TRAITS,
    OUT_DIALECTS,
    OUT_KINDS,
    OUT_CASES,
    OUT_SLOT_NAMES,
    OUT_OP_CODES,
    OUT_COUNTS,
    /* hooks.gen.h */
    OUT_HOOKS,
    /* tables.gen.c */
    OUT_DATA,
    OUT_DIALECT_INFOS,
    OUT_KIND_INFOS,
    OUT_DEFAULTS,
    OUT_OP_INFOS,
    OUT_NAME_TABLE,
    SECTION_COUNT
} SectionId;

typedef struct Generator {
    Arena arena;
    VEC(Row) rows;
    TableSection sections[SECTION_COUNT];
    Map constraints; /* by name, to a ConstraintDef */
    Map written;     /* lines that must appear only once */
    Map defaults;    /* initializer, to its index */
    int default_count, serial;
    VEC(const char *) op_names;
} Generator;

typedef struct ConstraintDef {
    const char *symbol; /* in C */
    const Row *enumeration;
} ConstraintDef;

typedef enum SlotSort {
    SORT_OPERAND,
    SORT_RESULT,
    SORT_ATTR,
    SORT_REGION,
    SORT_SUCCESSOR,
    SORT_COUNT
} SlotSort;

typedef struct SlotDef {
    const char *name;
    SlotSort sort;
    const char *initializer;
    bool defaulted, optional, many;
} SlotDef;

typedef struct OpDef {
    const TableLine *head;
    VEC(TableLine) fields; /* with families expanded */
    VEC(SlotDef) slots;
    int first[SORT_COUNT + 1];
    uint64_t in_format;
} OpDef;

/* rows.c */
void read_table(Generator *generator, const char *path);
__attribute__((format(printf, 2, 3))) _Noreturn void fail(const TableLine *line, const char *format,
                                                          ...);
bool is(const char *a, const char *b);
const char *word_at(const TableLine *line, uint32_t index);
const Row *find_row(Generator *generator, const TableLine *user, const char *key, const char *name);
/* The first field with this key, or NULL. */
const TableLine *find_field(const Row *row, const char *key);

/* output.c */
void open_sections(Generator *generator);
__attribute__((format(printf, 3, 4))) void emit(Generator *generator, SectionId id,
                                                const char *format, ...);
void emit_once(Generator *generator, SectionId id, const char *line);
#define TEXT(generator, ...) (arena_format(&(generator)->arena, __VA_ARGS__).data)
/* "acc.atomic.read" gives "ACC_ATOMIC_READ". */
const char *constant_name(Generator *generator, const char *name);
void write_files(Generator *generator, const char *folder);

/* kinds.c */
void generate_kinds(Generator *generator);
const ConstraintDef *find_constraint(Generator *generator, const TableLine *user, const char *name);
/* The C expression for a default: a number, a bool, `[]` or an enum's case. */
const char *default_value(Generator *generator, const ConstraintDef *constraint, const char *word);

/* slots.c */
void resolve_slots(Generator *generator, OpDef *op);
/* -1 if there is none. */
int find_slot(const OpDef *op, Str name);
int require_slot(const OpDef *op, Str name);

/* format.c: emits the program and returns its name, or "NULL" for an op with no custom form. */
const char *generate_format(Generator *generator, OpDef *op);

/* ops.c */
void generate_ops(Generator *generator);
