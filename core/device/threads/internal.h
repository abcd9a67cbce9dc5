/* What the files of this folder share. */
#pragma once

#include "core/device/call_graph.h"
#include "core/device/kernel.h"
#include "core/device/threads/levels.h"
#include "core/memory/calls.h"
#include "core/pass/lower/lowering.h"

enum {
    SEGMENT_COUNT = 6
};

/* What the functions of one module share. */
typedef struct ThreadedModule {
    Pass *pass;
    Analysis analysis; /* for the second step, in which no function changes what it does */
    bool halves_sums;  /* of complex atomics */
    CallGraph *calls;  /* made when first needed */
    Map launches; /* a kernel's name, to its launch, or to the host's module if it has several */
    /* The shared memory of routines: see placement.c. */
    Map seats; /* by stack slot */
    int64_t taken[SEGMENT_COUNT];
    uint32_t shared_count;
} ThreadedModule;

/* The threads that run a piece of code together, and share the storage that it makes. */
typedef enum Group {
    GROUP_THREAD,
    GROUP_WORKER,
    GROUP_GANG,
} Group;

/* A stretch of code that a narrower group runs than the code around it. */
typedef struct Scope {
    Group group;
} Scope;

/* A construct or loop, while it is lowered. */
typedef struct Frame {
    struct Frame *outer;
    Scope *scope;  /* its own if it narrows the group, or else the outer one's */
    Levels levels; /* that it partitions */
    Levels taken;  /* by it and those around it */
    Op *start;     /* marks where its code begins */
} Frame;

typedef struct Threads {
    ThreadHooks hooks; /* first, so that a Lowering leads here */
    Context *context;
    Arena *scratch;
    ThreadedModule *module;
    Op *function;
    Kernel *kernel;        /* NULL in a routine */
    Op *launch;            /* of a kernel that has just one */
    Parameters parameters; /* of a kernel */
    Levels levels;         /* that may have more than one member */
    bool is_alone;         /* its gangs have one thread */
    const Op *stretched;   /* see find_stretched_loop */
    Scope base;
    Frame *frame;

    Map scopes;      /* an op, to its scope if that is not its parent's */
    Map partitioned; /* the ops that such loops have become */
    bool synchronizes;

    struct Memory *memory;
    struct GroupStep *steps;
} Threads;

static inline Threads *threads_of(const Lowering *lowering)
{
    return (Threads *)lowering->threads;
}

/* calls.c: makes variables of the results and temporaries in calls of parallel routines. Returns
 * false after an error. */
bool expose_call_storage(Context *context, Arena *scratch, Op *module);
/* Makes automatic arrays of the temporaries of array assignments in `root`, which one thread runs,
 * so that they can have a workspace. */
void expose_overlaps(Analysis *analysis, Op *root);
/* The same in a kernel's vector loops, and for the rows that lanes copy for a call. */
void expose_lane_copies(Analysis *analysis, Op *kernel);

/* inline.c. `launches` is as in ThreadedModule. */
void inline_automatic_arrays(Context *context, Arena *scratch, Op *module, const Map *launches);

/* host_sizes.c. The host's variable whose device copy this argument of a launch leads to, or NULL.
 */
Value *mapped_variable(Value *argument);

/* staging.c: carries out the `cache` directives, and removes them. Returns false after an error. */
bool stage_arrays(Pass *pass, Analysis *analysis, Op *function);

/* recurrences.c */
void carry_recurrences(Analysis *analysis, Op *function);

/* loop.c */
bool partition_loop(Lowering *lowering, Op *loop);
/* The loop whose iterations may go to any gangs, or NULL. */
const Op *find_sole_gang_loop(Context *context, Op *function, const Kernel *kernel);
/* The loop whose gangs may take their turns in stretches, or NULL. */
const Op *find_stretched_loop(Context *context, Op *function, const Kernel *kernel);
/* LLVM and ptxas would each unroll a sequential loop, and take registers for all of its loads. */
void limit_unrolling(Context *context, Op *kernel);

/* reduction.c */
Value *begin_reduction(Lowering *lowering, Builder *builder, Cleanup *cleanup);

/* group.c. Sizes and numbers are i32. */
Value *emit_group_size(const Threads *threads, Builder *builder, Group group);
/* Which member of `outer` the thread's `inner` group is, and how many there are. */
typedef struct Share {
    Value *index, *count;
} Share;
Share emit_share(const Threads *threads, Builder *builder, Group outer, Group inner);
Value *emit_is_first(const Threads *threads, Builder *builder, Group outer, Group inner);
void emit_barrier(Threads *threads, Builder *builder, Group group);
/* Gives each part the value that the group's first thread has. */
void emit_broadcast(const Threads *threads, Builder *builder, Group group, Values parts);
/* Combines a value of each `inner` group, and gives all threads of `outer` the same result. */
typedef Value *Combine(Builder *builder, void *user, Value *left, Value *right);
Value *emit_reduce(const Threads *threads, Builder *builder, Group outer, Group inner, Value *value,
                   Combine *combine, void *user);
/* Whether the op is one of the calls that these make, which a whole group must reach. */
bool is_group_call(const Op *op);

/* atomic.c: replaces an atomic on memory that several threads reach, and may leave a plain one.
 * `may_be_own` says that the address may also be in the thread's own stack. */
bool make_atomic(Threads *threads, Op *atomic, bool may_be_own);
/* The halves of a complex sum are two sums, which need no lock. `code` adds or subtracts. */
void emit_halved_sum(Builder *builder, Value *address, Value *term, OpCode code, Op *updates[2]);
/* Whether no atomic in the module, or in a routine that it calls, could see half of such a sum. */
bool can_halve_sums(Op *module);
