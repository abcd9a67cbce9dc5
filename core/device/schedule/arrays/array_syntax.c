/* Fortran evaluates all of an array assignment's right side before it stores an element. A loop
 * that takes one element at a time does the same if its iterations are independent. So the loop is
 * built beside the statement and analyzed, and one of the two is erased. */
#include "core/device/schedule/analysis/dependence.h"
#include "core/device/schedule/arrays/expansion.h"
#include "core/dialect/hlfir/types.h"
#include "core/pass/emit/pointer.h"

static bool always(const Access *write, void *user)
{
    (void)write, (void)user;
    return true;
}

static bool expand_elementwise(Expansion *expansion, const Op *root)
{
    const Op *op = expansion->statement;
    if (op_is(op, OP_HLFIR_ASSIGN)) {
        Value *target = emit_assigned_array(expansion, root);
        if (!target || !count_elements(expansion, target) ||
            !assign_element(expansion, &expansion->inside, op_operand(op, SLOT_rhs), target))
            return false;
    } else if (!(op_is(op, OP_HLFIR_WHERE) ? expand_where(expansion) : expand_forall(expansion))) {
        return false;
    }
    if (!inline_expressions(&expansion->analysis, expansion->loop, &expansion->inlined))
        return false;
    for (uint32_t i = expansion->copied.count; i--;)
        erase_if_unused(expansion->analysis.arena, expansion->copied.items[i]);
    return true;
}

static void expand(Scheduler *scheduler, Op *root, Op *op, const char *name, Statements *left)
{
    Expansion expansion = begin_expansion(scheduler, op);
    Value *total = reduction_name(op) ? expand_reduction(&expansion) : NULL;
    bool is_built = reduction_name(op) ? total != NULL : expand_elementwise(&expansion, root);
    const Access *overlap = NULL;
    if (is_built && !total) {
        LoopView view = loop_view_of(&expansion.analysis, expansion.loop);
        overlap = find_dependence(&view, always, NULL).write;
    }
    if (is_built && !overlap) {
        Builder builder = builder_before(scheduler->context, op);
        if (total)
            value_replace_uses(op_result(op, 0), emit_load(&builder, total, op->results[0].type));
        finish_expansion(&expansion);
        loop_note(scheduler, expansion.loop)->statement = name;
        return;
    }
    if (op_is(root, OP_ACC_KERNELS)) {
        Statement statement = {
            op, name,
            overlap ? place_name(scheduler->context, scheduler->arena, &overlap->place) : NULL};
        VEC_PUSH(scheduler->arena, left, statement);
    }
    abandon_expansion(&expansion);
}

/* Returns NULL for an op that is not to be expanded. */
static const char *statement_name(const Op *op, bool in_kernels)
{
    if (op_is(op, OP_HLFIR_ASSIGN))
        return hlfir_is_array(op_operand(op, SLOT_lhs)->type) ? "array assignment" : NULL;
    if (op_is(op, OP_HLFIR_WHERE) || op_is(op, OP_HLFIR_FORALL))
        return op_is(op, OP_HLFIR_WHERE) ? "WHERE" : "FORALL";
    return in_kernels ? reduction_name(op) : NULL;
}

Statements expand_array_syntax(Scheduler *scheduler, Op *root)
{
    bool in_kernels = op_is(root, OP_ACC_KERNELS);
    OpList found = {0};
    Statements left = {0};
    for (Op *op = op_walk_next(root, root); op;) {
        if (statement_name(op, in_kernels))
            VEC_PUSH(scheduler->arena, &found, op);
        bool is_closed = op_in_dialect(op, DIALECT_HLFIR) || op_has(op, TRAIT_ACC_ATOMIC) ||
                         (op_is(op, OP_ACC_LOOP) &&
                          (loop_levels(op) & ON_VECTOR || !op_operands(op, SLOT_lower).count));
        op = is_closed ? op_walk_past(op, root) : op_walk_next(op, root);
    }
    /* From the last, so that no new loop comes between a statement and its expressions. */
    while (found.count) {
        Op *op = found.items[--found.count];
        expand(scheduler, root, op, statement_name(op, in_kernels), &left);
    }
    return left;
}
