#pragma once

#include "client/flang/job.h"

/* Compiles a file that has OpenACC: flang's front end, the pipeline, flang's back end.
 * Returns the exit status. */
int compile_in_stages(const Job *job);

/* Only the last of them. Closes `ir`. */
int run_back_end(const Job *job, int ir);
