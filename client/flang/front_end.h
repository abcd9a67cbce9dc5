/* flang's front end, with the repairs of repair/. It starts only flang, reads only the job's
 * source, includes and modules, and writes no file but the module files. */
#pragma once

#include "client/flang/job.h"

/* Gives a file in memory with generic IR that has locations. Returns the exit status. Unless that
 * is 0, `*ir` is not set. */
int run_front_end(const Job *job, int *ir);

/* Whether the job's own options ask for the front end alone, as -emit-hlfir does. */
bool is_front_end_job(const Job *job);
int run_front_end_job(const Job *job);

/* Whether the source has plain Fortran that flang may refuse or mistranslate. */
bool has_faults_without_directives(const Job *job);
