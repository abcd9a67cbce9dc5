/* A kernel's calls of malloc and free are linked to these. LLVM may make a calloc of a malloc. */
#include "runtime/emu/heap.h"

#include <malloc.h>
#include <string.h>

#include "runtime/emu/protocol.h"

static size_t limit, used;

void heap_limit(size_t size)
{
    limit = size;
}

void *heap_allocate(size_t size) __asm__("__wrap_malloc");
void *heap_allocate(size_t size)
{
    void *memory = size <= limit && used <= limit - size ? malloc(size) : NULL;
    if (memory) {
        used += malloc_usable_size(memory);
        acckiln_emu_poison(memory, size);
    }
    return memory;
}

void *heap_allocate_zeros(size_t count, size_t size) __asm__("__wrap_calloc");
void *heap_allocate_zeros(size_t count, size_t size)
{
    void *memory = heap_allocate(count * size);
    return memory ? memset(memory, 0, count * size) : NULL;
}

void heap_free(void *memory) __asm__("__wrap_free");
void heap_free(void *memory)
{
    used -= malloc_usable_size(memory);
    free(memory);
}
