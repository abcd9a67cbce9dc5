/* The way from a kernel module to its images:
 *
 *     FIR ------------------------------> flang -> PTX -> ptxas -> cubin
 *     memref -> mlir-opt -> mlir-translate -^  \-> image for the emulated device
 */
#pragma once

#include "toolchain/tool.h"

/* Fills in the session's result, or fails it. */
bool route_build(const Session *session, const BuildRequest *request);
