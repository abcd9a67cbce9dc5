/* What every rewrite needs of the walk: the copies that stand for variables, and the frame. */
#include "core/pass/lower/lowering.h"

#include "core/memory/place.h"
#include "core/pass/emit/slot.h"
#include "core/pass/query/sizes.h"

Value *current_copy(const Lowering *lowering, Value *value)
{
    for (Value *copy; lowering->copied.count && (copy = map_get(&lowering->copies, value));)
        value = copy;
    return value;
}

void bind_copy(Lowering *lowering, Value *variable, Value *copy)
{
    if (variable == copy)
        return;
    map_put(&lowering->copies, variable, copy);
    VEC_PUSH(lowering->scratch, &lowering->copied, variable);
}

/* flang does not say again that a component is a target, and a copy of it is part of none. */
static void note_redeclaration(Lowering *lowering, Op *user, const Op *entry)
{
    if (!op_is_declare(user))
        return;
    map_put(&lowering->redeclared, user, user);
    if (acc_is_private_entry(entry) && address_is_target(lowering->context, acc_entry_var(entry)))
        declare_as_target(lowering->context, user);
}

void replace_entry(Lowering *lowering, Op *entry, Value *replacement, const Op *within)
{
    FOR_EACH_USE (use, op_result(entry, 0)) {
        if (within && !op_contains(within, use->op))
            continue;
        note_redeclaration(lowering, use->op, entry);
        if (op_is(use->op, OP_FIR_BOX_ADDR) || op_is(use->op, OP_FIR_CONVERT))
            FOR_EACH_USE (further, op_result(use->op, 0))
                note_redeclaration(lowering, further->op, entry);
        use_set(use, replacement);
    }
}

void hoist_stack_slot(Lowering *lowering, Op *op)
{
    bool stays = lowering->threads && lowering->rewrite == REWRITE_FOR_THREADS;
    if (!stays && is_fixed_stack_slot(op))
        move_stack_slot(lowering->context, lowering->scratch, op, lowering->frame);
}

bool fits_on_stack(const Variable *variable)
{
    return !variable->resizable &&
           storage_bytes(variable->stored, MOST_STACK_BYTES) <= MOST_STACK_BYTES;
}

const char *entry_name(Lowering *lowering, const Op *entry)
{
    const Attr *name = op_attr(entry, SLOT_name);
    return name ? arena_format(lowering->scratch, "'%.*s'", STR_ARGS(name->str)).data
                : "a variable";
}
