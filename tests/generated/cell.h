/* Draws cells that conform to OpenACC 3.3, and says what follows from the specification for each.
 */
#pragma once

#include <stdint.h>

#include "tests/generated/cross.h"

enum {
    MAX_DESCRIPTION = 400,
};

typedef struct Cell {
    const Storage *storage;
    const Type *type;
    const Shape *shape;
    const Mapping *mapping;
    const Clause *clause;
    const Construct *construct;
    const Nest *nest;
    const Use *use;
    const Route *route;
    const Queue *queue;
    const Condition *condition;
    char description[MAX_DESCRIPTION]; /* "storage=local type=real ..." */
} Cell;

/* Depends on nothing but its arguments and the tables. */
Cell cell_draw(uint64_t seed, uint64_t number);

/* Whether each gang has its own copy of the variable, by a clause or by default. */
bool cell_is_private(const Cell *cell);
/* Whether the variable ends with the value that it would have with no directives. */
bool cell_keeps_variable(const Cell *cell);
/* Whether the construct must work on a device copy that is complete before it starts. Then the
 * host's copy may be spoiled, which shows a kernel that reads the wrong one. */
bool cell_ignores_host_copy(const Cell *cell);
/* Whether an async construct takes the value at once, so that the host may change it. */
bool cell_captures_value(const Cell *cell);
