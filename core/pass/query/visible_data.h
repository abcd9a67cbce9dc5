/* The data clauses that are visible at a point of a walk: those of the constructs around it, and
 * those of `declare` directives. */
#pragma once

#include "core/ir/op.h"

typedef struct VisibleClause {
    Value *value; /* the directive's operand; NULL once a `declare` has ended */
    const Op *holder;
    const void *storage;
    struct VisibleClause *outer; /* the one before it on the same storage */
} VisibleClause;

typedef struct VisibleData {
    Context *context;
    Map clauses;    /* a piece of storage, to the innermost clause on it */
    Map components; /* a piece of storage and a name, to what stands for that component */
    Map parts;      /* the same, for the components of a variable at any depth, and for none */
    Map of_hosts;   /* the hosts read so far, and the names of their variables to declarations */
    VEC(VisibleClause *) hidden; /* in the order in which they were noted */
} VisibleData;

VisibleData visible_data_empty(Context *context, Arena *arena);

/* Takes in a construct's data clauses, or those of an acc.declare_enter or acc.declare_exit. An
 * operand that has been replaced by its variable still counts. */
void visible_data_note(VisibleData *visible, const Op *op);
/* Forgets what was noted since `hidden` had this count. */
void visible_data_restore(VisibleData *visible, uint32_t count);

/* Visits the op and all in it, parents first, with their clauses noted; but not what is in compute
 * constructs. */
void visible_data_walk(VisibleData *visible, Op *op, void (*visit)(void *user, Op *op), void *user);

typedef struct VisibleMapping {
    OpCode access; /* the entry op with which a construct reaches the data; OP_UNKNOWN for none */
    Op *entry;     /* the clause, if it is on this very storage and not on more */
    const VisibleClause *clause; /* of that entry */
} VisibleMapping;

/* What a visible clause says of the value, or of a variable that it is part of. */
VisibleMapping visible_mapping(VisibleData *visible, Value *value);

/* Whether a clause is on a component of the variable, through any subscripts and pointers. With a
 * `name`, on or within a component of that name. */
bool visible_names_part(VisibleData *visible, Value *variable, const Attr *name);
/* Whether all of this very component of the record is sure to be present. */
bool visible_holds_component(VisibleData *visible, Value *record, const Attr *name);
