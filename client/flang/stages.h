#pragma once

#include "client/flang/job.h"

/* Compiles a file that has OpenACC: flang's front end, the pipeline, flang's back end.
 * Returns the exit status. */
int compile_in_stages(const Job *job);
