/* Runs one tool in the sandbox, and judges whose fault a failure is. */
#pragma once

#include "toolchain/commands.h"
#include "toolchain/snapshot.h"
#include "toolchain/source_job.h"

enum {
    /* flang's driver makes two words of -DNAME, and adds its own. */
    JOB_MAX_WORDS = 2 * SOURCE_MAX_ARGUMENTS + 128,
    JOB_PARTS = 1U << PART_DRIVER | 1U << PART_DRIVER_CONFIGURATION | 1U << PART_VIEW |
                1U << PART_FLANG | 1U << PART_CONFINE,
};

/* What the runs of one job share. */
typedef struct Session {
    const ToolchainOptions *options;
    const Snapshot *snapshot;
    const Deadline *deadline;
    BuildResult *result;
} Session;

/* Returns true, with `finished` to release, only if the tool succeeded. Else fails the result. */
bool tool_run(const Session *session, Command command, Str input, Finished *finished);

/* The same for acckiln-flang, which also returns true if it has found errors in the source. `words`
 * is its environment, "--" and its command. */
bool tool_run_job(const Session *session, const char *const *words, Str order, Finished *finished);

/* Fails the result unless every part whose bit is set is there. */
bool tool_require(const Session *session, unsigned parts);
