/* STOP, ERROR STOP and runtime errors. A kernel cannot end the program, so each prints its message
 * and fails the launch. */
#include "runtime/kernel/fortran/fortran.h"

#ifdef __NVPTX__
int vprintf(const char *format, const void *arguments);
#else
int dprintf(int file, const char *format, ...);
#endif

/* The format takes two strings, and may go on to take the number. */
__attribute__((noinline, cold)) static _Noreturn void
print_and_trap(const char *format, const char *first, const char *second, int32_t number)
{
#ifdef __NVPTX__
    struct {
        const char *first, *second;
        int32_t number;
    } arguments = {first, second, number};
    vprintf(format, &arguments);
#else
    dprintf(2, format, first, second, number);
#endif
    __builtin_trap();
}

static const char *stop_keyword(bool is_error)
{
    return is_error ? "ERROR STOP" : "STOP";
}

void acckiln_fail(const char *message)
{
    print_and_trap("%s in device code: %s\n", "Fortran runtime error", message, 0);
}

void acckiln_require_memory(const void *address)
{
    if (!address)
        acckiln_fail("the device's heap is full");
}

_Noreturn void ENTRY(StopStatement)(int32_t code, bool is_error, bool is_quiet)
{
    print_and_trap(is_quiet ? ""
                   : code   ? "%s%s: code %d\n"
                            : "%s%s\n",
                   stop_keyword(is_error), " in device code", code);
}

__attribute__((noinline, cold)) _Noreturn void
ENTRY(StopStatementText)(const char *text, size_t size, bool is_error, bool is_quiet)
{
    /* CUDA's printf takes no precision from its arguments. */
    char message[200];
    size = size < sizeof message ? size : sizeof message - 1;
    __builtin_memcpy(message, text, size);
    message[size] = 0;
    print_and_trap(is_quiet ? "" : "%s in device code: %s\n", stop_keyword(is_error), message, 0);
}

_Noreturn void ENTRY(Exit)(int32_t status)
{
    print_and_trap("%s%s: code %d\n", "EXIT", " in device code", status);
}

_Noreturn void ENTRY(Abort)(void)
{
    print_and_trap("%s%s\n", "ABORT", " in device code", 0);
}

_Noreturn void ENTRY(ReportFatalUserError)(const char *message, POSITION)
{
    acckiln_fail(message);
}

void acckiln_assert(int32_t holds, const char *message)
{
    if (!holds)
        acckiln_fail(message);
}
