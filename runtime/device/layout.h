/* Where the bytes of one side of a copy lie. A GPU's kernel uses this too: see cuda/kernel/pack.c.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum {
    COPY_RANK = 3 /* so a face of an array of rank 4 is one copy */
};

/* Runs of `size` bytes, whose starts are a pitch apart in each dimension. The bytes are numbered as
 * they lie once packed, with the first dimension fastest. */
typedef struct CopyLayout {
    char *start;
    size_t size;
    size_t counts[COPY_RANK], pitches[COPY_RANK];
} CopyLayout;

static inline CopyLayout layout_of_bytes(char *start, size_t size)
{
    return (CopyLayout){.start = start, .size = size, .counts = {1, 1, 1}};
}

static inline size_t layout_bytes(const CopyLayout *layout)
{
    size_t bytes = layout->size;
    for (int i = 0; i < COPY_RANK; i++)
        bytes *= layout->counts[i];
    return bytes;
}

static inline char *layout_address(const CopyLayout *layout, size_t byte)
{
    size_t run = byte / layout->size;
    char *address = layout->start + byte % layout->size;
    for (int i = 0; i < COPY_RANK && run; run /= layout->counts[i++])
        address += run % layout->counts[i] * layout->pitches[i];
    return address;
}

/* From the first byte to the end of the last. */
static inline size_t layout_span(const CopyLayout *layout)
{
    size_t span = layout->size;
    for (int i = 0; i < COPY_RANK; i++)
        span += (layout->counts[i] - 1) * layout->pitches[i];
    return span;
}

static inline bool layout_has_gaps(const CopyLayout *layout)
{
    return layout_span(layout) != layout_bytes(layout);
}

/* Some bytes of a layout, and a place for them side by side. */
typedef struct Packing {
    CopyLayout layout;
    size_t first, count;
    char *packed;
    bool unpacks; /* they go from `packed` to the layout */
} Packing;

/* Moves the bytes, in the host's memory. */
void acckiln_pack(const Packing *packing);
