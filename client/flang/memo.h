/* What one compilation leaves for the next, in the user's cache folder. Losing any of it costs only
 * time, so failures are ignored. */
#pragma once

#include "client/flang/support.h"

/* Creates the folder. Empty, which names no file, if there can be none. */
const char *memo_path(const char *name);

/* The short text that was kept under this name and stamp, or NULL. */
const char *memo_get(const char *name, const char *stamp);
void memo_set(const char *name, const char *stamp, const char *text);

/* Longer texts, in a folder with a bounded number of files: another name may take the place of this
 * one. The text is empty if there is none. */
const char *memo_read(const char *folder, const char *name);
void memo_write(const char *folder, const char *name, Str text);
