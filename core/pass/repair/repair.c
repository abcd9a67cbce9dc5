/* The one home of the repairs that flang's IR needs: see repair.h. */
#include "core/pass/repair/repair.h"

#include "core/pass/emit/host_link.h"
#include "core/pass/passes.h"
#include "core/pass/query/symbol_uses.h"

/* The compute constructs, and the loops that are in none. */
static OpList find_constructs(Arena *scratch, Op *module)
{
    OpList constructs = {0};
    FOR_EACH_OP (function, op_region(module, 0)->first) {
        for (Op *op = op_is_function(function) ? function : NULL; op;) {
            bool is_found = op_has(op, TRAIT_ACC_COMPUTE) || op_is(op, OP_ACC_LOOP);
            if (is_found)
                VEC_PUSH(scratch, &constructs, op);
            op = is_found ? op_walk_past(op, function) : op_walk_next(op, function);
        }
    }
    return constructs;
}

static bool run(Pass *pass, Op *module)
{
    repair_external_routines(pass, module);
    OpList constructs = find_constructs(pass->scratch, module);
    VEC_FOR_EACH (construct, &constructs) {
        repair_self_condition(pass->context, *construct);
        repair_cray_pointees(pass, *construct);
        repair_second_names(pass->scratch, *construct);
        repair_loop_bounds(pass->context, *construct);
    }
    if (repair_module_scalars(pass, module))
        constructs = find_constructs(pass->scratch, module);
    repair_saved_variables(pass, module, constructs);
    VEC_FOR_EACH (construct, &constructs)
        if (op_is(*construct, OP_ACC_LOOP))
            give_loop_own_links(pass->context, pass->scratch, *construct);
    return true;
}

const PassInfo acc_repair_flang = {
    .name = PASS_REPAIR_FLANG,
    .summary = "Put right what flang's IR gets wrong or leaves unsaid",
    .scope = PASS_ON_MODULE,
    .run = run,
};
