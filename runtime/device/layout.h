/* Where the bytes of one side of a copy lie. A GPU's kernel uses this too: see cuda/kernel/pack.c.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* The bytes are numbered in the order of their planes and rows, as they lie once packed. */
typedef struct CopyLayout {
    char *start;
    size_t size, rows, planes;
    size_t pitch, plane_pitch;
} CopyLayout;

static inline CopyLayout layout_of_bytes(char *start, size_t size)
{
    return (CopyLayout){start, size, 1, 1, size, size};
}

static inline size_t layout_bytes(const CopyLayout *layout)
{
    return layout->size * layout->rows * layout->planes;
}

static inline char *layout_address(const CopyLayout *layout, size_t byte)
{
    size_t row = byte / layout->size;
    return layout->start + row / layout->rows * layout->plane_pitch +
           row % layout->rows * layout->pitch + byte % layout->size;
}

/* From the first byte to the end of the last. */
static inline size_t layout_span(const CopyLayout *layout)
{
    return (layout->planes - 1) * layout->plane_pitch + (layout->rows - 1) * layout->pitch +
           layout->size;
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
