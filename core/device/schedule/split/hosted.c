/* The loops and conditions around launches, which the host runs. */
#include "core/device/schedule/build.h"
#include "core/device/schedule/split/split.h"
#include "core/dialect/acc/acc.h"
#include "core/pass/emit/control.h"
#include "core/pass/emit/fir.h"
#include "core/pass/emit/scalar.h"

/* What the host cannot work out, a launch of its own sends to it. */
static void bring_to_host(Split *split, Op *op, Uses control)
{
    Arena *arena = split->scheduler->arena;
    HostView *host = &split->plan->host;
    Builder builder = builder_before(split->context, op);
    const Op *previous = op->prev;
    Value **sent = NEW_ARRAY(arena, Value *, control.count);
    for (uint32_t i = 0; i < control.count; i++)
        if (!host_can_compute(host, control.items[i].value))
            sent[i] = emit_send(split, &builder, control.items[i].value);
    if (op->prev != previous) {
        VEC_PUSH(arena, &split->plan->pieces,
                 (Piece){previous ? previous->next : op->block->first, op->prev, false});
        emit_wait(host, &builder);
    }
    for (uint32_t i = 0; i < control.count; i++) {
        Value *value = control.items[i].value;
        use_set(&control.items[i], sent[i] ? emit_receive(&builder, sent[i], value->type)
                                           : emit_on_host(host, &builder, value));
    }
}

static Value *enter_host_loop(Builder *builder, Value *trips, bool is_fortran)
{
    Value *zero = emit_index(builder, 0);
    if (is_fortran)
        return enter_do_loop(builder, zero, emit_offset(builder, trips, -1));
    return enter_counted_loop(builder, zero, trips, emit_index(builder, 1));
}

static void host_loop(Split *split, Op *loop)
{
    Block *body = op_region(loop, 0)->first;
    const char *reason = loop_note(split->scheduler, loop)->reason;
    remark(split->scheduler, loop, "%s: seq on the host%s%s", loop_subject(split->scheduler, loop),
           *reason ? ", because " : "", reason);
    Builder outside = builder_before(split->context, loop), inside = outside;
    for (uint32_t i = 0; i < body->args.count; i++) {
        Range range = loop_range(loop, i);
        Value *trip = enter_host_loop(&inside, emit_trip_count(&outside, range), split->is_fortran);
        outside.before = i ? outside.before : inside.block->region->op;
        Value *variable = emit_value_after(&inside, range, trip, block_arg(body, i)->type);
        map_put(&split->plan->host.given, variable, loop);
        value_replace_uses(block_arg(body, i), variable);
    }
    move_block_contents(body, inside.block, inside.before);
    Values privates = values_of(split->scheduler->arena, op_operands(loop, SLOT_privates));
    Values reductions = values_of(split->scheduler->arena, op_operands(loop, SLOT_reductions));
    op_erase(loop);
    for (uint32_t i = 0; i < privates.count; i++)
        if (privates.items[i]->uses)
            move_to_slot(split, privates.items[i]);
    for (uint32_t i = 0; i < reductions.count; i++)
        value_replace_uses(reductions.items[i], acc_entry_var(reductions.items[i]->def));
}

void run_on_host(Split *split, Op *op)
{
    bool is_loop = op_is(op, OP_ACC_LOOP);
    bring_to_host(split, op,
                  (Uses){op->operands, is_loop ? 3 * op_operands(op, SLOT_lower).count : 1});
    if (is_loop)
        host_loop(split, op);
}
