#include "service/jobs/workers.h"

#include <pthread.h>
#include <stdlib.h>

#include "service/log.h"

enum {
    LARGE_SOURCE = 1 << 20 /* takes a worker some 5 ms */
};

typedef STAILQ_HEAD(, Work) Lane;

typedef struct Slot {
    Workers *workers;
    bool is_express;
    bool has_large_work;
    Runner runner;
    pthread_t thread;
} Slot;

struct Workers {
    const Config *config;
    size_t thread_count;

    pthread_mutex_t lock; /* for the rest, but not the slots */
    pthread_cond_t has_work, has_express_work;
    Lane small, large;
    uint64_t large_running;
    WorkerCounts counts;
    bool is_closed;

    Slot slots[];
};

static bool is_large(const Work *work)
{
    return work->assignment.source.size > LARGE_SOURCE;
}

static void refuse(Work *work, Reply problem)
{
    work->done(work->user, (Product){.problem = problem});
}

static Lane *oldest_lane(Workers *workers)
{
    const Work *small = STAILQ_FIRST(&workers->small), *large = STAILQ_FIRST(&workers->large);
    return large && (!small || large->start_by < small->start_by) ? &workers->large
                                                                  : &workers->small;
}

static Work *pop(Workers *workers, Lane *lane)
{
    Work *work = STAILQ_FIRST(lane);
    if (work) {
        STAILQ_REMOVE_HEAD(lane, in_line);
        workers->counts.queued--;
    }
    return work;
}

static Work *next_for(const Slot *slot)
{
    Workers *workers = slot->workers;
    if (!slot->is_express)
        return pop(workers, oldest_lane(workers));
    return workers->large_running ? pop(workers, &workers->small) : NULL;
}

/* Returns NULL once the line is closed. */
static Work *take_work(Slot *slot)
{
    Workers *workers = slot->workers;
    Work *work = NULL;
    pthread_mutex_lock(&workers->lock);
    workers->large_running -= slot->has_large_work;
    while (!workers->is_closed && !(work = next_for(slot)))
        pthread_cond_wait(slot->is_express ? &workers->has_express_work : &workers->has_work,
                          &workers->lock);
    slot->has_large_work = work && is_large(work);
    if (slot->has_large_work && workers->large_running++ == 0)
        pthread_cond_signal(&workers->has_express_work);
    pthread_mutex_unlock(&workers->lock);
    return work;
}

static void note_start(Workers *workers)
{
    pthread_mutex_lock(&workers->lock);
    workers->counts.running++;
    workers->counts.started++;
    pthread_mutex_unlock(&workers->lock);
}

static void note_end(Workers *workers, const Product *product)
{
    pthread_mutex_lock(&workers->lock);
    workers->counts.running--;
    workers->counts.deaths += product->has_died;
    workers->counts.timeouts += product->problem.status == HTTP_TIMEOUT;
    pthread_mutex_unlock(&workers->lock);
}

static void run(Slot *slot, Work *work)
{
    if (!zygote_ensure_worker(&slot->runner.zygote)) {
        refuse(work, reply_problem(HTTP_UNAVAILABLE, "the server cannot start a worker"));
        return;
    }
    bool is_spent;
    note_start(slot->workers);
    Product product = runner_run(&slot->runner, &work->assignment, &is_spent);
    note_end(slot->workers, &product);
    work->done(work->user, product);
    if (is_spent)
        zygote_replace_worker(&slot->runner.zygote);
}

static void *run_all(void *slot)
{
    for (Work *work; (work = take_work(slot));)
        if (!work->is_still_wanted || work->is_still_wanted(work->user))
            run(slot, work);
    return NULL;
}

void workers_submit(Workers *workers, Work *work)
{
    work->start_by = clock_now() + workers->config->http.request_timeout;
    pthread_mutex_lock(&workers->lock);
    bool is_closed = workers->is_closed;
    if (!is_closed) {
        STAILQ_INSERT_TAIL(is_large(work) ? &workers->large : &workers->small, work, in_line);
        workers->counts.queued++;
        pthread_cond_signal(&workers->has_work);
        if (workers->large_running)
            pthread_cond_signal(&workers->has_express_work);
    }
    pthread_mutex_unlock(&workers->lock);
    if (is_closed)
        refuse(work, reply_stopping());
}

static Work *take_due_before(Workers *workers, Milliseconds time)
{
    pthread_mutex_lock(&workers->lock);
    Lane *lane = oldest_lane(workers);
    Work *work = STAILQ_FIRST(lane);
    work = work && work->start_by < time ? pop(workers, lane) : NULL;
    pthread_mutex_unlock(&workers->lock);
    return work;
}

void workers_expire(Workers *workers)
{
    for (Work *work; (work = take_due_before(workers, clock_now()));)
        refuse(work, reply_problem(HTTP_UNAVAILABLE,
                                   "the job waited too long for a worker (--request-timeout)"));
}

WorkerCounts workers_count(Workers *workers)
{
    pthread_mutex_lock(&workers->lock);
    WorkerCounts counts = workers->counts;
    pthread_mutex_unlock(&workers->lock);
    return counts;
}

/* The express slot starts its zygote when it first has work. */
static bool start_slot(Slot *slot)
{
    if (!slot->is_express && !zygote_ensure_worker(&slot->runner.zygote))
        return false;
    int error = pthread_create(&slot->thread, NULL, run_all, slot);
    return !error || LOG_FAILURE("cannot start a thread: %s", strerror(error));
}

Workers *workers_start(const Config *config, const WorkerImage *image, int cancel)
{
    Workers *workers = calloc(1, sizeof *workers + (config->workers + 1) * sizeof(Slot));
    if (!workers) {
        log_line("out of memory");
        return NULL;
    }
    workers->config = config;
    pthread_mutex_init(&workers->lock, NULL);
    pthread_cond_init(&workers->has_work, NULL);
    pthread_cond_init(&workers->has_express_work, NULL);
    STAILQ_INIT(&workers->small);
    STAILQ_INIT(&workers->large);
    for (; workers->thread_count <= config->workers; workers->thread_count++) {
        Slot *slot = &workers->slots[workers->thread_count];
        *slot = (Slot){.workers = workers,
                       .is_express = workers->thread_count == config->workers,
                       .runner = {config, cancel, {.image = image}}};
        if (!start_slot(slot)) {
            zygote_stop(&slot->runner.zygote);
            workers_free(workers);
            return NULL;
        }
    }
    return workers;
}

void workers_stop(Workers *workers)
{
    if (!workers)
        return;
    pthread_mutex_lock(&workers->lock);
    workers->is_closed = true;
    pthread_cond_broadcast(&workers->has_work);
    pthread_cond_broadcast(&workers->has_express_work);
    pthread_mutex_unlock(&workers->lock);
    while (workers->thread_count) {
        Slot *slot = &workers->slots[--workers->thread_count];
        pthread_join(slot->thread, NULL);
        zygote_stop(&slot->runner.zygote);
    }
    for (Work *work; (work = take_due_before(workers, UINT64_MAX));)
        refuse(work, reply_stopping());
}

void workers_free(Workers *workers)
{
    workers_stop(workers);
    free(workers);
}
