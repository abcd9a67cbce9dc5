#include "client/flang/process.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "toolchain/source_job.h"

#define SCRATCH_NAME "/acckiln-flang-"

void process_prepare(void)
{
    signal(SIGCHLD, SIG_DFL); /* were it ignored, no child's status could be had */
    int file;
    while ((file = open("/dev/null", O_RDWR)) >= 0 && file <= STDERR_FILENO)
        continue;
    close(file);
}

/* By its descriptor, since LD_PRELOAD would split a path at blanks and colons. */
static void preload(const char *library)
{
    const char *path = beside_program(format(SUPPORT_DIR "/%s", library)),
               *others = variable("LD_PRELOAD");
    int file = open(path, O_RDONLY);
    if (file < 0)
        die("the installation is incomplete: %s is missing", path);
    setenv("LD_PRELOAD", format("/proc/self/fd/%d %s", file, others ? others : ""), true);
}

static bool wants_debug_information(const Words *command)
{
    for (size_t i = 0; i < command->count; i++)
        if (has_prefix(command->items[i], "-debug-info-kind="))
            return true;
    return false;
}

/* Gives flang's compiler those parts of toolchain/view that it needs. The sandbox has them all. */
static void add_libraries(const Words *command)
{
    if (variable(STAGE_VARIABLE) || strcmp(command->items[0], ACCKILN_FLANG) != 0 ||
        strcmp(command->items[1], "-fc1") != 0)
        return;
    if (variable(DIRECTORY_VARIABLE)) {
        preload("acckiln-directory.so");
        unsetenv("PWD");
    }
    if (wants_debug_information(command) || words_contain(command, "-emit-hlfir"))
        preload("acckiln-patches.so");
}

void process_become(const Words *command)
{
    add_libraries(command);
    fflush(stdout);
    execv(command->items[0], (char *const *)command->items);
    die("cannot run %s: %s", command->items[0], strerror(errno));
}

/* flang's driver may have been stopped while it started this process. Then the owner of the scratch
 * folder is the parent, unless that has ended too, and has removed the folder first. */
void process_follow_parent(void)
{
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    const char *scratch = getenv("TMPDIR");
    if (scratch && is_scratch_path(scratch) && access(scratch, F_OK) != 0)
        _exit(EXIT_FAILURE);
}

/* Returns 0 in the child. */
static pid_t fork_follower(void)
{
    fflush(stdout);
    pid_t parent = getpid(), child = fork();
    if (child < 0)
        die("cannot start a process: %s", strerror(errno));
    if (child == 0) {
        process_follow_parent();
        if (getppid() != parent)
            _exit(EXIT_FAILURE);
    }
    return child;
}

pid_t process_start(const Words *command, int input, int output, int messages)
{
    pid_t child = fork_follower();
    if (child)
        return child;
    if (input != STDIN_FILENO)
        lseek(input, 0, SEEK_SET); /* fails on a pipe, which has no need of it */
    if (dup2(input, STDIN_FILENO) < 0 || dup2(output, STDOUT_FILENO) < 0 ||
        dup2(messages, STDERR_FILENO) < 0)
        die("cannot redirect %s: %s", command->items[0], strerror(errno));
    process_become(command);
}

FILE *open_pipe(const char *mode, int *other_end)
{
    int ends[2], own = *mode == 'w';
    FILE *stream = pipe2(ends, O_CLOEXEC) == 0 ? fdopen(ends[own], mode) : NULL;
    if (!stream)
        die("cannot create a pipe: %s", strerror(errno));
    *other_end = ends[!own];
    return stream;
}

/* A limit or another process has sent it. */
static bool is_from_outside(int signal)
{
    return signal == SIGXFSZ || signal == SIGXCPU || signal == SIGKILL || signal == SIGTERM;
}

static int exit_status(int status, const char *name, int messages)
{
    if (WIFEXITED(status))
        return WEXITSTATUS(status);
    /* Who captures the messages would take LLVM's dump of its stack for a fault in the source. */
    if (messages != STDERR_FILENO && is_from_outside(WTERMSIG(status)))
        die("%s ended with a signal: %s", name, strsignal(WTERMSIG(status)));
    dprintf(messages, "acckiln-flang: error: %s ended with a signal: %s\n", name,
            strsignal(WTERMSIG(status)));
    return EXIT_FAILURE;
}

static int wait_for(pid_t child, const char *name, int messages)
{
    int status;
    if (waitpid(child, &status, 0) < 0)
        die("cannot wait for %s: %s", name, strerror(errno));
    return exit_status(status, name, messages);
}

int process_wait(pid_t child, const Words *command)
{
    return wait_for(child, command->items[0], STDERR_FILENO);
}

int process_run(const Words *command, int input, int output)
{
    return process_wait(process_start(command, input, output, STDERR_FILENO), command);
}

Captured process_capture(const Words *command, int input)
{
    int output = memory_file(), messages = memory_file();
    int status =
        wait_for(process_start(command, input, output, messages), command->items[0], messages);
    return (Captured){status, output, read_file(messages)};
}

int process_call(ChildWork *work, void *user)
{
    pid_t child = fork_follower();
    if (child == 0)
        _exit(work(user));
    return wait_for(child, ACCKILN_FLANG, STDERR_FILENO);
}

void process_cancel(pid_t child)
{
    kill(child, SIGKILL);
    waitpid(child, NULL, 0);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

/* SIGCHLD, and those of the signals that stop a build which are not being ignored. */
static sigset_t awaited_signals(void)
{
    static const int stops[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    for (size_t i = 0; i < COUNT_OF(stops); i++) {
        struct sigaction action;
        if (sigaction(stops[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&signals, stops[i]);
    }
    return signals;
}

int process_call_in_scratch(ChildWork *work, void *user)
{
    sigset_t signals = awaited_signals(), unblocked;
    sigprocmask(SIG_BLOCK, &signals, &unblocked);
    const char *parent = getenv("TMPDIR");
    char *scratch = format("%s" SCRATCH_NAME "XXXXXX", parent && *parent ? parent : P_tmpdir);
    if (!mkdtemp(scratch)) { /* the command will say so if it needs the directory */
        sigprocmask(SIG_SETMASK, &unblocked, NULL);
        return work(user);
    }
    setenv("TMPDIR", scratch, true);
    prctl(PR_SET_CHILD_SUBREAPER, 1);

    pid_t child = fork_follower();
    if (child == 0) {
        sigprocmask(SIG_SETMASK, &unblocked, NULL);
        _exit(work(user));
    }
    int status = 0, stop = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        int received = sigwaitinfo(&signals, NULL);
        if (received > 0 && received != SIGCHLD)
            kill(child, stop = received);
    }
    nftw(scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    if (stop)
        raise(stop);
    sigprocmask(SIG_SETMASK, &unblocked, NULL);
    return exit_status(status, ACCKILN_FLANG, STDERR_FILENO);
}

static int become(void *command)
{
    process_become(command);
}

int process_run_in_scratch(const Words *command)
{
    return process_call_in_scratch(become, (void *)command);
}

bool is_scratch_path(const char *path)
{
    const char *directory = getenv("TMPDIR");
    return directory && strstr(directory, SCRATCH_NAME) && has_prefix(path, directory);
}
