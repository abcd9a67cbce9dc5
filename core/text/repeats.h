/* Most of flang's ops differ from an earlier one only in their operands: the same load, convert or
 * call, of other values. So the parser and the printer each keep a table of recent ops, by hash,
 * with their text and the places of the operands in it. An op that repeats one of those is copied,
 * and needs no format to be interpreted. An entry that is lost costs only time. */
#pragma once

#include "core/ir/op.h"

enum {
    MAX_HOLES = 8,
    LONGEST_PATTERN = 640,
};

/* Where an operand's name stands in the text. */
typedef struct Hole {
    uint16_t begin;
    uint8_t size, operand;
} Hole;

typedef struct Pattern {
    uint64_t hash;
    const Op *model; /* NULL if there is none yet */
    const char *text;
    uint16_t size;
    char follower;         /* the parser's: see OpLine */
    bool was_used;         /* since another op last asked for its place */
    Hole holes[MAX_HOLES]; /* one for each operand, in the order of the text */
} Pattern;

typedef struct Patterns {
    Pattern *items;
    size_t mask;
} Patterns;

/* A small input would spend more on the pages of a large table than it gains. */
static inline Patterns patterns_for(const Context *context, Arena *arena)
{
    size_t count = 16;
    while (count < 4096 && count * 256 < context->source.size)
        count *= 2;
    return (Patterns){NEW_ARRAY(arena, Pattern, count), count - 1};
}

static inline Pattern *pattern_at(const Patterns *patterns, uint64_t hash)
{
    return &patterns->items[hash & patterns->mask];
}

/* An op that names a variable comes only once, and should not push out one that keeps coming. */
static inline bool pattern_gives_way(Pattern *pattern)
{
    bool was_used = pattern->was_used;
    pattern->was_used = false;
    return !was_used;
}

static inline bool op_fits_pattern(const Op *op)
{
    return !op->region_count && !op->successor_count && op->operand_count <= MAX_HOLES;
}
