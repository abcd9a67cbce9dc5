/* Messages for the operator, on standard error. */
#pragma once

#include <stdbool.h>

/* Writes one line. Control characters become spaces, so quoted text cannot forge another line. */
void log_line(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Logs and gives false, for functions that report failure that way. */
#define LOG_FAILURE(...) (log_line(__VA_ARGS__), false)
