/* Writes the files of a job's result where flang would have. */
#pragma once

#include "client/flang/support.h"

typedef struct Outputs {
    const char *name_in_job, *path; /* of the object or the like; "-" is the standard output */
    const char *rule;               /* the dependency file, or NULL */
    const char *module_folder;
} Outputs;

/* Takes no file but those. Returns NULL, or what has gone wrong. */
const char *outputs_write(const Outputs *outputs, Str result);
