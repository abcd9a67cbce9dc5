/* One whole compilation by the service (toolchain/source_job.h). */
#pragma once

#include "client/flang/remote/connection.h"

/* `arguments` are those of flang's driver for one source, all known to toolchain/source_flags.h but
 * for `native`. Returns the exit status of acckiln-remote. */
int compile_job(Connection *connection, const char *const arguments[], bool wants_remarks);
