/* Actions on Fortran pointers that are not directives. The runtime follows declared allocatables by
 * itself, but it cannot tell a pointer's allocation from its association with other data. And
 * acc_attach needs the pointer itself, where Fortran passes a copy of its descriptor. */
#include "core/device/host/offload.h"
#include "core/dialect/acc/acc.h"
#include "core/pass/query/fortran.h"
#include "core/pass/query/storage.h"

enum {
    HOOK_POST_ALLOC = 1,
    HOOK_PRE_DEALLOC = 2,
};

typedef struct Action {
    unsigned flags;
    bool enters, finalizes;
    Value *queue;
} Action;

Value *pointer_behind(Value *value, Variable *variable)
{
    for (int step = 0; value && step < MAX_STORAGE_STEPS; step++) {
        if (!op_is(value->def, OP_FIR_CONVERT) && variable_of(value, variable) &&
            variable->resizable)
            return value;
        value = storage_holder(value) ? storage_holder(value) : storage_alias(value);
    }
    return NULL;
}

static bool emit_action(Offload *offload, Builder builder, Value *pointer, Action action)
{
    Value *directive = emit_begin(offload, &builder, NULL,
                                  action.queue ? action.queue : emit_word(&builder, QUEUE_NONE));
    if (!list_clause(offload, &builder, directive, builder.origin, pointer, (Uses){0},
                     action.flags))
        return false;
    emit_listed_clauses(offload, &builder, directive);
    if (action.enters)
        emit_runtime_call(&builder, "acckiln_enter_data", VALUES(directive), NULL);
    else
        emit_runtime_call(&builder, "acckiln_exit_data",
                          VALUES(directive, emit_word(&builder, action.finalizes)), NULL);
    return true;
}

static bool lower_allocation(Offload *offload, Op *op, const Attr *hooks)
{
    Variable variable;
    Value *target = op_is(op, OP_FIR_STORE) ? op_operand(op, SLOT_memref)
                    : op->operand_count     ? op->operands[0].value
                                            : NULL;
    Value *pointer = pointer_behind(target, &variable);
    if (!pointer || !variable.is_pointer)
        return true;
    if (hooks->items[HOOK_POST_ALLOC])
        return emit_action(offload, builder_after(offload->context, op), pointer,
                           (Action){CLAUSE_ALLOCATES, .enters = true});
    return !hooks->items[HOOK_PRE_DEALLOC] ||
           emit_action(offload, builder_before(offload->context, op), pointer,
                       (Action){.finalizes = true});
}

/* By their names in runtime/fortran/bindings.c. */
static bool lower_attachment(Offload *offload, Op *call, Str callee)
{
    Action action = {CLAUSE_POINTER_ONLY, str_starts_with(callee, STR("acckiln_attach")),
                     str_contains(callee, STR("_finalize")),
                     call->operand_count > 1 ? call->operands[1].value : NULL};
    if (!call->operand_count || call->result_count ||
        (!action.enters && !str_starts_with(callee, STR("acckiln_detach"))))
        return true;
    Variable variable;
    Value *pointer = pointer_behind(call->operands[0].value, &variable);
    if (!pointer)
        return true;
    bool succeeded = emit_action(offload, builder_before(offload->context, call), pointer, action);
    op_erase(call);
    return succeeded;
}

bool lower_pointer_action(Offload *offload, Op *op)
{
    const Attr *hooks = op->extra ? dict_get(op->extra, ACC_DECLARE_ACTION) : NULL;
    if (hooks && hooks->kind == KIND_ACC_DECLARE_ACTION)
        return lower_allocation(offload, op, hooks);
    const Attr *callee = op_is(op, OP_FIR_CALL) ? op_attr(op, SLOT_callee) : NULL;
    return !callee || lower_attachment(offload, op, symbol_leaf(callee)->str);
}
