/* The last job for each name of a source, which tells why the next one missed. */
#pragma once

#include "client/flang/support.h"

/* Keeps the job and its parameters under that name. With `explains`, returns how they differ from
 * those before; otherwise NULL. */
const char *history_exchange(const char *name, Str job, char **parameters, bool explains);
