/* Turns a kernel or routine that has OpenACC loops into code that every thread runs.
 *
 * A loop deals its iterations out to the threads. Outside such loops the threads of a gang, or of
 * a worker, all run the same code on their own copies of its private scalars, which keeps their
 * control flow alike with no broadcast. Only what changes shared memory is left to the first of
 * them, between the barriers that it needs. */
#pragma once

#include "core/device/access.h"
#include "core/device/call_graph.h"
#include "core/device/program.h"

/* What the functions of one module share. */
typedef struct ThreadedModule {
    Pass *pass;
    Map levels;           /* of functions */
    Accesses accesses;    /* for the second step, in which no function changes what it does */
    CallGraph *calls;     /* made when first needed */
    int64_t routine_room; /* bytes of shared memory that routines may still take */
    uint32_t shared_count;
} ThreadedModule;

ThreadedModule threaded_module(Pass *pass);

/* What a routine is declared to be able to use; none for any other function. */
Levels declared_levels(const Op *function);
/* The levels that the loops in `function` use, with those of the routines that it calls. It must
 * have been asked before the function is lowered. */
Levels function_levels(ThreadedModule *module, Op *function);

/* Before the steps below: makes variables of the results and temporaries in calls of parallel
 * routines. Returns false after an error. */
bool expose_call_storage(Context *context, Arena *scratch, Op *module);

/* The first step, for every function: loops and clauses. `kernel` is NULL for a routine. */
struct Threads *threads_partition(ThreadedModule *module, Op *function, Kernel *kernel);
/* The second step only reads, so that each function sees what those that it calls really do. */
bool threads_analyze(struct Threads *threads);
/* The last: barriers, shared memory and atomics. */
bool threads_finish(struct Threads *threads);
