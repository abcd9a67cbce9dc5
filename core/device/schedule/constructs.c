/* Changes to the clauses of compute constructs that need each construct whole. */
#include "core/device/schedule/scheduler.h"
#include "core/dialect/acc/acc.h"
#include "core/dialect/acckiln/acckiln.h"
#include "core/memory/effects.h"
#include "core/pass/emit/data_clause.h"
#include "core/pass/emit/scalar.h"
#include "core/pass/query/device_code.h"

/* The data construct that a split leaves has only an `if`. */
static void fold_self(Context *context, Op *construct)
{
    Value *condition = op_operand(construct, SLOT_if_cond),
          *self = op_operand(construct, SLOT_self_cond);
    if (!self && !op_attr(construct, SLOT_selfAttr))
        return;
    Builder builder = builder_before(context, construct);
    Type *truth = context->types[TYPE_I1];
    Value *offloads = emit_int(&builder, truth, false);
    if (self)
        offloads = emit_select(&builder, self, offloads,
                               condition ? condition : emit_int(&builder, truth, true));
    op_set_operands(context, construct, SLOT_self_cond, NO_VALUES);
    op_set_attr(construct, SLOT_selfAttr, NULL);
    op_set_operands(context, construct, SLOT_if_cond, VALUES(offloads));
}

static void skip_idle_copies(Analysis *analysis, Op *construct)
{
    Context *context = analysis->context;
    Effects effects = effects_of(analysis, construct, true);
    FOR_EACH_OPERAND (use, op_operands(construct, SLOT_data)) {
        Op *entry = use->value->def, *exit = data_exit_of(entry, OP_ACC_COPYOUT);
        if (!exit || !op_attr_value(entry, SLOT_implicit) ||
            op_attr_value(entry, SLOT_dataClause) != ACC_DATA_CLAUSE_COPY)
            continue;
        if (!address_is_read_only(context, acc_entry_var(entry)) &&
            effects_may_change(context, &effects, use->value))
            continue;
        op_set_attr(entry, SLOT_dataClause,
                    INTERN(context, .kind = KIND_ACC_DATA_CLAUSE, .value = ACC_DATA_CLAUSE_COPYIN));
        Builder builder = builder_before(context, exit);
        emit_data_exit(&builder, entry);
        op_erase(exit);
    }
}

/* flang writes a clause's entry and exit ops directly around its one construct. Other IR need not.
 */

/* Whether the clause serves code that its construct does not hold, or several runs of that. */
static bool outlasts_construct(Op *entry)
{
    const Op *holder = NULL;
    FOR_EACH_USE (use, op_result(entry, 0)) {
        if (use_slot(use) != SLOT_data || use->op->block != entry->block)
            continue;
        /* A directive with no region says itself how long its clauses last. */
        if (!use->op->region_count)
            return false;
        holder = use->op;
    }
    FOR_EACH_USE (use, op_result(entry, 0))
        if (use_slot(use) == SLOT_data && use->op != holder &&
            (!holder || !op_contains(holder, use->op)))
            return true;
    return false;
}

static void bring_exit_near(Context *context, Op *construct, Op *exit)
{
    const Op *entry = op_operand(exit, SLOT_acc_var)->def;
    op_set_operands(context, exit, SLOT_bounds,
                    values_of(&context->arena, op_operands(entry, SLOT_bounds)));
    op_set_operands(context, exit, SLOT_async_values, NO_VALUES);
    op_set_attr(exit, SLOT_asyncOperandsDeviceType, NULL);
    if (op_operand(exit, SLOT_var))
        op_set_operands(context, exit, SLOT_var, VALUES(acc_entry_var(entry)));
    block_insert(construct->block, construct->next, exit);
}

static void settle_lifetimes(Context *context, Map *settled, Op *construct)
{
    for (Op *exit = construct->next; op_has(exit, TRAIT_ACC_EXIT); exit = exit->next)
        map_put(settled, exit, exit);
    FOR_EACH_OPERAND (clause, op_operands(construct, SLOT_data)) {
        Op *entry = clause->value->def;
        if (!op_has(entry, TRAIT_ACC_ENTRY) || map_get(settled, entry))
            continue;
        map_put(settled, entry, entry);
        if (outlasts_construct(entry)) {
            entry->extra = dict_set(context, entry->extra, ACCKILN_LASTING, attr_unit(context));
            continue;
        }
        FOR_EACH_USE (use, clause->value)
            if (entry->block == construct->block && op_has(use->op, TRAIT_ACC_EXIT) &&
                use_slot(use) == SLOT_acc_var && !map_get(settled, use->op))
                bring_exit_near(context, construct, use->op);
    }
}

void simplify_constructs(Context *context, Arena *scratch, Op *module)
{
    Analysis analysis = analysis_in(context, scratch);
    OpList constructs = outer_compute_constructs(scratch, module);
    Map settled = {.arena = scratch};
    VEC_FOR_EACH (construct, &constructs) {
        settle_lifetimes(context, &settled, *construct);
        fold_self(context, *construct);
        skip_idle_copies(&analysis, *construct);
    }
}
