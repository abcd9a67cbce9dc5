/* Finding and starting programs, for the tools' sandbox and for the workers'. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <sys/types.h>

enum {
    PROGRAM_STREAM_COUNT = 3
};

/* These return false with errno set. */

/* The folder that the running program lies in. */
bool program_own_folder(char folder[static PATH_MAX]);

/* Starts a program on these standard streams, with every signal as by default. It gets a process
 * group of its own, so that a terminal's Ctrl-C reaches only the server, which can then drain. */
bool program_start(const char *path, const char *const *arguments, const char *const *environment,
                   const int streams[static PROGRAM_STREAM_COUNT], pid_t *child);
