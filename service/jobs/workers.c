#include "service/jobs/workers.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "service/log.h"

enum {
    LARGE_SOURCE = 1 << 20 /* takes a worker some 5 ms */
};

typedef struct Slot {
    Workers *workers;
    bool is_express;
    bool has_large_work;
    const Ticket *ticket; /* of the running work, until it is told to stop; under the lock */
    Runner runner;
    pthread_t thread;
} Slot;

struct Workers {
    const Config *config;
    size_t thread_count;

    pthread_mutex_t lock; /* for the rest, but not the slots */
    pthread_cond_t has_work, has_express_work;
    Line line;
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

static bool is_small(const LinePlace *place, const void *context)
{
    (void)context;
    return !is_large(place->user);
}

static Work *next_for(const Slot *slot)
{
    Line *line = &slot->workers->line;
    if (slot->is_express && !slot->workers->large_running)
        return NULL;
    return line_serve(line, line_next(line, slot->is_express ? is_small : NULL, NULL));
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

/* Call with the lock. */
static void interrupt_if_unwanted(Slot *slot)
{
    if (slot->ticket && (slot->ticket->is_cancelled || slot->workers->is_closed)) {
        eventfd_write(slot->runner.cancel, 1);
        slot->ticket = NULL;
    }
}

static void note_start(Slot *slot, const Work *work)
{
    Workers *workers = slot->workers;
    pthread_mutex_lock(&workers->lock);
    slot->ticket = work->ticket;
    interrupt_if_unwanted(slot);
    workers->counts.running++;
    workers->counts.started++;
    pthread_mutex_unlock(&workers->lock);
}

static void note_end(Slot *slot, const Product *product)
{
    Workers *workers = slot->workers;
    pthread_mutex_lock(&workers->lock);
    if (!slot->ticket)
        eventfd_read(slot->runner.cancel, &(eventfd_t){0});
    slot->ticket = NULL;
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
    note_start(slot, work);
    Product product = runner_run(&slot->runner, &work->assignment, &is_spent);
    note_end(slot, &product);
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
        line_add(&workers->line, &work->place, work, work->ticket->client);
        pthread_cond_signal(&workers->has_work);
        if (workers->large_running)
            pthread_cond_signal(&workers->has_express_work);
    }
    pthread_mutex_unlock(&workers->lock);
    if (is_closed)
        refuse(work, reply_stopping());
}

static bool is_due(const LinePlace *place, const void *time)
{
    const Work *work = place->user;
    return work->start_by < *(const Milliseconds *)time || work->ticket->is_cancelled;
}

static Work *take_due_before(Workers *workers, Milliseconds time)
{
    pthread_mutex_lock(&workers->lock);
    Work *work = line_remove(&workers->line, line_next(&workers->line, is_due, &time));
    pthread_mutex_unlock(&workers->lock);
    return work;
}

static bool has_new_client(const LinePlace *place, const void *context)
{
    (void)context;
    return place->client != ((const Work *)place->user)->ticket->client;
}

/* Call with the lock. */
static void interrupt_unwanted(Workers *workers)
{
    for (size_t i = 0; i <= workers->config->workers; i++)
        interrupt_if_unwanted(&workers->slots[i]);
}

void workers_sweep(Workers *workers)
{
    pthread_mutex_lock(&workers->lock);
    interrupt_unwanted(workers);
    for (LinePlace *place; (place = line_next(&workers->line, has_new_client, NULL));)
        line_move(&workers->line, place, ((Work *)place->user)->ticket->client);
    pthread_mutex_unlock(&workers->lock);
    for (Work *work; (work = take_due_before(workers, clock_now()));)
        refuse(work, reply_problem(HTTP_UNAVAILABLE,
                                   "the job waited too long for a worker (--request-timeout)"));
}

WorkerCounts workers_count(Workers *workers)
{
    pthread_mutex_lock(&workers->lock);
    WorkerCounts counts = workers->counts;
    counts.queued = workers->line.length;
    pthread_mutex_unlock(&workers->lock);
    return counts;
}

/* The express slot starts its zygote when it first has work. */
static bool start_slot(Slot *slot)
{
    if (slot->runner.cancel < 0)
        return LOG_FAILURE("cannot create an eventfd: %s", strerror(errno));
    if (!slot->is_express && !zygote_ensure_worker(&slot->runner.zygote))
        return false;
    int error = pthread_create(&slot->thread, NULL, run_all, slot);
    return !error || LOG_FAILURE("cannot start a thread: %s", strerror(error));
}

static void close_slot(Slot *slot)
{
    zygote_stop(&slot->runner.zygote);
    if (slot->runner.cancel >= 0)
        close(slot->runner.cancel);
}

Workers *workers_start(const Config *config, const WorkerImage *image)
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
    for (; workers->thread_count <= config->workers; workers->thread_count++) {
        Slot *slot = &workers->slots[workers->thread_count];
        *slot = (Slot){.workers = workers,
                       .is_express = workers->thread_count == config->workers,
                       .runner = {config, eventfd(0, EFD_CLOEXEC), {.image = image}}};
        if (!start_slot(slot)) {
            close_slot(slot);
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
    interrupt_unwanted(workers);
    pthread_cond_broadcast(&workers->has_work);
    pthread_cond_broadcast(&workers->has_express_work);
    pthread_mutex_unlock(&workers->lock);
    while (workers->thread_count) {
        Slot *slot = &workers->slots[--workers->thread_count];
        pthread_join(slot->thread, NULL);
        close_slot(slot);
    }
    for (Work *work; (work = take_due_before(workers, UINT64_MAX));)
        refuse(work, reply_stopping());
}

void workers_free(Workers *workers)
{
    workers_stop(workers);
    free(workers);
}
