/* The one thread that writes to the cache. It stores many results to a commit, and tells of each
 * only when it would outlive a killed process. */
#pragma once

#include <sys/queue.h>

#include "storage/cache.h"

enum {
    DEPOSIT_MAX_ENTRIES = 16
};

typedef struct Keeper Keeper;

/* The caller sets the first four fields, and keeps it and its entries alive until `done`. */
typedef struct Deposit {
    const CacheEntry *entries;
    size_t count;
    void (*done)(void *user);
    void *user;

    Blob *packed[DEPOSIT_MAX_ENTRIES];
    STAILQ_ENTRY(Deposit) in_line;
} Deposit;

/* The thread calls `tick` after each commit, and at least once a second. Logs why it fails. */
Keeper *keeper_start(Cache *cache, void (*tick)(void *user), void *user);

/* Compresses in the caller's thread, so that a large result holds up no other. After `keeper_stop`,
 * this stores nothing and calls `done` itself. */
void keeper_submit(Keeper *keeper, Deposit *deposit);

/* Both accept NULL. `keeper_stop` returns when every deposit is stored. */
void keeper_stop(Keeper *keeper);
void keeper_free(Keeper *keeper);
