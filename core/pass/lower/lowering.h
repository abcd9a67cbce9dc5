/* What the files of this folder share. One walk visits parents first, so by the time it reaches a
 * construct, the clauses of those around it have become plain variables.
 *
 * Calls go one way: from walk.c to the rewrites, and from all of them to lowering.c. */
#pragma once

#include "core/dialect/acc/acc.h"
#include "core/pass/emit/component_clause.h"
#include "core/pass/flow/lost_sums.h"
#include "core/pass/lower/lower.h"
#include "core/pass/query/fortran.h"
#include "core/pass/query/visible_data.h"

typedef struct Lowering Lowering;
typedef struct Cleanup Cleanup;

/* What code for many threads leaves to its caller. Under REWRITE_FOR_THREADS stack slots stay where
 * they are made, since their place tells which threads own them. */
typedef struct ThreadHooks {
    /* Before the code of a construct's clauses is built, and after that of their cleanups. They may
     * be NULL. */
    void (*enter)(Lowering *lowering, Op *construct);
    void (*leave)(Lowering *lowering, Op *construct);
    /* Returns what a reduction clause's result becomes, or NULL after an error. */
    Value *(*reduce)(Lowering *lowering, Builder *builder, Cleanup *cleanup);
    bool (*replace_loop)(Lowering *lowering, Op *loop);
} ThreadHooks;

struct Lowering {
    Context *context;
    Arena *scratch;
    AccRewrite rewrite;
    const Map *chosen;    /* for REWRITE_NOTHING */
    ThreadHooks *threads; /* NULL if only one thread sees the storage */
    Block *frame;         /* where stack slots of constant size go, so that no loop repeats them */
    uint32_t depth;       /* of regions, once the loops around have been built */

    Map copies; /* a variable, to its private copy in the constructs being walked */
    VEC(Value *) copied;
    Map redeclared;  /* declarations of the results of clauses */
    Map has_threads; /* a construct, to whether the host has several when it starts */
    VisibleData visible;
    ComponentClauses components;
    LostSums sums;
    OpList leftovers; /* clauses and bounds, to go once their constructs have */
};

/* What must happen when a construct ends, for one of its variables. */
struct Cleanup {
    void (*run)(Lowering *lowering, Builder *builder, const Cleanup *cleanup);
    Op *entry, *recipe;
    Variable variable;
    Value *copy, *memory;
    void *state; /* for `run` alone */
};

typedef VEC(Cleanup) Cleanups;

/* lowering.c */
/* The private copy that stands for a variable here, or the variable. */
Value *current_copy(const Lowering *lowering, Value *value);
/* Makes uses of `variable` in the rest of the current construct use `copy`. */
void bind_copy(Lowering *lowering, Value *variable, Value *copy);
/* Replaces a clause's result: inside `within`, or everywhere if that is NULL. */
void replace_entry(Lowering *lowering, Op *entry, Value *replacement, const Op *within);
/* Moves an op to the frame if it is a stack slot of constant size. */
void hoist_stack_slot(Lowering *lowering, Op *op);
/* Whether storage for the variable is small enough for the stack. */
bool fits_on_stack(const Variable *variable);
/* "'a(1:n)'", or "a variable". */
const char *entry_name(Lowering *lowering, const Op *entry);

/* walk.c */
bool acc_rewrite_for_threads(Pass *pass, Op *function, ThreadHooks *hooks);
/* Host fallback for code that each of the host's threads runs: of the ops in `chosen`, as in
 * acc_fall_back_chosen, or of all if that is NULL. */
bool acc_fall_back_in_threads(Pass *pass, Op *root, const Map *chosen, ThreadHooks *hooks);

/* clauses.c: the builder is before the construct. */
bool lower_private_clauses(Lowering *lowering, Builder *builder, Op *construct, Cleanups *cleanups);
void privatize_implicit_scalars(Lowering *lowering, Builder *builder, Op *construct);

/* Whether the copies of a private, firstprivate or reduction clause depend on the original's value.
 */
bool clause_reads_original(Context *context, Op *entry);
/* Whether a Fortran variable can have storage of its own. If not, reports why. */
bool check_copyable(Lowering *lowering, const Cleanup *cleanup);
/* Makes `storage` stand for the clause's variable, and returns what its result becomes. */
Value *adopt_copy(Lowering *lowering, Builder *builder, const Cleanup *cleanup, Value *storage);

/* recipe.c. These return NULL or false after an error. */
Value *private_from_recipe(Lowering *lowering, Builder *builder, Cleanup *cleanup);
void destroy_copy(Lowering *lowering, Builder *builder, const Cleanup *cleanup);
/* Copies a region of the recipe into the code. With `result`, it must yield one value. */
bool run_recipe_region(Lowering *lowering, Builder *builder, const Cleanup *cleanup, SlotName slot,
                       Values variables, Value **result);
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

/* loop.c */
bool replace_loop(Lowering *lowering, Op *loop);

/* host_threads.c */
/* Whether other threads may be running beside the op. NULL unless it is the host's, in Fortran. */
Value *emit_has_threads(Lowering *lowering, Op *op);
/* Takes the program's one lock if the condition holds and the thread lacks it. Returns whether it
 * did. */
Value *emit_lock(Builder *builder, Value *condition);
void emit_unlock(Builder *builder, Value *has_locked);
/* Makes an atomic's plain form safe among those threads. Returns a copy of it that must get its
 * plain form too, or NULL. */
Op *guard_atomic(Lowering *lowering, Op *atomic);

/* shared_section.c: returns what the clause's result becomes. */
Value *share_around_section(Lowering *lowering, Builder *builder, Op *construct, Cleanup *cleanup);

/* runtime.c: builds what an acc.set must still do, before it. */
bool keep_default_async(Lowering *lowering, Op *set);
/* Makes a cf.assert of a Fortran file report as a runtime error does. */
void replace_assertion(Lowering *lowering, Op *assertion);

/* atomic.c */
bool replace_atomic(Lowering *lowering, Op *atomic);
