/* Which write each read of a scalar variable depends on.
 *
 * Ops are numbered in the order of the text. A read has a window, from the nearest write that is
 * sure to have run before it, to the read itself or the end of the outermost loop that holds the
 * read and not that write. Only writes in its window can give the read its value. */
#pragma once

#include "core/memory/effects.h"

typedef struct Span {
    uint32_t begin, end;
} Span;

typedef struct Write {
    Op *op;               /* NULL for the value that the variable starts with */
    Op *summit;           /* the op, or an `if` around it that defines the variable on both sides */
    struct Write *leader; /* one that runs whenever this does, in a block that ends after it */
    uint32_t index, position, loop_depth;
    const Span *window; /* of its last read, of which only the end counts */
    uint32_t reach;     /* the furthest end of a window that starts here or earlier */
} Write;

typedef struct Scalar {
    Place place;
    VEC(Write *) writes;
    Write *current;  /* the last that is sure to have run */
    AccessList uses; /* all accesses, if the flow is a loop's */
    bool is_exposed; /* the value that it starts with may be read */
    bool is_aliased; /* code takes its address */
    bool escapes;    /* code that is not seen here may read it */
    bool is_atomic;
} Scalar;

typedef struct ScalarFlow {
    VEC(Scalar *) list;
    Map by_root;
    Map spans;   /* each acc.loop's */
    Map sources; /* a load, to its Source */
} ScalarFlow;

/* Of the code inside `root`, as it runs once. */
ScalarFlow scalar_flow_of(Analysis *analysis, Op *root);

/* Whenever the write runs, this op defines the variable, and its block ends after the write. */
Op *covering_op(Write *write);

/* The value that the load is sure to give, or NULL. */
Value *forwarded_value(const ScalarFlow *flow, const Op *load);

/* Whether code may read what the variable holds when the loop ends. */
bool is_live_after(const ScalarFlow *flow, const Place *variable, const Op *loop);
