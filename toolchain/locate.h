/* Where the parts of the toolchain are on this machine. */
#pragma once

#include <limits.h>

#include "toolchain/toolchain.h"

typedef enum ToolPart {
    PART_FLANG,
    PART_MLIR_OPT,
    PART_MLIR_TRANSLATE,
    PART_PTXAS,
    PART_DRIVER, /* acckiln-flang, for source jobs */
    PROGRAM_COUNT,
    PART_LIBDEVICE = PROGRAM_COUNT,
    PART_GPU_LIBRARY,
    PART_EMU_LIBRARY,
    PART_DRIVER_CONFIGURATION,
    PART_VIEW,
    PART_CONFINE,
    PART_COUNT,
} ToolPart;

/* The names of their files. */
extern const char *const part_names[PART_COUNT];

/* Each is absolute and has no symbolic link in it, or is empty for a part that is missing. */
typedef struct Locations {
    char paths[PART_COUNT][PATH_MAX];
} Locations;

void locate_parts(const ToolchainOptions *options, Locations *locations);

/* What to tell someone who lacks the part. */
const char *part_advice(ToolPart part);
