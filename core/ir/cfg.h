/* A region's control-flow graph, by block index. It is a snapshot. */
#pragma once

#include "core/ir/op.h"

typedef struct Edges {
    const uint32_t *items;
    uint32_t count;
} Edges;

typedef struct Cfg {
    Block **blocks;
    uint32_t count;
    uint32_t *predecessor_starts, *predecessors;
} Cfg;

/* Numbers the blocks too. Every successor must be a block of the region. */
Cfg cfg_of(Arena *arena, Region *region);

/* In block order, with one entry for each edge. */
static inline Edges cfg_predecessors(const Cfg *cfg, uint32_t block)
{
    uint32_t start = cfg->predecessor_starts[block];
    return (Edges){cfg->predecessors + start, cfg->predecessor_starts[block + 1] - start};
}

static inline uint32_t block_successor_count(const Block *block)
{
    return block->last ? block->last->successor_count : 0;
}

static inline Block *block_successor(const Block *block, uint32_t index)
{
    return op_successors(block->last)[index];
}
