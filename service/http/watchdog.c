#include "service/http/watchdog.h"

#include <errno.h>
#include <fcntl.h>
#include <gnutls/gnutls.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <sys/queue.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    TICK_MILLISECONDS = 100,
    /* A connection that has been idle for less may be about to send its request. */
    GRACE_MILLISECONDS = 500,
    INTERIM_MILLISECONDS = 1000,
    LINGER_MILLISECONDS = 10000,
    MAX_LINGERING = 64,
    DISCARD_SIZE = 1 << 20,
};

#define NEVER UINT64_MAX
#define INTERIM_REPLY "HTTP/1.1 100 Continue\r\n\r\n"

struct Watch {
    int socket;
    bool lingers;
    _Atomic Milliseconds deadline;
    _Atomic Milliseconds final_deadline;
    _Atomic Milliseconds idle_since; /* NEVER while it is occupied, as the next two say */
    _Atomic Client client;
    atomic_bool may_write;

    bool is_cut; /* under the lock, as are the rest */
    Vigil vigil; /* zeros for none */
    Milliseconds next_interim;
    LIST_ENTRY(Watch) link;
};

typedef struct Lingering {
    int socket;
    Milliseconds deadline;
} Lingering;

struct Watchdog {
    pthread_t thread;
    int stop;
    size_t most_connections;
    atomic_size_t count;

    pthread_mutex_t lock;       /* for the rest; recursive, since `on_leave` is called with it */
    LIST_HEAD(, Watch) watches; /* the newest first */
    size_t cut_count;
    Lingering lingering[MAX_LINGERING];
    size_t lingering_count;
};

/* The library then sees the connection end, and cleans up as usual. */
static void cut(Watchdog *watchdog, Watch *watch)
{
    if (watch->is_cut)
        return;
    shutdown(watch->socket, SHUT_RDWR);
    watch->is_cut = true;
    watchdog->cut_count++;
}

static bool is_crowded(const Watchdog *watchdog)
{
    return watchdog->count - watchdog->cut_count > watchdog->most_connections;
}

static void cut_idle_connections(Watchdog *watchdog, Milliseconds now)
{
    while (is_crowded(watchdog)) {
        Watch *oldest = NULL;
        Milliseconds since = now - GRACE_MILLISECONDS;
        for (Watch *watch = LIST_FIRST(&watchdog->watches); watch; watch = LIST_NEXT(watch, link))
            if (!watch->is_cut && watch->idle_since <= since)
                since = (oldest = watch)->idle_since;
        if (!oldest)
            return;
        cut(watchdog, oldest);
    }
}

static bool send_interim(const Watch *watch)
{
    const size_t size = sizeof INTERIM_REPLY - 1;
    return (ssize_t)size ==
           (watch->vigil.tls_session
                ? gnutls_record_send(watch->vigil.tls_session, INTERIM_REPLY, size)
                : send(watch->socket, INTERIM_REPLY, size, MSG_DONTWAIT | MSG_NOSIGNAL));
}

/* A client that has closed its connection looks like one that has only finished sending, until it
 * is sent something and answers with a reset. One that takes no interim reply counts as gone. */
static void keep_vigil(Watchdog *watchdog, Watch *watch, Milliseconds now)
{
    struct pollfd state = {watch->socket, POLLRDHUP, 0};
    poll(&state, 1, 0);
    bool is_gone = state.revents & (POLLHUP | POLLERR);
    if (!is_gone && now >= watch->next_interim && (state.revents || watch->vigil.wants_heartbeat)) {
        watch->next_interim = now + INTERIM_MILLISECONDS;
        is_gone = watch->vigil.takes_interim ? !send_interim(watch) : state.revents;
    }
    if (is_gone) {
        cut(watchdog, watch);
        watch->vigil.on_leave(watch->vigil.user);
    }
}

/* Whoever is cut at the final deadline did not leave, and may well ask again. */
static void tick(Watchdog *watchdog, Milliseconds now)
{
    for (Watch *watch = LIST_FIRST(&watchdog->watches); watch; watch = LIST_NEXT(watch, link))
        if (watch->deadline < now || watch->final_deadline < now)
            cut(watchdog, watch);
        else if (watch->vigil.on_leave)
            keep_vigil(watchdog, watch, now);
    cut_idle_connections(watchdog, now);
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
            tick(watchdog, now);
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

Watchdog *watchdog_start(size_t most_connections)
{
    Watchdog *watchdog = calloc(1, sizeof *watchdog);
    if (!watchdog)
        return NULL;
    watchdog->most_connections = most_connections;
    watchdog->lock = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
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

/* How long a new connection has been silent in the kernel's queue. */
static Milliseconds silence_of(int socket)
{
    int unread = 0;
    struct tcp_info info;
    return ioctl(socket, FIONREAD, &unread) == 0 && !unread &&
                   getsockopt(socket, IPPROTO_TCP, TCP_INFO, &info, &(socklen_t){sizeof info}) == 0
               ? info.tcpi_last_data_recv
               : 0;
}

Watch *watchdog_add(Watchdog *watchdog, int socket)
{
    Watch *watch = malloc(sizeof *watch);
    if (!watch)
        return NULL;
    Milliseconds now = clock_now();
    *watch =
        (Watch){.socket = socket, .deadline = NEVER, .final_deadline = NEVER, .idle_since = now};
    pthread_mutex_lock(&watchdog->lock);
    LIST_INSERT_HEAD(&watchdog->watches, watch, link);
    watchdog->count++;
    if (is_crowded(watchdog)) {
        watch->idle_since -= silence_of(socket);
        cut_idle_connections(watchdog, now);
    }
    pthread_mutex_unlock(&watchdog->lock);
    return watch;
}

void watchdog_remove(Watchdog *watchdog, Watch *watch)
{
    pthread_mutex_lock(&watchdog->lock);
    watchdog->count--;
    watchdog->cut_count -= watch->is_cut;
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

/* The newest request of the client that has most, among those that may write or those that may not.
 */
static Watch *find_greediest(const Watchdog *watchdog, Client own, bool may_write,
                             bool must_exceed_own)
{
    unsigned counts[CLIENT_COUNT] = {0};
    Watch *newest[CLIENT_COUNT];
    Client most = own;
    for (Watch *watch = LIST_FIRST(&watchdog->watches); watch; watch = LIST_NEXT(watch, link)) {
        Client client = watch->client;
        if (watch->is_cut || watch->idle_since != NEVER || watch->may_write != may_write)
            continue;
        if (!counts[client]++)
            newest[client] = watch;
        most = counts[client] > counts[most] ? client : most;
    }
    return counts[most] > (must_exceed_own ? counts[own] + 1 : 0) ? newest[most] : NULL;
}

static bool displace(Watchdog *watchdog, Client own, bool may_write, bool is_trial)
{
    pthread_mutex_lock(&watchdog->lock);
    Watch *victim = find_greediest(watchdog, own, false, !may_write);
    if (!victim && may_write)
        victim = find_greediest(watchdog, own, true, true);
    if (victim && !is_trial)
        cut(watchdog, victim);
    pthread_mutex_unlock(&watchdog->lock);
    return victim != NULL;
}

bool watchdog_displace(Watchdog *watchdog, Client client, bool may_write)
{
    return displace(watchdog, client, may_write, false);
}

bool watchdog_could_displace(Watchdog *watchdog, Client client)
{
    return displace(watchdog, client, true, true);
}

void watchdog_begin_vigil(Watchdog *watchdog, Watch *watch, Vigil vigil)
{
    pthread_mutex_lock(&watchdog->lock);
    watch->vigil = vigil;
    watch->next_interim = clock_now() + GRACE_MILLISECONDS;
    pthread_mutex_unlock(&watchdog->lock);
}

void watchdog_end_vigil(Watchdog *watchdog, Watch *watch)
{
    watchdog_begin_vigil(watchdog, watch, (Vigil){0});
}

void watch_occupy(Watch *watch, Client client, bool may_write)
{
    atomic_store_explicit(&watch->client, client, memory_order_relaxed);
    atomic_store_explicit(&watch->may_write, may_write, memory_order_relaxed);
    watch->idle_since = NEVER;
}

void watch_vacate(Watch *watch)
{
    watch->idle_since = clock_now();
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
