#include "core/base/arena.h"

#include <stdio.h>
#include <sys/mman.h>

#ifdef ACCKILN_SANITIZE
#include <sanitizer/asan_interface.h>
#define RED_ZONE 16
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)0)
#define RED_ZONE 0
#endif

enum {
    FIRST_CHUNK = 64 << 10,
    HUGE_PAGE = 2 << 20,
    LARGEST_SMALL_CHUNK = 256 << 10,
};

struct Chunk {
    Chunk *next_in_budget;
    Chunk *next_in_arena;
    size_t size; /* with this header */
    char *used;  /* the end of what was handed out, once the arena has moved on */
    char data[];
};

static char *chunk_end(Chunk *chunk)
{
    return (char *)chunk + chunk->size;
}

/* A page fault costs more than the work done in the page. So small chunks are faulted in with one
 * call, and a job that outgrows them gets huge pages, where the system has them. */
static Chunk *map_chunk(Budget *budget, size_t size)
{
    bool huge = size > LARGEST_SMALL_CHUNK;
    size_t unit = huge ? HUGE_PAGE : FIRST_CHUNK;
    size = (size + unit - 1) / unit * unit;
    Chunk *chunk = MAP_FAILED;
    if (size <= budget->left)
        chunk = mmap(NULL, size, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | (huge ? 0 : MAP_POPULATE), -1, 0);
    if (chunk == MAP_FAILED)
        longjmp(budget->escape, ESCAPE_OUT_OF_MEMORY);
    if (huge)
        madvise(chunk, size, MADV_HUGEPAGE);

    *chunk = (Chunk){.next_in_budget = budget->chunks, .size = size, .used = chunk->data};
    budget->chunks = chunk;
    budget->left -= size;
    ASAN_POISON_MEMORY_REGION(chunk->data, size - sizeof *chunk);
    return chunk;
}

static void enter_chunk(Arena *arena, Chunk *chunk)
{
    arena->current = chunk;
    arena->next = chunk->data;
    arena->end = chunk_end(chunk);
}

static void make_room(Arena *arena, size_t size)
{
    Chunk **link = &arena->first;
    size_t wanted = FIRST_CHUNK;
    if (arena->current) {
        arena->current->used = arena->next;
        link = &arena->current->next_in_arena;
        wanted = arena->current->size < HUGE_PAGE ? 2 * arena->current->size : HUGE_PAGE;
    }
    size_t needed = size + sizeof(Chunk) + 8;
    if (!*link || (*link)->size < needed) {
        Chunk *chunk = map_chunk(arena->budget, needed > wanted ? needed : wanted);
        chunk->next_in_arena = *link;
        *link = chunk;
    }
    enter_chunk(arena, *link);
}

void *arena_alloc_slow(Arena *arena, size_t size)
{
    size_t padded = ((size + 7) & ~(size_t)7) + RED_ZONE;
    if (padded >= (size_t)(arena->end - arena->next))
        make_room(arena, padded);
    void *memory = arena->next;
    arena->next += padded;
    ASAN_UNPOISON_MEMORY_REGION(memory, size);
    return memory;
}

void arena_reset(Arena *arena)
{
    if (!arena->current)
        return;
    arena->current->used = arena->next;
    for (Chunk *chunk = arena->first;; chunk = chunk->next_in_arena) {
        size_t used = (size_t)(chunk->used - chunk->data);
        ASAN_UNPOISON_MEMORY_REGION(chunk->data, used);
        memset(chunk->data, 0, used);
        ASAN_POISON_MEMORY_REGION(chunk->data, used);
        if (chunk == arena->current)
            break;
    }
    enter_chunk(arena, arena->first);
}

void budget_release(Budget *budget)
{
    while (budget->chunks) {
        Chunk *chunk = budget->chunks;
        budget->chunks = chunk->next_in_budget;
        ASAN_UNPOISON_MEMORY_REGION(chunk, chunk->size);
        munmap(chunk, chunk->size);
    }
}

void *arena_copy(Arena *arena, const void *data, size_t size)
{
    void *copy = arena_alloc(arena, size);
    return size ? memcpy(copy, data, size) : copy;
}

Str arena_vformat(Arena *arena, const char *format, va_list args)
{
    va_list again;
    va_copy(again, args);
    int size = vsnprintf(NULL, 0, format, again);
    va_end(again);
    if (size < 0)
        longjmp(arena->budget->escape, ESCAPE_OUT_OF_MEMORY);
    char *text = arena_alloc(arena, (size_t)size + 1);
    vsnprintf(text, (size_t)size + 1, format, args);
    return (Str){text, (size_t)size};
}

Str arena_format(Arena *arena, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    Str text = arena_vformat(arena, format, args);
    va_end(args);
    return text;
}
