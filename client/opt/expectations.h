/* --verify-diagnostics: the `expected-error {{text}}` comments of a test, and their kin. */
#pragma once

#include "core/base/diagnostic.h"

typedef struct Expectation {
    Severity severity;
    uint32_t line;
    Str text;
    bool met;
} Expectation;

typedef struct Expectations {
    Expectation *items;
    size_t count;
} Expectations;

Expectations expectations_read(Str source, uint32_t first_line);

/* Whether the diagnostic was expected. A note need not be. */
bool expectations_match(Expectations *expectations, const Diagnostic *diagnostic);

/* Prints those that were not met, frees the list, and returns whether all were. */
bool expectations_finish(Expectations *expectations, Str file_name);
