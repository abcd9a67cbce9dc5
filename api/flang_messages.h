/* What flang prints, as the diagnostics of a reply. */
#pragma once

#include "api/json.h"

/* The source that a reply may quote. */
typedef struct QuotedSource {
    Str name, text;
} QuotedSource;

/* Appends to a JSON array. A message without a place is put at the start of the source. */
void flang_messages_read(cJSON *diagnostics, Str messages, const QuotedSource *source);

/* Gives each diagnostic that lies in the source its line of that. */
void flang_messages_quote(cJSON *diagnostics, const QuotedSource *source);
