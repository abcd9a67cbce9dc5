/* Every program links this file, through wrap_free.c, so it uses nothing else of the runtime. */
#include "runtime/offload/watch.h"

#include <pthread.h>
#include <search.h>

#include "runtime/offload/calls.h"

enum {
    PAGE_BITS = 12,
    BUCKETS = 4096,
};

atomic_bool acckiln_hears_frees;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
/* In a static link, the tree's own calls of free come back here. */
static _Thread_local bool holds_lock;
static void *watches; /* a tsearch tree */
/* How many there are, and how many on the pages of each bucket: most deaths need no lock. */
static atomic_size_t total;
static atomic_uint on_pages[BUCKETS];

typedef struct Range {
    const char *start, *end;
} Range;

static void take_lock(void)
{
    pthread_mutex_lock(&lock);
    holds_lock = true;
}

static void drop_lock(void)
{
    holds_lock = false;
    pthread_mutex_unlock(&lock);
}

static atomic_uint *bucket_of(const char *address)
{
    return &on_pages[((uintptr_t)address >> PAGE_BITS) % BUCKETS];
}

static int by_address(const void *left, const void *right)
{
    const FreeWatch *a = left, *b = right;
    if (a->address != b->address)
        return a->address < b->address ? -1 : 1;
    return (a > b) - (a < b);
}

static int by_range(const void *key, const void *item)
{
    const Range *range = key;
    const char *address = ((const FreeWatch *)item)->address;
    return range->end <= address ? -1 : address < range->start;
}

bool acckiln_watch(FreeWatch *watch, const void *address, DeadWatches *list)
{
    *watch = (FreeWatch){.address = address, .list = list};
    take_lock();
    bool succeeded = tsearch(watch, &watches, by_address);
    total++;
    ++*bucket_of(address);
    drop_lock();
    return succeeded;
}

static void take_from_tree(FreeWatch *watch)
{
    tdelete(watch, &watches, by_address);
    total--;
    --*bucket_of(watch->address);
}

static void end_watch(FreeWatch *watch)
{
    if (!watch->is_dead) {
        take_from_tree(watch);
    } else if (*watch->list == watch) {
        *watch->list = watch->next;
    } else {
        FreeWatch *before = *watch->list;
        while (before->next != watch)
            before = before->next;
        before->next = watch->next;
    }
    watch->address = NULL;
}

void acckiln_unwatch(FreeWatch *watch)
{
    if (!watch->address)
        return;
    take_lock();
    end_watch(watch);
    drop_lock();
}

FreeWatch *acckiln_take_dead(DeadWatches *list)
{
    if (!*list)
        return NULL;
    take_lock();
    FreeWatch *watch = *list;
    if (watch)
        end_watch(watch);
    drop_lock();
    return watch;
}

bool acckiln_has_watches(void)
{
    return total;
}

static bool may_be_watched(Range range)
{
    uintptr_t first = (uintptr_t)range.start >> PAGE_BITS;
    uintptr_t last = (uintptr_t)(range.end - 1) >> PAGE_BITS;
    for (uintptr_t page = first; page <= last && page - first < BUCKETS; page++)
        if (on_pages[page % BUCKETS])
            return true;
    return false;
}

void acckiln_forget(const void *address, int64_t size)
{
    if (!total || !address || size <= 0)
        return;
    Range range = {address, (const char *)address + size};
    if (!may_be_watched(range) || holds_lock)
        return;
    take_lock();
    for (FreeWatch **found; (found = tfind(&range, &watches, by_range));) {
        FreeWatch *watch = *found;
        take_from_tree(watch);
        watch->is_dead = true;
        watch->next = *watch->list;
        *watch->list = watch;
    }
    drop_lock();
}
