/* The table in which device code finds the procedures that are bound to types of other files, and
 * which types they extend. */
#pragma once

#include <stdint.h>

/* The kernel module's pointer to it. A row with no type ends it. */
#define BINDING_TABLE_NAME "acckiln_binding_table"

typedef struct BindingRow {
    uint64_t type;  /* the host's address of its descriptor */
    uint64_t key;   /* an index among the type's bindings; or itself or a type that it extends */
    uint64_t value; /* the procedure's address on the device; or 1 */
} BindingRow;
