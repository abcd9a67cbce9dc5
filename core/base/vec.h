/* Growable arrays in an arena. A zeroed vector is empty. */
#pragma once

#include "core/base/arena.h"

#define VEC(type)                                                                                  \
    struct {                                                                                       \
        __typeof__(type) *items;                                                                   \
        uint32_t count, capacity;                                                                  \
    }

/* Returns a larger copy of `items`. */
void *vec_grow(Arena *arena, const void *items, uint32_t *capacity, size_t item_size);

/* The item is evaluated first, so computing it may push to the same vector. */
#define VEC_PUSH(arena, vec, ...)                                                                  \
    do {                                                                                           \
        __typeof__(*(vec)->items) pushed_ = __VA_ARGS__;                                           \
        if ((vec)->count == (vec)->capacity)                                                       \
            (vec)->items = vec_grow(arena, (vec)->items, &(vec)->capacity, sizeof pushed_);        \
        (vec)->items[(vec)->count++] = pushed_;                                                    \
    } while (0)

/* Declares `item` as a pointer to each element. The body must not push to the vector. */
#define VEC_FOR_EACH(item, vec)                                                                    \
    for (__typeof__ (&*(vec)->items)(item) = (vec)->items;                                         \
         (item) && (item) != (vec)->items + (vec)->count; (item)++)
