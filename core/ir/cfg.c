#include "core/ir/cfg.h"

Cfg cfg_of(Arena *arena, Region *region)
{
    Cfg cfg = {.count = region_number_blocks(region)};
    cfg.blocks = NEW_ARRAY(arena, Block *, cfg.count);

    /* A counting sort of the edges by target. While it fills, starts[i + 1] is block i's cursor. */
    uint32_t *starts = NEW_ARRAY(arena, uint32_t, cfg.count + 2);
    FOR_EACH_BLOCK (block, region) {
        cfg.blocks[block->index] = block;
        for (uint32_t i = 0; i < block_successor_count(block); i++)
            starts[block_successor(block, i)->index + 2]++;
    }
    for (uint32_t i = 2; i < cfg.count + 2; i++)
        starts[i] += starts[i - 1];
    cfg.predecessors = NEW_ARRAY(arena, uint32_t, starts[cfg.count + 1]);
    FOR_EACH_BLOCK (block, region)
        for (uint32_t i = 0; i < block_successor_count(block); i++)
            cfg.predecessors[starts[block_successor(block, i)->index + 1]++] = block->index;
    cfg.predecessor_starts = starts;
    return cfg;
}
