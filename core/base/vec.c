#include "core/base/vec.h"

void *vec_grow(Arena *arena, const void *items, uint32_t *capacity, size_t item_size)
{
    size_t old_size = *capacity * item_size;
    if (*capacity > UINT32_MAX / 2)
        longjmp(arena->budget->escape, ESCAPE_OUT_OF_MEMORY);
    *capacity = *capacity ? *capacity * 2 : item_size > 32 ? 2 : 4;
    void *larger = arena_alloc(arena, *capacity * item_size);
    return old_size ? memcpy(larger, items, old_size) : larger;
}
