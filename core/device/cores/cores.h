/* What the files of acc-lower-to-openmp share. Each gang is a thread of an omp.parallel, and its
 * workers and lanes are plain loops. Compiled code calls runtime/cores/team.h. */
#pragma once

#include "core/device/host/offload.h"
#include "core/pass/lower/lowering.h"

/* How a gang loop is dealt out: blocks of `size` iterations go round the gangs. */
typedef struct Deal {
    Value *total, *size, *gangs, *gang;
} Deal;

typedef struct Cores {
    ThreadHooks hooks; /* first, so that a hook can find the rest */
    Pass *pass;
    Offload offload;
    Map own_reductions; /* the clauses whose original belongs to one gang */
    Deal deal;          /* of the loop that was lowered last; all NULL if it has no gangs */
    Map costs;          /* a function, to the work of one call */
    OpList unfinished;  /* versions of gang routines that have yet to be lowered */
} Cores;

/* gangs.c */

ThreadHooks gang_hooks(void);
/* Readies the code that each gang runs, in an omp.parallel or a function, for those hooks. Returns
 * false after an error. */
bool prepare_gang_code(Cores *cores, Op *owner);

/* routines.c */

bool calls_bound_gang_routine(Context *context, Op *op);
/* Makes the op call the cores' version, if it calls a gang routine. */
void call_on_cores(Cores *cores, Op *op);
/* Lowers the gang routines that have been called, and those that other files may call. Returns
 * false after an error. */
bool lower_gang_routines(Cores *cores);

/* strides.c: takes gang code that has been lowered. */
void simplify_strides(Context *context, Arena *scratch, Op *owner);

/* updates.c: takes any op of gang code, before that is lowered. */
void loosen_update(Context *context, Op *op);

/* work.c: about how many operations the construct makes, as an i64 that is worked out before it. */
Value *emit_work(Cores *cores, Builder *builder, Op *construct);
