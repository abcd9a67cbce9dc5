#include "core/pass/emit/sink.h"

#include "core/pass/query/fortran.h"

bool op_only_evaluates(const Op *root)
{
    for (const Op *op = root; op; op = op_walk_next(op, root)) {
        if (!op_is_plain_load(op) && !op_has(op, TRAIT_PURE) && !op_is(op, OP_FIR_IF) &&
            !op_is(op, OP_FIR_RESULT))
            return false;
    }
    return root->result_count;
}

static void sink(Context *context, Arena *scratch, Op *op, Block *inside)
{
    Builder builder = builder_at_start(context, inside, op);
    Op *copy = NULL;
    bool is_dead = true;
    for (uint32_t i = 0; i < op->result_count; i++) {
        FOR_EACH_USE (use, op_result(op, i)) {
            if (!op_ancestor_in(inside, use->op))
                continue;
            copy = copy ? copy : build_clone(&builder, op, &(Map){.arena = scratch});
            use_set(use, op_result(copy, i));
        }
        is_dead &= !op->results[i].uses;
    }
    if (copy && is_dead)
        op_erase(op);
}

static void note_operands(Map *ops, const Op *op)
{
    FOR_EACH_OPERAND (use, op_all_operands(op))
        if (use->value->def)
            map_put(ops, use->value->def, use->value->def);
}

/* Nothing says whether the condition is evaluated before the clauses, so they may pass its calls.
 */
void sink_into_branch(Context *context, Arena *scratch, Op *branch)
{
    Block *inside = op_region(branch, 0)->first;
    Map of_condition = {.arena = scratch};
    note_operands(&of_condition, branch);
    for (Op *op = branch->prev, *previous; op; op = previous) {
        previous = op->prev;
        bool ends_temporary = op_is(op, OP_HLFIR_END_ASSOCIATE) || op_is(op, OP_HLFIR_DESTROY);
        if (map_get(&of_condition, op) && op->result_count)
            note_operands(&of_condition, op);
        else if (op_only_evaluates(op))
            sink(context, scratch, op, inside);
        else if (!ends_temporary && !op_has(op, TRAIT_ACC_ENTRY))
            return;
    }
}
