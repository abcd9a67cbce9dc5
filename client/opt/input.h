/* Reads a whole file in the form that the core takes. */
#pragma once

#include "core/base/str.h"

/* Reads `path`, or standard input for "-". The text is followed by the core's padding, lasts until
 * the process ends, and survives a write to `output`. Sets errno on failure. */
bool input_read(const char *path, const char *output, Str *text);
