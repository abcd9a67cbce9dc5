/* The names of functions that a device supplies itself: flang's runtime, libm and LLVM's
 * intrinsics. */
#pragma once

#include "core/base/str.h"

/* Whether device code can call this function of another file with no `routine` directive: one of
 * flang's runtime or of libm, or acc_on_device. device_legalize rewrites or refuses such calls. */
bool is_library_function(Str name);

/* What follows `_FortranA` in the name of an entry point of flang's runtime; otherwise empty. */
Str runtime_entry(Str callee);
/* Whether the entry point only computes a value. It reads the strings, and the descriptors that it
 * gets by value, and what it writes refers to none of them. */
bool entry_only_computes(Str entry);
/* Whether the entry point ends the program, as that of STOP does. */
bool entry_stops(Str entry);

/* A function of libm: `sinf` is "sin" in single precision, and `csin` is "sin" of a complex. */
typedef struct MathFunction {
    const char *name; /* NULL for any other function */
    const char *form; /* of a real one: `x` for each real parameter and `n` for each int */
    bool is_single, is_complex;
} MathFunction;

MathFunction math_function(Str callee);

/* An LLVM intrinsic such as `llvm.sin.f32` gives "sin"; any other name gives nothing. */
Str intrinsic_stem(Str callee);
