/* A serial construct is a parallel one with one gang of one worker of one lane. */
#include "core/pass/emit/recast.h"
#include "core/pass/passes.h"

static Op *replace_serial(Context *context, Op *serial)
{
    Builder builder = builder_before(context, serial);
    Op *parallel = build_like(&builder, OP_ACC_PARALLEL, serial, NO_TYPES);
    give_one_thread(context, parallel);
    parallel->extra = serial->extra;
    region_take_blocks(op_region(parallel, 0), op_region(serial, 0));
    op_erase(serial);
    return parallel;
}

static bool run(Pass *pass, Op *function)
{
    for (Op *op = function; op; op = op_walk_next(op, function))
        if (op_is(op, OP_ACC_SERIAL))
            op = replace_serial(pass->context, op);
    return true;
}

const PassInfo acc_legalize_serial = {
    .name = "acc-legalize-serial",
    .summary = "Turn serial constructs into parallel ones with one gang, worker and lane",
    .scope = PASS_ON_FUNCTION,
    .run = run,
};
