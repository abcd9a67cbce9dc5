/* Open addressing with linear probing. Most maps have pointer keys, so what only strings need is
 * kept beside the entries. */
#include "core/base/map.h"

#include "core/base/hash.h"

enum {
    FIRST_CAPACITY = 4
};

typedef struct StringTag {
    uint32_t hash, size; /* the hash is zero for a pointer */
} StringTag;

static uint32_t hash_pointer(const void *key)
{
    return (uint32_t)(((uintptr_t)key * 0x9E3779B97F4A7C15U) >> 32);
}

static StringTag tag_of(Str key)
{
    return (StringTag){(uint32_t)hash_str(key) | 1, (uint32_t)key.size};
}

/* The high bits of a product are its best. */
static uint32_t first_place(const Map *map, uint32_t hash)
{
    return (uint32_t)((uint64_t)hash * map->capacity >> 32);
}

/* These return the entry for the key, or the free one where it belongs. */

static inline MapEntry *probe_pointer(const Map *map, const void *key, uint32_t hash)
{
    uint32_t i = first_place(map, hash);
    while (map->entries[i].key && map->entries[i].key != key)
        i = (i + 1) & (map->capacity - 1);
    return &map->entries[i];
}

static inline MapEntry *probe_string(const Map *map, Str key, StringTag tag)
{
    for (uint32_t i = first_place(map, tag.hash);; i = (i + 1) & (map->capacity - 1)) {
        MapEntry *entry = &map->entries[i];
        if (!entry->key ||
            (map->tags[i].hash == tag.hash && str_equal((Str){entry->key, map->tags[i].size}, key)))
            return entry;
    }
}

static void grow(Map *map)
{
    Map old = *map;
    map->capacity = old.capacity ? old.capacity * 2 : FIRST_CAPACITY;
    map->entries = NEW_ARRAY(map->arena, MapEntry, map->capacity);
    if (old.tags)
        map->tags = NEW_ARRAY(map->arena, StringTag, map->capacity);
    for (uint32_t i = 0; i < old.capacity; i++) {
        if (!old.entries[i].key)
            continue;
        bool is_string = old.tags && old.tags[i].hash;
        MapEntry *entry = probe_pointer(
            map, NULL, is_string ? old.tags[i].hash : hash_pointer(old.entries[i].key));
        *entry = old.entries[i];
        if (is_string)
            map->tags[entry - map->entries] = old.tags[i];
    }
}

static inline void make_room(Map *map)
{
    if (map->count >= map->capacity / 4 * 3)
        grow(map);
}

void **map_slot(Map *map, const void *key)
{
    make_room(map);
    MapEntry *entry = probe_pointer(map, key, hash_pointer(key));
    if (!entry->key) {
        *entry = (MapEntry){key, NULL};
        map->count++;
    }
    return &entry->value;
}

void *map_get(const Map *map, const void *key)
{
    return map->count ? probe_pointer(map, key, hash_pointer(key))->value : NULL;
}

void **map_str_slot(Map *map, Str key)
{
    make_room(map);
    if (!map->tags)
        map->tags = NEW_ARRAY(map->arena, StringTag, map->capacity);
    StringTag tag = tag_of(key);
    MapEntry *entry = probe_string(map, key, tag);
    if (!entry->key) {
        entry->key = key.size ? key.data : "";
        map->tags[entry - map->entries] = tag;
        map->count++;
    }
    return &entry->value;
}

void *map_str_get(const Map *map, Str key)
{
    return map->tags ? probe_string(map, key, tag_of(key))->value : NULL;
}
