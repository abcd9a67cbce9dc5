/* Has the service do whole compilations, before any flang has started. */
#pragma once

#include "client/flang/command_line.h"

/* Runs flang's driver, and returns its status or becomes it. */
typedef int LocalDriver(const Words *arguments);

/* Returns false if the caller must carry out the command itself. Otherwise it is done: each source
 * by the service or else by `local`, and then the link, if there is one. */
bool compile_on_service(const CommandLine *command, LocalDriver *local, int *status);
