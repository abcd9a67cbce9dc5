#include "core/pass/query/acc_loops.h"

#include "core/pass/query/fortran.h"

enum {
    MOST_BOUND_STEPS = 64 /* how much of the expression of a bound is searched */
};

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

static bool lines_are_adjacent(const Attr *first, const Attr *second)
{
    return first->kind == KIND_FILE_LOC && second->kind == KIND_FILE_LOC &&
           second->value <= first->value + 1;
}

bool loop_may_have_lost_body(const Op *loop)
{
    const Block *body = op_region(loop, 0)->first;
    uint32_t count = body->args.count;
    if (count < 2 || body->next || !loop_variable_store(loop, 0) ||
        !(op_attr(loop, SLOT_collapse) || op_attr(loop, SLOT_tileOperandsSegments)))
        return false;
    if (body->last->prev != loop_variable_store(loop, count - 1))
        return false;
    /* The location is that of the directive, and then those of the DO statements. */
    const Attr *location = loop->location;
    if (!location || location->kind != KIND_FUSED_LOC)
        return true;
    for (uint32_t i = 2; i < location->count; i++)
        if (!lines_are_adjacent(location->items[i - 1], location->items[i]))
            return true;
    return false;
}

static bool reads_variable(const Value *value, const Attr *name, int *steps)
{
    const Op *op = value->def;
    if (!op || --*steps < 0)
        return false;
    if (op_is_declare(op))
        return op_attr(op, SLOT_uniq_name) == name;
    FOR_EACH_OPERAND (use, op_all_operands(op))
        if (reads_variable(use->value, name, steps))
            return true;
    return false;
}

bool loop_tiles_varying_ranges(const Op *loop)
{
    static const SlotName slots[] = {SLOT_lower, SLOT_upper, SLOT_steps};
    uint32_t count = op_operands(loop, SLOT_lower).count;
    if (!op_attr(loop, SLOT_tileOperandsSegments) || count > MAX_RANK)
        return false;
    for (uint32_t outer = 0; outer < count && loop_variable_store(loop, outer); outer++) {
        const Op *declare = op_operand(loop_variable_store(loop, outer), SLOT_memref)->def;
        for (uint32_t inner = outer + 1; inner < count; inner++)
            for (size_t i = 0; i < COUNT_OF(slots); i++)
                if (reads_variable(op_operands(loop, slots[i]).items[inner].value,
                                   op_attr(declare, SLOT_uniq_name), &(int){MOST_BOUND_STEPS}))
                    return true;
    }
    return false;
}
