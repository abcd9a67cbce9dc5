/* Where a construct can be cut into launches, so that each parallel nest has all gangs to itself
 * and the end of a launch is the barrier between them. */
#pragma once

#include "core/device/schedule/host_values.h"

/* Ops that follow each other in a block. */
typedef struct Piece {
    Op *first, *last;
    bool is_nest; /* the last is a parallel loop, and all gangs may run the others */
} Piece;

typedef struct SplitPlan {
    HostView host;
    VEC(Piece) pieces;
    OpList
        hosted; /* the loops and conditions around pieces, which the host runs; outer ones first */
    Map steps;  /* the ops of the blocks that are cut */
    uint32_t nest_count;
} SplitPlan;

SplitPlan plan_split(Scheduler *scheduler, Op *construct);

/* Whether a later piece may make the op's results again. Otherwise they are scalars, or stay in
 * their piece. */
bool can_remake(const SplitPlan *plan, const Op *op);

/* Whether the op makes room for one scalar. */
bool is_scalar_slot(const Op *op);

/* Whether nothing has an effect but one parallel nest. */
bool is_sole_nest(const SplitPlan *plan);
