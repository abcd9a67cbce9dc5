/* What the steps of scheduling share. schedule.c lists them in order. */
#pragma once

#include "core/device/schedule/analysis/linear.h"
#include "core/device/schedule/loop_levels.h"
#include "core/pass/pass.h"
#include "core/pass/query/routines.h"

enum {
    /* Each loop is analyzed apart, so only this many that are inside each other are. */
    MOST_NESTED_LOOPS = 16,
    /* A loop with fewer trips would leave most of a warp idle. */
    FEW_TRIPS = 16,
};

typedef struct LoopDimension {
    const char *name; /* of the DO variable, or NULL */
    uint64_t weight;  /* see unit_stride_weight */
} LoopDimension;

/* What the IR does not say about a loop. */
typedef struct LoopNote {
    const char *statement; /* that it was made from; NULL for a loop of the source */
    const char *reason;    /* why it is sequential */
    const char *clauses;   /* that it was given */
    VEC(LoopDimension) dimensions;
    OpList absorbed;  /* the loops that were merged into it */
    bool shares_work; /* by a directive, so that gangs must not each run all of it */
    bool is_tiled, counts_tiles;
    bool stores_shared; /* other than by atomics and reductions */
    uint32_t trips;     /* FEW_TRIPS for that many or more, and if they are not known */

    /* What a parallel loop writes. "Private" is to a construct or loop around it. */
    bool writes_shared, writes_private_array;
    bool reuses_private_memory;  /* iterations may use the same elements */
    bool carries_private_scalar; /* it is neither a temporary nor a reduction */
    bool leaves_private_scalar;  /* as a result for later code */
} LoopNote;

typedef struct Remark {
    const Op *op;
    uint32_t number;
    const char *text;
} Remark;

typedef struct Scheduler {
    Pass *pass;
    Context *context;
    Op *module;
    Routines routines;
    Map recipes, callees;
    bool is_for_cores; /* and not for a GPU */

    /* For one function. */
    Arena *arena;
    Map notes;
    VEC(Remark) remarks;
    ScalarFlow flow;
    Map copy_owners, owner_flows; /* for the copies that `flow` is too old to know */

    Arena *brief; /* for one loop or statement */
} Scheduler;

LoopNote *loop_note(Scheduler *scheduler, Op *loop);

/* One whose results go in `brief`, which is emptied. */
Analysis begin_analysis(Scheduler *scheduler);
/* One whose results last for the function. */
Analysis lasting_analysis(Scheduler *scheduler);

static inline bool loop_is_parallel(const Op *op)
{
    return op_is(op, OP_ACC_LOOP) && op_attr(op, SLOT_independent);
}

/* Remarks are kept until a function is done, and then reported in the order of its text. */
PRINTF_LIKE(3) void remark(Scheduler *scheduler, const Op *op, const char *format, ...);
void report_remarks(Scheduler *scheduler);

/* The levels that the routine which the op calls may use; none for any other op. */
Levels called_levels(const Scheduler *scheduler, Op *op);

/* Makes one acc.loop of up to `depth` counted loops, each of which ends the one around it and has
 * bounds from outside the nest. Returns NULL if the first is none. */
Op *replace_counted_nest(Context *context, Op *counted, SlotName mode, uint32_t depth);

/* Marks the clauses that outlast their construct, and puts the exit ops of the others directly
 * after it. Folds `self` into `if`, and keeps implicit clauses from copying back what has not
 * changed. */
void simplify_constructs(Context *context, Arena *scratch, Op *module);

/* Gives an `unstructured` loop induction variables for up to `count` of the DO loops that it
 * applies to. A DO that can be left early keeps its branches, and so do those in it. */
void restore_loop_control(Scheduler *scheduler, Op *loop, int64_t count);

/* If a parallel loop holds little but another whose bounds it does not change, makes them one loop
 * with the induction variables of both. In `kernels` they may both name `gang`; otherwise neither
 * may name a level. */
bool merge_inner_loop(Scheduler *scheduler, Op *loop, bool in_kernels);

/* Whether the op is an assignment that may allocate its target, or give it another shape. */
bool may_change_shape(const Op *op);

/* Takes a construct that is in a block with nothing but its clauses. Puts code before those that
 * gives the allocatables that it assigns their shapes. */
void reallocate_on_host(Scheduler *scheduler, Op *construct);

/* In each step `root` is a compute construct or a specialized routine. */

/* Gives control of its own to each loop that can have it. Returns false after an error. */
bool prepare_loops(Scheduler *scheduler, Op *root);

/* Makes each DO variable private indeed, and stores its last value where code may read that. */
void settle_do_variables(Scheduler *scheduler, Op *root);

typedef struct ArrayStatement {
    Op *op;
    const char *name;
    const char *overlap; /* the array that it may read and write, if that is all that hinders it */
} ArrayStatement;

typedef VEC(ArrayStatement) Statements;

/* Turns array statements and reductions of arrays into loops. Returns those of `kernels` that it
 * cannot. */
Statements expand_array_syntax(Scheduler *scheduler, Op *root);

/* Makes each loop `seq` or `independent`, the latter with all the clauses that it needs and tiled.
 * Returns false after an error. */
bool decide_loops(Scheduler *scheduler, Op *root, Levels open);

/* Turns more of those statements into loops, and reports the rest. */
void buffer_array_assignments(Scheduler *scheduler, Op *root, Statements statements);

typedef enum GangUse {
    GANGS_BY_DIRECTIVES, /* as OpenACC has it for `parallel` and routines */
    GANGS_AS_WRITTEN,    /* the same, where loops may rely on how others are shared out */
    GANGS_FOR_SOLE_LOOP, /* the same, where one loop is all that there is */
    GANGS_FOR_NEST,      /* for the one outermost loop, whatever loops name */
    GANGS_UNUSED,
} GangUse;

typedef struct Launch {
    Op *construct;
    GangUse gangs;
} Launch;

typedef VEC(Launch) Launches;

/* Replaces a construct with the parallel and serial ones that are to run in its place. */
Launches split_construct(Scheduler *scheduler, Op *construct);

/* Names each loop's levels, and reports them. */
void assign_levels(Scheduler *scheduler, Op *root, Levels open, GangUse gangs);

/* Takes a construct whose loops have their levels. */
void warn_of_races(Scheduler *scheduler, Op *construct);

/* Such as "loop over 'j', 'i'". */
const char *loop_subject(Scheduler *scheduler, Op *loop);
