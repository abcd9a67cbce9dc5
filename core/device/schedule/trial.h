/* A parallel loop that is built before an array statement, and may take its place. */
#pragma once

#include "core/device/arrays/expander.h"
#include "core/device/schedule/scheduler.h"

typedef struct Trial {
    Expander expander;
    Op *statement;
    Op *previous;   /* the last op before all that has been built */
    Op *loop;       /* NULL if the statement is not of a kind that makes one */
    Value *result;  /* of an intrinsic */
    OpList inlined; /* expressions, each after those that use it */
} Trial;

bool has_plain_operands(const Op *op);

Trial try_statement(Scheduler *scheduler, const Op *root, Op *statement);

/* Makes a parallel loop of the last nest that has been built. */
Op *loop_of_trial(const Trial *trial);

/* Erases the statement. */
void accept_trial(Trial *trial);
/* Erases all that was built. */
void abandon_trial(Trial *trial);
