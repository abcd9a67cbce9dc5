#include "service/jobs/builds.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "service/log.h"
#include "service/pool.h"
#include "toolchain/source_job.h"

_Static_assert((int)BUILD_MAX_TARGETS <= (int)DEPOSIT_MAX_ENTRIES, "a build is one deposit");

typedef struct Build {
    Builds *builds;
    const BuildOrder *first; /* whose kernels and targets are used */
    Digest kernels;
    Milliseconds start_by;
    atomic_bool is_cancelled;
    BuildOrder *orders; /* under the lock, as are the next two */
    int cancel;         /* -1 until the tools run */
    LIST_ENTRY(Build) in_flight;

    Task task;
    BuildResult result;
    Blob *values[BUILD_MAX_TARGETS];
    CacheEntry entries[BUILD_MAX_TARGETS];
    Deposit deposit;
} Build;

struct Builds {
    const Config *config;
    Catalog *catalog;
    Keeper *keeper;
    ThreadPool *pool;
    _Atomic uint64_t started, failed, spared, source_stages;
    Histogram durations;

    pthread_mutex_t lock; /* for the rest */
    LIST_HEAD(, Build) in_flight;
    bool is_stopping;
};

static void finish(void *user)
{
    Build *build = user;
    pthread_mutex_lock(&build->builds->lock);
    LIST_REMOVE(build, in_flight);
    pthread_mutex_unlock(&build->builds->lock);
    while (build->orders) {
        BuildOrder *order = build->orders;
        build->orders = order->next;
        order->done(order->user, &build->result);
    }
    for (size_t i = 0; i < build->deposit.count; i++)
        blob_release(build->values[i]);
    build_result_release(&build->result);
    if (build->cancel >= 0)
        close(build->cancel);
    free(build);
}

static bool is_for_source(const Build *build)
{
    return strcmp(build->first->targets->names[0], SOURCE_TARGET) == 0;
}

static bool is_worth_keeping(const Build *build)
{
    return build->result.status == BUILD_OK &&
           (!is_for_source(build) ||
            report_is_worth_keeping(build->first->kernels,
                                    blob_str(build->result.images[0].bytes)));
}

/* Only images are stored: a failure may be a passing one. */
static void store(Build *build)
{
    const TargetList *targets = build->first->targets;
    build->deposit = (Deposit){.entries = build->entries, .done = finish, .user = build};
    for (size_t i = 0; is_worth_keeping(build) && i < targets->count; i++) {
        build->values[i] = image_pack(&build->result.images[i]);
        if (!build->values[i])
            break;
        build->entries[build->deposit.count++] =
            (CacheEntry){image_key(build->first->ticket->team, &build->kernels, targets->names[i],
                                   &build->result.identity),
                         blob_str(build->values[i])};
    }
    if (build->deposit.count)
        keeper_submit(build->builds->keeper, &build->deposit);
    else
        finish(build);
}

static void run_tools(Build *build)
{
    Builds *builds = build->builds;
    Str targets[BUILD_MAX_TARGETS];
    target_list_names(build->first->targets, targets);
    BuildRequest request = {
        build->first->kernels,          targets,       build->first->targets->count,
        builds->config->device_timeout, build->cancel, build->task.place.client};
    uint64_t start = clock_microseconds();
    ++*(is_for_source(build) ? &builds->source_stages : &builds->started);
    build->result = builders_build(builds->catalog->builders, &request);
    if (!is_for_source(build))
        histogram_add(&builds->durations, clock_microseconds() - start);
    size_t size = strlen(build->result.message);
    if (build->result.status == BUILD_TIMED_OUT)
        snprintf(build->result.message + size, BUILD_MAX_MESSAGE - size, " (--device-timeout)");
    builds->failed += build->result.status != BUILD_OK && build->result.status != BUILD_CANCELLED &&
                      !is_for_source(build);
    if (build->result.status == BUILD_FAILED || build->result.status == BUILD_TIMED_OUT)
        log_line("a %s failed: %.200s",
                 is_for_source(build) ? "stage of a source job" : "device build",
                 build->result.message);
}

static bool is_due(const void *user)
{
    const Build *build = user;
    return build->is_cancelled || clock_now() > build->start_by;
}

static bool open_cancel(Build *build)
{
    pthread_mutex_lock(&build->builds->lock);
    int cancel = build->cancel = eventfd(build->is_cancelled, EFD_CLOEXEC);
    pthread_mutex_unlock(&build->builds->lock);
    return cancel >= 0 || build_fail(&build->result, BUILD_UNAVAILABLE, "cannot start a build: %s",
                                     strerror(errno));
}

/* Unless the server is stopping, nobody hears of a build that is cancelled. */
static void run(void *user)
{
    Build *build = user;
    if (build->is_cancelled)
        build_fail(&build->result, BUILD_CANCELLED, "the server is stopping");
    else if (is_due(build))
        build_fail(&build->result, BUILD_UNAVAILABLE,
                   "the job waited too long for a device build (--request-timeout)");
    else if (open_cancel(build))
        run_tools(build);
    store(build);
}

/* Follows the tickets of the build's orders. Call with the lock. */
static void review(Build *build)
{
    bool is_wanted = false;
    for (const BuildOrder *order = build->orders; order; order = order->next) {
        is_wanted |= !order->ticket->is_cancelled;
        if (!order->ticket->is_cancelled && order->ticket->client != build->task.client)
            pool_promote(build->builds->pool, &build->task, order->ticket->client);
    }
    if (is_wanted && !build->builds->is_stopping)
        return;
    build->is_cancelled = true;
    if (build->cancel >= 0)
        eventfd_write(build->cancel, 1);
}

static bool is_same(const Build *build, const Build *other)
{
    return digest_equal(&build->kernels, &other->kernels) && !build->is_cancelled &&
           team_equal(build->first->ticket->team, other->first->ticket->team) &&
           str_equal(target_list_bytes(build->first->targets),
                     target_list_bytes(other->first->targets));
}

/* Puts the build in flight, or gives its order to an equal one and returns false. */
static bool take_off(Builds *builds, Build *build, BuildOrder *order)
{
    pthread_mutex_lock(&builds->lock);
    Build *flying = LIST_FIRST(&builds->in_flight);
    while (flying && !is_same(flying, build))
        flying = LIST_NEXT(flying, in_flight);
    if (!flying) {
        flying = build;
        LIST_INSERT_HEAD(&builds->in_flight, build, in_flight);
    }
    order->next = flying->orders;
    flying->orders = order;
    review(flying);
    pthread_mutex_unlock(&builds->lock);
    return flying == build;
}

/* A build stays in flight until its images are stored, so none falls between the two checks. */
void builds_submit(Builds *builds, BuildOrder *order)
{
    Build *build = malloc(sizeof *build);
    if (!build) {
        BuildResult result = {0};
        build_out_of_memory(&result);
        order->done(order->user, &result);
        return;
    }
    *build = (Build){.builds = builds,
                     .first = order,
                     .kernels = digest_of(order->kernels),
                     .start_by = clock_now() + builds->config->http.request_timeout,
                     .cancel = -1,
                     .task = {.run = run, .user = build, .client = order->ticket->client}};
    bool is_source = is_for_source(build); /* once it has joined another, the order may end */
    if (!take_off(builds, build, order)) {
        builds->spared += !is_source;
        free(build);
    } else if (images_find(builds->catalog, order->ticket->team, &build->kernels, order->targets,
                           &build->result)) {
        builds->spared += !is_source;
        finish(build);
    } else {
        pool_submit(builds->pool, &build->task);
    }
}

void builds_sweep(Builds *builds)
{
    pthread_mutex_lock(&builds->lock);
    for (Build *build = LIST_FIRST(&builds->in_flight); build; build = LIST_NEXT(build, in_flight))
        review(build);
    pthread_mutex_unlock(&builds->lock);
    for (Task *task; (task = pool_withdraw(builds->pool, is_due));)
        run(task->user);
}

BuildCounts builds_count(Builds *builds)
{
    PoolCounts pool = pool_count(builds->pool);
    return (BuildCounts){pool.queued,    pool.running,          builds->started,   builds->failed,
                         builds->spared, builds->source_stages, &builds->durations};
}

Builds *builds_start(const Config *config, Catalog *catalog, Keeper *keeper)
{
    Builds *builds = malloc(sizeof *builds);
    if (!builds) {
        log_line("out of memory");
        return NULL;
    }
    *builds = (Builds){.config = config, .catalog = catalog, .keeper = keeper};
    pthread_mutex_init(&builds->lock, NULL);
    builds->pool = pool_start(config->device_builds);
    if (builds->pool)
        return builds;
    free(builds);
    return NULL;
}

void builds_stop(Builds *builds)
{
    if (!builds)
        return;
    pthread_mutex_lock(&builds->lock);
    builds->is_stopping = true;
    pthread_mutex_unlock(&builds->lock);
    builds_sweep(builds);
    pool_stop(builds->pool);
}

void builds_free(Builds *builds)
{
    if (builds)
        pool_free(builds->pool);
    free(builds);
}
