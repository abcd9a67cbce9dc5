#include "runtime/host/check.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "runtime/include/openacc.h"

void acckiln_fail(const char *routine, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    fprintf(stderr, "OpenACC error in %s: ", routine);
    vfprintf(stderr, format, args);
    fputc('\n', stderr);
    va_end(args);
    exit(EXIT_FAILURE); /* not abort: the Fortran runtime flushes its units at exit */
}

void acckiln_check_queue(const char *routine, int queue)
{
    acckiln_check_current_device(routine);
    if (queue < acc_async_default)
        acckiln_fail(routine, "%d is not a valid async value", queue);
}

void acckiln_check_data(const char *routine, const void *data, size_t bytes)
{
    acckiln_check_current_device(routine);
    if (!data && bytes)
        acckiln_fail(routine, "null pointer to %zu bytes", bytes);
}
