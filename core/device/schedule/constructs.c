#include "core/device/schedule/constructs.h"

#include "core/dialect/acc/acc.h"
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

void simplify_constructs(Context *context, Arena *scratch, Op *module)
{
    Analysis analysis = analysis_in(context, scratch);
    OpList constructs = outer_compute_constructs(scratch, module);
    VEC_FOR_EACH (construct, &constructs) {
        fold_self(context, *construct);
        skip_idle_copies(&analysis, *construct);
    }
}
