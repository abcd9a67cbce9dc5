/* What this machine's own tools say. A hit should start none, so what every job needs is kept. */
#pragma once

#include "client/flang/support.h"

/* Such as "22.1.8", from the signature that flang has left in the IR. */
const char *own_flang_release(Str ir);

/* Empty if this machine cannot build for GPUs. */
const char *own_ptxas_release(void);

/* Adds the arguments that spell out what these -march, -mcpu and -mtune mean on this machine.
 * Returns false if flang does not tell. */
bool add_own_processor(Words *arguments, const Words *options);

/* Adds NAME=VALUE for each of the `source_settings` that is set. */
void add_source_settings(Words *settings);

/* What `acckiln-flang -M -MP` prints for a job's arguments: a line for each included file. */
const char *own_include_rules(const Words *arguments);
