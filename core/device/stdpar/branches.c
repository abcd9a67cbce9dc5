/* Each index of a DO CONCURRENT with branches has these blocks, in this order:
 *
 *   start:  counter = (last - first + step) / step; index = first; go to test
 *   test:   if (counter > 0) go to body, or else to done
 *   body:   ...
 *   next:   ... counter = counter - 1; index = index + step; go to test
 *   done:
 *
 * A DO has the same, but its variable is the procedure's, with a unique name. The loop's `reduce`
 * is lost, so the scheduler must prove that the iterations are independent. */
#include "core/device/schedule/build.h"
#include "core/device/stdpar/stdpar.h"
#include "core/ir/cfg.h"
#include "core/pass/emit/control.h"

static Value *first_operand_if(const Value *value, OpCode code)
{
    return value && op_is(value->def, code) ? value->def->operands[0].value : NULL;
}

bool enters_concurrent_loop(const Op *op)
{
    const Op *store = op_is(op, OP_CF_BR) ? op->prev : NULL;
    if (!op_is(store, OP_FIR_STORE) || !op_is(store->prev, OP_FIR_STORE))
        return false;
    const Value *index = first_operand_if(store->operands[1].value, OP_HLFIR_DECLARE);
    return index && op_is(index->def, OP_FIR_ALLOCA) && op_attr(index->def, SLOT_bindc_name) &&
           !op_attr(index->def, SLOT_uniq_name) && op_is(op_successors(op)[0]->last, OP_CF_COND_BR);
}

/* The first of the ops that count a trip, or NULL unless `next` alone leaves the blocks between
 * `test` and `done`. */
static Op *find_count(Arena *arena, Block *test, const Block *done, const Value *counter)
{
    Map inside = {.arena = arena};
    Block *next = test;
    for (; next->next && next->next != done; next = next->next)
        map_put(&inside, next->next, next);
    if (!next->next || next == test || block_successor(test, 0) != test->next ||
        !op_is(next->last, OP_CF_BR) || block_successor(next, 0) != test)
        return NULL;
    for (const Block *block = test->next; block != next; block = block->next)
        for (uint32_t i = 0; i < block_successor_count(block); i++)
            if (!map_get(&inside, block_successor(block, i)))
                return NULL;
    Op *op = next->last;
    while (op && !(op_is(op, OP_FIR_LOAD) && op->operands[0].value == counter))
        op = op->prev;
    return op;
}

Op *structure_concurrent_loop(Context *context, Op *branch)
{
    Op *set_index = branch->prev, *set_counter = set_index->prev;
    Value *trips = set_counter->operands[0].value, *first = set_index->operands[0].value;
    Value *span = first_operand_if(first_operand_if(trips, OP_ARITH_DIVSI), OP_ARITH_ADDI);
    Value *last = first_operand_if(span, OP_ARITH_SUBI);
    Block *test = op_successors(branch)[0], *done = block_successor(test, 1);
    Op *count = last && !done->args.count
                    ? find_count(&context->arena, test, done, set_counter->operands[1].value)
                    : NULL;
    if (!count)
        return NULL;

    Builder builder = builder_before(context, branch);
    Op *loop = build_empty_loop(&builder, SLOT_auto_);
    Range range = {first, last, trips->def->operands[1].value, true};
    use_set(&set_index->operands[0], loop_add_dimension(context, loop, range, first->type));
    Block *entry = op_region(loop, 0)->first, *next = count->block;
    Op *declare = set_index->operands[1].value->def, *yield = entry->last;
    block_insert(entry, yield, declare->operands[0].value->def);
    block_insert(entry, yield, declare);
    block_insert(entry, yield, set_index);
    op_erase(set_counter);

    while (count->block)
        op_erase(next->last);
    block_insert(next, NULL, yield);
    while (test->next != done)
        region_insert(op_region(loop, 0), op_region(loop, 0)->last, test->next);
    builder = builder_at_end(context, entry, loop);
    emit_jump(&builder, entry->next, NO_VALUES);

    /* The test's block stays, and only leads on. */
    while (test->last)
        op_erase(test->last);
    builder.block = test;
    emit_jump(&builder, done, NO_VALUES);
    return loop;
}
