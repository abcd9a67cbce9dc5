/* The stages that expand Fortran. */
#include "core/device/arrays/expand.h"
#include "core/device/legalize/legalizer.h"
#include "core/pass/emit/call.h"
#include "core/pass/emit/scalar.h"

static void refuse_obstacle(Legalizer *legalizer, const Op *op)
{
    if (legalizer->expander.obstacle)
        refuse(legalizer, op, "%s", legalizer->expander.obstacle);
    legalizer->expander.obstacle = NULL;
}

void expand_fortran(Legalizer *legalizer, Op *op)
{
    if (op_is(op, OP_FIR_CALL)) {
        expand_runtime_call(legalizer, op);
    } else if (op_is(op, OP_CF_ASSERT)) {
        Builder builder = builder_before(legalizer->context, op);
        Value *holds = emit_int_cast(&builder, op->operands[0].value,
                                     common_type(&builder, TYPE_I32), UNSIGNED);
        emit_call(&builder, STR("acckiln_assert"), VALUES(holds), NULL);
        op_erase(op);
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
