#include "toolchain/process.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/pidfd.h>
#include <sys/stat.h>
#include <sys/timerfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "toolchain/program.h"

uint64_t milliseconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}

bool deadline_start(Deadline *deadline, uint64_t timeout, int cancel, BuildResult *result)
{
    *deadline = (Deadline){timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC), cancel, timeout};
    struct itimerspec end = {
        .it_value = {(time_t)(timeout / 1000), (long)(timeout % 1000) * 1000000}};
    return (deadline->timer >= 0 && timerfd_settime(deadline->timer, 0, &end, NULL) == 0) ||
           build_fail(result, BUILD_FAILED, "cannot set a timer: %s", strerror(errno));
}

void deadline_end(Deadline *deadline)
{
    if (deadline->timer >= 0)
        close(deadline->timer);
}

static bool open_streams(int streams[static PROGRAM_STREAM_COUNT], Str input)
{
    for (int i = 0; i < PROGRAM_STREAM_COUNT; i++)
        if ((streams[i] = memfd_create("tool", MFD_CLOEXEC)) < 0)
            return false;
    for (size_t done = 0; done < input.size;) {
        ssize_t size = pwrite(streams[0], input.data + done, input.size - done, (off_t)done);
        if (size <= 0)
            return false;
        done += (size_t)size;
    }
    return true;
}

static bool await_exit(const Invocation *invocation, pid_t child, BuildResult *result)
{
    const Deadline *deadline = invocation->deadline;
    struct pollfd events[] = {{pidfd_open(child, 0), POLLIN, 0},
                              {deadline->cancel, POLLIN, 0},
                              {deadline->timer, POLLIN, 0}};
    if (events[0].fd < 0 || TEMP_FAILURE_RETRY(poll(events, COUNT_OF(events), -1)) < 0)
        build_fail(result, BUILD_FAILED, "cannot wait for %s: %s", invocation->name,
                   strerror(errno));
    else if (!events[0].revents && events[1].revents)
        build_fail(result, BUILD_CANCELLED, "the build was cancelled");
    else if (!events[0].revents)
        build_fail(result, BUILD_TIMED_OUT, "%s was still running at the time limit of %.3g s",
                   invocation->name, (double)deadline->timeout / 1000);
    if (events[0].fd >= 0)
        close(events[0].fd);
    return events[0].revents != 0;
}

static Blob *read_stream(int stream)
{
    struct stat status;
    Blob *blob = fstat(stream, &status) == 0 ? blob_new((size_t)status.st_size + 1) : NULL;
    while (blob && blob->size < (size_t)status.st_size) {
        ssize_t size = pread(stream, blob->data + blob->size, (size_t)status.st_size - blob->size,
                             (off_t)blob->size);
        if (size <= 0) {
            blob_release(blob);
            return NULL;
        }
        blob->size += (size_t)size;
    }
    if (blob)
        blob->data[blob->size] = '\0';
    return blob;
}

static bool run_with(const Invocation *invocation, int streams[static PROGRAM_STREAM_COUNT],
                     Finished *finished, BuildResult *result)
{
    pid_t child;
    if (!open_streams(streams, invocation->input) ||
        !program_start(invocation->arguments[0], invocation->arguments, invocation->environment,
                       streams, &child))
        return build_fail(result,
                          errno == EACCES || errno == ENOEXEC ? BUILD_UNAVAILABLE : BUILD_FAILED,
                          "cannot start %s: %s", invocation->name, strerror(errno));
    bool has_exited = await_exit(invocation, child, result);
    kill(-child, SIGKILL); /* and whatever it has started */
    bool is_reaped = TEMP_FAILURE_RETRY(waitpid(child, &finished->wait_status, 0)) == child;
    if (!has_exited)
        return false;
    if (is_reaped && (finished->output = read_stream(streams[STDOUT_FILENO])) &&
        (finished->messages = read_stream(streams[STDERR_FILENO])))
        return true;
    build_fail(result, BUILD_FAILED, "cannot learn how %s ended: %s", invocation->name,
               strerror(errno));
    finished_release(finished);
    return false;
}

bool process_complete(const Invocation *invocation, Finished *finished, BuildResult *result)
{
    *finished = (Finished){0};
    int streams[PROGRAM_STREAM_COUNT] = {-1, -1, -1};
    bool is_complete = run_with(invocation, streams, finished, result);
    for (int i = 0; i < PROGRAM_STREAM_COUNT && streams[i] >= 0; i++)
        close(streams[i]);
    return is_complete;
}

void finished_release(Finished *finished)
{
    blob_release(finished->output);
    blob_release(finished->messages);
    *finished = (Finished){0};
}
