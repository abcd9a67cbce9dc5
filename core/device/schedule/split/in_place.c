/* `kernels` on the cores. They share the host's memory, so its code stays where it is, for the host
 * to run, and each outermost parallel loop is a launch that uses the values around it. */
#include "core/device/schedule/split/parts.h"
#include "core/dialect/acc/acc.h"
#include "core/pass/emit/data_clause.h"
#include "core/pass/emit/pointer.h"
#include "core/pass/emit/recast.h"
#include "core/pass/query/captures.h"
#include "core/pass/query/fortran.h"

/* Or a scalar that the loop writes would be firstprivate. */
static void share_scalars(Scheduler *scheduler, Op *launch)
{
    Captures captures = captures_of(scheduler->arena, launch);
    VEC_FOR_EACH (capture, &captures.list)
        if ((*capture)->written && is_scalar_variable((*capture)->variable) &&
            op_is_declare((*capture)->variable->def))
            add_data_clause(scheduler->context, launch, OP_ACC_PRESENT, 0, (*capture)->variable,
                            NO_VALUES);
}

static Op *launch_loop(Scheduler *scheduler, const Op *kernels, Op *loop)
{
    Context *context = scheduler->context;
    Builder builder = builder_before(context, loop);
    Op *launch = build_like(&builder, OP_ACC_PARALLEL, kernels, NO_TYPES);
    op_set_operands(context, launch, SLOT_data, NO_VALUES);
    op_set_attr(launch, SLOT_combined, NULL);
    builder = builder_at_end(context, build_block(&builder, op_region(launch, 0), NO_TYPES), loop);
    FOR_EACH_OPERAND (use, op_all_operands(loop))
        if (acc_is_private_entry(use->value->def))
            block_insert(builder.block, NULL, use->value->def);
    block_insert(builder.block, NULL, loop);
    build_op(&builder, OP_ACC_YIELD, NO_VALUES, NO_TYPES);
    share_scalars(scheduler, launch);
    return launch;
}

static bool has_own_clauses(const Op *loop)
{
    FOR_EACH_OPERAND (operand, op_all_operands(loop))
        if (acc_is_private_entry(operand->value->def))
            FOR_EACH_USE (use, operand->value)
                if (use->op != loop && !op_contains(loop, use->op))
                    return false;
    return true;
}

/* A loop may rely on each gang having a private variable from around it, which threads would share.
 */
static bool can_launch(const Op *loop, const LoopNote *note)
{
    return loop_is_parallel(loop) && !loop->result_count && has_own_clauses(loop) &&
           !note->carries_private_scalar && !note->reuses_private_memory;
}

static void keep_on_host(Scheduler *scheduler, Op *loop, const LoopNote *note)
{
    const char *reason =
        loop_is_parallel(loop) ? "its iterations may share a private variable" : note->reason;
    remark(scheduler, loop, "%s: seq%s%s", loop_subject(scheduler, loop),
           *reason ? ", because " : "", reason);
    loop_set_mode(scheduler->context, loop, SLOT_seq);
}

/* Those of its DO variables. */
static void replace_firstprivates(HostView *host)
{
    Context *context = host->scheduler->context;
    Op *kernels = host->construct;
    Values copies = values_of(host->scheduler->arena, op_operands(kernels, SLOT_firstprivates));
    op_set_operands(context, kernels, SLOT_firstprivates, NO_VALUES);
    for (uint32_t i = 0; i < copies.count; i++) {
        Value *copy = copies.items[i], *variable = acc_entry_var(copy->def);
        Place place = place_of(context, copy);
        if (construct_may_write(host, &place)) {
            Value *slot = emit_host_variable(host, copy->type->type, acc_is_mappable(copy->type));
            Builder builder = builder_before(context, kernels);
            emit_store(&builder, emit_load(&builder, variable, copy->type->type), slot);
            variable = slot;
        }
        value_replace_uses(copy, variable);
        op_erase(copy->def);
    }
}

Launches split_in_place(SplitPlan *plan)
{
    Scheduler *scheduler = plan->host.scheduler;
    Context *context = scheduler->context;
    Op *kernels = plan->host.construct;
    Launches launches = {0};
    replace_firstprivates(&plan->host);
    for (Op *op = op_walk_next(kernels, kernels); op;) {
        const LoopNote *note = op_is(op, OP_ACC_LOOP) ? loop_note(scheduler, op) : NULL;
        if (note && can_launch(op, note)) {
            Op *next = op_walk_past(op, kernels);
            VEC_PUSH(scheduler->arena, &launches,
                     (Launch){launch_loop(scheduler, kernels, op), GANGS_FOR_NEST});
            op = next;
            continue;
        }
        if (note)
            keep_on_host(scheduler, op, note);
        op = op_walk_next(op, kernels);
    }
    Builder builder = builder_before(context, kernels);
    Op *data = build_data_like(&builder, kernels,
                               values_of(scheduler->arena, op_operands(kernels, SLOT_data)));
    region_take_blocks(op_region(data, 0), op_region(kernels, 0));
    op_erase(kernels);
    return launches;
}
