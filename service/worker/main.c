/* The zygote: a small process that does nothing but fork workers, which is some fifty times cheaper
 * than forking the server. It never sees a job, so no worker inherits another's data. Each worker
 * is forked and confined ahead of its job. */
#include <errno.h>
#include <fcntl.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "service/worker/job.h"
#include "service/worker/parts.h"
#include "service/worker/protocol.h"

enum {
    STACK_SIZE = 8 << 20
};

static void require(bool done, const char *what)
{
    if (!done) {
        fprintf(stderr, "cannot %s: %s\n", what, strerror(errno));
        _exit(EXIT_FAILURE);
    }
}

/* A lower hard limit, set by whoever started the server, stands. */
static void set_limit(int resource, rlim_t value)
{
    struct rlimit limit;
    require(getrlimit(resource, &limit) == 0, "read a resource limit");
    limit.rlim_cur = limit.rlim_max = value < limit.rlim_max ? value : limit.rlim_max;
    require(setrlimit(resource, &limit) == 0, "set a resource limit");
}

/* The program and its libraries, and under AddressSanitizer terabytes of shadow memory. */
static rlim_t address_space_in_use(void)
{
    char pages[32] = "";
    int file = open("/proc/self/statm", O_RDONLY);
    require(file >= 0 && read(file, pages, sizeof pages - 1) > 0, "read /proc/self/statm");
    close(file);
    return strtoull(pages, NULL, 10) * (rlim_t)getpagesize();
}

/* When the machine runs out of memory, a worker should go before the server does. */
static void volunteer_for_the_memory_killer(void)
{
    int file = open("/proc/self/oom_score_adj", O_WRONLY);
    if (file >= 0) {
        dprintf(file, "1000");
        close(file);
    }
}

/* Everything that workers can inherit is done once, here. */
static void prepare(const ZygoteSetup *setup)
{
    closefrom(STDERR_FILENO + 1);
    close(STDOUT_FILENO);
    prctl(PR_SET_NAME, WORKER_NAME);
    volunteer_for_the_memory_killer();
    set_limit(RLIMIT_AS, address_space_in_use() + setup->address_space);
    set_limit(RLIMIT_STACK, STACK_SIZE);
    set_limit(RLIMIT_CORE, 0);
    set_limit(RLIMIT_FSIZE, 0);
    require(chdir("/") == 0, "leave the working directory");
    require(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0, "give up new privileges");
}

static void confine(ZygoteSetup *setup, pid_t zygote, int job_socket)
{
    require(prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == zygote, "follow the zygote");
    require(dup2(job_socket, WORKER_SOCKET) >= 0 && close(job_socket) == 0, "take the socket");
    set_limit(RLIMIT_CPU, setup->cpu_seconds);
    struct sock_fprog program = {(unsigned short)setup->filter_length, setup->filter};
    require(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0, "load the seccomp filter");
}

/* Returns -1 once the server has gone. */
static int receive_socket(void)
{
    char byte = 0;
    struct iovec part = part_of(&byte, 1);
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
    struct msghdr message = {.msg_iov = &part,
                             .msg_iovlen = 1,
                             .msg_control = control,
                             .msg_controllen = sizeof control};
    int job_socket = -1;
    if (recvmsg(WORKER_SOCKET, &message, 0) == 1 && CMSG_FIRSTHDR(&message))
        memcpy(&job_socket, CMSG_DATA(CMSG_FIRSTHDR(&message)), sizeof job_socket);
    return job_socket;
}

/* A worker that has already died keeps the status that it died with. */
static int end_worker(pid_t worker)
{
    int status = 0;
    if (worker > 0) {
        kill(worker, SIGKILL);
        waitpid(worker, &status, 0);
    }
    return status;
}

static _Noreturn void serve(ZygoteSetup *setup)
{
    for (pid_t zygote = getpid(), worker = 0;;) {
        int job_socket = receive_socket();
        int status = end_worker(worker);
        if (job_socket < 0)
            _exit(EXIT_SUCCESS);
        require(write(WORKER_SOCKET, &status, sizeof status) == sizeof status, "reach the server");
        worker = fork();
        require(worker >= 0, "fork a worker");
        if (worker == 0) {
            confine(setup, zygote, job_socket);
            job_run();
        }
        close(job_socket);
    }
}

int main(void)
{
    ZygoteSetup setup;
    if (recv(WORKER_SOCKET, &setup, sizeof setup, 0) != sizeof setup ||
        memcmp(setup.build, build_identity, sizeof setup.build) != 0) {
        fputs(WORKER_NAME " is run only by the 'acckiln serve' of its own build\n", stderr);
        return EXIT_FAILURE;
    }
    prepare(&setup);
    serve(&setup);
}
