#pragma once

#include "client/flang/job.h"

/* Runs flang's front end, and puts right what only the source can tell. Returns the exit status.
 * Unless that is 0, `*ir` is not set. */
int run_front_end(const Job *job, int *ir);
