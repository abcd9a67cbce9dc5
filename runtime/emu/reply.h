/* Each request gets one of these. */
#pragma once

#include <stddef.h>
#include <stdint.h>

void reply_value(uint64_t value);
void reply_bytes(const void *bytes, size_t size);
__attribute__((format(printf, 1, 2))) void reply_error(const char *format, ...);
/* Ends the emulator. */
__attribute__((format(printf, 1, 2))) _Noreturn void reply_fatal(const char *format, ...);

/* malloc, or reply_fatal. */
void *allocate(size_t size);
