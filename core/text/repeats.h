/* Most of flang's ops differ from an earlier one only in their operands: the same load, convert or
 * call, of other values. So the parser and the printer each keep a table of recent ops, by hash,
 * with their text and the places of the operands in it. An op that repeats one of those is copied,
 * and needs no format to be interpreted. An entry that is lost costs only time. */
#pragma once

#include "core/ir/op.h"

enum {
    MAX_HOLES = 8,
    LONGEST_PATTERN = 640,
    FIRST_PATTERNS = 256,
    MOST_PATTERNS = 4096,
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

/* Starts as zeros. */
typedef struct Patterns {
    Pattern *items;
    size_t count, lookups;
} Patterns;

/* A few ops would spend more on the pages of a large table than they gain, so a table that has had
 * much use gives way to a larger one, which starts empty. */
static inline Pattern *pattern_at(Arena *arena, Patterns *patterns, uint64_t hash)
{
    if (patterns->count < MOST_PATTERNS && ++patterns->lookups > 2 * patterns->count) {
        patterns->count = patterns->count ? 4 * patterns->count : FIRST_PATTERNS;
        patterns->items = NEW_ARRAY(arena, Pattern, patterns->count);
    }
    return &patterns->items[hash & (patterns->count - 1)];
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
