/* What must hold for any bytes at all. libFuzzer and the seeded mutation test both drive it. */
#pragma once

#include "core/base/str.h"

/* Compiles the text with the pipeline that `choice` picks, or with no pass for 0. Aborts unless the
 * text is rejected with an error, or gives a result that reads back and prints the same, in custom
 * and in generic form. Returns whether it compiled. */
bool check_property(Str text, unsigned choice);
