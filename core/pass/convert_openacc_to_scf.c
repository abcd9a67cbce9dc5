/* Turns the `if` clause of enter data, exit data and update into an scf.if. */
#include "core/pass/emit/if_clause.h"
#include "core/pass/emit/scalar.h"
#include "core/pass/passes.h"

static bool moves_data(const Op *op)
{
    return op_is(op, OP_ACC_ENTER_DATA) || op_is(op, OP_ACC_EXIT_DATA) || op_is(op, OP_ACC_UPDATE);
}

static bool run(Pass *pass, Op *module)
{
    OpList directives = find_if_clauses(pass->scratch, module, moves_data);
    VEC_FOR_EACH (directive, &directives) {
        int64_t holds;
        if (!constant_int(op_operand(*directive, SLOT_if_cond), &holds))
            expand_if_clause(pass->context, pass->scratch, *directive);
        else if (holds)
            op_set_operands(pass->context, *directive, SLOT_if_cond, NO_VALUES);
        else
            op_erase(expand_if_clause(pass->context, pass->scratch, *directive));
    }
    return true;
}

const PassInfo convert_openacc_to_scf = {
    .name = "convert-openacc-to-scf",
    .summary = "Turn the if clauses of enter data, exit data and update into scf.if",
    .scope = PASS_ON_MODULE,
    .run = run,
};
