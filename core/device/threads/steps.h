/* The code that a group of several threads runs together, as a tree of steps. */
#pragma once

#include "core/device/threads/memory.h"

typedef enum GroupStepKind {
    STEP_PLAIN,   /* each thread does the same, unless it is left to the first */
    STEP_SPREAD,  /* threads do different things: a narrower scope, or a call of a parallel routine
                   */
    STEP_CONTROL, /* an op with other steps in its blocks, which all threads must enter */
} GroupStepKind;

/* The shared pools that code reads and writes. */
typedef struct Traffic {
    PoolSet reads, writes;
} Traffic;

/* By any thread, and by the group's first alone. */
typedef struct Activity {
    Traffic any, first;
} Activity;

typedef struct GroupStep {
    GroupStepKind kind;
    Group group;
    Op *first, *last;
    bool is_guarded; /* only the group's first thread runs it */
    bool calls_routine;
    Touches touches;               /* if it has no inner steps */
    VEC(struct GroupStep *) inner; /* the first step of each block */
    Activity activity;             /* of all that it contains */
    struct GroupStep *next;
} GroupStep;

/* Finds the function's steps, which of them are guarded, and which pools are shared. Returns false
 * after an error. */
bool plan_steps(Memory *memory, GroupStep **steps);

/* Whether the op can be run again to get its results. */
bool is_repeatable(const Op *op);

/* Builds the barriers and guards. Returns false after an error. */
bool emit_steps(Threads *threads, GroupStep *steps);
