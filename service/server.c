#include "service/server.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "service/exchange.h"
#include "service/log.h"

enum {
    MAX_HTTP_THREADS = 16,
    CONNECTION_MEMORY = 128 << 10, /* half of it is the buffer for uploads */
    /* At its own limit the library lets new clients hang. These get a 503 instead. */
    SPARE_CONNECTIONS = 128,
    DESCRIPTORS_FOR_A_THREAD = 8,
    OTHER_DESCRIPTORS = 128,
    DRAIN_POLL_MILLISECONDS = 5,
    LAST_REPLY_MILLISECONDS = 500,
};

/* At least two, so that one large hit does not hold up every other request. */
static unsigned http_threads(void)
{
    return MAX(2, MIN(config_processors(), MAX_HTTP_THREADS));
}

static void fit_connections_to_descriptors(Config *config)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0)
        return;
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
    uint64_t reserved = OTHER_DESCRIPTORS + SPARE_CONNECTIONS +
                        DESCRIPTORS_FOR_A_THREAD * (config->workers + http_threads());
    if (limit.rlim_cur >= reserved + config->max_connections)
        return;
    config->max_connections = limit.rlim_cur > reserved ? limit.rlim_cur - reserved : 1;
    log_line("the limit on open files allows only %" PRIu64 " connections",
             config->max_connections);
}

/* Creates the folders on the way. A failure shows when the cache is opened. */
static void make_parents(char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
}

static bool find_cache(const Config *config, char path[static PATH_MAX])
{
    const char *folder = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    int size = 0;
    if (config->cache)
        size = snprintf(path, PATH_MAX, "%s", config->cache);
    else if (folder && folder[0] == '/')
        size = snprintf(path, PATH_MAX, "%s/acckiln/cache.db", folder);
    else if (home && home[0])
        size = snprintf(path, PATH_MAX, "%s/.cache/acckiln/cache.db", home);
    if (size <= 0 || size >= PATH_MAX)
        return LOG_FAILURE("there is no usable path for the cache; name a file with --cache");
    make_parents(path);
    return true;
}

static Cache *open_cache(const Config *config)
{
    char path[PATH_MAX], error[CACHE_MAX_ERROR];
    if (!find_cache(config, path))
        return NULL;
    CacheOptions options = {path, config->cache_size, http_threads() + config->workers, log_line};
    Cache *cache = cache_open(&options, error);
    if (!cache)
        log_line("cannot use %s as the cache: %s; name another file with --cache", path, error);
    return cache;
}

static void note_connection(void *user, struct MHD_Connection *connection, void **state,
                            enum MHD_ConnectionNotificationCode event)
{
    Service *service = user;
    if (event == MHD_CONNECTION_NOTIFY_STARTED) {
        int socket =
            MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
        *state = watchdog_add(service->watchdog, socket);
        if (*state)
            watch_allow(*state, service->config->request_timeout);
        else
            shutdown(socket, SHUT_RDWR);
    } else if (*state) {
        watchdog_remove(service->watchdog, *state);
    }
}

/* Uses poll: the library's epoll mode stalls when exactly 128 connections are ready. */
static struct MHD_Daemon *start_daemon(Service *service)
{
    unsigned connections = (unsigned)service->config->max_connections + SPARE_CONNECTIONS;
    /* clang-format off */
    return MHD_start_daemon(MHD_USE_POLL_INTERNAL_THREAD | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL,
                            exchange_advance, service,
                            MHD_OPTION_LISTEN_SOCKET, service->listener.socket,
                            MHD_OPTION_THREAD_POOL_SIZE, http_threads(),
                            MHD_OPTION_CONNECTION_LIMIT, connections,
                            MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)CONNECTION_MEMORY,
                            MHD_OPTION_NOTIFY_CONNECTION, note_connection, service,
                            MHD_OPTION_NOTIFY_COMPLETED, exchange_end, service,
                            MHD_OPTION_END);
    /* clang-format on */
}

static sigset_t stop_signals(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGINT);
    return signals;
}

/* Another signal ends the wait. */
static void wait_for_exchanges(const Service *service, Milliseconds time)
{
    sigset_t signals = stop_signals();
    struct timespec pause = clock_timespec(DRAIN_POLL_MILLISECONDS);
    for (Milliseconds deadline = clock_now() + time; service->exchanges && clock_now() < deadline;)
        if (sigtimedwait(&signals, NULL, &pause) > 0)
            break;
}

/* The library aborts if it is stopped while a connection is suspended, so the jobs go first. */
static void drain(Service *service, struct MHD_Daemon *daemon)
{
    service->is_stopping = true;
    MHD_quiesce_daemon(daemon);
    shutdown(service->listener.socket, SHUT_RDWR);
    wait_for_exchanges(service, service->config->stop_timeout);
    jobs_stop(service->jobs);
    wait_for_exchanges(service, LAST_REPLY_MILLISECONDS);
    MHD_stop_daemon(daemon);
}

static bool serve(Service *service)
{
    service->watchdog = watchdog_start();
    struct MHD_Daemon *daemon = service->watchdog ? start_daemon(service) : NULL;
    if (daemon) {
        printf("acckiln listening on %s\n", service->listener.url);
        fflush(stdout);
        sigset_t signals = stop_signals();
        int received;
        sigwait(&signals, &received);
        drain(service, daemon);
    } else {
        log_line("cannot start the HTTP server: %s", strerror(errno));
        jobs_stop(service->jobs);
    }
    if (service->watchdog)
        watchdog_stop(service->watchdog);
    return daemon != NULL;
}

static bool serve_with_workers(Service *service)
{
    if (!runner_self_test(&service->image))
        return false;
    service->cache = open_cache(service->config);
    if (service->cache)
        service->jobs = jobs_start(service->config, &service->image, service->cache);
    bool served = service->jobs && serve(service);
    if (service->jobs)
        jobs_free(service->jobs);
    cache_close(service->cache);
    return served;
}

bool server_run(Config config)
{
    /* Before any thread starts, so that all of them inherit it. */
    sigset_t signals = stop_signals();
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    fit_connections_to_descriptors(&config);

    Service service = {
        .config = &config,
        .uploads = {.limit = config.upload_memory},
        .replies = {.limit = config.reply_memory},
    };
    if (!listener_open(&service.listener, config.listen, !config.allow_anonymous))
        return false;
    bool served = false;
    if (worker_image_open(&service.image, &config)) {
        served = serve_with_workers(&service);
        worker_image_close(&service.image);
    }
    close(service.listener.socket);
    return served;
}
