#include "core/pass/emit/region.h"

#include "core/pass/query/fortran.h"

static bool leaves_region(const Op *terminator)
{
    return op_is(terminator, OP_ACC_YIELD) || op_is(terminator, OP_ACC_TERMINATOR);
}

Types yielded_types(Arena *arena, const Region *region)
{
    const Block *block = region->first;
    while (block && !leaves_region(block->last))
        block = block->next;
    Types types = {0};
    if (block)
        types = (Types){NEW_ARRAY(arena, Type *, block->last->operand_count),
                        block->last->operand_count};
    for (uint32_t i = 0; i < types.count; i++)
        types.items[i] = block->last->operands[i].value->type;
    return types;
}

static bool yields(const Region *region, Types types)
{
    FOR_EACH_BLOCK (block, region) {
        if (!leaves_region(block->last))
            continue;
        if (block->last->operand_count != types.count)
            return false;
        for (uint32_t i = 0; i < types.count; i++)
            if (block->last->operands[i].value->type != types.items[i])
                return false;
    }
    return region->first != NULL;
}

static void wrap_blocks(Builder *builder, Region *region, Types types, Value **results)
{
    Op *wrapper = build_op(builder, OP_SCF_EXECUTE_REGION, NO_VALUES, types);
    region->first->args.count = 0;
    region_take_blocks(op_region(wrapper, 0), region);
    FOR_EACH_BLOCK (block, op_region(wrapper, 0)) {
        Op *exit = block->last;
        if (!leaves_region(exit))
            continue;
        Builder at_exit = builder_before(builder->context, exit);
        build_op(&at_exit, OP_SCF_YIELD,
                 values_of(&builder->context->arena, (Uses){exit->operands, types.count}),
                 NO_TYPES);
        op_erase(exit);
    }
    for (uint32_t i = 0; i < types.count; i++)
        results[i] = op_result(wrapper, i);
}

bool inline_region(Builder *builder, Region *region, Types types, Value **results)
{
    if (types.count && !yields(region, types))
        return false;
    Block *block = region->first;
    if (!block)
        return true;
    if (block->next || (op_has(block->last, TRAIT_TERMINATOR) && !leaves_region(block->last))) {
        wrap_blocks(builder, region, types, results);
        return true;
    }
    if (leaves_region(block->last)) {
        for (uint32_t i = 0; i < types.count; i++)
            results[i] = block->last->operands[i].value;
        op_erase(block->last);
    } else if (types.count) {
        return false;
    }
    while (block->first)
        block_insert(builder->block, builder->before, block->first);
    return true;
}

bool op_is_unused(const Op *op)
{
    for (uint32_t i = 0; i < op->result_count; i++)
        if (op->results[i].uses)
            return false;
    return true;
}

static bool is_dead(const Op *op)
{
    /* flang loads a descriptor to work out a clause's bounds, even of an absent argument. */
    return op && op->block && !op->region_count &&
           (op_is_plain_load(op) || op_has(op, TRAIT_PURE)) && op_is_unused(op);
}

void erase_with_dead_operands(Arena *scratch, Op *op)
{
    OpList erased = {0};
    for (op_erase(op);; op = erased.items[--erased.count]) {
        FOR_EACH_OPERAND (use, op_all_operands(op)) {
            if (is_dead(use->value->def)) {
                op_erase(use->value->def);
                VEC_PUSH(scratch, &erased, use->value->def);
            }
        }
        if (!erased.count)
            return;
    }
}

void erase_if_dead(Arena *scratch, Value *value)
{
    if (is_dead(value->def))
        erase_with_dead_operands(scratch, value->def);
}
