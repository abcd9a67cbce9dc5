#include "service/jobs.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/queue.h>
#include <unistd.h>

#include "service/log.h"

enum {
    BUCKET_COUNT = 256, /* by the first byte of the key */
    MAX_BATCH = 64,
    MAINTENANCE_MILLISECONDS = 1000,
};

typedef struct Job {
    Digest key;
    const CompileRequest *request; /* the first waiter's */
    Milliseconds start_by;
    Waiter *waiters;
    Outcome outcome;
    LIST_ENTRY(Job) in_bucket;
    STAILQ_ENTRY(Job) in_line;
} Job;

typedef struct Line {
    STAILQ_HEAD(, Job) jobs;
    pthread_cond_t changed;
    bool closed;
} Line;

typedef struct Slot {
    Jobs *jobs;
    Runner runner;
    pthread_t thread;
} Slot;

struct Jobs {
    const Config *config;
    Cache *cache;
    int cancel;
    pthread_t store_thread;
    bool has_store_thread;
    size_t thread_count;

    pthread_mutex_t lock; /* for the rest, but not the slots */
    LIST_HEAD(, Job) buckets[BUCKET_COUNT];
    uint64_t in_flight;
    JobCounts counts;
    Line to_run;
    Line to_store;

    Slot slots[];
};

static void line_init(Line *line)
{
    STAILQ_INIT(&line->jobs);
    pthread_cond_init(&line->changed, NULL);
}

static void line_push(Line *line, Job *job)
{
    STAILQ_INSERT_TAIL(&line->jobs, job, in_line);
    pthread_cond_signal(&line->changed);
}

static Job *line_pop(Line *line)
{
    Job *job = STAILQ_FIRST(&line->jobs);
    if (job)
        STAILQ_REMOVE_HEAD(&line->jobs, in_line);
    return job;
}

static void close_line(Jobs *jobs, Line *line)
{
    pthread_mutex_lock(&jobs->lock);
    line->closed = true;
    pthread_cond_broadcast(&line->changed);
    pthread_mutex_unlock(&jobs->lock);
}

static void finish(Jobs *jobs, Job *job)
{
    pthread_mutex_lock(&jobs->lock);
    LIST_REMOVE(job, in_bucket);
    jobs->in_flight--;
    for (const Waiter *waiter = job->waiters; waiter; waiter = waiter->next)
        jobs->counts.waiters--;
    pthread_mutex_unlock(&jobs->lock);

    while (job->waiters) {
        Waiter *waiter = job->waiters;
        job->waiters = waiter->next;
        waiter->outcome = outcome_copy(&job->outcome);
        waiter->wake(waiter->user);
    }
    outcome_release(&job->outcome);
    free(job);
}

/* The batch is empty when it is time for maintenance. Returns false once the line is closed and
 * empty. */
static bool take_batch(Jobs *jobs, Job *batch[static MAX_BATCH], size_t *count)
{
    Line *line = &jobs->to_store;
    struct timespec time = clock_timespec(clock_now() + MAINTENANCE_MILLISECONDS);
    pthread_mutex_lock(&jobs->lock);
    if (STAILQ_EMPTY(&line->jobs) && !line->closed)
        pthread_cond_clockwait(&line->changed, &jobs->lock, CLOCK_MONOTONIC, &time);
    for (*count = 0; *count < MAX_BATCH && !STAILQ_EMPTY(&line->jobs);)
        batch[(*count)++] = line_pop(line);
    bool is_open = *count || !line->closed;
    pthread_mutex_unlock(&jobs->lock);
    return is_open;
}

/* The oldest job is first in line, so the late ones are too. */
static Job *take_late_job(Jobs *jobs)
{
    pthread_mutex_lock(&jobs->lock);
    Job *job = STAILQ_FIRST(&jobs->to_run.jobs);
    job = job && job->start_by < clock_now() ? line_pop(&jobs->to_run) : NULL;
    jobs->counts.queued -= job != NULL;
    pthread_mutex_unlock(&jobs->lock);
    return job;
}

static void refuse_late_jobs(Jobs *jobs)
{
    for (Job *job; (job = take_late_job(jobs));) {
        job->outcome.problem = reply_problem(
            HTTP_UNAVAILABLE, "the job waited too long for a worker (--request-timeout)");
        finish(jobs, job);
    }
}

static void *store_results(void *user)
{
    Jobs *jobs = user;
    Job *batch[MAX_BATCH];
    size_t count;
    while (take_batch(jobs, batch, &count)) {
        CacheEntry entries[MAX_BATCH];
        for (size_t i = 0; i < count; i++)
            entries[i] = (CacheEntry){batch[i]->key, blob_str(batch[i]->outcome.result)};
        cache_put(jobs->cache, entries, count);
        for (size_t i = 0; i < count; i++)
            finish(jobs, batch[i]);
        cache_maintain(jobs->cache);
        refuse_late_jobs(jobs);
    }
    return NULL;
}

/* Returns NULL once the line is closed and empty. */
static Job *take_job(Jobs *jobs, bool *is_stopping)
{
    pthread_mutex_lock(&jobs->lock);
    while (STAILQ_EMPTY(&jobs->to_run.jobs) && !jobs->to_run.closed)
        pthread_cond_wait(&jobs->to_run.changed, &jobs->lock);
    Job *job = line_pop(&jobs->to_run);
    jobs->counts.queued -= job != NULL;
    *is_stopping = jobs->to_run.closed;
    pthread_mutex_unlock(&jobs->lock);
    return job;
}

/* Returns false after it has given the job an outcome that needs no worker. */
static bool prepare(Slot *slot, Job *job)
{
    /* The same job may have finished between this request's miss and its submission. */
    job->outcome.result = cache_get(slot->jobs->cache, &job->key);
    if (job->outcome.result) {
        job->outcome.cache = CACHE_STATE_HIT;
        return false;
    }
    return zygote_ensure_worker(&slot->runner.zygote) ||
           REFUSE(&job->outcome.problem, HTTP_UNAVAILABLE, "the server cannot start a worker");
}

static void run(Slot *slot, Job *job)
{
    Jobs *jobs = slot->jobs;
    pthread_mutex_lock(&jobs->lock);
    jobs->counts.running++;
    jobs->counts.started++;
    pthread_mutex_unlock(&jobs->lock);

    bool is_spent;
    job->outcome = runner_run(&slot->runner, job->request, &is_spent);

    /* Only results are stored: a failure may be a passing one. */
    bool succeeded = job->outcome.result != NULL;
    pthread_mutex_lock(&jobs->lock);
    jobs->counts.running--;
    if (succeeded)
        line_push(&jobs->to_store, job);
    pthread_mutex_unlock(&jobs->lock);
    if (!succeeded)
        finish(jobs, job);
    if (is_spent)
        zygote_replace_worker(&slot->runner.zygote);
}

static void *run_jobs(void *user)
{
    Slot *slot = user;
    bool is_stopping;
    for (Job *job; (job = take_job(slot->jobs, &is_stopping));) {
        if (is_stopping)
            job->outcome = outcome_stopping();
        if (!is_stopping && prepare(slot, job))
            run(slot, job);
        else
            finish(slot->jobs, job);
    }
    return NULL;
}

/* Returns NULL, with a problem for the waiter, when the job cannot be taken on. */
static Job *find_or_add(Jobs *jobs, const Digest *key, const CompileRequest *request,
                        Waiter *waiter)
{
    Job *job = LIST_FIRST(&jobs->buckets[key->bytes[0]]);
    while (job && !digest_equal(&job->key, key))
        job = LIST_NEXT(job, in_bucket);
    if (job)
        return job;

    if (jobs->to_run.closed) {
        waiter->outcome = outcome_stopping();
    } else if (jobs->in_flight >= jobs->config->workers + jobs->config->queue) {
        waiter->outcome.problem =
            reply_problem(HTTP_UNAVAILABLE, "the queue of jobs is full (--queue)");
    } else if (!(job = malloc(sizeof *job))) {
        waiter->outcome.problem = reply_out_of_memory();
    } else {
        Milliseconds start_by = clock_now() + jobs->config->http.request_timeout;
        *job = (Job){.key = *key, .request = request, .start_by = start_by};
        LIST_INSERT_HEAD(&jobs->buckets[key->bytes[0]], job, in_bucket);
        jobs->in_flight++;
        jobs->counts.queued++;
        line_push(&jobs->to_run, job);
    }
    return job;
}

void jobs_submit(Jobs *jobs, const Digest *key, const CompileRequest *request, Waiter *waiter)
{
    pthread_mutex_lock(&jobs->lock);
    Job *job = find_or_add(jobs, key, request, waiter);
    if (job) {
        waiter->next = job->waiters;
        job->waiters = waiter;
        jobs->counts.waiters++;
    }
    pthread_mutex_unlock(&jobs->lock);
    if (!job)
        waiter->wake(waiter->user);
}

JobCounts jobs_count(Jobs *jobs)
{
    pthread_mutex_lock(&jobs->lock);
    JobCounts counts = jobs->counts;
    pthread_mutex_unlock(&jobs->lock);
    return counts;
}

static bool start_thread(pthread_t *thread, void *(*function)(void *), void *user)
{
    int error = pthread_create(thread, NULL, function, user);
    return !error || LOG_FAILURE("cannot start a thread: %s", strerror(error));
}

static bool start_slots(Jobs *jobs, const WorkerImage *image)
{
    for (; jobs->thread_count < jobs->config->workers; jobs->thread_count++) {
        Slot *slot = &jobs->slots[jobs->thread_count];
        *slot = (Slot){.jobs = jobs, .runner = {jobs->config, jobs->cancel, {.image = image}}};
        if (!zygote_ensure_worker(&slot->runner.zygote) ||
            !start_thread(&slot->thread, run_jobs, slot)) {
            zygote_stop(&slot->runner.zygote);
            return false;
        }
    }
    return true;
}

Jobs *jobs_start(const Config *config, const WorkerImage *image, Cache *cache)
{
    Jobs *jobs = calloc(1, sizeof *jobs + config->workers * sizeof(Slot));
    if (!jobs) {
        log_line("out of memory");
        return NULL;
    }
    jobs->config = config;
    jobs->cache = cache;
    pthread_mutex_init(&jobs->lock, NULL);
    line_init(&jobs->to_run);
    line_init(&jobs->to_store);

    jobs->cancel = eventfd(0, EFD_CLOEXEC);
    if (jobs->cancel < 0)
        log_line("cannot create an eventfd: %s", strerror(errno));
    else
        jobs->has_store_thread = start_thread(&jobs->store_thread, store_results, jobs);
    if (jobs->has_store_thread && start_slots(jobs, image))
        return jobs;
    jobs_stop(jobs);
    jobs_free(jobs);
    return NULL;
}

void jobs_stop(Jobs *jobs)
{
    close_line(jobs, &jobs->to_run);
    eventfd_write(jobs->cancel, 1);
    for (size_t i = 0; i < jobs->thread_count; i++) {
        pthread_join(jobs->slots[i].thread, NULL);
        zygote_stop(&jobs->slots[i].runner.zygote);
    }
    close_line(jobs, &jobs->to_store);
    if (jobs->has_store_thread)
        pthread_join(jobs->store_thread, NULL);
}

void jobs_free(Jobs *jobs)
{
    if (jobs->cancel >= 0)
        close(jobs->cancel);
    free(jobs);
}
