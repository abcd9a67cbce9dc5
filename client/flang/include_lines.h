/* Finds INCLUDE lines and #include directives without flang. It knows no conditionals and no form
 * of source, and errs towards finding one. */
#pragma once

#include "core/base/str.h"

typedef enum Inclusion {
    INCLUDES_NOTHING,
    INCLUDES_NAME,
    INCLUDES_UNKNOWN, /* a macro or a continuation line hides the name */
} Inclusion;

Inclusion read_include_line(Str line, Str *name);

/* Takes the word, which is in lower case, and the blanks that fixed form allows anywhere in it. */
bool consume_word(Str *line, const char *word);
