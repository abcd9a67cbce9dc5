/* Leaves device code only what flang or mlir-opt, the device library and libdevice can supply. */
#pragma once

#include "core/pass/pass.h"
#include "core/pass/query/library_names.h"

/* Takes a module of kernels, which has no OpenACC op, and the module that they came from, which
 * describes their derived types. Returns false after a located error for what no device can run,
 * such as I/O. */
bool device_legalize(Pass *pass, Op *kernels, Op *host);

/* Whether the op, as it is before device_legalize, is likely to make its thread allocate from the
 * heap. */
bool device_uses_heap(Op *op);
