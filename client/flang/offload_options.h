/* The options for offloading. flang's driver does not know them, so they reach each of its jobs
 * through the environment. */
#pragma once

#include "client/flang/support.h"

/* Moves them from `arguments` to the environment, and translates nvfortran's flags. Returns whether
 * `arguments` has changed. */
bool take_offload_options(Words *arguments);
/* Those that shape the code, whether they came from the command or the environment. */
void add_offload_options(Words *options);

/* To a device or to the cores. */
bool is_offloading(void);
bool offloads_to_cores(void);
/* Those that need images, such as "sm_80,sm_90"; or NULL. */
const char *offload_architectures(void);
const char *pipeline_to_run(void);
/* False under -noacc: then directives are comments. */
bool wants_openacc(void);
bool wants_remarks(void);

/* acckiln-remote with all that these choose, for a whole compilation or for IR. */
Words remote_command(bool is_job);
