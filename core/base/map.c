/* Open addressing with linear probing. A pointer key is an entry of size BY_ADDRESS. */
#include "core/base/map.h"

#include "core/base/hash.h"

#define BY_ADDRESS UINT32_MAX

static MapEntry pointer_key(const void *key)
{
    uint32_t hash = (uint32_t)(((uintptr_t)key * 0x9E3779B97F4A7C15U) >> 32);
    return (MapEntry){.key = key, .hash = hash, .size = BY_ADDRESS};
}

static MapEntry string_key(Str key)
{
    return (MapEntry){
        .key = key.size ? key.data : "", .hash = (uint32_t)hash_str(key), .size = key.size};
}

/* Returns the entry for the key, or the free one where it belongs. */
static inline MapEntry *probe(const Map *map, MapEntry key)
{
    for (uint32_t i = key.hash;; i++) {
        MapEntry *entry = &map->entries[i & (map->capacity - 1)];
        if (!entry->key)
            return entry;
        if (entry->hash != key.hash || entry->size != key.size)
            continue;
        if (key.size == BY_ADDRESS
                ? entry->key == key.key
                : str_equal((Str){entry->key, key.size}, (Str){key.key, key.size}))
            return entry;
    }
}

static void grow(Map *map)
{
    Map old = *map;
    map->capacity = old.capacity ? old.capacity * 2 : 4;
    map->entries = NEW_ARRAY(map->arena, MapEntry, map->capacity);
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.entries[i].key)
            *probe(map, old.entries[i]) = old.entries[i];
}

static inline void **slot(Map *map, MapEntry key)
{
    if (map->count >= map->capacity / 4 * 3)
        grow(map);
    MapEntry *entry = probe(map, key);
    if (!entry->key) {
        *entry = key;
        map->count++;
    }
    return &entry->value;
}

void **map_slot(Map *map, const void *key)
{
    return slot(map, pointer_key(key));
}

void *map_get(const Map *map, const void *key)
{
    return map->count ? probe(map, pointer_key(key))->value : NULL;
}

void **map_str_slot(Map *map, Str key)
{
    return slot(map, string_key(key));
}

void *map_str_get(const Map *map, Str key)
{
    return map->count ? probe(map, string_key(key))->value : NULL;
}
