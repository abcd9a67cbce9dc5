/* The data clauses that are visible at a point of a walk: those of the constructs around it, and
 * those of `declare` directives. */
#pragma once

#include "core/ir/op.h"

typedef struct VisibleData {
    Context *context;
    Map clauses;    /* a piece of storage, to the innermost clause on it */
    Map components; /* a piece of storage and a name, to what stands for that component */
    Map of_hosts;   /* the hosts read so far, and the names of their variables to declarations */
    VEC(struct HiddenClause {
        const void *storage;
        Value *clause;
    })
    hidden;
} VisibleData;

VisibleData visible_data_empty(Context *context, Arena *arena);

/* Takes in a construct's data clauses, or those of an acc.declare_enter or acc.declare_exit. An
 * operand that has been replaced by its variable still counts. */
void visible_data_note(VisibleData *visible, const Op *op);
/* Forgets what was noted since `hidden` had this count. */
void visible_data_restore(VisibleData *visible, uint32_t count);

typedef struct Mapping {
    OpCode access; /* the entry op with which a construct reaches the data; OP_UNKNOWN for none */
    Op *entry;     /* the clause, if it is on this very storage and not on more */
} Mapping;

/* What a visible clause says of the value, or of a variable that it is part of. */
Mapping visible_mapping(VisibleData *visible, Value *value);
