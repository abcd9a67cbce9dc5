/* A private copy stands for one name of its variable. Where flang's code in a construct has a
 * second name for that, it is given the first. */
#include "core/dialect/acc/acc.h"
#include "core/pass/query/captures.h"
#include "core/pass/query/fortran.h"
#include "core/pass/query/storage.h"
#include "core/pass/repair/repair.h"

/* Whether it is flang's declaration, at the start of the construct, of a data clause's variable. */
static bool is_mapped_name(const Op *construct, const Value *variable)
{
    const Op *declare = variable->def;
    return op_is_declare(declare) && declare->block == op_region(construct, 0)->first &&
           op_has(declare->operands[0].value->def, TRAIT_ACC_ENTRY);
}

/* A scalar and its associate name would each get a copy, or only one would be reduced. */
static void join_scalars(Arena *scratch, Op *construct)
{
    Captures captures = captures_of(scratch, construct);
    Map by_storage = {.arena = scratch};
    for (Op *op = construct; op; op = op_walk_next(op, construct))
        FOR_EACH_OPERAND (use, op_operands(op, SLOT_reductions)) {
            Value *variable =
                op_is(use->value->def, OP_ACC_REDUCTION) ? acc_entry_var(use->value->def) : NULL;
            if (variable && (op == construct || capture_find(&captures, variable) ||
                             is_mapped_name(construct, variable)))
                map_put(&by_storage, storage_root(variable), variable);
        }
    VEC_FOR_EACH (at, &captures.list) {
        const Capture *capture = *at;
        if (capture->clause || capture->privatized || !is_scalar_variable(capture->variable))
            continue;
        void **slot = map_slot(&by_storage, storage_root(capture->variable));
        Value *first = *slot = *slot ? *slot : capture->variable;
        VEC_FOR_EACH (use, &capture->uses)
            if (first != capture->variable && (*use)->value->type == first->type)
                use_set(*use, first);
    }
}

/* If a combined construct has a data clause for a variable that is private to its loop, flang
 * declares the copy, and then names the data clause's variable. */
static void name_copy(Op *loop, Op *copy)
{
    Op *entry = strip_address_casts(copy->operands[0].value)->def;
    Op *original = op_is(entry, OP_ACC_PRIVATE) ? acc_entry_var(entry)->def : NULL;
    if (!original || op_operands(entry, SLOT_bounds).count || original->block != loop->block ||
        !declares_same_variable(copy, original))
        return;
    for (uint32_t i = 0; i < original->result_count; i++)
        FOR_EACH_USE (use, op_result(original, i))
            if (op_contains(loop, use->op) && use->op != loop)
                use_set(use, op_result(copy, i));
}

void repair_second_names(Arena *scratch, Op *construct)
{
    Block *body = op_region(construct, 0)->first;
    if (!op_has(construct, TRAIT_ACC_COMPUTE) || !body)
        return;
    join_scalars(scratch, construct);
    FOR_EACH_OP (loop, body) {
        if (!op_is(loop, OP_ACC_LOOP) || !op_attr(loop, SLOT_combined) ||
            op_attr(loop, SLOT_unstructured))
            continue;
        FOR_EACH_OP (op, op_region(loop, 0)->first)
            if (op_is_declare(op))
                name_copy(loop, op);
    }
}
