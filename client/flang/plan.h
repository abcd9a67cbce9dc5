/* flang's driver takes 25 ms to load, only to turn its command line into that of -fc1. For the
 * flags of toolchain/source_flags.h the outcome depends on nothing else, so it is asked once and
 * the answer is kept, as the service keeps its own plans. */
#pragma once

#include "client/flang/support.h"

/* Gives the arguments of the one job that `driver`, which is flang and its configuration, would run
 * for `arguments`. Returns false if it must run itself, having more to do or something to say. */
bool plan_job(const Words *driver, const Words *arguments, Words *job);

/* What adds to flang's command line on this machine, in words; or NULL. */
const char *hidden_options(void);
