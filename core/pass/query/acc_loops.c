#include "core/pass/query/acc_loops.h"

#include "core/pass/query/fortran.h"

Op *loop_variable_store(const Op *loop, uint32_t dimension)
{
    const Block *body = op_region(loop, 0)->first;
    const Use *use = block_arg(body, dimension)->uses;
    if (!use || use->next || !op_is(use->op, OP_FIR_STORE) || use->op->block != body)
        return NULL;
    return op_is_declare(op_operand(use->op, SLOT_memref)->def) ? use->op : NULL;
}

bool loop_may_be_plain_do(const Op *loop)
{
    static const SlotName only_by_directive[] = {
        SLOT_independent,         SLOT_combined, SLOT_collapse, SLOT_gang, SLOT_worker, SLOT_vector,
        SLOT_tileOperandsSegments};
    for (size_t i = 0; i < COUNT_OF(only_by_directive); i++)
        if (op_attr(loop, only_by_directive[i]))
            return false;
    return op_is(loop, OP_ACC_LOOP) && op_operands(loop, SLOT_lower).count <= 1;
}

bool is_plain_do_variable(const Op *loop, const Op *entry)
{
    return op_is(entry, OP_ACC_PRIVATE) && op_attr_value(entry, SLOT_implicit) &&
           declaration_of(entry->operands[0].value) && loop_may_be_plain_do(loop);
}

/* Fortran lets nothing but its own loop define a DO variable. */
static bool is_defined_again(const Op *loop, uint32_t dimension)
{
    const Op *store = loop_variable_store(loop, dimension);
    Op *declare = store ? op_operand(store, SLOT_memref)->def : NULL;
    if (!declare || !op_contains(loop, declare))
        return false;
    for (uint32_t i = 0; i < declare->result_count; i++)
        FOR_EACH_USE (use, op_result(declare, i))
            if (use->op != store &&
                (op_is(use->op, OP_FIR_STORE) ||
                 (op_is(use->op, OP_ACC_PRIVATE) && op_attr_value(use->op, SLOT_implicit))))
                return true;
    return false;
}

uint32_t loop_own_dimensions(const Op *loop)
{
    uint32_t count = op_operands(loop, SLOT_lower).count;
    while (count > 1 && op_attr(loop, SLOT_collapse) && is_defined_again(loop, count - 1))
        count--;
    return count;
}
