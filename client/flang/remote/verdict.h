/* What the replies for IR and for whole compilations have in common. */
#pragma once

#include "client/flang/remote/connection.h"

/* Prints a JSON array of them, with the remarks only if they are wanted. Returns whether it has
 * printed any. */
bool print_diagnostics(const cJSON *list, bool wants_remarks);

/* Whether this machine has the tools for the request's architectures. */
bool can_build_here(char **parameters);

/* Why the images in the last reply may differ from this machine's, or NULL. `own_flang` is a
 * release. */
const char *other_tools(const Connection *connection, const char *own_flang);
