/* Floats to and from decimal text, digit for digit as LLVM writes them. */
#pragma once

#include "core/ir/floats.h"

enum {
    FLOAT_MAX_TEXT = 64
};

/* Reads an unsigned literal of the form digits.digits[e[sign]digits]. A byte that cannot continue
 * it must follow. */
UnsignedWide float_read(const FloatFormat *format, Str literal, bool negative);

/* Writes decimal if that reads back exactly, here and in LLVM, and else the bits in hex. */
Str float_write(const FloatFormat *format, UnsignedWide bits, char text[FLOAT_MAX_TEXT],
                bool *is_hex);
