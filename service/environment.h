/* The variables that no setting reads, and so would be ignored in silence. */
#pragma once

#include "service/http/config.h"

/* Warns of each ACCKILN_* variable that neither the command nor another part of acckiln knows. */
void environment_warn_of_unknown(const Subcommand *command);

/* The same for a server, which with no tokens serves whoever reaches it. If a variable shows that
 * it was meant to have some, this says so. If `--allow-anonymous` would then let everyone compile,
 * it sets `*exit_status` and returns false. */
bool environment_check(const Subcommand *command, const HttpConfig *config, int *exit_status);
