#include "service/http/front.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <unistd.h>

#include "service/http/certificate.h"
#include "service/http/exchange.h"
#include "service/log.h"

#define TLS_VERSIONS "NORMAL:-VERS-ALL:+VERS-TLS1.3:+VERS-TLS1.2"

enum {
    MAX_HTTP_THREADS = 16,
    CONNECTION_MEMORY = 128 << 10, /* half of it is the buffer for uploads */
    /* At its own limit the library lets new clients hang. These get a 503 instead. */
    SPARE_CONNECTIONS = 128,
    READERS_SHARE = 4, /* they get this fraction of the memory again */
    DESCRIPTORS_FOR_A_THREAD = 4,
    OWN_DESCRIPTORS = 128,
    DRAIN_POLL_MILLISECONDS = 5,
    LAST_REPLY_MILLISECONDS = 500,
};

/* At least two, so that one large hit does not hold up every other request. The pool has as many,
 * and its spare one.
 */
static unsigned http_threads(void)
{
    return MAX(2, MIN(processor_count(), MAX_HTTP_THREADS));
}

unsigned front_thread_count(void)
{
    return 2 * http_threads() + 1;
}

static void fit_connections_to_descriptors(HttpConfig *config, uint64_t other_descriptors)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0)
        return;
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
    uint64_t reserved = other_descriptors + OWN_DESCRIPTORS + SPARE_CONNECTIONS +
                        DESCRIPTORS_FOR_A_THREAD * front_thread_count();
    if (limit.rlim_cur >= reserved + config->max_connections)
        return;
    config->max_connections = limit.rlim_cur > reserved ? limit.rlim_cur - reserved : 1;
    log_line("the limit on open files allows only %" PRIu64 " connections",
             config->max_connections);
}

static sigset_t stop_signals(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGINT);
    return signals;
}

static sigset_t all_signals(void)
{
    sigset_t signals = stop_signals();
    sigaddset(&signals, SIGHUP);
    return signals;
}

static bool load_certificate(const HttpConfig *config)
{
    if (!config->tls_certificate != !config->tls_key)
        return LOG_FAILURE("TLS needs both --tls-cert and --tls-key");
    return !config->tls_key || certificate_load(config->tls_certificate, config->tls_key);
}

bool front_trusts_loopback(const Front *front)
{
    return front->tokens.anonymous == ACCESS_WRITE && !front->config->allow_anonymous;
}

static bool open_parts(Front *front)
{
    const HttpConfig *config = front->config;
    if (!tokens_load(&front->tokens, config) || !load_certificate(config) ||
        !proxies_read(&front->proxies, &config->trusted_proxies))
        return false;
    if (strcmp(config->request_log, "off") != 0 &&
        !(front->log = request_log_open(config->request_log)))
        return false;
    front->watchdog = watchdog_start(config->max_connections);
    if (!front->watchdog || getrandom(&front->first_id, sizeof front->first_id, 0) < 0)
        return LOG_FAILURE("cannot start the HTTP server: %s", strerror(errno));
    front->pool = pool_start(http_threads());
    return front->pool &&
           listener_open(&front->listener, config->listen, front_trusts_loopback(front));
}

Front *front_open(HttpConfig *config, uint64_t other_descriptors)
{
    sigset_t signals = all_signals();
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    fit_connections_to_descriptors(config, other_descriptors);

    Front *front = calloc(1, sizeof *front);
    if (!front) {
        log_line("out of memory");
        return NULL;
    }
    front->config = config;
    front->start_time = time(NULL);
    front->writers.uploads.limit = config->upload_memory;
    front->writers.replies.limit = config->reply_memory;
    front->readers.uploads.limit = config->upload_memory / READERS_SHARE;
    front->readers.replies.limit = config->reply_memory / READERS_SHARE;
    front->listener.socket = -1;
    if (open_parts(front))
        return front;
    front_close(front);
    return NULL;
}

void front_close(Front *front)
{
    if (!front)
        return;
    if (front->listener.socket >= 0)
        close(front->listener.socket);
    pool_free(front->pool);
    if (front->watchdog)
        watchdog_stop(front->watchdog);
    request_log_close(front->log);
    certificate_release();
    tokens_release(&front->tokens);
    free(front);
}

static void note_connection(void *user, struct MHD_Connection *connection, void **state,
                            enum MHD_ConnectionNotificationCode event)
{
    Front *front = user;
    if (event == MHD_CONNECTION_NOTIFY_STARTED) {
        int socket =
            MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
        *state = watchdog_add(front->watchdog, socket);
        if (*state)
            watch_allow(*state, front->config->request_timeout);
        else
            shutdown(socket, SHUT_RDWR);
    } else if (*state) {
        watchdog_remove(front->watchdog, *state);
    }
}

/* Uses poll: the library's epoll mode stalls when exactly 128 connections are ready. */
static struct MHD_Daemon *start_daemon(Front *front)
{
    unsigned connections = (unsigned)front->config->max_connections + SPARE_CONNECTIONS;
    unsigned flags = MHD_USE_POLL_INTERNAL_THREAD | MHD_ALLOW_SUSPEND_RESUME;
    if (front->config->tls_key)
        flags |= MHD_USE_TLS;
    /* clang-format off */
    return MHD_start_daemon(flags, 0, NULL, NULL, exchange_advance, front,
                            MHD_OPTION_LISTEN_SOCKET, front->listener.socket,
                            MHD_OPTION_THREAD_POOL_SIZE, http_threads(),
                            MHD_OPTION_CONNECTION_LIMIT, connections,
                            MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)CONNECTION_MEMORY,
                            MHD_OPTION_NOTIFY_CONNECTION, note_connection, front,
                            MHD_OPTION_NOTIFY_COMPLETED, exchange_end, front,
                            /* Without TLS the list ends here. */
                            flags & MHD_USE_TLS ? MHD_OPTION_HTTPS_PRIORITIES : MHD_OPTION_END, TLS_VERSIONS,
                            MHD_OPTION_HTTPS_CERT_CALLBACK, certificate_retrieve,
                            MHD_OPTION_END);
    /* clang-format on */
}

/* Returns false if a signal came first. */
static bool pause_for(Milliseconds time)
{
    sigset_t signals = stop_signals();
    struct timespec pause = clock_timespec(time);
    return sigtimedwait(&signals, NULL, &pause) < 0;
}

static bool is_busy(const Front *front)
{
    const Application *application = front->application;
    return front->exchanges || (application->is_busy && application->is_busy(application->user));
}

static void wait_until_idle(const Front *front, Milliseconds time)
{
    Milliseconds deadline = clock_now() + time;
    while (is_busy(front) && clock_now() < deadline && pause_for(DRAIN_POLL_MILLISECONDS))
        continue;
}

static void stop_work(Front *front)
{
    if (front->application->stop)
        front->application->stop(front->application->user);
    pool_stop(front->pool);
}

/* The library aborts if it is stopped while a connection is suspended, so the work goes first.
 * Another signal ends each wait. */
static void drain(Front *front, struct MHD_Daemon *daemon)
{
    front->is_stopping = true;
    pause_for(front->config->stop_delay);
    MHD_quiesce_daemon(daemon);
    shutdown(front->listener.socket, SHUT_RDWR);
    wait_until_idle(front, front->config->stop_timeout);
    stop_work(front);
    wait_until_idle(front, LAST_REPLY_MILLISECONDS);
    MHD_stop_daemon(daemon);
}

/* Each part is taken or left by itself. */
static void reload(Front *front)
{
    const Application *application = front->application;
    bool is_whole = tokens_reload(&front->tokens, front->config);
    is_whole &= load_certificate(front->config);
    is_whole &= !front->log || request_log_reopen(front->log, front->config->request_log);
    is_whole &= !application->reload || application->reload(application->user);
    log_line(is_whole ? "reloaded" : "reloaded in part: what was refused above stays as it was");
    front->failed_reloads += !is_whole;
    front->reloads++;
}

bool front_serve(Front *front, const Application *application)
{
    front->application = application;
    struct MHD_Daemon *daemon = start_daemon(front);
    if (!daemon) {
        log_line("cannot start the HTTP server: %s", strerror(errno));
        stop_work(front);
        return false;
    }
    printf("acckiln listening on %s://%s\n", front->config->tls_key ? "https" : "http",
           front->listener.address);
    fflush(stdout);
    sigset_t signals = all_signals();
    for (int received; sigwait(&signals, &received) == 0 && received == SIGHUP;)
        reload(front);
    drain(front, daemon);
    return true;
}
