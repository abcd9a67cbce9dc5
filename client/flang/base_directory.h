/* ACCKILN_BASE_DIR and -ffile-prefix-map, which keep a checkout's own path out of what is compiled,
 * here and on the service alike. Paths below the folder become relative to the working directory,
 * and flang is told another name for that. */
#pragma once

#include "client/flang/support.h"

/* For a driver's arguments. Returns whether they have changed. */
bool apply_base_directory(Words *arguments);

/* What flang takes its working directory to be. NULL if that has been deleted. */
const char *compiler_directory(void);
