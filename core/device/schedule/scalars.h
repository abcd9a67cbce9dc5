/* The private and reduction clauses that programs leave out: what it takes for a loop's iterations
 * not to race on the variables that it writes and shares with the code around it. */
#pragma once

#include "core/device/schedule/scheduler.h"

typedef enum Treatment {
    TREAT_AS_MEMORY,  /* nothing helps */
    TREAT_AS_FLAG,    /* it is not read, and each write is of the same value */
    TREAT_AS_SUM,     /* a reduction */
    TREAT_AS_DEAD,    /* private, and no later code reads it */
    TREAT_AS_OWN,     /* firstprivate to each thread, and no later code reads it */
    TREAT_AS_KEPT,    /* the same, and each gang or worker keeps a copy that has changed */
    TREAT_AS_FINAL,   /* the same, and the gang that has the last iteration writes its copy back */
    TREAT_AS_EACH,    /* private, and each iteration writes its copy back */
    TREAT_AS_LAST,    /* private, and the last iteration writes its copy back */
    TREAT_AS_CHANGED, /* private from the original's value, and changes are written back */
} Treatment;

typedef struct ScalarPlan {
    const Scalar *scalar;
    Treatment treatment;
    int64_t combiner; /* of a reduction */
    Value *original, *copy;
    bool has_several_types;
    bool is_pointed_at; /* maybe, by a pointer that the loop uses, which would miss a copy */
} ScalarPlan;

typedef struct ScalarPlans {
    VEC(ScalarPlan *) list;
    Map by_root;
} ScalarPlans;

/* `is_asserted` says that a directive, and not a proof, makes the loop parallel. */
ScalarPlans plan_scalars(Scheduler *scheduler, const Op *root, LoopView *view, bool is_asserted);

/* Whether the gang, worker or lane that meets a loop of `root` has the place to itself. */
bool is_private_outside(Context *context, const Op *root, const Place *place);

/* Whether code may read what a scalar holds after the loop. */
bool is_read_later(Scheduler *scheduler, const Place *variable, const Op *loop);

/* Gives the loop the clauses. The view no longer fits it then. */
void apply_scalar_plans(Scheduler *scheduler, LoopView *view, const ScalarPlans *plans);

/* Gives a worker or vector loop the reductions around it whose variables it changes. */
void inherit_reductions(Scheduler *scheduler, const Op *root, Op *loop);
