/* The values of recent hits, in memory and ready to send. Any thread may call any function. */
#pragma once

#include "storage/cache.h"

typedef struct Hot Hot;

/* Returns NULL when memory has run out. */
Hot *hot_new(uint64_t limit);
void hot_free(Hot *hot);

/* `*id` becomes the id that the value was added with. Returns NULL for a miss. */
Blob *hot_get(Hot *hot, const Digest *key, CacheForm form, int64_t *id);

/* Retains the value, unless it would take more than an eighth of the limit. */
void hot_add(Hot *hot, const Digest *key, CacheForm form, int64_t id, Blob *value);

/* Adds the value if it was also offered a short while ago. A build that hits each entry once would
 * otherwise push out the values that many ask for, and pay for fresh memory with every hit. */
void hot_offer(Hot *hot, const Digest *key, CacheForm form, int64_t id, Blob *value);

void hot_remove(Hot *hot, const Digest *key);
void hot_clear(Hot *hot);
uint64_t hot_bytes(Hot *hot);
