#include "service/log.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>

enum {
    MAX_LINE = 4096
};

void log_line(const char *format, ...)
{
    char line[MAX_LINE];
    va_list args;
    va_start(args, format);
    vsnprintf(line, sizeof line, format, args);
    va_end(args);
    for (char *at = line; *at; at++)
        if (iscntrl((unsigned char)*at))
            *at = ' ';
    fprintf(stderr, "acckiln: %s\n", line);
}
