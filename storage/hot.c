/* A chained hash table with a list in order of use. One lock is enough: it is held for a few
 * pointer moves, and items are freed outside it. */
#include "storage/hot.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/queue.h>

enum {
    BYTES_PER_BUCKET = 4096,
    OFFER_SLOTS = 8192,
    ITEM_OVERHEAD = 192, /* the item, its blob's header, and malloc's own */
};

typedef struct Item {
    Digest key;
    CacheForm form;
    int64_t id;
    Blob *value;
    LIST_ENTRY(Item) in_bucket;
    TAILQ_ENTRY(Item) by_use;
} Item;

typedef LIST_HEAD(Bucket, Item) Bucket;

struct Hot {
    pthread_mutex_t lock;
    TAILQ_HEAD(, Item) by_use; /* oldest first */
    uint64_t limit;
    _Atomic uint64_t bytes;
    _Atomic uint64_t offered[OFFER_SLOTS]; /* hashes, each until another takes its slot */
    size_t bucket_count;
    Bucket buckets[];
};

Hot *hot_new(uint64_t limit)
{
    size_t bucket_count = limit / BYTES_PER_BUCKET + 1;
    Hot *hot = calloc(1, sizeof *hot + bucket_count * sizeof(Bucket));
    if (!hot)
        return NULL;
    pthread_mutex_init(&hot->lock, NULL);
    TAILQ_INIT(&hot->by_use);
    hot->limit = limit;
    hot->bucket_count = bucket_count;
    return hot;
}

void hot_free(Hot *hot)
{
    if (!hot)
        return;
    hot_clear(hot);
    pthread_mutex_destroy(&hot->lock);
    free(hot);
}

static uint64_t hash_of(const Digest *key)
{
    uint64_t hash;
    memcpy(&hash, key->bytes, sizeof hash);
    return hash;
}

static Bucket *bucket_of(Hot *hot, const Digest *key)
{
    return &hot->buckets[hash_of(key) % hot->bucket_count];
}

static Item *find(Hot *hot, const Digest *key, CacheForm form)
{
    Item *item = LIST_FIRST(bucket_of(hot, key));
    while (item && !(item->form == form && digest_equal(&item->key, key)))
        item = LIST_NEXT(item, in_bucket);
    return item;
}

static uint64_t cost_of(const Blob *value)
{
    return value->capacity + ITEM_OVERHEAD;
}

static void drop(Hot *hot, Item *item, Bucket *dropped)
{
    if (!item)
        return;
    TAILQ_REMOVE(&hot->by_use, item, by_use);
    LIST_REMOVE(item, in_bucket);
    LIST_INSERT_HEAD(dropped, item, in_bucket);
    hot->bytes -= cost_of(item->value);
}

static void drop_down_to(Hot *hot, uint64_t bytes, Bucket *dropped)
{
    while (hot->bytes > bytes)
        drop(hot, TAILQ_FIRST(&hot->by_use), dropped);
}

static void unlock_and_free(Hot *hot, const Bucket *dropped)
{
    pthread_mutex_unlock(&hot->lock);
    for (Item *item = LIST_FIRST(dropped), *next; item; item = next) {
        next = LIST_NEXT(item, in_bucket);
        blob_release(item->value);
        free(item);
    }
}

Blob *hot_get(Hot *hot, const Digest *key, CacheForm form, int64_t *id)
{
    Blob *value = NULL;
    pthread_mutex_lock(&hot->lock);
    Item *item = find(hot, key, form);
    if (item) {
        TAILQ_REMOVE(&hot->by_use, item, by_use);
        TAILQ_INSERT_TAIL(&hot->by_use, item, by_use);
        value = blob_retain(item->value);
        *id = item->id;
    }
    pthread_mutex_unlock(&hot->lock);
    return value;
}

void hot_add(Hot *hot, const Digest *key, CacheForm form, int64_t id, Blob *value)
{
    Item *item = cost_of(value) <= hot->limit / 8 ? malloc(sizeof *item) : NULL;
    if (!item)
        return;
    *item = (Item){.key = *key, .form = form, .id = id, .value = blob_retain(value)};

    Bucket dropped = {NULL};
    pthread_mutex_lock(&hot->lock);
    drop(hot, find(hot, key, form), &dropped);
    drop_down_to(hot, hot->limit - cost_of(value), &dropped);
    LIST_INSERT_HEAD(bucket_of(hot, key), item, in_bucket);
    TAILQ_INSERT_TAIL(&hot->by_use, item, by_use);
    hot->bytes += cost_of(value);
    unlock_and_free(hot, &dropped);
}

void hot_offer(Hot *hot, const Digest *key, CacheForm form, int64_t id, Blob *value)
{
    uint64_t hash = hash_of(key);
    if (atomic_exchange(&hot->offered[hash % OFFER_SLOTS], hash) == hash)
        hot_add(hot, key, form, id, value);
}

void hot_remove(Hot *hot, const Digest *key)
{
    Bucket dropped = {NULL};
    pthread_mutex_lock(&hot->lock);
    for (CacheForm form = 0; form < CACHE_FORM_COUNT; form++)
        drop(hot, find(hot, key, form), &dropped);
    unlock_and_free(hot, &dropped);
}

void hot_clear(Hot *hot)
{
    Bucket dropped = {NULL};
    pthread_mutex_lock(&hot->lock);
    drop_down_to(hot, 0, &dropped);
    unlock_and_free(hot, &dropped);
}

uint64_t hot_bytes(Hot *hot)
{
    return hot->bytes;
}
