/* Bump allocation. A job's arenas share one budget, and everything is freed at once, so no code
 * checks for failure or cleans up: running out jumps to the job's one exit. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>

#include "core/base/str.h"

/* Why a job left early: the value that `setjmp` returns. */
typedef enum Escape {
    ESCAPE_OUT_OF_MEMORY = 1,
    ESCAPE_REJECTED,
    ESCAPE_WRITE_FAILED,
} Escape;

typedef struct Chunk Chunk;

typedef struct Budget {
    size_t left; /* bytes that may still be mapped */
    Chunk *chunks;
    jmp_buf escape;
} Budget;

typedef struct Arena {
    char *next, *end;
    Chunk *first, *current;
    Budget *budget;
} Arena;

/* Frees every arena of the budget. */
void budget_release(Budget *budget);

void *arena_alloc_slow(Arena *arena, size_t size);

/* Returns zeroed memory, aligned to 8 bytes. */
static inline void *arena_alloc(Arena *arena, size_t size)
{
#ifndef ACCKILN_SANITIZE
    size = (size + 7) & ~(size_t)7;
    if (size < (size_t)(arena->end - arena->next)) {
        void *memory = arena->next;
        arena->next += size;
        return memory;
    }
#endif
    return arena_alloc_slow(arena, size);
}

#define NEW(arena, type) ((type *)arena_alloc(arena, sizeof(type)))
#define NEW_ARRAY(arena, type, count) ((type *)arena_alloc(arena, sizeof(type) * (size_t)(count)))

/* Forgets all allocations and keeps the memory for new ones. */
void arena_reset(Arena *arena);

void *arena_copy(Arena *arena, const void *data, size_t size);

/* The result ends in a NUL that its size does not count. */
__attribute__((format(printf, 2, 3))) Str arena_format(Arena *arena, const char *format, ...);
__attribute__((format(printf, 2, 0))) Str arena_vformat(Arena *arena, const char *format,
                                                        va_list args);
