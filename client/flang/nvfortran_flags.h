/* Takes the flags of a build that was written for nvfortran or gfortran. */
#pragma once

#include "client/flang/support.h"

/* What they ask of acckiln rather than of flang. The last flag on a subject counts. */
typedef struct NvfortranChoices {
    enum {
        DEVICE_UNSAID,
        DEVICE_HOST,
        DEVICE_CORES,
        DEVICE_GPU,
        DEVICE_GPU_OR_CORES,
    } device;
    const char *architectures; /* the GPUs that were named, as for --offload-arch; or NULL */
    const char *max_registers; /* a number, or NULL */
    bool no_openacc, stdpar, remarks;
} NvfortranChoices;

/* Replaces each such flag with flang's, if it has any. Returns whether there were some. */
bool translate_nvfortran_flags(Words *arguments, NvfortranChoices *choices);
