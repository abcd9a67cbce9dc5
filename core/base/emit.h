/* What a job is asked to produce. */
#pragma once

#include "core/base/str.h"

typedef enum Emit {
    EMIT_MODULE,
    /* The device code alone. Its first line tells the tools how to build it:
     * "// acckiln kernels: dialects=fir|memref linkage=whole|relocatable". A pipeline that
     * embeds device code gives no text at all if there is none. */
    EMIT_KERNELS,
    /* JSON. Its "kernels" each have a "name", and the "file", "line" and "column" of their
     * construct. */
    EMIT_MANIFEST,
    EMIT_KERNELS_AND_MANIFEST, /* with a NUL between them */
} Emit;

/* What the tools made of a module's EMIT_KERNELS. */
typedef struct DeviceImage {
    Str arch; /* "sm_90" for a cubin, "compute_90" for PTX, or "emu" */
    Str bytes;
} DeviceImage;
