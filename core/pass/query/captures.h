/* The variables from outside that a compute construct uses, and which of them section 2.6.2 of
 * OpenACC keeps from the host. Host fallback and acc-implicit-data both decide by this. */
#pragma once

#include "core/pass/query/visible_data.h"

typedef struct Capture {
    Value *variable; /* of a declared variable, its first result */
    VEC(Use *) uses; /* of any of its results */
    Value *clause;   /* the construct's operand for it, if it has one */

    bool accessed;    /* the code reads or writes it, and not only copies of it */
    bool needs_data;  /* and not only its bounds */
    bool is_model;    /* of a loop's private copy of it, or of a component */
    bool written;     /* other than by a reduction, or after it is a result */
    bool is_result;   /* an outermost loop has reduced it */
    bool reduced;     /* by a loop */
    bool privatized;  /* by the construct or a loop */
    bool do_variable; /* of a DO that has no directive */

    uint32_t open_reductions, open_privates; /* while the construct is walked */
} Capture;

typedef struct Captures {
    VEC(Capture *) list; /* in the order of first use */
    Map by_variable;
} Captures;

Captures captures_of(Arena *arena, Op *construct);

/* NULL if the construct does not use the value's variable. */
Capture *capture_find(const Captures *captures, Value *value);

/* Not an element or a component, which has a scalar's type but belongs to an aggregate. */
bool is_scalar_variable(const Value *value);

/* Whether the variable is a scalar with no visible clause that the construct may have a copy of:
 * any in a parallel or serial construct, and in kernels a DO variable. */
bool is_unshared_scalar(VisibleData *visible, const Op *construct, const Capture *capture);
