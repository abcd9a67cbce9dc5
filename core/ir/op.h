/* Ops, blocks, regions and the values that link them. Nothing is freed before the job ends, so a
 * pointer to an erased op stays readable: its `block` is NULL. */
#pragma once

#include "core/ir/context.h"

typedef struct Block Block;
typedef struct Use Use;

typedef struct Value {
    Type *type;
    Use *uses;
    Op *def; /* NULL for a block's argument */
    /* For the running algorithm. Each must set it before reading it. */
    void *scratch;
} Value;

typedef struct BlockArg {
    Value value;
    Block *block;
    Attr *location;
    uint32_t offset;
} BlockArg;

struct Use {
    Value *value;
    Op *op;
    Use *next, **link;
};

typedef struct Region {
    Block *first, *last;
    Op *op;
} Region;

struct Block {
    Op *first, *last;
    Block *prev, *next;
    Region *region;
    VEC(Value *) args;
    uint32_t index; /* in its region, after region_number_blocks */
    uint32_t depth; /* the verifier's */
};

/* One allocation holds the op and then its results, attributes, regions and successors, and where
 * each operand slot ends. */
struct Op {
    const OpInfo *info;
    Op *prev, *next;
    Block *block;
    Use *operands;
    Attr *extra;           /* the dictionary of attributes that have no slot, or NULL */
    Attr *location;        /* NULL if the text gave none: then it is `offset` */
    uint32_t offset;       /* in the source */
    uint32_t order : 30;   /* in its block, after block_number_ops */
    uint32_t verified : 2; /* by which run of the verifier; 0 once its slots have changed */
    uint32_t operand_count, result_count, region_count, successor_count;
    Value results[];
};

enum {
    /* The parser's mark on an op whose slots equal those of an earlier one, so that one look will
     * do for both. To the verifier's first run it is that of an earlier run. */
    VERIFIED_BY_LIKENESS = 2
};

typedef struct Values {
    Value **items;
    uint32_t count;
} Values;

#define VALUES(...) ((Values){(Value *[]){__VA_ARGS__}, COUNT_OF(((Value *[]){__VA_ARGS__}))})
#define NO_VALUES ((Values){0})

typedef struct Uses {
    Use *items;
    uint32_t count;
} Uses;

typedef struct Results {
    Value *items;
    uint32_t count;
} Results;

typedef VEC(Op *) OpList;
typedef VEC(Value *) ValueList;

/* Reading an op */

static inline bool op_is(const Op *op, OpCode code)
{
    return op && op->info->code == code;
}

static inline bool op_has(const Op *op, Trait trait)
{
    return op && (op->info->traits >> trait & 1);
}

static inline bool op_in_dialect(const Op *op, Dialect dialect)
{
    return op->info->dialect == dialect;
}

static inline Op *op_parent(const Op *op)
{
    return op->block ? op->block->region->op : NULL;
}

static inline Value *op_result(Op *op, uint32_t index)
{
    return &op->results[index];
}

/* Indexed from the first attribute slot. */
static inline Attr **op_attr_array(const Op *op)
{
    return (Attr **)(op->results + op->result_count);
}

static inline Region *op_region(const Op *op, uint32_t index)
{
    return (Region *)(op_attr_array(op) + (op->info->first_region - op->info->first_attr)) + index;
}

static inline Block **op_successors(const Op *op)
{
    return (Block **)op_region(op, op->region_count);
}

static inline uint32_t *op_operand_ends(const Op *op)
{
    return (uint32_t *)(op_successors(op) + op->successor_count);
}

static inline Uses op_all_operands(const Op *op)
{
    return (Uses){op->operands, op->operand_count};
}

/* These take the index of a slot of the right sort. */
ALWAYS_INLINE Uses op_operands_at(const Op *op, int slot)
{
    const uint32_t *ends = op_operand_ends(op);
    uint32_t begin = slot ? ends[slot - 1] : 0;
    return (Uses){op->operands + begin, ends[slot] - begin};
}

static inline Attr *op_attr_at(const Op *op, int slot)
{
    return op_attr_array(op)[slot - op->info->first_attr];
}

static inline Results op_results_at(Op *op, int slot)
{
    /* At most one result slot varies in size, so it takes what the others leave. */
    const OpInfo *info = op->info;
    uint32_t index = (uint32_t)(slot - info->first_result);
    uint32_t varying = op->result_count + 1 - (uint32_t)(info->first_attr - info->first_result);
    if (slot <= info->varying_result)
        return (Results){op->results + index, slot == info->varying_result ? varying : 1};
    return (Results){op->results + (index + varying - 1), 1};
}

/* These take a slot's name, and give nothing for a slot that the op lacks. */
Uses op_operands(const Op *op, SlotName name);
Value *op_operand(const Op *op, SlotName name);
Attr *op_attr(const Op *op, SlotName name);
Region *op_named_region(const Op *op, SlotName name);
/* The value of an integer, bool or enum attribute; 0 without one. */
int64_t op_attr_value(const Op *op, SlotName name);
/* The name of the slot that holds this operand. */
SlotName use_slot(const Use *use);

/* The nearest op with the trait that contains `op`, or NULL. */
Op *op_enclosing(const Op *op, Trait trait);
/* The op itself or the one around it that stands in `block`, or NULL. */
Op *op_ancestor_in(const Block *block, Op *op);
bool op_contains(const Op *ancestor, const Op *op);
/* Whether the two are the same result of ops that differ at most in operands and regions. */
bool values_match(const Value *a, const Value *b);

/* Whether the custom form leaves out this op, which is the last of its block. */
bool op_is_implied(const Op *terminator);

static inline Block *value_block(const Value *value)
{
    return value->def ? value->def->block : ((const BlockArg *)value)->block;
}

static inline Value *block_arg(const Block *block, uint32_t index)
{
    return block->args.items[index];
}

static inline bool region_has_one_block(const Region *region)
{
    return region->first && region->first == region->last;
}

/* Ops lie in memory in the order of the text, so a walk can ask for those ahead of it. A large
 * module does not fit the cache, and following `next` would wait for each op in turn. */
static inline Op *op_next_prefetching(const Op *op)
{
    for (uintptr_t ahead = 4096; ahead < 4096 + 256; ahead += 64)
        __builtin_prefetch((const char *)op + ahead);
    return op->next;
}

/* Iteration. FOR_EACH_OP and FOR_EACH_USE let the body remove the current item. */

#define FOR_EACH_REGION(region, op)                                                                \
    for (Region * (region) = op_region(op, 0), *region##_end = (region) + (op)->region_count;      \
         (region) != region##_end; (region)++)
#define FOR_EACH_BLOCK(block, region)                                                              \
    for (Block * (block) = (region)->first; (block); (block) = (block)->next)
#define FOR_EACH_OP(op, block)                                                                     \
    for (Op * (op) = (block)->first, *op##_next;                                                   \
         (op) && (op##_next = op_next_prefetching(op), true); (op) = op##_next)
#define FOR_EACH_USE(use, value)                                                                   \
    for (Use * (use) = (value)->uses, *use##_next; (use) && (use##_next = (use)->next, true);      \
         (use) = use##_next)
#define FOR_EACH_OPERAND(use, uses)                                                                \
    for (Uses use##_rest = (uses); use##_rest.count; use##_rest.count = 0)                         \
        for (Use * (use) = use##_rest.items; (use) != use##_rest.items + use##_rest.count; (use)++)
/* Every op inside `root`, parents first. The body must not remove or move the current op. */
#define FOR_EACH_NESTED_OP(op, root)                                                               \
    for (Op * (op) = op_walk_next(root, root); (op); (op) = op_walk_next(op, root))

Op *op_walk_into(const Op *op, const Op *root);

/* The op after `op` in a walk of `root` that visits parents first, or NULL. */
static inline Op *op_walk_next(const Op *op, const Op *root)
{
    bool is_plain = !op->region_count && op->next && op != root;
    return is_plain ? op_next_prefetching(op) : op_walk_into(op, root);
}

/* The same, passing over what `op` contains. */
Op *op_walk_past(const Op *op, const Op *root);

/* Making ops */

/* The parts of an op that is yet to be made. Start one with op_draft. */
typedef struct OpDraft {
    const OpInfo *info;
    Types results;
    uint32_t region_count, successor_count;
    Block **successors;
    Values operands[OP_MAX_OPERAND_SLOTS];
} OpDraft;

/* A draft with no operands or results, and the regions that the op always has. */
OpDraft op_draft(OpCode code);
void draft_operands(OpDraft *draft, SlotName name, Values values);
/* The op is in no block, has empty regions, and its attributes have their defaults. */
Op *op_create(Context *context, const OpDraft *draft);
/* The same, with the model's result types, attributes, successors and location. It has as many
 * operands as the model, which are the model's if `operands` is NULL. */
Op *op_create_like(Context *context, const Op *model, Value *const *operands);

Block *block_create(Context *context);
/* An argument that is in no block yet. */
Value *block_arg_create(Context *context, Type *type);
void block_adopt_arg(Context *context, Block *block, Value *arg);
/* The argument is located at `origin`. */
Value *block_add_arg(Context *context, Block *block, Type *type, const Op *origin);

/* Changing IR */

static inline void use_link(Use *use, Value *value)
{
    use->value = value;
    use->next = value->uses;
    use->link = &value->uses;
    if (use->next)
        use->next->link = &use->next;
    value->uses = use;
}

void use_set(Use *use, Value *value);
void value_replace_uses(Value *value, Value *replacement);

void op_set_attr(Op *op, SlotName name, Attr *attr);
void op_set_operands(Context *context, Op *op, SlotName name, Values values);

/* Puts an op, taken from its block if it has one, before `before`, or last if that is NULL. */
void block_insert(Block *block, Op *before, Op *op);
/* Takes the op out of its block and keeps its operands. */
void op_detach(Op *op);
/* Removes the op and all it contains. Nothing outside it may still use its results. */
void op_erase(Op *op);

/* Puts a block, taken from its region if it has one, after `after`, or first if that is NULL. */
void region_insert(Region *region, Block *after, Block *block);
/* Moves all blocks of `from` to the end of `to`. */
void region_take_blocks(Region *to, Region *from);
/* Moves `op` and the ops after it to a new block, which follows theirs. */
Block *block_split_before(Context *context, Op *op);

void block_number_ops(Block *block);
/* Returns the number of blocks. */
uint32_t region_number_blocks(Region *region);
