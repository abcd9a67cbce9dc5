/* Gives up everything that a tool does not need, and becomes that tool. If any step fails, the tool
 * does not run. It is a program of its own so that a server with many threads and much memory can
 * start it with posix_spawn. */
#include "toolchain/confine.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/landlock.h>
#include <sched.h>
#include <seccomp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "core/base/str.h"

enum {
    FIRST_FILE = 5, /* among the arguments */
    STACK_SIZE = 64 << 20,
};

/* The rights that Landlock's first version knows. Later ones guard calls that the filter bars. */
#define EVERY_ACCESS ((LANDLOCK_ACCESS_FS_MAKE_SYM << 1) - 1)

static void require(bool is_done, const char *action, const char *object)
{
    if (is_done)
        return;
    fprintf(stderr, "cannot %s %s: %s\n", action, object, strerror(errno));
    exit(CONFINE_FAILED);
}

static uint64_t number(const char *text)
{
    return strtoull(text, NULL, 10);
}

/* A limit that is already lower stays. */
static void limit(int resource, rlim_t value)
{
    struct rlimit old;
    require(getrlimit(resource, &old) == 0, "read", "a resource limit");
    value = value < old.rlim_max ? value : old.rlim_max;
    require(setrlimit(resource, &(struct rlimit){value, value}) == 0, "set", "a resource limit");
}

static void allow_reading(int ruleset, const char *path)
{
    struct landlock_path_beneath_attr rule = {
        .allowed_access = LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_EXECUTE,
        .parent_fd = open(path, O_PATH | O_CLOEXEC),
    };
    require(rule.parent_fd >= 0 &&
                syscall(SYS_landlock_add_rule, ruleset, LANDLOCK_RULE_PATH_BENEATH, &rule, 0) == 0,
            "open", path);
    close(rule.parent_fd);
}

/* The standard streams are memory files, which Landlock lets the tool reopen through /proc/self/fd.
 * It keeps the tool out of every other process's /proc. */
static void restrict_files(char **files, char **end, const char *program)
{
    struct landlock_ruleset_attr rights = {.handled_access_fs = EVERY_ACCESS};
    int ruleset = (int)syscall(SYS_landlock_create_ruleset, &rights, sizeof rights, 0);
    require(ruleset >= 0, "confine the tools, which needs", "Linux 5.13 with Landlock turned on");
    allow_reading(ruleset, program);
    for (; files < end; files++)
        allow_reading(ruleset, *files);
    require(syscall(SYS_landlock_restrict_self, ruleset, 0) == 0, "apply", "Landlock's rules");
    close(ruleset);
}

/* clang-format off */
static const int allowed_calls[] = {
    SCMP_SYS(read), SCMP_SYS(pread64), SCMP_SYS(write), SCMP_SYS(pwrite64), SCMP_SYS(writev),
    SCMP_SYS(lseek), SCMP_SYS(close), SCMP_SYS(fstat), SCMP_SYS(newfstatat), SCMP_SYS(access),
    SCMP_SYS(faccessat), SCMP_SYS(readlink), SCMP_SYS(readlinkat), SCMP_SYS(getcwd),
    SCMP_SYS(mmap), SCMP_SYS(mprotect), SCMP_SYS(munmap), SCMP_SYS(mremap), SCMP_SYS(brk),
    SCMP_SYS(rt_sigaction), SCMP_SYS(rt_sigprocmask), SCMP_SYS(rt_sigreturn), SCMP_SYS(sigaltstack),
    SCMP_SYS(arch_prctl), SCMP_SYS(set_tid_address), SCMP_SYS(futex), SCMP_SYS(getrandom),
    SCMP_SYS(getpid), SCMP_SYS(gettid), SCMP_SYS(sched_getaffinity), SCMP_SYS(sysinfo),
    SCMP_SYS(clock_gettime), SCMP_SYS(getrusage), SCMP_SYS(restart_syscall), SCMP_SYS(exit_group),
    SCMP_SYS(execve), /* ours; whatever the tool might become is as confined */
};

/* What a driver needs beside those. No process can leave the group, which ends with the job. */
static const int job_calls[] = {
    SCMP_SYS(wait4), SCMP_SYS(waitid), SCMP_SYS(getppid), SCMP_SYS(pipe2), SCMP_SYS(dup),
    SCMP_SYS(dup2), SCMP_SYS(dup3), SCMP_SYS(memfd_create),
    SCMP_SYS(ftruncate), SCMP_SYS(faccessat2), SCMP_SYS(madvise), SCMP_SYS(exit),
};
/* clang-format on */

static void allow_call(scmp_filter_ctx filter, int call, unsigned count, struct scmp_arg_cmp test)
{
    errno = -seccomp_rule_add_array(filter, SCMP_ACT_ALLOW, call, count, &test);
    require(errno == 0, "build", "the seccomp filter");
}

static void allow_job_calls(scmp_filter_ctx filter)
{
    for (size_t i = 0; i < COUNT_OF(job_calls); i++)
        allow_call(filter, job_calls[i], 0, (struct scmp_arg_cmp){0});
    /* A sanitizer's runtime reads its settings by the older call. */
    allow_call(filter, SCMP_SYS(open), 1,
               SCMP_A1(SCMP_CMP_MASKED_EQ, O_ACCMODE | O_TRUNC, O_RDONLY));
    /* As fork and posix_spawn call it. */
    const uint64_t flags =
        CSIGNAL | CLONE_VM | CLONE_VFORK | CLONE_CHILD_SETTID | CLONE_CHILD_CLEARTID;
    allow_call(filter, SCMP_SYS(clone), 1, SCMP_A0(SCMP_CMP_MASKED_EQ, ~flags, 0));
    static const int controls[] = {F_GETFD, F_SETFD, F_GETFL, F_DUPFD_CLOEXEC};
    for (size_t i = 0; i < COUNT_OF(controls); i++)
        allow_call(filter, SCMP_SYS(fcntl), 1, SCMP_A1(SCMP_CMP_EQ, controls[i]));
    allow_call(filter, SCMP_SYS(prctl), 1, SCMP_A0(SCMP_CMP_EQ, PR_SET_PDEATHSIG));
    allow_call(filter, SCMP_SYS(prctl), 1, SCMP_A0(SCMP_CMP_EQ, PR_SET_SECCOMP));
}

/* Other calls fail rather than kill, since the C library and the tools, whose versions we do not
 * choose, try some that they can do without. */
static void restrict_calls(bool is_job)
{
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ERRNO(ENOSYS));
    require(filter, "build", "the seccomp filter");
    for (size_t i = 0; i < COUNT_OF(allowed_calls); i++)
        allow_call(filter, allowed_calls[i], 0, (struct scmp_arg_cmp){0});
    /* Landlock would miss O_TRUNC on a file that is opened for reading, and the access mode 3. */
    allow_call(filter, SCMP_SYS(openat), 1,
               SCMP_A2(SCMP_CMP_MASKED_EQ, O_ACCMODE | O_TRUNC, O_RDONLY));
    allow_call(filter, SCMP_SYS(openat), 1, SCMP_A2(SCMP_CMP_MASKED_EQ, O_ACCMODE, O_WRONLY));
    allow_call(filter, SCMP_SYS(openat), 1, SCMP_A2(SCMP_CMP_MASKED_EQ, O_ACCMODE, O_RDWR));
    allow_call(filter, SCMP_SYS(prlimit64), 1, SCMP_A2(SCMP_CMP_EQ, 0)); /* only to read */
    allow_call(filter, SCMP_SYS(tgkill), 1, SCMP_A0(SCMP_CMP_EQ, getpid()));
    allow_call(filter, SCMP_SYS(rt_tgsigqueueinfo), 1, SCMP_A0(SCMP_CMP_EQ, getpid()));
    if (is_job)
        allow_job_calls(filter);
    errno = -seccomp_load(filter);
    require(errno == 0, "apply", "the seccomp filter");
}

/* A job's processes give the standard streams to each other, so what one prints is a message. */
static void move_streams(void)
{
    require(dup2(STDIN_FILENO, CONFINE_ORDER) >= 0 && dup2(STDOUT_FILENO, CONFINE_REPORT) >= 0 &&
                fcntl(CONFINE_REPORT, F_SETFL, O_APPEND) == 0 &&
                dup2(STDERR_FILENO, STDOUT_FILENO) >= 0,
            "move", "the standard streams");
}

int main(int argc, char **argv)
{
    int divider = FIRST_FILE;
    while (divider < argc && strcmp(argv[divider], "--") != 0)
        divider++;
    errno = EINVAL;
    require(divider + 1 < argc, "read", "the arguments of " CONFINE_NAME);
    char **command = argv + divider + 1, **files_end = argv + FIRST_FILE;
    argv[divider] = NULL;
    while (*files_end && strcmp(*files_end, CONFINE_JOB) != 0)
        files_end++;
    bool is_job = *files_end;

    require(prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == (pid_t)number(argv[1]), "follow",
            "the parent process");
    closefrom(STDERR_FILENO + 1);
    if (is_job)
        move_streams();
    require(chdir("/") == 0, "enter", "/");
    require(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0, "give up", "privileges");
    restrict_files(argv + FIRST_FILE, files_end, command[0]);

    limit(RLIMIT_AS, number(argv[2]));
    limit(RLIMIT_FSIZE, number(argv[3]));
    limit(RLIMIT_CPU, number(argv[4]) ? number(argv[4]) : RLIM_INFINITY);
    limit(RLIMIT_STACK, STACK_SIZE);
    limit(RLIMIT_NOFILE, CONFINE_MAX_DESCRIPTORS);
    limit(RLIMIT_CORE, 0);
    restrict_calls(is_job);

    execve(command[0], command, files_end + is_job);
    require(false, "start, in a sandbox that admits no script,", command[0]);
}
