/* The one thread that writes to the cache. It stores many results to a commit, and tells of each
 * only when it would outlive a killed process. */
#pragma once

#include <sys/queue.h>

#include "storage/cache.h"

enum {
    KEEPER_MAX_ENTRIES = 64 /* in a commit, and so in a deposit */
};

typedef struct Keeper Keeper;

/* The caller keeps it and its entries alive until `done`. */
typedef struct Deposit {
    const CacheEntry *entries;
    size_t count;
    void (*done)(void *user);
    void *user;
    STAILQ_ENTRY(Deposit) in_line;
} Deposit;

/* The thread calls `tick` after each commit, and at least once a second. Logs why it fails. */
Keeper *keeper_start(Cache *cache, void (*tick)(void *user), void *user);

/* After `keeper_stop`, this stores nothing and calls `done` itself. */
void keeper_submit(Keeper *keeper, Deposit *deposit);

/* Both accept NULL. `keeper_stop` returns when every deposit is stored. */
void keeper_stop(Keeper *keeper);
void keeper_free(Keeper *keeper);
