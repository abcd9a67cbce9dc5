#include "core/pass/flow/scalar_flow.h"

#include "core/analysis/dominance.h"
#include "core/dialect/acc/acc.h"
#include "core/ir/cfg.h"
#include "core/pass/query/acc_loops.h"
#include "core/pass/query/fortran.h"
#include "core/pass/query/symbol_uses.h"

typedef struct Source {
    const Scalar *scalar;
    const Write *write;
    const Span *window;
} Source;

typedef struct Change {
    Scalar *scalar;
    Write *before;
} Change;

typedef struct Walk {
    Analysis *analysis;
    Arena *arena;
    ScalarFlow flow;
    uint32_t position;
    bool is_of_loop, on_device;
    VEC(Span *) loops;   /* those that are open */
    VEC(Change) changes; /* of `current`, to be undone where a write stops being sure */
    AccessList accesses;
} Walk;

/* Returns NULL for any other place. */
static Scalar *scalar_at(Walk *walk, const Place *place)
{
    if (!place_is_scalar(place))
        return NULL;
    void **slot = map_slot(&walk->flow.by_root, place->root);
    if (*slot)
        return *slot;
    Scalar *scalar = *slot = NEW(walk->arena, Scalar);
    scalar->place = *place;
    scalar->current = NEW(walk->arena, Write);
    scalar->escapes = place->origin < ORIGIN_LOCAL || place_has_aliases(place) ||
                      op_is(place->variable->def, OP_ACC_REDUCTION);
    VEC_PUSH(walk->arena, &scalar->writes, scalar->current);
    VEC_PUSH(walk->arena, &walk->flow.list, scalar);
    return scalar;
}

static Scalar *scalar_named(Walk *walk, Value *address)
{
    Place place = place_of(walk->analysis->context, address);
    return scalar_at(walk, &place);
}

/* A copy may start with the original's value. */
static Scalar *inherits_from(Walk *walk, const Scalar *scalar)
{
    const Op *entry = scalar->place.origin == ORIGIN_COPY ? scalar->place.variable->def : NULL;
    return entry && !op_is(entry, OP_ACC_REDUCTION) ? scalar_named(walk, acc_entry_var(entry))
                                                    : NULL;
}

static const Span *note_read(Walk *walk, Scalar *scalar, int steps)
{
    Write *write = scalar->current;
    Span *window =
        write->loop_depth < walk->loops.count ? walk->loops.items[write->loop_depth] : NULL;
    if (!window) {
        window = NEW(walk->arena, Span);
        window->end = walk->position;
    }
    write->window = window;
    if (write->op)
        return window;
    scalar->is_exposed = true;
    Scalar *original = steps ? inherits_from(walk, scalar) : NULL;
    if (original)
        note_read(walk, original, steps - 1);
    return window;
}

static void set_current(Walk *walk, Scalar *scalar, Write *write)
{
    VEC_PUSH(walk->arena, &walk->changes, (Change){scalar, scalar->current});
    scalar->current = write;
}

static Write *leader_of(Write *write)
{
    while (write->leader)
        write = write->leader;
    return write;
}

Op *covering_op(Write *write)
{
    return leader_of(write)->summit;
}

static bool is_within(const Op *op, const Block *block)
{
    while (op && op->block != block)
        op = op_parent(op);
    return op;
}

static void note_write(Walk *walk, Scalar *scalar, Op *op, bool defines)
{
    Write *write = NEW(walk->arena, Write);
    *write = (Write){
        op, op, NULL, scalar->writes.count, walk->position, .loop_depth = walk->loops.count};
    Write *leader = leader_of(scalar->current);
    if (leader->op && is_within(op, leader->summit->block))
        write->leader = leader;
    VEC_PUSH(walk->arena, &scalar->writes, write);
    if (defines)
        set_current(walk, scalar, write);
}

static void undo_changes(Walk *walk, uint32_t count)
{
    while (walk->changes.count > count) {
        Change change = walk->changes.items[--walk->changes.count];
        change.scalar->current = change.before;
    }
}

static void note_access(Walk *walk, const Access *access)
{
    Scalar *scalar = scalar_at(walk, &access->place);
    /* A construct's firstprivate clause reads the original only if the code reads the copy. */
    if (!scalar || (op_has(access->op, TRAIT_ACC_COMPUTE) && !access->writes))
        return;
    if (walk->is_of_loop)
        VEC_PUSH(walk->arena, &scalar->uses, *access);
    scalar->is_atomic |= access->atomic;
    scalar->is_aliased |= access->ordered;
    if (access->reads) {
        Source *source = NEW(walk->arena, Source);
        *source = (Source){scalar, scalar->current, note_read(walk, scalar, MAX_NESTING)};
        if (op_is_load(access->op))
            map_put(&walk->flow.sources, access->op, source);
    }
    if (access->writes)
        note_write(walk, scalar, access->op,
                   access->defines && !op_operand(access->op, SLOT_if_cond));
}

/* Whether the accesses of the op say all that it does with this address. */
static bool is_understood(const Use *use)
{
    const Op *op = use->op;
    if (op_is(op, OP_FIR_STORE) || op_is(op, OP_MEMREF_STORE))
        return use != op->operands;
    return op_is_load(op) || op_is(op, OP_HLFIR_ASSIGN) || op_is_call(op) || op_is_acc(op) ||
           ((op_is_declare(op) || op_is(op, OP_FIR_CONVERT) || op_is(op, OP_MEMREF_CAST)) &&
            use->value->type == op->results[0].type);
}

/* Any other clause gives the variable a copy on the device that outlasts a construct. */
static bool maps_for_long(const Op *op)
{
    return op_has(op, TRAIT_ACC_ENTRY) && !acc_is_private_entry(op) &&
           !(op_is(op, OP_ACC_COPYIN) && op_attr_value(op, SLOT_implicit));
}

static void note_addresses(Walk *walk, Op *op)
{
    FOR_EACH_OPERAND (use, op_all_operands(op)) {
        bool understood = is_understood(use);
        bool leaves = !understood || maps_for_long(op) || (op_is_call(op) && !walk->on_device);
        Scalar *scalar =
            leaves && is_address_type(use->value->type) ? scalar_named(walk, use->value) : NULL;
        if (!scalar)
            continue;
        scalar->escapes = true;
        scalar->is_aliased |= !understood;
        if (!understood)
            note_read(walk, scalar, MAX_NESTING);
    }
}

/* A DO with no directive leaves its last value in the variable that flang calls private. */
static void note_do_variable(Walk *walk, Op *loop)
{
    FOR_EACH_OPERAND (use, op_operands(loop, SLOT_privates)) {
        const Op *entry = use->value->def;
        Scalar *scalar =
            is_plain_do_variable(loop, entry) ? scalar_named(walk, acc_entry_var(entry)) : NULL;
        if (scalar)
            note_write(walk, scalar, loop, true);
    }
}

static void walk_op(Walk *walk, Op *op);

static void walk_block(Walk *walk, Block *block)
{
    FOR_EACH_OP (op, block)
        walk_op(walk, op);
}

/* Whether every jump backward closes a loop, so that each block comes after its dominators. */
static bool is_in_order(const DomTree *tree, const Region *region)
{
    FOR_EACH_BLOCK (block, region)
        for (uint32_t i = 0; i < block_successor_count(block); i++) {
            const Block *next = block_successor(block, i);
            if (next->index <= block->index && !dom_tree_dominates(tree, next, block))
                return false;
        }
    return true;
}

/* The blocks that follow one may run in any order and any number of times, like a loop. */
static void walk_later_blocks(Walk *walk, Region *region)
{
    typedef struct Open {
        const Block *block;
        uint32_t changes;
    } Open;
    VEC(Open) open = {0};
    const DomTree *tree = dom_tree_build(walk->arena, region, false);
    region_number_blocks(region);
    bool in_order = is_in_order(tree, region);
    Span *rest = NEW(walk->arena, Span);
    for (Block *block = region->first->next;; block = block->next) {
        while (open.count && !(block && in_order &&
                               dom_tree_dominates(tree, open.items[open.count - 1].block, block))) {
            undo_changes(walk, open.items[--open.count].changes);
            walk->loops.count--;
        }
        if (!block)
            break;
        VEC_PUSH(walk->arena, &open, (Open){block, walk->changes.count});
        VEC_PUSH(walk->arena, &walk->loops, rest);
        walk_block(walk, block);
    }
    rest->end = ++walk->position;
}

static void walk_region(Walk *walk, Region *region)
{
    if (region->first)
        walk_block(walk, region->first);
    if (region->first && region->first->next)
        walk_later_blocks(walk, region);
}

/* What both sides define is defined after them, from the first side's write on. */
static void walk_if(Walk *walk, Op *op)
{
    uint32_t outer = walk->changes.count, start = walk->position;
    Map first_side = {.arena = walk->arena};
    walk_region(walk, op_region(op, 0));
    for (uint32_t i = outer; op_region(op, 1)->first && i < walk->changes.count; i++)
        map_put(&first_side, walk->changes.items[i].scalar, walk->changes.items[i].scalar->current);
    undo_changes(walk, outer);

    walk_region(walk, op_region(op, 1));
    VEC(Change) both = {0};
    for (uint32_t i = outer; i < walk->changes.count; i++) {
        Scalar *scalar = walk->changes.items[i].scalar;
        Write *first = map_get(&first_side, scalar);
        if (!first)
            continue;
        map_put(&first_side, scalar, NULL);
        if (leader_of(first)->position > start && leader_of(scalar->current)->position > start) {
            leader_of(first)->summit = op;
            leader_of(scalar->current)->leader = leader_of(first);
        }
        VEC_PUSH(walk->arena, &both, (Change){scalar, first});
    }
    undo_changes(walk, outer);
    VEC_FOR_EACH (change, &both)
        set_current(walk, change->scalar, change->before);
}

static void walk_repeated(Walk *walk, Op *op)
{
    Span *span = NEW(walk->arena, Span);
    span->begin = ++walk->position;
    if (op_is(op, OP_ACC_LOOP))
        map_put(&walk->flow.spans, op, span);
    VEC_PUSH(walk->arena, &walk->loops, span);
    FOR_EACH_REGION (region, op) {
        uint32_t outer = walk->changes.count;
        walk_region(walk, region);
        undo_changes(walk, outer);
    }
    walk->loops.count--;
    span->end = ++walk->position;
}

static void walk_op(Walk *walk, Op *op)
{
    walk->position++;
    walk->accesses.count = 0;
    op_accesses(walk->analysis, op, &walk->accesses);
    VEC_FOR_EACH (access, &walk->accesses)
        note_access(walk, access);
    note_addresses(walk, op);
    if (!op->region_count)
        return;
    if (op_is(op, OP_ACC_LOOP))
        note_do_variable(walk, op);

    bool on_device = walk->on_device;
    walk->on_device |= op_has(op, TRAIT_ACC_COMPUTE);
    if (op_is(op, OP_FIR_IF) || op_is(op, OP_SCF_IF))
        walk_if(walk, op);
    else if (op_has(op, TRAIT_ACC_COMPUTE) || op_has(op, TRAIT_ACC_DATA_REGION) ||
             op_is(op, OP_ACC_ATOMIC_CAPTURE) || op_is(op, OP_SCF_EXECUTE_REGION))
        walk_region(walk, op_region(op, 0));
    else
        walk_repeated(walk, op);
    walk->on_device = on_device;
}

ScalarFlow scalar_flow_of(Analysis *analysis, Op *root)
{
    Map empty = {.arena = analysis->arena};
    Walk walk = {analysis,
                 analysis->arena,
                 {.by_root = empty, .spans = empty, .sources = empty},
                 .is_of_loop = op_is(root, OP_ACC_LOOP),
                 .on_device = op_is(root, OP_ACC_LOOP)};
    FOR_EACH_REGION (region, root)
        walk_region(&walk, region);
    VEC_FOR_EACH (scalar, &walk.flow.list) {
        uint32_t reach = 0;
        VEC_FOR_EACH (write, &(*scalar)->writes) {
            if ((*write)->window && (*write)->window->end > reach)
                reach = (*write)->window->end;
            (*write)->reach = reach;
        }
    }
    return walk.flow;
}

Value *forwarded_value(const ScalarFlow *flow, const Op *load)
{
    const Source *source = map_get(&flow->sources, load);
    if (!source || !source->write->op || source->scalar->is_aliased ||
        place_has_aliases(&source->scalar->place))
        return NULL;
    uint32_t next = source->write->index + 1;
    if (next < source->scalar->writes.count &&
        source->scalar->writes.items[next]->position <= source->window->end)
        return NULL;
    return stored_scalar(source->write->op);
}

bool is_live_after(const ScalarFlow *flow, const Place *variable, const Op *loop)
{
    const Scalar *scalar = map_get(&flow->by_root, variable->root);
    const Span *span = map_get(&flow->spans, loop);
    if (!scalar || !span || scalar->escapes)
        return true;
    uint32_t low = 0, high = scalar->writes.count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        *(scalar->writes.items[middle]->position < span->begin ? &low : &high) = middle;
    }
    return scalar->writes.items[low]->reach > span->end;
}
