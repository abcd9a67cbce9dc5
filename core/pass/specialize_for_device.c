/* Strips from device code the OpenACC ops that only the host can run. */
#include "core/dialect/acc/acc.h"
#include "core/pass/lower/lower.h"
#include "core/pass/passes.h"

static bool run(Pass *pass, Op *function)
{
    if (dict_get(function->extra, ACC_SPECIALIZED_ROUTINE))
        return acc_rewrite_inside(pass, function, REWRITE_FOR_DEVICE);
    bool succeeded = true;
    for (Op *op = op_walk_next(function, function); op;) {
        bool compute = op_has(op, TRAIT_ACC_COMPUTE);
        if (compute)
            succeeded &= acc_rewrite_inside(pass, op, REWRITE_FOR_DEVICE);
        op = compute ? op_walk_past(op, function) : op_walk_next(op, function);
    }
    return succeeded;
}

const PassInfo acc_specialize_for_device = {
    .name = "acc-specialize-for-device",
    .summary =
        "Strip data, compute and runtime ops from compute constructs and specialized routines",
    .scope = PASS_ON_FUNCTION,
    .run = run,
};
