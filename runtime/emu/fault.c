/* The handler formats text, which is not safe after any signal. But these come from a kernel's own
 * instructions or from memcpy, and the process ends. */
#include "runtime/emu/fault.h"

#include <signal.h>
#include <stdio.h>

#include "runtime/emu/gang.h"
#include "runtime/emu/reply.h"

enum {
    NULL_PAGES = 64 << 10,
};

static _Noreturn void report_access(const siginfo_t *info)
{
    uintptr_t address = (uintptr_t)info->si_addr;
    if (!gang_is_running())
        reply_fatal("a copy names %p, which is not an address on the device", info->si_addr);
    if (info->si_code == SI_KERNEL)
        gang_fail("used a wild address, perhaps from device memory that was never set");
    gang_check_overflow(info->si_addr);
    if (address < NULL_PAGES)
        gang_fail("used a null pointer");
    if (address - EMU_MEMORY_START < EMU_MEMORY_SPAN)
        gang_fail("used %p, which is outside every allocation on the device", info->si_addr);
    gang_fail("used %p, which is not device memory: a host address, perhaps, of data that was not "
              "copied or attached",
              info->si_addr);
}

static void report(int signal, siginfo_t *info, void *context)
{
    (void)context;
    fflush(stdout); /* a GPU prints what its threads wrote before they failed */
    if (signal == SIGSEGV || signal == SIGBUS || !gang_is_running())
        report_access(info);
    if (signal == SIGFPE)
        gang_fail("divided an integer by zero, or overflowed in a division");
    if (signal == SIGABRT)
        gang_fail("damaged the device's heap");
    gang_fail("stopped");
}

void catch_faults(void)
{
    static char stack[256 << 10];
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);

    static const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};
    struct sigaction action = {.sa_sigaction = report, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++)
        sigaction(signals[i], &action, NULL);
}
