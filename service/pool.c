#include "service/pool.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "service/log.h"

struct ThreadPool {
    size_t width;
    pthread_mutex_t lock; /* for the rest */
    pthread_cond_t changed;
    Line line;
    size_t running;
    unsigned running_for[CLIENT_COUNT];
    bool is_closed;
    size_t thread_count;
    pthread_t threads[];
};

static bool has_none_running(const LinePlace *place, const void *pool)
{
    return !((const ThreadPool *)pool)->running_for[place->client];
}

static void *run_tasks(void *user)
{
    ThreadPool *pool = user;
    pthread_mutex_lock(&pool->lock);
    while (pool->line.length || !pool->is_closed) {
        LinePlace *next =
            line_next(&pool->line, pool->running < pool->width ? NULL : has_none_running, pool);
        if (!next) {
            pthread_cond_wait(&pool->changed, &pool->lock);
            continue;
        }
        Client client = next->client;
        Task *task = line_serve(&pool->line, next);
        pool->running++;
        pool->running_for[client]++;
        pthread_mutex_unlock(&pool->lock);
        task->run(task->user);
        pthread_mutex_lock(&pool->lock);
        pool->running--;
        pool->running_for[client]--;
    }
    pthread_cond_broadcast(&pool->changed); /* the spare thread may still wait */
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

static bool add_thread(ThreadPool *pool)
{
    int error = pthread_create(&pool->threads[pool->thread_count], NULL, run_tasks, pool);
    pool->thread_count += !error;
    return !error || LOG_FAILURE("cannot start a thread: %s", strerror(error));
}

ThreadPool *pool_start(size_t width)
{
    ThreadPool *pool = calloc(1, sizeof *pool + (width + 1) * sizeof(pthread_t));
    if (!pool) {
        log_line("out of memory");
        return NULL;
    }
    pool->width = width;
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->changed, NULL);
    if (add_thread(pool)) /* with one thread, every task is sure to run */
        return pool;
    free(pool);
    return NULL;
}

void pool_submit(ThreadPool *pool, Task *task)
{
    pthread_mutex_lock(&pool->lock);
    bool is_closed = pool->is_closed;
    if (!is_closed) {
        line_add(&pool->line, &task->place, task, task->client);
        size_t wanted = pool->line.length + pool->running;
        if (wanted > pool->thread_count && pool->thread_count <= pool->width)
            add_thread(pool);
        pthread_cond_signal(&pool->changed);
    }
    pthread_mutex_unlock(&pool->lock);
    if (is_closed)
        task->run(task->user);
}

PoolCounts pool_count(ThreadPool *pool)
{
    pthread_mutex_lock(&pool->lock);
    PoolCounts counts = {pool->line.length, pool->running};
    pthread_mutex_unlock(&pool->lock);
    return counts;
}

void pool_promote(ThreadPool *pool, Task *task, Client client)
{
    pthread_mutex_lock(&pool->lock);
    if (task->place.number && line_is_shorter(&pool->line, &task->place, client)) {
        line_move(&pool->line, &task->place, client);
        pthread_cond_signal(&pool->changed);
    }
    pthread_mutex_unlock(&pool->lock);
}

static bool is_due_task(const LinePlace *place, const void *is_due)
{
    return (*(bool (*const *)(const void *))is_due)(((const Task *)place->user)->user);
}

Task *pool_withdraw(ThreadPool *pool, bool (*is_due)(const void *user))
{
    pthread_mutex_lock(&pool->lock);
    Task *task = line_remove(&pool->line, line_next(&pool->line, is_due_task, &is_due));
    pthread_mutex_unlock(&pool->lock);
    return task;
}

void pool_stop(ThreadPool *pool)
{
    if (!pool)
        return;
    pthread_mutex_lock(&pool->lock);
    size_t count = pool->is_closed ? 0 : pool->thread_count;
    pool->is_closed = true;
    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
    for (size_t i = 0; i < count; i++)
        pthread_join(pool->threads[i], NULL);
}

void pool_free(ThreadPool *pool)
{
    pool_stop(pool);
    free(pool);
}
