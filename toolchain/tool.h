/* Runs one tool in the sandbox, and judges whose fault a failure is. */
#pragma once

#include "toolchain/commands.h"
#include "toolchain/snapshot.h"

/* What the runs of one job share. */
typedef struct Session {
    const ToolchainOptions *options;
    const Snapshot *snapshot;
    const Deadline *deadline;
    BuildResult *result;
} Session;

/* Returns true, with `finished` to release, only if the tool succeeded. Else fails the result. */
bool tool_run(const Session *session, Command command, Str input, Finished *finished);
