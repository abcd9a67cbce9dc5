/* The files of a source job, found without flang. This is a good guess, on which speed alone
 * depends: a result lists each path that flang tried and the job lacked, and counts only if none of
 * them exists here. */
#pragma once

#include "client/flang/statistics.h"
#include "storage/blob.h"
#include "storage/digest.h"

typedef struct JobInput {
    const char *path; /* as flang will spell it */
    Blob *contents;
    DigestText digest;
    bool is_asked_for; /* by the service */
} JobInput;

/* The caller sets the first five fields, and zeros the rest. */
typedef struct Inputs {
    const char *source;
    Words folders; /* of the search path, in order, with acckiln's own last */
    Words macros;  /* the values of -D */
    bool has_debug_information;
    bool needs_modules; /* preprocessing does not, and must not depend on which are built yet */

    JobInput *files;
    size_t count, scanned, bytes;
    bool names_own_folder; /* the result will, so the job must too */
    Fate fate;             /* with the detail: why the job cannot be sent */
    const char *detail;

    Words used, defined; /* names of module files */
    size_t modules_sought;
    bool has_hidden_name; /* of an included file */
} Inputs;

/* Adds the file, if it exists and is new, and all that it may lead to. Afterwards, check `detail`.
 */
void inputs_add(Inputs *inputs, const char *path);

/* Sets the fate and the detail, unless there are some already. */
void inputs_refuse(Inputs *inputs, Fate fate, const char *detail);

/* By its name. */
bool is_module_file(const char *path);

void inputs_free(Inputs *inputs);
