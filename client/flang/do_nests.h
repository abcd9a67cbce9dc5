/* Tells where DO loops begin and end, in lines that have no comments and no continuations. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum {
    ANY_DEPTH = 0
};

/* Takes an opening parenthesis. Returns what follows its match, or the line's end. */
const char *past_parentheses(const char *at);

/* False if a statement stands between the first `depth` loops of the nest that the lines begin
 * with, before or after an inner one. ANY_DEPTH asks about all its loops. `lines` is ended by NULL.
 */
bool nest_is_tight(const char *const lines[], size_t depth);
