/* What the files of this folder share. One walk visits parents first, so by the time it reaches a
 * construct, the clauses of those around it have become plain variables. */
#pragma once

#include "core/dialect/acc/acc.h"
#include "core/pass/lower/lower.h"
#include "core/pass/query/fortran.h"
#include "core/pass/query/visible_data.h"

typedef struct Lowering {
    Context *context;
    Arena *scratch;
    AccRewrite rewrite;
    const Map *chosen; /* for REWRITE_NOTHING */
    Block *frame;      /* where stack slots of constant size go, so that no loop repeats them */
    uint32_t depth;    /* of regions, once the loops around have been built */

    Map copies; /* a variable, to its private copy in the constructs being walked */
    VEC(Value *) copied;
    Map redeclared; /* declarations of the results of clauses */
    VisibleData visible;
    OpList leftovers; /* clauses and bounds, to go once their constructs have */
} Lowering;

/* What must happen when a construct ends, for one of its variables. */
typedef struct Cleanup {
    void (*run)(Lowering *lowering, Builder *builder, const struct Cleanup *cleanup);
    Op *entry, *recipe;
    Variable variable;
    Value *copy, *memory;
} Cleanup;

typedef VEC(Cleanup) Cleanups;

/* walk.c */
/* The private copy that stands for a variable here, or the variable. */
Value *current_copy(const Lowering *lowering, Value *value);
/* Makes uses of `variable` in the rest of the current construct use `copy`. */
void bind_copy(Lowering *lowering, Value *variable, Value *copy);
/* Replaces a clause's result: inside `within`, or everywhere if that is NULL. */
void replace_entry(Lowering *lowering, Op *entry, Value *replacement, const Op *within);
/* Moves an op to the frame if it is a stack slot of constant size. */
void hoist_stack_slot(Lowering *lowering, Op *op);

/* clauses.c: the builder is before the construct. */
bool lower_private_clauses(Lowering *lowering, Builder *builder, Op *construct, Cleanups *cleanups);
/* "'a(1:n)'", or "a variable". */
const char *entry_name(Lowering *lowering, const Op *entry);

/* implicit_scalars.c */
void privatize_implicit_scalars(Lowering *lowering, Builder *builder, Op *construct);

/* recipe.c. These return NULL or false after an error. */
Value *private_from_recipe(Lowering *lowering, Builder *builder, Cleanup *cleanup);
/* Takes an acc.get_lowerbound or its kin, and leaves it if its bounds are not in sight. */
void fold_bounds_query(Lowering *lowering, Op *query);

/* fortran_copy.c */
/* Storage of its own for the variable; `entry` may be NULL. */
Value *emit_fortran_copy(Lowering *lowering, Builder *builder, Cleanup *cleanup, bool initialize);
/* Declares the variable again on other storage, binds that, and returns the new declaration. */
Op *bind_fortran_copy(Lowering *lowering, Builder *builder, const Variable *variable,
                      Value *storage);

/* snapshot.c: saves a variable's value and lets the construct work on the variable itself. */
void begin_snapshot(Lowering *lowering, Builder *builder, Cleanup *cleanup);
/* Whether storage for the variable is small enough for the stack. */
bool fits_on_stack(const Variable *variable);

/* loop.c */
bool replace_loop(Lowering *lowering, Op *loop);

/* runtime.c: builds what an acc.set must still do, before it. */
bool keep_default_async(Lowering *lowering, Op *set);

/* atomic.c */
bool replace_atomic(Lowering *lowering, Op *atomic);
