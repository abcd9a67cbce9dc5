/* Dominance and post-dominance. A region's tree is built when first needed and then kept, so the
 * control flow must not change while a Dominance is in use. */
#pragma once

#include "core/ir/op.h"

/* A tree over the blocks of one region. */
typedef struct DomTree DomTree;

/* With `post`, a block's ancestors are on every path from it to an exit of the region. */
DomTree *dom_tree_build(Arena *arena, Region *region, bool post);
/* Whether the walk from the root reaches the block. For `post` it always does. */
bool dom_tree_reaches(const DomTree *tree, const Block *block);
/* A block dominates itself, and every block dominates one that is not reached. */
bool dom_tree_dominates(const DomTree *tree, const Block *a, const Block *b);

typedef struct Dominance {
    Map trees, numbered;
    bool post;
} Dominance;

Dominance dominance_of(Arena *arena);
Dominance post_dominance_of(Arena *arena);

/* Whether `a` runs before `b` on every path to it, or for post-dominance after it on every path
 * from it. `b` may lie deeper than `a`. An op dominates itself and what it contains. */
bool op_dominates(Dominance *dominance, Op *a, Op *b);
