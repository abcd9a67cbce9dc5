#include "service/pool.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "service/log.h"

struct Pool {
    size_t most_threads;
    pthread_mutex_t lock; /* for the rest */
    pthread_cond_t changed;
    STAILQ_HEAD(, Task) line;
    PoolCounts counts;
    bool is_closed;
    size_t thread_count;
    pthread_t threads[];
};

/* Call with the lock. */
static Task *take_next(Pool *pool)
{
    Task *task = STAILQ_FIRST(&pool->line);
    if (task) {
        STAILQ_REMOVE_HEAD(&pool->line, in_line);
        pool->counts.queued--;
    }
    return task;
}

static void *run_tasks(void *user)
{
    Pool *pool = user;
    pthread_mutex_lock(&pool->lock);
    while (pool->counts.queued || !pool->is_closed) {
        Task *task = take_next(pool);
        if (!task) {
            pthread_cond_wait(&pool->changed, &pool->lock);
            continue;
        }
        pool->counts.running++;
        pthread_mutex_unlock(&pool->lock);
        task->run(task->user);
        pthread_mutex_lock(&pool->lock);
        pool->counts.running--;
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

static bool add_thread(Pool *pool)
{
    int error = pthread_create(&pool->threads[pool->thread_count], NULL, run_tasks, pool);
    pool->thread_count += !error;
    return !error || LOG_FAILURE("cannot start a thread: %s", strerror(error));
}

Pool *pool_start(size_t most_threads)
{
    Pool *pool = calloc(1, sizeof *pool + most_threads * sizeof(pthread_t));
    if (!pool) {
        log_line("out of memory");
        return NULL;
    }
    pool->most_threads = most_threads;
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->changed, NULL);
    STAILQ_INIT(&pool->line);
    if (add_thread(pool)) /* with one thread, every task is sure to run */
        return pool;
    free(pool);
    return NULL;
}

void pool_submit(Pool *pool, Task *task)
{
    pthread_mutex_lock(&pool->lock);
    bool is_closed = pool->is_closed;
    if (!is_closed) {
        STAILQ_INSERT_TAIL(&pool->line, task, in_line);
        size_t wanted = ++pool->counts.queued + pool->counts.running;
        if (wanted > pool->thread_count && pool->thread_count < pool->most_threads)
            add_thread(pool);
        pthread_cond_signal(&pool->changed);
    }
    pthread_mutex_unlock(&pool->lock);
    if (is_closed)
        task->run(task->user);
}

PoolCounts pool_count(Pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    PoolCounts counts = pool->counts;
    pthread_mutex_unlock(&pool->lock);
    return counts;
}

Task *pool_withdraw(Pool *pool, bool (*is_due)(const void *user))
{
    pthread_mutex_lock(&pool->lock);
    Task *task = STAILQ_FIRST(&pool->line);
    task = task && is_due(task->user) ? take_next(pool) : NULL;
    pthread_mutex_unlock(&pool->lock);
    return task;
}

void pool_stop(Pool *pool)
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

void pool_free(Pool *pool)
{
    pool_stop(pool);
    free(pool);
}
