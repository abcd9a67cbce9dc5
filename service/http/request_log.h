/* One line of JSON for each request. A thread writes them in batches, so a slow reader never holds
 * up a request: when the buffer is full, lines are dropped and counted. */
#pragma once

#include "core/base/str.h"

typedef struct RequestLog RequestLog;

/* `path` is a file to append to, or "-" for standard output. Logs why it fails. */
RequestLog *request_log_open(const char *path);

/* Goes on in the file that is at the same `path` now. Logs why it fails. */
bool request_log_reopen(RequestLog *log, const char *path);

void request_log_add(RequestLog *log, Str line);

/* These accept NULL. */
uint64_t request_log_dropped(const RequestLog *log);
void request_log_close(RequestLog *log);
