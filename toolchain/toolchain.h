/* Turns a kernel module (EMIT_KERNELS in core/compile.h) into PTX, cubins or an image for the
 * emulated device, by running LLVM's tools and ptxas in a sandbox. Any thread may call these. */
#pragma once

#include "toolchain/build.h"

typedef struct Toolchain Toolchain;

/* The strings must outlast the toolchain. Zeros ask for the defaults. */
typedef struct ToolchainOptions {
    /* By default $ACCKILN_PTXAS and $ACCKILN_LIBDEVICE, or else those of a CUDA toolkit. */
    const char *ptxas;
    const char *libdevice;
    const char *support; /* the folder of our own libraries; by default, that of this program */
    uint64_t memory;     /* bytes that one tool may allocate */
    uint64_t max_output; /* bytes that one tool may write */
} ToolchainOptions;

/* Succeeds where no tool is installed. NULL when memory has run out. */
Toolchain *toolchain_open(const ToolchainOptions *options);
void toolchain_close(Toolchain *toolchain);

/* The tools as they are now. This reads them the first time and after they change; otherwise it
 * costs a stat call for each file. */
ToolchainInfo toolchain_describe(Toolchain *toolchain);

/* Starts again if the tools change meanwhile. Leaves the identity of the result empty. */
BuildResult toolchain_build(Toolchain *toolchain, const BuildRequest *request);

/* The same, for a result that will be cached: it names the tools that made it. */
BuildResult toolchain_build_identified(Toolchain *toolchain, const BuildRequest *request);
