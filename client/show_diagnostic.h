/* Prints a diagnostic to standard error as compilers do: the place and message, the source line,
 * and a caret. Control characters from the input are not passed to the terminal. */
#pragma once

#include "core/base/diagnostic.h"

void show_diagnostic(const Diagnostic *diagnostic);
