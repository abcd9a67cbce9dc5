#include "core/device/schedule/constructs.h"

#include "core/device/access.h"
#include "core/dialect/acc/acc.h"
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

/* A routine may name the variable itself, and a pointer may be attached to it. */
static bool has_hidden_writes(Accesses *accesses, Op *construct)
{
    FOR_EACH_OPERAND (use, op_operands(construct, SLOT_data))
        if (op_is(use->value->def, OP_ACC_ATTACH))
            return true;
    FOR_EACH_NESTED_OP (op, construct)
        if (op_is_call(op) && call_global_access(accesses, op) & ACCESS_CHANGES)
            return true;
    return false;
}

static void skip_idle_copies(Accesses *accesses, Op *construct)
{
    Context *context = accesses->context;
    bool is_open = has_hidden_writes(accesses, construct);
    FOR_EACH_OPERAND (use, op_operands(construct, SLOT_data)) {
        Op *entry = use->value->def, *exit = data_exit_of(entry, OP_ACC_COPYOUT);
        if (!exit || !op_attr_value(entry, SLOT_implicit) ||
            op_attr_value(entry, SLOT_dataClause) != ACC_DATA_CLAUSE_COPY)
            continue;
        if (!variable_is_read_only(context, acc_entry_var(entry)) &&
            (is_open || address_access(accesses, use->value) & ACCESS_CHANGES))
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
    Accesses accesses = {context, .known = {.arena = scratch}};
    OpList constructs = outer_compute_constructs(scratch, module);
    VEC_FOR_EACH (construct, &constructs) {
        fold_self(context, *construct);
        skip_idle_copies(&accesses, *construct);
    }
}
