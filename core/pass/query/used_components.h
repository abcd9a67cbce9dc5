/* The allocatable and pointer components that a construct uses of a record, or of an array of them.
 * acc-implicit-data leaves them on the record's clause, so that they go to a device with it. */
#pragma once

#include "core/pass/query/captures.h"

/* On an entry op: an array with an item [NAME, ACTION, [ITEMS...]] for each component. ACTION is
 * "copy", "copyin", "attach" for what is used only if it is present, or "" for a record within the
 * record, which is there for its own items. */
#define ACC_COMPONENTS STR("acc.components")
/* A unit: what the construct changes is all behind those components, or in other clauses. */
#define ACC_UNCHANGED STR("acc.unchanged")

typedef struct UsedComponents {
    Attr *items; /* NULL if there are none */
    bool is_unchanged;
} UsedComponents;

/* The items for a variable of this type that only routines use, or NULL. */
Attr *attachable_components(Context *context, Arena *scratch, Type *type);

/* `has_calls` says that the construct may change what its own code does not. */
UsedComponents used_components(VisibleData *visible, Arena *scratch, const Capture *capture,
                               bool has_calls);
