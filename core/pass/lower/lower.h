/* Rewrites OpenACC ops into plain code for one thread. These are the rewrites behind
 * acc-specialize-for-device and acc-specialize-for-host; any pass may apply them to any op. */
#pragma once

#include "core/pass/pass.h"

typedef enum AccRewrite {
    /* Inside device code: data clauses become their variables, directives go, and data and compute
     * regions are unwrapped. Loops and atomics stay. */
    REWRITE_FOR_DEVICE,
    /* Loops, atomics and private clauses that are in no compute construct. */
    REWRITE_ORPHANS,
    /* The same, with atomics that hold among the host's threads. */
    REWRITE_FOR_HOST,
    /* Everything. */
    REWRITE_FALLBACK,
    /* All but atomics, in a function that many threads run: see ThreadHooks. */
    REWRITE_FOR_THREADS,
    /* Nothing: how acc_fall_back_chosen treats the code around its ops. */
    REWRITE_NOTHING,
} AccRewrite;

/* Rewrites what `root` contains, or returns false after a located error. */
bool acc_rewrite_inside(Pass *pass, Op *root, AccRewrite rewrite);

/* Host fallback of just those ops in `root` that are keys of `chosen`: constructs and their entry
 * ops. The data regions and declarations around them count as they would in a full fallback. */
bool acc_fall_back_chosen(Pass *pass, Op *root, const Map *chosen);
