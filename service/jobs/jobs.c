#include "service/jobs/jobs.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "service/log.h"

enum {
    BUCKET_COUNT = 256 /* by the first byte of the key */
};

typedef struct Job {
    Jobs *jobs;
    Stages stages;
    Budget *budget;
    uint64_t charge;

    Waiter *waiters; /* under the lock, as are the rest */
    bool is_polled;
    LIST_ENTRY(Job) in_bucket;
} Job;

struct Jobs {
    const Config *config;
    Plant plant;
    int cancel;

    pthread_mutex_t lock; /* for the rest */
    LIST_HEAD(, Job) buckets[BUCKET_COUNT];
    uint64_t in_flight;
    uint64_t waiters;
    Leftovers leftovers;
};

static bool is_in_cache(const Jobs *jobs, const Outcome *outcome)
{
    if (!outcome->result)
        return false;
    Lookup found = catalog_find(jobs->plant.catalog, &outcome->key, CACHE_ZSTD, 0);
    blob_release(found.value);
    return found.value || found.is_larger;
}

static void land(Jobs *jobs, Job *job)
{
    const Stages *stages = &job->stages;
    pthread_mutex_lock(&jobs->lock);
    if (job->is_polled) {
        pthread_mutex_unlock(&jobs->lock);
        bool is_stored = is_in_cache(jobs, &stages->outcome);
        pthread_mutex_lock(&jobs->lock);
        leftovers_set(&jobs->leftovers, &stages->key, is_stored ? NULL : &stages->outcome);
    }
    LIST_REMOVE(job, in_bucket);
    jobs->in_flight--;
    for (const Waiter *waiter = job->waiters; waiter; waiter = waiter->next)
        jobs->waiters--;
    pthread_mutex_unlock(&jobs->lock);
}

static void finish(void *user)
{
    Job *job = user;
    budget_return(job->budget, job->charge);
    land(job->jobs, job);
    while (job->waiters) {
        Waiter *waiter = job->waiters;
        job->waiters = waiter->next;
        waiter->outcome = outcome_copy(&job->stages.outcome);
        waiter->wake(waiter->user);
    }
    stages_release(&job->stages);
    free(job);
}

static Job *find(Jobs *jobs, const Digest *key)
{
    Job *job = LIST_FIRST(&jobs->buckets[key->bytes[0]]);
    while (job && !digest_equal(&job->stages.key, key))
        job = LIST_NEXT(job, in_bucket);
    return job;
}

/* Jobs that wait for device builds have a queue of their own, so they cannot crowd out the rest. */
static bool has_room(const Jobs *jobs, const Submission *submission, Reply *problem)
{
    const Config *config = jobs->config;
    uint64_t building = jobs->plant.awaiting_builds;
    if (submission->request.targets.count && building >= config->device_builds + config->queue)
        return REFUSE(problem, HTTP_UNAVAILABLE, "the queue of device builds is full (--queue)");
    return jobs->in_flight - building < config->workers + config->queue ||
           REFUSE(problem, HTTP_UNAVAILABLE, "the queue of jobs is full (--queue)");
}

static Job *add(Jobs *jobs, const Submission *submission, Reply *problem)
{
    if (!has_room(jobs, submission, problem))
        return NULL;
    Job *job = malloc(sizeof *job);
    if (!job) {
        *problem = reply_out_of_memory();
        return NULL;
    }
    *job =
        (Job){.jobs = jobs,
              .stages = {&jobs->plant, submission->request, submission->key, finish, .user = job},
              .budget = submission->budget,
              .charge = submission->charge};
    LIST_INSERT_HEAD(&jobs->buckets[submission->key.bytes[0]], job, in_bucket);
    jobs->in_flight++;
    return job;
}

/* `waiter` is NULL for a client that will poll. */
static bool submit(Jobs *jobs, Submission *submission, Waiter *waiter, Reply *problem)
{
    pthread_mutex_lock(&jobs->lock);
    Job *job = find(jobs, &submission->key);
    Job *added = job ? NULL : (job = add(jobs, submission, problem));
    if (job && waiter) {
        waiter->next = job->waiters;
        job->waiters = waiter;
        jobs->waiters++;
    } else if (job) {
        job->is_polled = true;
    }
    pthread_mutex_unlock(&jobs->lock);

    if (added) {
        stages_begin(&added->stages);
    } else {
        request_release(&submission->request);
        budget_return(submission->budget, submission->charge);
    }
    return job != NULL;
}

void jobs_submit(Jobs *jobs, Submission *submission, Waiter *waiter)
{
    if (!submit(jobs, submission, waiter, &waiter->outcome.problem))
        waiter->wake(waiter->user);
}

bool jobs_submit_detached(Jobs *jobs, Submission *submission, Reply *problem)
{
    return submit(jobs, submission, NULL, problem);
}

JobState jobs_poll(Jobs *jobs, const Digest *key, Outcome *outcome)
{
    pthread_mutex_lock(&jobs->lock);
    bool is_in_flight = find(jobs, key) != NULL;
    const Outcome *left = is_in_flight ? NULL : leftovers_find(&jobs->leftovers, key);
    if (left)
        *outcome = outcome_copy(left);
    pthread_mutex_unlock(&jobs->lock);
    return is_in_flight ? JOB_IN_FLIGHT : left ? JOB_ENDED : JOB_UNKNOWN;
}

JobCounts jobs_count(Jobs *jobs)
{
    JobCounts counts = {.workers = workers_count(jobs->plant.workers),
                        .builds = builds_count(jobs->plant.builds)};
    pthread_mutex_lock(&jobs->lock);
    counts.in_flight = jobs->in_flight;
    counts.waiters = jobs->waiters;
    pthread_mutex_unlock(&jobs->lock);
    return counts;
}

static void tidy(void *user)
{
    Jobs *jobs = user;
    workers_expire(jobs->plant.workers);
    if (jobs->plant.awaiting_builds) /* the first tick may come before the builds have started */
        builds_expire(jobs->plant.builds);
    catalog_note(jobs->plant.catalog);
    pthread_mutex_lock(&jobs->lock);
    leftovers_expire(&jobs->leftovers, clock_now());
    pthread_mutex_unlock(&jobs->lock);
}

/* The workers, the express one and the keeper. Builds hand their images to the keeper. */
size_t jobs_cache_readers(const Config *config)
{
    return config->workers + 2;
}

Jobs *jobs_start(const Config *config, const WorkerImage *image, Catalog *catalog)
{
    Jobs *jobs = calloc(1, sizeof *jobs);
    if (!jobs) {
        log_line("out of memory");
        return NULL;
    }
    Plant *plant = &jobs->plant;
    jobs->config = config;
    plant->catalog = catalog;
    pthread_mutex_init(&jobs->lock, NULL);
    jobs->cancel = eventfd(0, EFD_CLOEXEC);
    if (jobs->cancel < 0)
        log_line("cannot create an eventfd: %s", strerror(errno));
    else if ((plant->workers = workers_start(config, image, jobs->cancel)) &&
             (plant->keeper = keeper_start(catalog->cache, tidy, jobs)) &&
             (plant->builds = builds_start(config, catalog, plant->keeper, jobs->cancel)))
        return jobs;
    jobs_free(jobs);
    return NULL;
}

void jobs_stop(Jobs *jobs)
{
    eventfd_write(jobs->cancel, 1);
    workers_stop(jobs->plant.workers);
    builds_stop(jobs->plant.builds);
    keeper_stop(jobs->plant.keeper);
}

void jobs_free(Jobs *jobs)
{
    if (!jobs)
        return;
    jobs_stop(jobs);
    builds_free(jobs->plant.builds);
    keeper_free(jobs->plant.keeper);
    workers_free(jobs->plant.workers);
    leftovers_expire(&jobs->leftovers, UINT64_MAX);
    if (jobs->cancel >= 0)
        close(jobs->cancel);
    free(jobs);
}
