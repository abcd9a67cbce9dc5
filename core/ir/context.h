/* The state of one job. It owns all IR, and the core has no other state. */
#pragma once

#include "core/base/diagnostic.h"
#include "core/base/map.h"
#include "core/base/vec.h"
#include "core/ir/op_info.h"

enum {
    MAX_NESTING = 1000,
};

typedef struct InternTable {
    uint32_t *hashes;
    Attr **nodes;
    uint32_t count, capacity;
} InternTable;

struct Context {
    Budget budget;
    Arena arena;

    Str source;
    Str file_name;
    uint32_t first_line;
    VEC(uint32_t) line_starts; /* made when first needed */
    struct ResourceSection *resources;
    bool has_opaque_resource_uses; /* text that we do not read may name a resource */

    void (*report)(void *user, const Diagnostic *diagnostic);
    void *user;
    uint32_t error_count, error_limit;
    Map advice; /* the warnings and remarks so far */

    InternTable interned;
    Type *types[COMMON_TYPE_COUNT];
    Attr *unit;
    Attr *defaults[ATTR_DEFAULT_COUNT];
    bool has_aliases; /* some attribute or type prints under an alias */
    Map foreign_ops;
    Map symbol_tables;
    Map name_counts; /* see symbol_fresh_name */
    uint32_t verifier_mark;
};

/* The caller has zeroed the context and set its budget and source. */
void context_init(Context *context);

typedef struct Position {
    uint32_t line, column;
} Position;

Position context_position(Context *context, uint32_t offset);
