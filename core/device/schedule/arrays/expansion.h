/* A loop that is built before an array statement, to take its place. */
#pragma once

#include "core/device/schedule/arrays/elements.h"

typedef struct Expansion {
    Analysis analysis;
    Op *statement, *loop;
    Op *previous; /* the last op before all that has been built */
    Builder outside, inside;
    Positions positions;
    Map copies;
    OpList copied, inlined; /* expressions */
} Expansion;

/* The loop is `independent`, and has no induction variable yet. */
Expansion begin_expansion(Scheduler *scheduler, Op *statement);

/* Erases the statement. */
void finish_expansion(Expansion *expansion);
/* Erases all that was built. */
void abandon_expansion(Expansion *expansion);

/* The steps return false if the statement is not of a kind that they handle. */

/* Gives the loop a variable for each dimension of the array, the first last. */
bool count_elements(Expansion *expansion, Value *array);

/* With no positions, both are scalars. */
bool assign_element(Expansion *expansion, Builder *builder, Value *source, Value *target);

/* Returns the array that an hlfir.assign writes, or NULL if that may have to be allocated. */
Value *emit_assigned_array(Expansion *expansion, const Op *root);

bool expand_where(Expansion *expansion);
bool expand_forall(Expansion *expansion);

/* Such as "SUM", for an op that reduces a whole array to a scalar; otherwise NULL. */
const char *reduction_name(const Op *op);
/* Leaves the result in a new variable, which is returned; or returns NULL. */
Value *expand_reduction(Expansion *expansion);
