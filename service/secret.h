/* Files that hold tokens and keys. Nothing of their text is ever logged. */
#pragma once

#include "storage/blob.h"

/* The file's bytes and a NUL that the size does not count. Logs why it fails. */
Blob *secret_read(const char *path);

/* Takes the next token from `*text`, or returns an empty one. Commas and white space divide tokens,
 * and `#` starts a comment. */
Str secret_next_token(Str *text);

/* Sets `*token` to a copy, to free, of the first token in the file or else in `text`, or to NULL if
 * both are NULL. Logs why it fails. */
bool secret_first_token(const char *path, const char *text, char **token);
