#include "service/sandbox/zygote.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "service/log.h"
#include "service/sandbox/channel.h"
#include "toolchain/program.h"

enum {
    ANSWER_MILLISECONDS = 10000, /* enough to tear down a worker that holds gigabytes */
    EXIT_MILLISECONDS = 1000,
    PIPE_SIZE = 65536,
};

static void close_descriptor(int *descriptor)
{
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}

/* The zygote gets no environment, which may hold secrets. */
static bool start_process(Zygote *zygote, int control, int last_words)
{
    const int streams[] = {
        [WORKER_SOCKET] = control, [STDOUT_FILENO] = last_words, [STDERR_FILENO] = last_words};
    char path[64];
    snprintf(path, sizeof path, "/proc/self/fd/%d", zygote->image->file);
    return program_start(path, (const char *[]){WORKER_NAME, NULL}, (const char *[]){NULL}, streams,
                         &zygote->process);
}

static bool start(Zygote *zygote)
{
    if (!worker_image_is_intact(zygote->image))
        return LOG_FAILURE("the worker program has been written over; restart the server");

    const ZygoteSetup *setup = &zygote->image->setup;
    int control[2] = {-1, -1}, last_words[2] = {-1, -1};
    bool connected = socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, control) == 0 &&
                     send(control[0], setup, sizeof *setup, 0) >= 0 &&
                     pipe2(last_words, O_CLOEXEC | O_NONBLOCK) == 0;
    int error = connected && start_process(zygote, control[1], last_words[1]) ? 0 : errno;
    close_descriptor(&control[1]);
    close_descriptor(&last_words[1]);
    if (error) {
        close_descriptor(&control[0]);
        close_descriptor(&last_words[0]);
        return LOG_FAILURE("cannot start " WORKER_NAME ": %s", strerror(error));
    }
    zygote->control = control[0];
    zygote->last_words = last_words[0];
    zygote->worker = -1;
    return true;
}

static void log_last_words(const Zygote *zygote)
{
    char words[PIPE_SIZE];
    ssize_t size = read(zygote->last_words, words, sizeof words);
    if (size > 0)
        log_line("a worker said: %.*s", STR_ARGS(str_trim((Str){words, (size_t)size})));
}

static bool has_hung_up(int socket, int milliseconds)
{
    return poll(&(struct pollfd){socket, POLLRDHUP, 0}, 1, milliseconds) > 0;
}

void zygote_stop(Zygote *zygote)
{
    if (!zygote->process)
        return;
    /* Asked first, so that it reaps its worker: in a container nothing else may. */
    shutdown(zygote->control, SHUT_WR);
    has_hung_up(zygote->control, EXIT_MILLISECONDS);
    kill(zygote->process, SIGKILL);
    waitpid(zygote->process, NULL, 0);
    zygote->process = 0;

    log_last_words(zygote);
    close_descriptor(&zygote->control);
    close_descriptor(&zygote->last_words);
    close_descriptor(&zygote->worker);
}

static bool send_socket(const Zygote *zygote, int socket)
{
    struct iovec part = part_of("", 1);
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof socket)] = {0};
    struct msghdr message = {.msg_iov = &part,
                             .msg_iovlen = 1,
                             .msg_control = control,
                             .msg_controllen = sizeof control};
    struct cmsghdr *header = CMSG_FIRSTHDR(&message);
    header->cmsg_len = CMSG_LEN(sizeof socket);
    header->cmsg_level = SOL_SOCKET;
    header->cmsg_type = SCM_RIGHTS;
    memcpy(CMSG_DATA(header), &socket, sizeof socket);
    return sendmsg(zygote->control, &message, MSG_DONTWAIT | MSG_NOSIGNAL) == 1;
}

int zygote_replace_worker(Zygote *zygote)
{
    if (!zygote->process)
        return ZYGOTE_LOST;
    int pair[2] = {-1, -1};
    bool sent = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, pair) == 0 &&
                send_socket(zygote, pair[1]);
    close_descriptor(&pair[1]);

    int status = ZYGOTE_LOST;
    Channel channel = {zygote->control, -1, clock_now() + ANSWER_MILLISECONDS, CHANNEL_OK};
    bool answered = sent && channel_receive(&channel, &status, sizeof status);
    close_descriptor(&zygote->worker);
    zygote->worker = pair[0];
    if (answered) {
        log_last_words(zygote);
        return status;
    }
    log_line("a worker's zygote has died or does not answer");
    zygote_stop(zygote);
    return ZYGOTE_LOST;
}

bool zygote_ensure_worker(Zygote *zygote)
{
    if (zygote->process && has_hung_up(zygote->worker, 0))
        zygote_replace_worker(zygote);
    if (!zygote->process && start(zygote))
        zygote_replace_worker(zygote);
    return zygote->process != 0;
}
