/* Leaves device code only what flang or mlir-opt, the device library and libdevice can supply. */
#pragma once

#include "core/pass/pass.h"

/* Takes a module of kernels, which has no OpenACC op. Returns false after a located error for what
 * no device can run, such as I/O. */
bool device_legalize(Pass *pass, Op *kernels);

/* Whether device code can call this function of another file with no `routine` directive: one of
 * flang's runtime or of libm. device_legalize rewrites or refuses such calls. */
bool is_library_function(Str name);
