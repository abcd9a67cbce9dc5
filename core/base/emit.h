/* What a job is asked to produce. */
#pragma once

#include "core/base/str.h"

typedef enum Emit {
    EMIT_MODULE,
    /* The device code alone. Its first line tells the tools how to build it:
     * "// acckiln kernels: dialects=fir|memref linkage=whole|relocatable". Beside a
     * manifest, or from a pipeline that embeds it, no device code gives no text at all. */
    EMIT_KERNELS,
    /* JSON. Its "kernels" each have a "name", and the "file", "line" and "column" of their
     * construct. */
    EMIT_MANIFEST,
    EMIT_KERNELS_AND_MANIFEST, /* with a NUL between them */
    /* For a pipeline that embeds device code: those two, a NUL, and the host's module without its
     * kernels. In that, one more NUL stands where the global IMAGE_TABLE_NAME is to be defined. The
     * kernels have no locations, which would tie their images to each edit of the host's code. */
    EMIT_OFFLOAD,
} Emit;

/* The images of a file's device code, laid out as runtime/offload/abi.h says. */
#define IMAGE_TABLE_NAME STR("acckiln_images")
