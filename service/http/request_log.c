#include "service/http/request_log.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "service/clock.h"
#include "service/log.h"

enum {
    BUFFER_SIZE = 2 << 20,
    BATCH_MILLISECONDS = 10,
    PATIENCE_MILLISECONDS = 200, /* with a reader that has stalled, once the log is closing */
};

struct RequestLog {
    int file;
    bool is_regular;
    pthread_t thread;
    _Atomic uint64_t dropped;
    atomic_bool is_closing;

    pthread_mutex_t lock; /* for the rest */
    pthread_cond_t changed;
    size_t size;
    bool filling; /* which buffer */
    char buffers[2][BUFFER_SIZE];
};

/* Whole lines that a pipe takes at once, so that they neither block nor mix with other writers'. */
static size_t next_piece(const RequestLog *log, Str lines)
{
    const char *last =
        log->is_regular || lines.size <= PIPE_BUF ? NULL : memrchr(lines.data, '\n', PIPE_BUF);
    return last ? (size_t)(last + 1 - lines.data) : lines.size;
}

static void write_lines(RequestLog *log, Str lines)
{
    while (lines.size) {
        if (poll(&(struct pollfd){log->file, POLLOUT, 0}, 1, PATIENCE_MILLISECONDS) == 0) {
            if (log->is_closing)
                break;
            continue;
        }
        ssize_t written = write(log->file, lines.data, next_piece(log, lines));
        if (written <= 0)
            break;
        lines = (Str){lines.data + written, lines.size - (size_t)written};
    }
    for (size_t i = 0; i < lines.size; i++)
        if (lines.data[i] == '\n')
            log->dropped++;
}

static Str take_lines(RequestLog *log)
{
    pthread_mutex_lock(&log->lock);
    while (!log->size && !log->is_closing)
        pthread_cond_wait(&log->changed, &log->lock);
    Str lines = {log->buffers[log->filling], log->size};
    log->filling = !log->filling;
    log->size = 0;
    pthread_mutex_unlock(&log->lock);
    return lines;
}

static void *write_batches(void *user)
{
    for (Str lines; (lines = take_lines(user)).size;) {
        write_lines(user, lines);
        struct timespec pause = clock_timespec(BATCH_MILLISECONDS);
        nanosleep(&pause, NULL);
    }
    return NULL;
}

static int open_file(const char *path)
{
    return open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, S_IRUSR | S_IWUSR | S_IRGRP);
}

static bool refuse_path(const char *path)
{
    return LOG_FAILURE("cannot write the request log to %s: %s", path, strerror(errno));
}

/* Opening a pipe could block. */
bool request_log_reopen(RequestLog *log, const char *path)
{
    if (!log->is_regular || strcmp(path, "-") == 0)
        return true;
    int file = open_file(path);
    bool is_open = (file >= 0 && dup3(file, log->file, O_CLOEXEC) >= 0) || refuse_path(path);
    if (file >= 0)
        close(file);
    return is_open;
}

RequestLog *request_log_open(const char *path)
{
    int file = strcmp(path, "-") == 0 ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0) : open_file(path);
    struct stat status;
    RequestLog *log = file >= 0 && fstat(file, &status) == 0 ? calloc(1, sizeof *log) : NULL;
    if (log) {
        log->file = file;
        log->is_regular = S_ISREG(status.st_mode);
        pthread_mutex_init(&log->lock, NULL);
        pthread_cond_init(&log->changed, NULL);
        errno = pthread_create(&log->thread, NULL, write_batches, log);
        if (!errno)
            return log;
    }
    refuse_path(path);
    if (file >= 0)
        close(file);
    free(log);
    return NULL;
}

void request_log_add(RequestLog *log, Str line)
{
    pthread_mutex_lock(&log->lock);
    if (line.size > BUFFER_SIZE - log->size) {
        log->dropped++;
    } else {
        memcpy(log->buffers[log->filling] + log->size, line.data, line.size);
        log->size += line.size;
        pthread_cond_signal(&log->changed);
    }
    pthread_mutex_unlock(&log->lock);
}

uint64_t request_log_dropped(const RequestLog *log)
{
    return log ? log->dropped : 0;
}

void request_log_close(RequestLog *log)
{
    if (!log)
        return;
    pthread_mutex_lock(&log->lock);
    log->is_closing = true;
    pthread_cond_signal(&log->changed);
    pthread_mutex_unlock(&log->lock);
    pthread_join(log->thread, NULL);
    close(log->file);
    free(log);
}
