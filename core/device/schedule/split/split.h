/* The state of a split that is being carried out. */
#pragma once

#include "core/device/schedule/split/plan.h"

typedef struct Split {
    SplitPlan *plan;
    Scheduler *scheduler;
    Context *context;
    Op *construct;
    bool is_fortran;
    ValueList held;   /* the clauses of the acc.data */
    ValueList passed; /* the clauses that only the parts are to have */
    ValueList slots;  /* those held that are new */
    Map clauses;      /* the result of each clause, to `held` or `passed` */
    Map sections;     /* a variable, to a ValueList of the held clauses on sections of it */
    Map part_of;      /* each op of a piece, to its construct */
    Map spills;       /* a value, to its slot */
    Launches launches;
} Split;

void add_split_clause(Split *split, ValueList *list, Value *result);

/* Replaces a private scalar with one that lasts on the device. */
void move_to_slot(Split *split, Value *variable);
/* The same for the copy of a firstprivate clause. */
void move_to_filled_slot(Split *split, Value *copy);

/* Gives a scalar value of another part, which stores it on the device. */
Value *emit_reload(Split *split, Builder *builder, Value *value);

/* Builds device code that stores a scalar value for the host, and returns the host's variable. */
Value *emit_send(Split *split, Builder *builder, Value *value);
Value *emit_receive(Builder *builder, Value *variable, Type *type);

/* Makes a loop or a condition the host's. */
void run_on_host(Split *split, Op *op);
