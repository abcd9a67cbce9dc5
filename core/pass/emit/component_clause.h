/* In a construct with a clause on `x(k)%v`, flang makes that text mean the clause's variable from
 * then on: even after `k` has changed, or in a loop to which `x` or `k` is private. Where that can
 * happen, the code is made to work the address out again at each use. */
#pragma once

#include "core/ir/builder.h"

/* Kept between the clauses of a construct, so that it is walked once. */
typedef struct ComponentClauses {
    Arena *scratch;
    /* Passing `k` to a procedure counts as changing it. The price is that the code needs all of
     * `x`, which only the host has for free. */
    bool calls_may_write;
    const Op *construct;
    Map assigned, privatized; /* the names of variables */
} ComponentClauses;

/* Takes any entry op. */
void unbind_moving_component(Context *context, ComponentClauses *clauses, Op *entry);
