/* Hash maps in an arena, to pointers from either pointers or strings. A map with only its arena
 * set is empty. Entries are never removed: store NULL instead. There is no iteration, which keeps
 * addresses from ever shaping a result. */
#pragma once

#include "core/base/arena.h"

typedef struct MapEntry {
    const void *key;
    void *value;
} MapEntry;

typedef struct Map {
    Arena *arena;
    MapEntry *entries;
    struct StringTag *tags; /* for each entry, once there is a string key */
    uint32_t count, capacity;
} Map;

/* A slot holds NULL when it is new, and moves when the next one is added. */
void **map_slot(Map *map, const void *key);
void *map_get(const Map *map, const void *key);

static inline void map_put(Map *map, const void *key, void *value)
{
    *map_slot(map, key) = value;
}

/* The map keeps pointing at the key's bytes. */
void **map_str_slot(Map *map, Str key);
void *map_str_get(const Map *map, Str key);
