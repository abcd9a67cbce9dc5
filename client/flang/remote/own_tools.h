/* The releases of the tools that would build device code on this machine, such as "22.1.8". A cache
 * hit needs them, and should start no tool. */
#pragma once

#include "client/flang/support.h"

/* From the signature that flang has left in the IR. */
const char *own_flang_release(Str ir);

/* Empty if this machine cannot build for GPUs. */
const char *own_ptxas_release(void);

/* Adds the arguments that spell out what these -march, -mcpu and -mtune mean on this machine.
 * Returns false if flang does not tell. */
bool add_own_processor(Words *arguments, const Words *options);
