/* A serial construct is a parallel one with one gang of one worker of one lane. */
#include "core/dialect/acc/clauses.h"
#include "core/pass/emit/recast.h"
#include "core/pass/emit/scalar.h"
#include "core/pass/passes.h"

static Op *replace_serial(Context *context, Op *serial)
{
    static const SlotName sizes[] = {SLOT_num_gangs, SLOT_num_workers, SLOT_vector_length};
    Builder builder = builder_before(context, serial);
    Value *one = emit_int(&builder, context->types[TYPE_I32], 1);
    Op *parallel = build_like(&builder, OP_ACC_PARALLEL, serial, NO_TYPES);
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        op_set_operands(context, parallel, sizes[i], VALUES(one));
        op_set_attr(parallel, device_clause_of(sizes[i])->devices, default_device_only(context));
    }
    op_set_attr(parallel, SLOT_numGangsSegments,
                attr_dense_array(context, one->type, (int64_t[]){1}, 1));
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
