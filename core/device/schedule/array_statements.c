/* Fortran evaluates all of an array assignment's right side before it stores an element. A loop
 * that takes one element at a time does the same if its iterations are independent. So the loop is
 * built beside the statement and analyzed, and one of the two is erased. */
#include "core/device/arrays/entities.h"
#include "core/device/arrays/expand.h"
#include "core/device/schedule/analysis/dependence.h"
#include "core/device/schedule/trial.h"

static bool always(const Access *write, void *user)
{
    (void)write, (void)user;
    return true;
}

static void expand(Scheduler *scheduler, Op *root, Op *op, const char *name, Statements *left)
{
    Trial trial = try_statement(scheduler, root, op);
    const Access *overlap = NULL;
    if (trial.loop && !trial.result) {
        LoopView view = loop_view_of(&trial.expander.analysis, trial.loop);
        overlap = find_dependence(&view, always, NULL).write;
    }
    if (trial.loop && !overlap) {
        accept_trial(&trial);
        loop_note(scheduler, trial.loop)->statement = name;
        return;
    }
    if (op_is(root, OP_ACC_KERNELS)) {
        Statement statement = {
            op, name,
            overlap ? place_name(scheduler->context, scheduler->arena, &overlap->place) : NULL};
        VEC_PUSH(scheduler->arena, left, statement);
    }
    abandon_trial(&trial);
}

/* Returns NULL for an op that is not to be expanded. */
static const char *statement_name(const Op *op, bool in_kernels)
{
    static const char *const reductions[] = {
        [OP_HLFIR_SUM] = "SUM",       [OP_HLFIR_PRODUCT] = "PRODUCT",
        [OP_HLFIR_MAXVAL] = "MAXVAL", [OP_HLFIR_MINVAL] = "MINVAL",
        [OP_HLFIR_COUNT] = "COUNT",   [OP_HLFIR_ANY] = "ANY",
        [OP_HLFIR_ALL] = "ALL",       [OP_HLFIR_DOT_PRODUCT] = "DOT_PRODUCT"};
    if (op_is(op, OP_HLFIR_ASSIGN))
        return hlfir_is_array(op_operand(op, SLOT_lhs)->type) ? "array assignment" : NULL;
    if (op_is(op, OP_HLFIR_WHERE) || op_is(op, OP_HLFIR_FORALL))
        return op_is(op, OP_HLFIR_WHERE) ? "WHERE" : "FORALL";
    OpCode code = op->info->code;
    return in_kernels && code < COUNT_OF(reductions) && reductions[code] &&
                   !is_expression(&op->results[0])
               ? reductions[code]
               : NULL;
}

/* These only pick elements, and become hlfir.elemental ops that a loop can take in. */
static void expand_rearrangement(Scheduler *scheduler, Op *op)
{
    if (!(op_is(op, OP_HLFIR_TRANSPOSE) || op_is(op, OP_HLFIR_CSHIFT)) || !has_plain_operands(op))
        return;
    Expander expander =
        expander_for(begin_analysis(scheduler), scheduler->module, scheduler->module);
    Trial trial = {.statement = op, .previous = op->prev};
    Builder builder = builder_before(scheduler->context, op);
    Value *elemental = emit_intrinsic(&expander, &builder, op);
    if (elemental && !expander.obstacle)
        replace_op(op, elemental);
    else
        abandon_trial(&trial);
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
        Op *next = is_closed ? op_walk_past(op, root) : op_walk_next(op, root);
        expand_rearrangement(scheduler, op);
        op = next;
    }
    /* From the last, so that no new loop comes between a statement and its expressions. */
    while (found.count) {
        Op *op = found.items[--found.count];
        expand(scheduler, root, op, statement_name(op, in_kernels), &left);
    }
    return left;
}
