#include "service/jobs/jobs.h"

#include <pthread.h>
#include <stdlib.h>

#include "service/log.h"
#include "service/quota.h"

enum {
    BUCKET_COUNT = 256 /* by the first byte of the key */
};

typedef struct Poller {
    Client client;
    struct Poller *next;
} Poller;

typedef struct Job {
    Jobs *jobs;
    Ticket ticket;
    Stages stages;
    Quota *quota;
    Client submitter;
    Charge charge;

    Waiter *waiters; /* under the lock, as are the rest */
    Poller *pollers;
    LIST_ENTRY(Job) in_bucket; /* until it is cancelled */
} Job;

struct Jobs {
    const Config *config;
    Plant plant;
    atomic_bool has_started; /* the keeper's first tick may come sooner */

    pthread_mutex_t lock; /* for the rest */
    LIST_HEAD(, Job) buckets[BUCKET_COUNT];
    Quota for_workers,
        for_tools; /* apart, so that jobs that need the tools cannot crowd out the rest */
    uint64_t waiters;
    uint64_t cancelled;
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
    if (job->pollers) {
        pthread_mutex_unlock(&jobs->lock);
        bool is_stored = is_in_cache(jobs, &stages->outcome);
        pthread_mutex_lock(&jobs->lock);
        leftovers_set(&jobs->leftovers, &stages->key, is_stored ? NULL : &stages->outcome,
                      job->submitter);
    }
    if (!job->ticket.is_cancelled)
        LIST_REMOVE(job, in_bucket);
    quota_return(job->quota, job->submitter);
    for (Waiter *waiter = job->waiters; waiter; waiter = waiter->next) {
        waiter->job = NULL;
        jobs->waiters--;
    }
    pthread_mutex_unlock(&jobs->lock);
}

static void drop_poller(Poller **link)
{
    Poller *poller = *link;
    *link = poller->next;
    free(poller);
}

static void finish(void *user)
{
    Job *job = user;
    charge_release(&job->charge);
    request_explain(&job->stages.request, &job->stages.outcome.problem);
    land(job->jobs, job);
    while (job->waiters) {
        Waiter *waiter = job->waiters;
        job->waiters = waiter->next;
        waiter->outcome = outcome_copy(&job->stages.outcome);
        waiter->wake(waiter->user);
    }
    while (job->pollers)
        drop_poller(&job->pollers);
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

static Job *add(Jobs *jobs, const Submission *submission, Reply *problem)
{
    Quota *quota = key_lacks_toolchain(&submission->key) ? &jobs->for_tools : &jobs->for_workers;
    if (!quota_take(quota, submission->client, problem))
        return NULL;
    Job *job = malloc(sizeof *job);
    if (!job) {
        quota_return(quota, submission->client);
        *problem = reply_out_of_memory();
        return NULL;
    }
    *job = (Job){.jobs = jobs,
                 .ticket = {.team = key_team(&submission->key), .client = submission->client},
                 .stages = {&jobs->plant, submission->request, submission->key, finish, .user = job,
                            .ticket = &job->ticket},
                 .quota = quota,
                 .submitter = submission->client,
                 .charge = submission->charge};
    LIST_INSERT_HEAD(&jobs->buckets[submission->key.bytes[0]], job, in_bucket);
    return job;
}

static void sweep(Jobs *jobs)
{
    workers_sweep(jobs->plant.workers);
    builds_sweep(jobs->plant.builds);
}

/* Whoever joins a job should not wait behind the backlog of the client that submitted it. */
static bool promote(Job *job, Client client)
{
    const uint32_t *count_of = job->quota->count_of;
    bool is_better = count_of[client] + 1 < count_of[job->ticket.client];
    if (is_better)
        job->ticket.client = client;
    return is_better;
}

/* The link to the client's poller, or the end of the list. */
static Poller **find_poller(Job *job, Client client)
{
    Poller **link = &job->pollers;
    while (*link && (*link)->client != client)
        link = &(*link)->next;
    return link;
}

/* Takes over the poller. Either that or the waiter is NULL. */
static void attach(Job *job, Waiter *waiter, Poller *poller)
{
    if (waiter) {
        waiter->job = job;
        waiter->next = job->waiters;
        job->waiters = waiter;
        job->jobs->waiters++;
    }
    if (!poller)
        return;
    Poller **link = find_poller(job, poller->client);
    if (*link)
        free(poller);
    else
        *link = poller;
}

static void drop_submission(Submission *submission)
{
    request_release(&submission->request);
    charge_release(&submission->charge);
}

static bool submit(Jobs *jobs, Submission *submission, Waiter *waiter, Poller *poller,
                   Reply *problem)
{
    pthread_mutex_lock(&jobs->lock);
    Job *job = find(jobs, &submission->key);
    bool is_promoted = job && promote(job, submission->client);
    Job *added = job ? NULL : (job = add(jobs, submission, problem));
    if (job)
        attach(job, waiter, poller);
    else
        free(poller);
    pthread_mutex_unlock(&jobs->lock);

    if (added)
        stages_begin(&added->stages);
    else
        drop_submission(submission);
    if (is_promoted)
        sweep(jobs);
    return job != NULL;
}

void jobs_submit(Jobs *jobs, Submission *submission, Waiter *waiter)
{
    if (!submit(jobs, submission, waiter, NULL, &waiter->outcome.problem))
        waiter->wake(waiter->user);
}

bool jobs_submit_detached(Jobs *jobs, Submission *submission, Reply *problem)
{
    Poller *poller = malloc(sizeof *poller);
    if (!poller) {
        drop_submission(submission);
        *problem = reply_out_of_memory();
        return false;
    }
    *poller = (Poller){submission->client, NULL};
    return submit(jobs, submission, NULL, poller, problem);
}

/* The next request for the same result starts a new job. Call with the lock, and sweep after it. */
static void cancel_if_unwanted(Job *job)
{
    if (job->waiters || job->pollers)
        return;
    job->ticket.is_cancelled = true;
    job->jobs->cancelled++;
    LIST_REMOVE(job, in_bucket);
}

void jobs_leave(Jobs *jobs, Waiter *waiter)
{
    pthread_mutex_lock(&jobs->lock);
    Job *job = waiter->job;
    if (job) {
        Waiter **link = &job->waiters;
        while (*link != waiter)
            link = &(*link)->next;
        *link = waiter->next;
        waiter->job = NULL;
        jobs->waiters--;
        cancel_if_unwanted(job);
    }
    pthread_mutex_unlock(&jobs->lock);
    if (!job)
        return;
    waiter->outcome.problem = reply_problem(HTTP_UNAVAILABLE, "the client has left");
    waiter->wake(waiter->user);
    sweep(jobs);
}

bool jobs_delete(Jobs *jobs, const Digest *key, Client client)
{
    pthread_mutex_lock(&jobs->lock);
    Job *job = find(jobs, key);
    Poller **link = job ? find_poller(job, client) : NULL;
    bool is_found = link && *link;
    if (is_found) {
        drop_poller(link);
        leftovers_set(&jobs->leftovers, key, NULL, client); /* of an earlier job */
        cancel_if_unwanted(job);
    }
    pthread_mutex_unlock(&jobs->lock);
    if (is_found)
        sweep(jobs);
    return is_found;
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
    counts.in_flight = jobs->for_workers.count + jobs->for_tools.count;
    counts.cancelled = jobs->cancelled;
    counts.waiters = jobs->waiters;
    pthread_mutex_unlock(&jobs->lock);
    return counts;
}

uint64_t jobs_count_of(Jobs *jobs, Client client)
{
    pthread_mutex_lock(&jobs->lock);
    uint64_t count = jobs->for_workers.count_of[client] + jobs->for_tools.count_of[client];
    pthread_mutex_unlock(&jobs->lock);
    return count;
}

static void tidy(void *user)
{
    Jobs *jobs = user;
    if (jobs->has_started)
        sweep(jobs);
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
    jobs->for_workers = (Quota){"the queue of jobs", config->workers, .places = config->queue};
    jobs->for_tools =
        (Quota){"the queue of device builds", config->device_builds, .places = config->queue};
    jobs->has_started = (plant->workers = workers_start(config, image)) &&
                        (plant->keeper = keeper_start(catalog->cache, tidy, jobs)) &&
                        (plant->builds = builds_start(config, catalog, plant->keeper));
    if (jobs->has_started)
        return jobs;
    jobs_free(jobs);
    return NULL;
}

void jobs_stop(Jobs *jobs)
{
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
    free(jobs);
}
