#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/device/backend.h"

static _Thread_local char error[2048];

const char *acckiln_device_error(void)
{
    return error;
}

bool acckiln_device_fail(const char *format, ...)
{
    char text[sizeof error];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    memcpy(error, text, sizeof error);
    return false;
}

void *acckiln_zeroed(size_t size)
{
    void *memory = calloc(1, size);
    if (!memory)
        acckiln_device_fail("the host is out of memory");
    return memory;
}
