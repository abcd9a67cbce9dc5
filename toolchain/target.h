/* The names of what can be built. Only a name that parses reaches a tool's command line. */
#pragma once

#include "toolchain/build.h"

typedef enum TargetKind {
    TARGET_EMU,
    TARGET_PTX,
    TARGET_CUBIN,
} TargetKind;

typedef struct Target {
    TargetKind kind;
    unsigned capability;                   /* 90 for sm_90 and compute_90; 0 for emu */
    char architecture[TOOLCHAIN_MAX_NAME]; /* "sm_90" for both of those, or "emu" */
} Target;

bool target_parse(Str name, Target *target);

/* Fails the result if a name is malformed, or there are none or too many. It leaves
 * `targets` alone for a source job. */
bool targets_parse(const BuildRequest *request, Target targets[static BUILD_MAX_TARGETS],
                   BuildResult *result);
