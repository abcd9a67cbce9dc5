/* What cJSON lacks: strict reading, and output that is valid UTF-8 whatever the text was. */
#pragma once

#include <cJSON.h>

#include "core/base/diagnostic.h"
#include "storage/blob.h"

enum {
    JSON_MAX_ERROR = 160
};

/* Reads an object of a few strings, numbers and booleans, or returns NULL with a message. A NUL
 * must follow `text`. */
cJSON *json_parse_flat_object(Str text, char error[static JSON_MAX_ERROR]);

bool is_valid_utf8(Str text);

/* Adds a string, with U+FFFD in place of NUL and of bytes that are not UTF-8. */
void json_add_text(cJSON *object, const char *name, Str text);

/* Appends UTF-8 text, quoted. Returns false when memory has run out. */
bool json_append_string(Blob *json, Str text);

/* Appends a string to the array, as `json_add_text` would write it. */
void json_append_text(cJSON *array, Str text);

/* Appends ASCII text to an array of strings, unless it is there. */
void json_append_once(cJSON *array, const char *text);

/* Appends an empty object to the array and returns it. */
cJSON *json_append_object(cJSON *array);

void json_append_diagnostic(cJSON *array, const Diagnostic *diagnostic);

/* Prints the value and a newline, and deletes the value. Returns NULL when memory has run out. */
Blob *json_finish(cJSON *value);
