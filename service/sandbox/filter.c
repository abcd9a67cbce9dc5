#include "service/sandbox/filter.h"

#include <errno.h>
#include <seccomp.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/base/str.h"
#include "service/log.h"

typedef struct Rule {
    int call;
    unsigned condition_count;
    struct scmp_arg_cmp conditions[2];
} Rule;

/* clang-format off */
#define ANY_USE 0, {{0}}
#define ON_DESCRIPTOR(number) 1, {{0, SCMP_CMP_EQ, (number), 0}}
#define NOT_EXECUTABLE {2, SCMP_CMP_MASKED_EQ, PROT_EXEC, 0}
#define ANONYMOUS {3, SCMP_CMP_MASKED_EQ, MAP_ANONYMOUS | MAP_SHARED, MAP_ANONYMOUS}
/* clang-format on */

/* Any other call kills the worker, and so does a call through another architecture's numbers. */
static const Rule allowed[] = {
    {SCMP_SYS(read), ON_DESCRIPTOR(WORKER_SOCKET)},
    {SCMP_SYS(writev), ON_DESCRIPTOR(WORKER_SOCKET)},
    {SCMP_SYS(write), ON_DESCRIPTOR(STDERR_FILENO)},
    {SCMP_SYS(mmap), 2, {NOT_EXECUTABLE, ANONYMOUS}},
    {SCMP_SYS(mprotect), 1, {NOT_EXECUTABLE}},
    /* Advice from MADV_HWPOISON up acts on physical pages. */
    {SCMP_SYS(madvise), 1, {{2, SCMP_CMP_LT, MADV_HWPOISON, 0}}},
    {SCMP_SYS(munmap), ANY_USE},
    {SCMP_SYS(mremap), ANY_USE},
    {SCMP_SYS(brk), ANY_USE},
    {SCMP_SYS(exit_group), ANY_USE},
    {SCMP_SYS(restart_syscall), ANY_USE},
    {SCMP_SYS(sysinfo), ANY_USE},   /* qsort asks how much memory there is */
    {SCMP_SYS(getrandom), ANY_USE}, /* malloc seeds its checks */
#ifdef __SANITIZE_ADDRESS__
    {SCMP_SYS(sigaltstack), ANY_USE}, /* asked before each longjmp and exit */
#endif
};

static int export_filter(scmp_filter_ctx filter, ZygoteSetup *setup)
{
    int file = memfd_create("filter", MFD_CLOEXEC);
    if (file < 0)
        return -errno;
    int status = seccomp_export_bpf(filter, file);
    ssize_t size = pread(file, setup->filter, sizeof setup->filter, 0);
    close(file);
    if (status != 0)
        return status;
    if (size <= 0 || size == sizeof setup->filter)
        return -E2BIG;
    setup->filter_length = (uint32_t)((size_t)size / sizeof setup->filter[0]);
    return 0;
}

bool filter_build(ZygoteSetup *setup)
{
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_KILL_PROCESS);
    if (!filter)
        return LOG_FAILURE("cannot set up the sandbox: seccomp filters are not available");
    int status = seccomp_attr_set(filter, SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_KILL_PROCESS);
    for (const Rule *rule = allowed; status == 0 && rule < allowed + COUNT_OF(allowed); rule++)
        status = seccomp_rule_add_array(filter, SCMP_ACT_ALLOW, rule->call, rule->condition_count,
                                        rule->conditions);
    if (status == 0)
        status = export_filter(filter, setup);
    seccomp_release(filter);
    return status == 0 || LOG_FAILURE("cannot set up the sandbox: %s", strerror(-status));
}
