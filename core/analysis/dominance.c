/* The Semi-NCA algorithm (Georgiadis, 2005), without recursion, since a function may have very many
 * blocks. Nodes are numbered in depth-first order from 1; 0 is a root above the entry block, or
 * above every exit. */
#include "core/analysis/dominance.h"

#include "core/ir/cfg.h"

struct DomTree {
    uint32_t *number;       /* by block index; 0 if not reached */
    uint32_t *first, *size; /* by number: the interval of each subtree */
};

typedef struct Solver {
    Cfg cfg;
    bool post;
    uint32_t count;
    uint32_t *number;                  /* by block index */
    uint32_t *block, *parent, *cursor; /* by number, as are the rest */
    uint32_t *semi, *label, *ancestor, *path;
} Solver;

static uint32_t edge_count(const Solver *solver, uint32_t block, bool along_flow)
{
    return along_flow ? block_successor_count(solver->cfg.blocks[block])
                      : cfg_predecessors(&solver->cfg, block).count;
}

static uint32_t edge_target(const Solver *solver, uint32_t block, bool along_flow, uint32_t edge)
{
    return along_flow ? block_successor(solver->cfg.blocks[block], edge)->index
                      : cfg_predecessors(&solver->cfg, block).items[edge];
}

static uint32_t discover(Solver *solver, uint32_t block, uint32_t parent)
{
    uint32_t node = ++solver->count;
    solver->number[block] = solver->semi[node] = solver->label[node] = node;
    solver->block[node] = block;
    solver->parent[node] = solver->ancestor[node] = parent;
    return node;
}

static void search_from(Solver *solver, uint32_t root)
{
    for (uint32_t node = solver->number[root] ? 0 : discover(solver, root, 0); node;) {
        uint32_t block = solver->block[node];
        if (solver->cursor[node] == edge_count(solver, block, !solver->post)) {
            node = solver->parent[node];
            continue;
        }
        uint32_t next = edge_target(solver, block, !solver->post, solver->cursor[node]++);
        if (!solver->number[next])
            node = discover(solver, next, node);
    }
}

static void search(Solver *solver)
{
    if (!solver->post) {
        search_from(solver, 0);
        return;
    }
    for (uint32_t block = 0; block < solver->cfg.count; block++)
        if (!edge_count(solver, block, true))
            search_from(solver, block);
    /* A loop that never ends counts as an exit. */
    for (uint32_t block = solver->cfg.count; block--;)
        search_from(solver, block);
}

/* The least semidominator on the path from `node` up through the nodes after `done`. */
static uint32_t least_semi(Solver *solver, uint32_t node, uint32_t done)
{
    uint32_t length = 0;
    for (uint32_t at = node; solver->ancestor[at] > done; at = solver->ancestor[at])
        solver->path[length++] = at;
    while (length) {
        uint32_t at = solver->path[--length], above = solver->ancestor[at];
        if (solver->semi[solver->label[above]] < solver->semi[solver->label[at]])
            solver->label[at] = solver->label[above];
        solver->ancestor[at] = solver->ancestor[above];
    }
    return solver->semi[solver->label[node]];
}

/* Leaves each node's immediate dominator in `parent`. */
static void solve(Solver *solver)
{
    for (uint32_t node = solver->count; node; node--) {
        uint32_t block = solver->block[node], semi = solver->parent[node];
        for (uint32_t i = 0; i < edge_count(solver, block, solver->post); i++) {
            uint32_t from = solver->number[edge_target(solver, block, solver->post, i)];
            uint32_t candidate = from ? least_semi(solver, from, node) : semi;
            semi = candidate < semi ? candidate : semi;
        }
        solver->semi[node] = semi;
    }
    for (uint32_t node = 1; node <= solver->count; node++)
        while (solver->parent[node] > solver->semi[node])
            solver->parent[node] = solver->parent[solver->parent[node]];
}

DomTree *dom_tree_build(Arena *arena, Region *region, bool post)
{
    Solver solver = {.cfg = cfg_of(arena, region), .post = post};
    DomTree *tree = NEW(arena, DomTree);
    uint32_t **arrays[] = {&solver.number, &solver.block, &solver.parent,   &solver.cursor,
                           &solver.semi,   &solver.label, &solver.ancestor, &solver.path,
                           &tree->first,   &tree->size};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        *arrays[i] = NEW_ARRAY(arena, uint32_t, solver.cfg.count + 1);
    tree->number = solver.number;
    search(&solver);
    solve(&solver);

    /* A dominator's number is below its children's, so two sweeps lay out the intervals. */
    for (uint32_t node = solver.count; node; node--)
        tree->size[solver.parent[node]] += ++tree->size[node];
    uint32_t *next_free = solver.path;
    next_free[0] = 0;
    for (uint32_t node = 1; node <= solver.count; node++) {
        tree->first[node] = next_free[solver.parent[node]];
        next_free[solver.parent[node]] += tree->size[node];
        next_free[node] = tree->first[node] + 1;
    }
    return tree;
}

bool dom_tree_reaches(const DomTree *tree, const Block *block)
{
    return tree->number[block->index] != 0;
}

bool dom_tree_dominates(const DomTree *tree, const Block *a, const Block *b)
{
    uint32_t above = tree->number[a->index], below = tree->number[b->index];
    return !below || (above && tree->first[below] - tree->first[above] < tree->size[above]);
}

Dominance dominance_of(Arena *arena)
{
    return (Dominance){{.arena = arena}, {.arena = arena}, false};
}

Dominance post_dominance_of(Arena *arena)
{
    return (Dominance){{.arena = arena}, {.arena = arena}, true};
}

bool op_dominates(Dominance *dominance, Op *a, Op *b)
{
    Region *region = a->block->region;
    while (b->block && b->block->region != region)
        b = op_parent(b);
    if (!b->block)
        return false;

    if (a->block == b->block) {
        void **numbered = map_slot(&dominance->numbered, a->block);
        if (!*numbered)
            block_number_ops(*numbered = a->block);
        return dominance->post ? a->order >= b->order : a->order <= b->order;
    }
    void **tree = map_slot(&dominance->trees, region);
    if (!*tree)
        *tree = dom_tree_build(dominance->trees.arena, region, dominance->post);
    return dom_tree_dominates(*tree, a->block, b->block);
}
