#include "core/ir/builder.h"

#include <assert.h>

/* The location of a terminator that the text leaves out would not survive printing. */
static const Op *located_origin(const Builder *builder)
{
    const Op *origin = builder->origin;
    return op_has(origin, TRAIT_TERMINATOR) && op_parent(origin) && op_is_implied(origin)
               ? op_parent(origin)
               : origin;
}

Op *build_draft(Builder *builder, const OpDraft *draft)
{
    Op *op = op_create(builder->context, draft);
    const Op *origin = located_origin(builder);
    op->location = origin->location;
    op->offset = origin->offset;
    block_insert(builder->block, builder->before, op);
    return op;
}

Op *build_op(Builder *builder, OpCode code, Values operands, Types results)
{
    OpDraft draft = op_draft(code);
    const OpInfo *info = draft.info;
    draft.results = results;

    uint32_t spare = operands.count, next = 0;
    for (int slot = 0; slot < info->first_result; slot++)
        spare -= info->slots[slot].arity == ARITY_ONE;
    assert(spare <= operands.count);
    for (int slot = 0; slot < info->first_result && next < operands.count; slot++) {
        bool plain = info->slots[slot].arity == ARITY_ONE;
        draft.operands[slot] = (Values){operands.items + next, plain ? 1 : spare};
        next += draft.operands[slot].count;
        spare = plain ? spare : 0;
    }
    assert(next == operands.count);
    return build_draft(builder, &draft);
}

Block *build_block(Builder *builder, Region *region, Types args)
{
    Block *block = block_create(builder->context);
    region_insert(region, region->last, block);
    for (uint32_t i = 0; i < args.count; i++)
        block_add_arg(builder->context, block, args.items[i], located_origin(builder));
    return block;
}

Value *value_copy(const Map *copies, Value *value)
{
    Value *copy = map_get(copies, value);
    return copy ? copy : value;
}

Values values_of(Arena *arena, Uses uses)
{
    Values values = {NEW_ARRAY(arena, Value *, uses.count), uses.count};
    for (uint32_t i = 0; i < uses.count; i++)
        values.items[i] = uses.items[i].value;
    return values;
}

Types result_types_of(Arena *arena, const Op *op)
{
    Types types = {NEW_ARRAY(arena, Type *, op->result_count), op->result_count};
    for (uint32_t i = 0; i < types.count; i++)
        types.items[i] = op->results[i].type;
    return types;
}

static void copy_blocks(Context *context, Region *to, const Region *from, Map *copies);

/* The copy still uses the original's operands: a block may use a value of a later one. */
static Op *copy_op(Context *context, Op *op, Map *copies)
{
    Op *copy = op_create_like(context, op, NULL);
    for (uint32_t i = 0; i < op->result_count; i++)
        map_put(copies, op_result(op, i), op_result(copy, i));
    for (uint32_t i = 0; i < op->region_count; i++)
        copy_blocks(context, op_region(copy, i), op_region(op, i), copies);
    return copy;
}

static void copy_blocks(Context *context, Region *to, const Region *from, Map *copies)
{
    FOR_EACH_BLOCK (block, from) {
        Block *copy = block_create(context);
        region_insert(to, to->last, copy);
        map_put(copies, block, copy);
        VEC_FOR_EACH (arg, &block->args) {
            if (map_get(copies, *arg))
                continue;
            const BlockArg *original = (const BlockArg *)*arg;
            Op origin = {.location = original->location, .offset = original->offset};
            map_put(copies, *arg, block_add_arg(context, copy, (*arg)->type, &origin));
        }
        FOR_EACH_OP (op, block)
            block_insert(copy, NULL, copy_op(context, op, copies));
    }
}

static void redirect(Op *root, const Map *copies)
{
    for (Op *op = root; op; op = op_walk_next(op, root)) {
        FOR_EACH_OPERAND (use, op_all_operands(op))
            use_set(use, value_copy(copies, use->value));
        for (uint32_t i = 0; i < op->successor_count; i++) {
            Block *copy = map_get(copies, op_successors(op)[i]);
            op_successors(op)[i] = copy ? copy : op_successors(op)[i];
        }
    }
}

Op *build_clone(Builder *builder, Op *op, Map *copies)
{
    Op *copy = copy_op(builder->context, op, copies);
    block_insert(builder->block, builder->before, copy);
    redirect(copy, copies);
    return copy;
}

void region_clone(Context *context, Region *to, const Region *from, Map *copies)
{
    Block *old_last = to->last;
    copy_blocks(context, to, from, copies);
    for (Block *block = old_last ? old_last->next : to->first; block; block = block->next)
        FOR_EACH_OP (op, block)
            redirect(op, copies);
}
