/* In a construct with a clause on `x(k)%v`, flang makes that text mean the clause's variable from
 * then on: even after `k` has changed, or in a loop to which `x` or `k` is private. Where that can
 * happen, the code is made to work the address out again at each use. */
#pragma once

#include "core/ir/builder.h"
#include "core/memory/effects.h"

/* Kept between the clauses of a construct, so that it is walked once. */
typedef struct ComponentClauses {
    Arena *scratch;
    Analysis analysis;
    const Op *construct;
    Effects effects;
    Map copied; /* the names of variables whose private copies may hold other values */
} ComponentClauses;

/* Takes any entry op. */
void unbind_moving_component(Context *context, ComponentClauses *clauses, Op *entry);
