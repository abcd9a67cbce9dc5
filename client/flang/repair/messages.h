/* What the user gets to see of flang's work on a repaired source. */
#pragma once

#include "client/flang/repair/text.h"

/* Takes the made-up endings off the names in IR or in messages. */
void write_with_own_names(Str text, int file);

/* Whether flang has stopped at a fault or a gap of its own. */
bool has_failed_inside(const char *messages);
/* Whether flang has crashed without saying where. */
bool is_unlocated_crash(const char *messages);

/* Prints flang's messages, with the user's own lines and names. A failure inside flang becomes one
 * error that says what to write instead; `culprit` is where, if flang does not say. */
void print_messages(const char *messages, const Original *original, const char *input,
                    const Statement *culprit);
