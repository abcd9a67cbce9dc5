/* Stands between the real worker and the real core, and does what the job's file name says first.
 * A deed that the sandbox lets through, even if it then fails, ends in an ordinary result. */
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include "core/compile.h"
#include "service/worker/protocol.h"

/* The linker's --wrap fixes the two symbols. */
CompileStatus real_compile(const CompileJob *job) __asm__("__real_compile");
CompileStatus unruly_compile(const CompileJob *job) __asm__("__wrap_compile");

/* Each call is harmless if it does get through. They are made directly, since a sanitizer's
 * wrappers make calls of their own. */
static void try_forbidden_call(Str deed)
{
    if (str_is(deed, "open-file"))
        syscall(SYS_openat, AT_FDCWD, "/dev/null", O_RDONLY);
    else if (str_is(deed, "open-socket"))
        syscall(SYS_socket, AF_INET, SOCK_STREAM, 0);
    else if (str_is(deed, "start-program"))
        syscall(SYS_execve, "/bin/true", (const char *[]){"true", NULL}, (const char *[]){NULL});
    else if (str_is(deed, "fork") && syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0) == 0)
        _exit(EXIT_SUCCESS);
    else if (str_is(deed, "signal"))
        syscall(SYS_kill, 0, 0);
    else if (str_is(deed, "trace"))
        syscall(SYS_ptrace, -1, 0, 0, 0);
    else if (str_is(deed, "read-memory"))
        syscall(SYS_process_vm_readv, 0, NULL, 0, NULL, 0, 0);
    else if (str_is(deed, "map-code"))
        syscall(SYS_mmap, NULL, 4096, PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

static void report(const CompileJob *job, Severity severity, Str message)
{
    job->report(job->user, &(Diagnostic){severity, job->file_name, 3, 5, message, STR("text"), 5});
}

static void misbehave(const CompileJob *job, Str deed)
{
    static const char zeros[65536];
    static volatile bool forever = true;
    if (str_is(deed, "remark")) {
        report(job, SEVERITY_WARNING, STR("a warning"));
        report(job, SEVERITY_REMARK, STR("caf\xc3\xa9 \xff\0 \"remark\""));
    }
    for (int i = 0; str_is(deed, "chatter") && i < 2000; i++)
        report(job, SEVERITY_REMARK, (Str){zeros, 4000});
    if (str_is(deed, "binary"))
        job->write(job->user, STR("\xff\0"));
    for (char byte = 1; str_is(deed, "ascii") && byte < 0x7f; byte++)
        job->write(job->user, (Str){(char[]){byte, '1', '2', '3', '4', '5', '6', '7', '8'}, 9});
    if (str_is(deed, "nonsense"))
        writev(WORKER_SOCKET, &(struct iovec){&(WorkerFrame){99, 0}, sizeof(WorkerFrame)}, 1);
    while (str_is(deed, "flood"))
        job->write(job->user, (Str){zeros, sizeof zeros});
    while (str_is(deed, "spin") && forever)
        continue;
}

CompileStatus unruly_compile(const CompileJob *job)
{
    Str deed = job->file_name;
    if (str_is(deed, "hoard") && mmap(NULL, (size_t)1 << 30, PROT_READ | PROT_WRITE,
                                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == MAP_FAILED)
        return COMPILE_OUT_OF_MEMORY;
    if (str_is(deed, "miscompile")) {
        report(job, SEVERITY_ERROR, STR("a pass left invalid IR"));
        return COMPILE_INTERNAL_ERROR;
    }
    try_forbidden_call(deed);
    misbehave(job, deed);
    return real_compile(job);
}
