/* The routes of a node. */
#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "service/builders/wire.h"
#include "service/http/probes.h"
#include "service/http/query.h"
#include "service/log.h"
#include "service/node/state.h"
#include "toolchain/target.h"

typedef struct Build {
    Str targets[BUILD_MAX_TARGETS];
    BuildRequest request;
    Milliseconds deadline;
    Task task;
    DigestText identity;
} Build;

static NodeStatus current_status(GpuNode *node)
{
    ToolchainInfo list[BUILDERS_MAX_TOOLCHAINS];
    builders_toolchains(node->builders, list);
    pthread_mutex_lock(&node->lock);
    NodeStatus status = {list[0], node->config->workers, node->quota.count, node->instance};
    pthread_mutex_unlock(&node->lock);
    return status;
}

static bool read_targets(Build *build, Str list, Reply *problem)
{
    build->request.target_count = 0;
    for (const char *start = list.data, *end = start; *end; start = end + 1) {
        if (build->request.target_count == BUILD_MAX_TARGETS)
            return REFUSE(problem, HTTP_BAD_REQUEST, "a build takes %d targets at most",
                          BUILD_MAX_TARGETS);
        end = strchrnul(start, ',');
        build->targets[build->request.target_count++] = str_between(start, end);
    }
    return true;
}

static bool read_timeout(Build *build, Str text, Reply *problem)
{
    uint64_t timeout = strtoull(text.data, NULL, 10);
    if (!timeout || strspn(text.data, "0123456789") != text.size)
        return REFUSE(problem, HTTP_BAD_REQUEST, "timeout_ms is a positive number, not '%.*s'",
                      QUOTED_ARGS(text));
    if (timeout < build->request.timeout)
        build->request.timeout = timeout;
    return true;
}

/* The service numbers its clients, so that they take turns here too. */
static bool read_client(Build *build, Str text, Reply *problem)
{
    unsigned long client = strtoul(text.data, NULL, 10);
    build->request.client = (Client)client;
    return (text.size && client < CLIENT_COUNT && strspn(text.data, "0123456789") == text.size) ||
           REFUSE(problem, HTTP_BAD_REQUEST, "client is a number below %d, not '%.*s'",
                  CLIENT_COUNT, QUOTED_ARGS(text));
}

static bool read_parameter(void *user, Str name, Str value, Reply *problem)
{
    value = value.data ? value : STR("");
    if (str_is(name, "targets"))
        return read_targets(user, value, problem);
    if (str_is(name, "timeout_ms"))
        return read_timeout(user, value, problem);
    if (str_is(name, "client"))
        return read_client(user, value, problem);
    return REFUSE(problem, HTTP_BAD_REQUEST,
                  "unknown parameter '%.*s'; there are 'targets', 'timeout_ms' and 'client'",
                  QUOTED_ARGS(name));
}

static bool begin_build(Exchange *exchange)
{
    const GpuNode *node = exchange->user;
    Build *build = exchange->state;
    build->request = (BuildRequest){.targets = build->targets,
                                    .timeout = node->config->timeout,
                                    .client = exchange->caller.client};
    if (!query_read(exchange, read_parameter, build))
        return false;
    Target targets[BUILD_MAX_TARGETS];
    BuildResult result = {0};
    if (targets_parse(&build->request, targets, &result))
        return exchange_accept_body(exchange, false);
    exchange->reply = wire_write_failure(&result);
    return false;
}

/* A descriptor that becomes readable when the node stops or the client goes, or -1. */
static int watch_for_end(const Exchange *exchange)
{
    const GpuNode *node = exchange->user;
    int events = epoll_create1(EPOLL_CLOEXEC);
    if (events < 0 || (epoll_ctl(events, EPOLL_CTL_ADD, node->stop,
                                 &(struct epoll_event){.events = EPOLLIN}) == 0 &&
                       epoll_ctl(events, EPOLL_CTL_ADD, exchange_socket(exchange),
                                 &(struct epoll_event){.events = EPOLLRDHUP}) == 0))
        return events;
    close(events);
    return -1;
}

static BuildResult run_tools(Exchange *exchange)
{
    GpuNode *node = exchange->user;
    Build *build = exchange->state;
    BuildRequest *request = &build->request;
    BuildResult result = {0};
    Milliseconds began = clock_now();
    if ((request->cancel = watch_for_end(exchange)) < 0) {
        build_fail(&result, BUILD_UNAVAILABLE, "cannot start a build: %s", strerror(errno));
        return result;
    }
    if (epoll_wait(request->cancel, &(struct epoll_event){0}, 1, 0) > 0) {
        build_fail(&result, BUILD_CANCELLED, "the build was cancelled");
    } else if (began >= build->deadline) {
        build_fail(&result, BUILD_UNAVAILABLE, "the build's time ran out in the node's queue");
    } else {
        request->timeout = build->deadline - began;
        result = builders_build(node->builders, request);
        histogram_add(&node->durations, (clock_now() - began) * 1000);
    }
    close(request->cancel);
    return result;
}

static void run_build(void *user)
{
    Exchange *exchange = user;
    GpuNode *node = exchange->user;
    Build *build = exchange->state;
    BuildResult result = run_tools(exchange);
    pthread_mutex_lock(&node->lock);
    quota_return(&node->quota, build->request.client);
    pthread_mutex_unlock(&node->lock);
    node->outcomes[result.status]++;
    if (result.status == BUILD_FAILED || result.status == BUILD_TIMED_OUT)
        log_line("request %s: %s", exchange->id, result.message);
    if (result.status == BUILD_OK || result.status == BUILD_REJECTED) {
        build->identity = digest_text(&result.identity);
        exchange_add_header(exchange, WIRE_IDENTITY_HEADER, build->identity.text);
    }
    NodeStatus status = current_status(node);
    exchange->reply = result.status == BUILD_OK
                          ? wire_write_images(&build->request, &result, &status)
                          : wire_write_failure(&result);
    build_result_release(&result);
    exchange_wake(exchange);
}

static void submit_build(Exchange *exchange)
{
    GpuNode *node = exchange->user;
    Build *build = exchange->state;
    build->task = (Task){.run = run_build, .user = exchange, .client = build->request.client};
    pool_submit(node->pool, &build->task);
}

static bool is_abandoned(const void *exchange)
{
    return poll(&(struct pollfd){exchange_socket(exchange), POLLRDHUP, 0}, 1, 0) > 0;
}

/* A build that is running notices by itself. These end at once, and give up their places. */
static void drop_abandoned(Exchange *exchange)
{
    ThreadPool *pool = ((GpuNode *)exchange->user)->pool;
    for (Task *task; (task = pool_withdraw(pool, is_abandoned));)
        run_build(task->user);
}

static void queue_build(Exchange *exchange)
{
    GpuNode *node = exchange->user;
    Build *build = exchange->state;
    pthread_mutex_lock(&node->lock);
    bool has_place = quota_take(&node->quota, build->request.client, &exchange->reply);
    pthread_mutex_unlock(&node->lock);
    if (!has_place)
        return;
    exchange->on_leave = drop_abandoned;
    build->request.kernels = blob_str(exchange->upload.body);
    build->deadline = clock_now() + build->request.timeout;
    exchange_wait(exchange, submit_build, NULL);
}

static const char *why_not_ready(void *user)
{
    return current_status(user).toolchain.architecture_count
               ? NULL
               : "the tools cannot build for any architecture; the node's log says why";
}

/* Services take a failure here as the sign to send their builds elsewhere. */
static void get_status(Exchange *exchange)
{
    exchange->is_routine = true;
    NodeStatus status = current_status(exchange->user);
    if (exchange->front->is_stopping)
        exchange->reply = reply_stopping();
    else if (!status.toolchain.architecture_count)
        exchange->reply = reply_problem(HTTP_UNAVAILABLE, "%s", status.toolchain.shortfall);
    else
        exchange->reply = wire_write_status(&status);
}

static void write_metrics(void *user, FILE *out)
{
    static const char *const outcomes[] = {
        [BUILD_OK] = "ok",
        [BUILD_REJECTED] = "rejected",
        [BUILD_UNSUPPORTED] = "unsupported",
        [BUILD_UNAVAILABLE] = "unavailable",
        [BUILD_TIMED_OUT] = "timed_out",
        [BUILD_FAILED] = "failed",
        [BUILD_CANCELLED] = "cancelled",
    };
    GpuNode *node = user;
    PoolCounts counts = pool_count(node->pool);
    metric_gauge(out, "builds_running", "Builds whose tools are running", counts.running);
    metric_gauge(out, "builds_queued", "Builds that wait for a worker", counts.queued);
    metric_gauge(out, "build_slots", "Builds that can run at once", node->config->workers);
    metric_describe(out, "builds_total", "counter", "Builds that have ended");
    for (size_t i = 0; i < COUNT_OF(outcomes); i++)
        metric_series(out, "builds_total", "outcome", outcomes[i], node->outcomes[i]);
    metric_describe(out, "build_duration_seconds", "histogram", "The time that builds took");
    metric_histogram(out, "build_duration_seconds", "stage", "tools", &node->durations);
    Digest identity = current_status(node).toolchain.identity;
    metric_describe(out, "toolchain_info", "gauge", "The identity of the tools, as a label");
    metric_series(out, "toolchain_info", "identity", digest_text(&identity).text, 1);
}

static void stop(void *user)
{
    GpuNode *node = user;
    eventfd_write(node->stop, 1);
    pool_stop(node->pool);
}

Application node_application(GpuNode *node)
{
    enum {
        BUILD = 1,
        GET_STATUS,
        GET_HEALTH,
        GET_READINESS,
        GET_METRICS,
    };
    static const Route routes[] = {
        {.path = WIRE_BUILD_PATH, .post = BUILD}, {.path = WIRE_STATUS_PATH, .get = GET_STATUS},
        {.path = "/healthz", .get = GET_HEALTH},  {.path = "/readyz", .get = GET_READINESS},
        {.path = "/metrics", .get = GET_METRICS}, {0},
    };
    static const Handler handlers[] = {
        [BUILD] = {ACCESS_WRITE, begin_build, queue_build},
        [GET_STATUS] = {ACCESS_READ, NULL, get_status},
        [GET_HEALTH] = {ACCESS_PUBLIC, NULL, probe_health},
        [GET_READINESS] = {ACCESS_PUBLIC, NULL, probe_readiness},
        [GET_METRICS] = {ACCESS_READ, NULL, probe_metrics},
    };
    return (Application){
        .routes = routes,
        .handlers = handlers,
        .user = node,
        .state_size = sizeof(Build),
        .why_not_ready = why_not_ready,
        .write_metrics = write_metrics,
        .stop = stop,
    };
}
