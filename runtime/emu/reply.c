#include "runtime/emu/reply.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "runtime/emu/protocol.h"

static void send_reply(EmuReply reply, const void *bytes)
{
    if (!acckiln_emu_send(EMU_SOCKET, &reply, sizeof reply, bytes, reply.size) || reply.is_fatal)
        _exit(EXIT_FAILURE);
}

void reply_value(uint64_t value)
{
    send_reply((EmuReply){.is_ok = true, .value = value}, NULL);
}

void reply_bytes(const void *bytes, size_t size)
{
    send_reply((EmuReply){.is_ok = true, .size = size}, bytes);
}

__attribute__((format(printf, 2, 0))) static void send_message(bool is_fatal, const char *format,
                                                               va_list arguments)
{
    char message[EMU_MAX_MESSAGE];
    vsnprintf(message, sizeof message, format, arguments);
    send_reply((EmuReply){.size = strlen(message), .is_fatal = is_fatal}, message);
}

void reply_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    send_message(false, format, arguments);
    va_end(arguments);
}

void reply_fatal(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    send_message(true, format, arguments);
    va_end(arguments);
    __builtin_unreachable();
}

void *allocate(size_t size)
{
    void *memory = malloc(size ? size : 1);
    if (!memory)
        reply_fatal("the emulated device is out of memory");
    return memory;
}
