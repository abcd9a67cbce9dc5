/* The stages that expand Fortran. */
#include "core/device/arrays/expand.h"
#include "core/device/legalize/legalizer.h"
#include "core/ir/symbol.h"
#include "core/pass/emit/call.h"
#include "core/pass/emit/llvm.h"
#include "core/pass/emit/scalar.h"

static void refuse_obstacle(Legalizer *legalizer, const Op *op)
{
    if (legalizer->expander.obstacle)
        refuse(legalizer, op, "%s", legalizer->expander.obstacle);
    legalizer->expander.obstacle = NULL;
}

static void expand_assertion(Legalizer *legalizer, Op *op)
{
    Context *context = legalizer->context;
    Builder builder = builder_before(context, op);
    Attr *message = op_attr(op, SLOT_msg);
    Op *global = map_get(&legalizer->messages, message);
    if (!global) {
        Str ended = arena_format(legalizer->scratch, "%.*s%c", STR_ARGS(message->str), '\0');
        Attr *name = symbol_fresh_name(context, legalizer->module, STR("acckiln_message"));
        global = emit_llvm_bytes(context, legalizer->module, name, attr_string(context, ended), op);
        map_put(&legalizer->messages, message, global);
    }
    Value *holds =
        emit_int_cast(&builder, op->operands[0].value, common_type(&builder, TYPE_I32), UNSIGNED);
    emit_call(&builder, STR("acckiln_assert"), VALUES(holds, emit_llvm_address(&builder, global)),
              NULL);
    op_erase(op);
}

void expand_fortran(Legalizer *legalizer, Op *op)
{
    if (op_is(op, OP_FIR_CALL)) {
        expand_runtime_call(legalizer, op);
    } else if (op_is(op, OP_CF_ASSERT)) {
        expand_assertion(legalizer, op);
    } else {
        expand_operation(&legalizer->expander, op);
    }
    refuse_obstacle(legalizer, op);
}

void expand_statement(Legalizer *legalizer, Op *op)
{
    unfold_statement(&legalizer->expander, op);
    refuse_obstacle(legalizer, op);
}

void expand_elemental(Legalizer *legalizer, Op *op)
{
    evaluate_elemental(&legalizer->expander, op);
    refuse_obstacle(legalizer, op);
}
