#include "service/http/watchdog.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/queue.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    TICK_MILLISECONDS = 100,
    LINGER_MILLISECONDS = 10000,
    MAX_LINGERING = 64,
    DISCARD_SIZE = 1 << 20,
};

#define NEVER UINT64_MAX

struct Watch {
    int socket;
    bool lingers;
    _Atomic Milliseconds deadline;
    _Atomic Milliseconds final_deadline;
    LIST_ENTRY(Watch) link;
};

typedef struct Lingering {
    int socket;
    Milliseconds deadline;
} Lingering;

struct Watchdog {
    pthread_t thread;
    int stop;
    atomic_size_t count;

    pthread_mutex_t lock; /* for the rest */
    LIST_HEAD(, Watch) watches;
    Lingering lingering[MAX_LINGERING];
    size_t lingering_count;
};

/* The library then sees the connection end, and cleans up as usual. */
static void cut_late_connections(Watchdog *watchdog, Milliseconds now)
{
    for (Watch *watch = LIST_FIRST(&watchdog->watches); watch; watch = LIST_NEXT(watch, link))
        if (watch->deadline < now || watch->final_deadline < now)
            shutdown(watch->socket, SHUT_RDWR);
}

/* On TCP, MSG_TRUNC drops the bytes without copying them. */
static bool is_still_sending(int socket)
{
    ssize_t size = recv(socket, NULL, DISCARD_SIZE, MSG_TRUNC | MSG_DONTWAIT);
    return size > 0 || (size < 0 && errno == EAGAIN);
}

static void drain_lingering(Watchdog *watchdog, Milliseconds now)
{
    size_t kept = 0;
    for (size_t i = 0; i < watchdog->lingering_count; i++) {
        Lingering lingering = watchdog->lingering[i];
        if (now < lingering.deadline && is_still_sending(lingering.socket))
            watchdog->lingering[kept++] = lingering;
        else
            close(lingering.socket);
    }
    watchdog->lingering_count = kept;
}

static void *keep_watch(void *user)
{
    Watchdog *watchdog = user;
    struct pollfd watched[1 + MAX_LINGERING] = {{watchdog->stop, POLLIN, 0}};
    for (Milliseconds next_tick = 0; !watched[0].revents;) {
        Milliseconds now = clock_now();
        pthread_mutex_lock(&watchdog->lock);
        if (now >= next_tick) {
            cut_late_connections(watchdog, now);
            next_tick = now + TICK_MILLISECONDS;
        }
        drain_lingering(watchdog, now);
        size_t count = watchdog->lingering_count;
        for (size_t i = 0; i < count; i++)
            watched[1 + i] = (struct pollfd){watchdog->lingering[i].socket, POLLIN, 0};
        pthread_mutex_unlock(&watchdog->lock);
        poll(watched, 1 + count, TICK_MILLISECONDS);
    }
    return NULL;
}

Watchdog *watchdog_start(void)
{
    Watchdog *watchdog = calloc(1, sizeof *watchdog);
    if (!watchdog)
        return NULL;
    pthread_mutex_init(&watchdog->lock, NULL);
    watchdog->stop = eventfd(0, EFD_CLOEXEC);
    if (watchdog->stop >= 0) {
        errno = pthread_create(&watchdog->thread, NULL, keep_watch, watchdog);
        if (!errno)
            return watchdog;
        close(watchdog->stop);
    }
    free(watchdog);
    return NULL;
}

void watchdog_stop(Watchdog *watchdog)
{
    eventfd_write(watchdog->stop, 1);
    pthread_join(watchdog->thread, NULL);
    drain_lingering(watchdog, NEVER);
    close(watchdog->stop);
    free(watchdog);
}

Watch *watchdog_add(Watchdog *watchdog, int socket)
{
    Watch *watch = malloc(sizeof *watch);
    if (!watch)
        return NULL;
    *watch = (Watch){.socket = socket, .deadline = NEVER, .final_deadline = NEVER};
    pthread_mutex_lock(&watchdog->lock);
    LIST_INSERT_HEAD(&watchdog->watches, watch, link);
    pthread_mutex_unlock(&watchdog->lock);
    watchdog->count++;
    return watch;
}

void watchdog_remove(Watchdog *watchdog, Watch *watch)
{
    watchdog->count--;
    pthread_mutex_lock(&watchdog->lock);
    LIST_REMOVE(watch, link);
    if (watch->lingers && watchdog->lingering_count < MAX_LINGERING) {
        Lingering copy = {fcntl(watch->socket, F_DUPFD_CLOEXEC, 0),
                          clock_now() + LINGER_MILLISECONDS};
        if (copy.socket >= 0)
            watchdog->lingering[watchdog->lingering_count++] = copy;
    }
    pthread_mutex_unlock(&watchdog->lock);
    free(watch);
}

size_t watchdog_count(const Watchdog *watchdog)
{
    return watchdog->count;
}

void watch_allow(Watch *watch, Milliseconds time)
{
    watch->deadline = clock_now() + time;
}

void watch_pause(Watch *watch)
{
    watch->deadline = NEVER;
}

void watch_limit(Watch *watch, Milliseconds time)
{
    watch->final_deadline = time ? clock_now() + time : NEVER;
}

void watch_linger(Watch *watch)
{
    watch->lingers = true;
}
