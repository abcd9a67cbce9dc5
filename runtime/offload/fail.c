#include "runtime/offload/fail.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "runtime/device/device.h"

void (*_Atomic acckiln_before_failing)(void);

void acckiln_fail(Site site, const char *format, ...)
{
    /* Only one thread may call exit. */
    static atomic_flag is_failing = ATOMIC_FLAG_INIT;
    static _Thread_local bool is_this_thread;
    if (is_this_thread)
        _exit(EXIT_FAILURE);
    while (atomic_flag_test_and_set(&is_failing))
        pause();
    is_this_thread = true;
    if (acckiln_before_failing)
        acckiln_before_failing();

    if (site.line)
        fprintf(stderr, "OpenACC error at %s:%d: ", site.name, site.line);
    else
        fprintf(stderr, "OpenACC error in %s: ", site.name);
    va_list args;
    va_start(args, format);
    vfprintf(stderr, format, args);
    va_end(args);
    fputc('\n', stderr);
    exit(EXIT_FAILURE); /* not abort: the Fortran runtime flushes its units at exit */
}

void acckiln_check(Site site, bool succeeded)
{
    if (!succeeded)
        acckiln_fail(site, "%s", acckiln_device_error());
}

void acckiln_out_of_memory(void)
{
    acckiln_fail((Site){"the runtime", 0}, "the host is out of memory");
}

static void *checked(void *memory)
{
    if (!memory)
        acckiln_out_of_memory();
    return memory;
}

void *acckiln_resize(void *items, size_t count, size_t item_size)
{
    return checked(reallocarray(items, count, item_size));
}

void *acckiln_new(size_t size)
{
    return checked(calloc(1, size));
}
