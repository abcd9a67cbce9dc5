#include "service/jobs/keeper.h"

#include <pthread.h>
#include <stdlib.h>

#include "service/clock.h"
#include "service/log.h"

enum {
    TICK_MILLISECONDS = 1000,
    MAX_BATCH = 64, /* entries */
};

struct Keeper {
    Cache *cache;
    void (*tick)(void *user);
    void *user;
    pthread_t thread;

    pthread_mutex_t lock; /* for the rest */
    pthread_cond_t changed;
    STAILQ_HEAD(, Deposit) line;
    bool is_closed;
};

typedef struct Batch {
    Deposit *deposits[MAX_BATCH];
    CacheEntry entries[MAX_BATCH];
    Blob *packed[MAX_BATCH];
    size_t deposit_count, entry_count;
} Batch;

/* The batch is empty when it is time for a tick. Returns false once the line is closed and empty.
 */
static bool take_batch(Keeper *keeper, Batch *batch)
{
    batch->deposit_count = batch->entry_count = 0;
    struct timespec time = clock_timespec(clock_now() + TICK_MILLISECONDS);
    pthread_mutex_lock(&keeper->lock);
    if (STAILQ_EMPTY(&keeper->line) && !keeper->is_closed)
        pthread_cond_clockwait(&keeper->changed, &keeper->lock, CLOCK_MONOTONIC, &time);
    for (Deposit *next;
         (next = STAILQ_FIRST(&keeper->line)) && batch->entry_count + next->count <= MAX_BATCH;) {
        STAILQ_REMOVE_HEAD(&keeper->line, in_line);
        batch->deposits[batch->deposit_count++] = next;
        for (size_t i = 0; i < next->count; i++, batch->entry_count++) {
            batch->entries[batch->entry_count] = next->entries[i];
            batch->packed[batch->entry_count] = next->packed[i];
        }
    }
    bool is_open = batch->deposit_count || !keeper->is_closed;
    pthread_mutex_unlock(&keeper->lock);
    return is_open;
}

static void *keep(void *user)
{
    Keeper *keeper = user;
    for (Batch batch; take_batch(keeper, &batch);) {
        cache_put_packed(keeper->cache, batch.entries, batch.packed, batch.entry_count);
        for (size_t i = 0; i < batch.deposit_count; i++)
            batch.deposits[i]->done(batch.deposits[i]->user);
        keeper->tick(keeper->user);
        cache_maintain(keeper->cache);
    }
    return NULL;
}

Keeper *keeper_start(Cache *cache, void (*tick)(void *user), void *user)
{
    Keeper *keeper = calloc(1, sizeof *keeper);
    if (!keeper) {
        log_line("out of memory");
        return NULL;
    }
    *keeper = (Keeper){.cache = cache, .tick = tick, .user = user};
    pthread_mutex_init(&keeper->lock, NULL);
    pthread_cond_init(&keeper->changed, NULL);
    STAILQ_INIT(&keeper->line);
    int error = pthread_create(&keeper->thread, NULL, keep, keeper);
    if (!error)
        return keeper;
    log_line("cannot start a thread: %s", strerror(error));
    free(keeper);
    return NULL;
}

void keeper_submit(Keeper *keeper, Deposit *deposit)
{
    for (size_t i = 0; i < deposit->count; i++)
        deposit->packed[i] = cache_pack(keeper->cache, deposit->entries[i].value);
    pthread_mutex_lock(&keeper->lock);
    bool is_closed = keeper->is_closed;
    if (!is_closed) {
        STAILQ_INSERT_TAIL(&keeper->line, deposit, in_line);
        pthread_cond_signal(&keeper->changed);
    }
    pthread_mutex_unlock(&keeper->lock);
    if (!is_closed)
        return;
    for (size_t i = 0; i < deposit->count; i++)
        blob_release(deposit->packed[i]);
    deposit->done(deposit->user);
}

void keeper_stop(Keeper *keeper)
{
    if (!keeper)
        return;
    pthread_mutex_lock(&keeper->lock);
    bool was_closed = keeper->is_closed;
    keeper->is_closed = true;
    pthread_cond_signal(&keeper->changed);
    pthread_mutex_unlock(&keeper->lock);
    if (!was_closed)
        pthread_join(keeper->thread, NULL);
}

void keeper_free(Keeper *keeper)
{
    keeper_stop(keeper);
    free(keeper);
}
