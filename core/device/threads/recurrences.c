/* Keeps the element that one iteration of a lane's loop stores, and the next loads, in a scalar. A
 * GPU's store goes past its nearest cache, so the load would wait for memory in every iteration,
 * and LLVM finds few such pairs where the stride is not constant. */
#include "core/device/threads/internal.h"
#include "core/device/threads/steady.h"
#include "core/pass/emit/fir.h"
#include "core/pass/emit/loop_control.h"
#include "core/pass/emit/pointer.h"
#include "core/pass/emit/scalar.h"

enum {
    MOST_STORES = 32 /* of elements, in one loop */
};

typedef struct Recurrence {
    Op *store;
    OpList loads;
} Recurrence;

static Op *element_of(const Op *access)
{
    return access->operands[!op_is_load(access)].value->def;
}

static bool is_only_writer(const LoopView *view, const Access *store)
{
    VEC_FOR_EACH (access, &view->effects.accesses)
        if ((access->writes || access->atomic) && access->op != store->op &&
            places_may_overlap(&access->place, &store->place))
            return false;
    return true;
}

/* Whether `loaded` is the element that `stored` was one iteration earlier, and is no longer. */
static bool follows(LoopView *view, Op *loaded, const Op *stored)
{
    if (!is_element_of_steady_array(view, loaded) || !are_of_one_array(view, loaded, stored) ||
        !can_precede_loop(view, op_result(loaded, 0)))
        return false;
    const Symbol *variable = symbol_of(view, block_arg(op_region(view->loop, 0)->first, 0));
    Uses ours = op_operands(loaded, SLOT_indices), theirs = op_operands(stored, SLOT_indices);
    int64_t step = variable_step(view, variable);
    bool moves = false;
    for (uint32_t i = 0; step && i < ours.count; i++) {
        Linear own = linear_of(view, ours.items[i].value);
        Linear distance = linear_add(linear_of(view, theirs.items[i].value), &own, -1);
        Linear slope = linear_extract(&own, variable);
        distance = linear_add(distance, &slope, -step);
        if (linear_varies(&own) || !linear_is_constant(&slope) || !linear_is_constant(&distance) ||
            distance.constant)
            return false;
        moves |= slope.constant != 0;
    }
    return moves;
}

static void carry(LoopView *view, const Recurrence *recurrence)
{
    Context *context = view->analysis->context;
    Block *body = op_region(view->loop, 0)->first;
    Value *stored = stored_scalar(recurrence->store), *variable = block_arg(body, 0);
    Builder builder = builder_before(context, view->loop);
    Value *carried = emit_stack_slot(&builder, stored->type);
    Guard guard = guard_begin(&builder, emit_has_trips(&builder, view->loop), NO_VALUES);
    Map copies = {.arena = view->analysis->arena};
    map_put(&copies, variable,
            emit_int_cast(&builder, loop_range(view->loop, 0).lower, variable->type, SIGNED));
    Value *first =
        emit_steady(view, &builder, recurrence->loads.items[0]->operands[0].value, &copies);
    emit_store(&builder, emit_load(&builder, first, stored->type), carried);
    guard_end(&builder, guard, NO_VALUES);

    VEC_FOR_EACH (load, &recurrence->loads)
        use_set(&(*load)->operands[0], carried);
    builder = builder_before(context, body->last);
    emit_store(&builder, stored, carried);
}

static void carry_in_loop(Analysis *analysis, Op *loop)
{
    LoopView view = loop_view_of(analysis, loop);
    Block *body = op_region(loop, 0)->first;
    VEC(Recurrence) recurrences = {0};
    int stores = 0;
    VEC_FOR_EACH (access, &view.effects.accesses) {
        Op *store = access->op;
        if (!access->writes || store->block != body || !stored_scalar(store) ||
            !is_element_of_steady_array(&view, element_of(store)) || ++stores > MOST_STORES ||
            !is_only_writer(&view, access))
            continue;
        Recurrence recurrence = {.store = store};
        FOR_EACH_OP (op, body)
            if (op_is_load(op) && follows(&view, element_of(op), element_of(store)))
                VEC_PUSH(analysis->arena, &recurrence.loads, op);
        if (recurrence.loads.count)
            VEC_PUSH(analysis->arena, &recurrences, recurrence);
    }
    VEC_FOR_EACH (recurrence, &recurrences)
        carry(&view, recurrence);
}

static bool is_innermost_seq_loop(Op *loop)
{
    if (!op_is(loop, OP_ACC_LOOP) || loop_levels(loop) ||
        op_operands(loop, SLOT_lower).count != 1 || !region_has_one_block(op_region(loop, 0)))
        return false;
    FOR_EACH_NESTED_OP (op, loop)
        if (op_is(op, OP_ACC_LOOP))
            return false;
    return true;
}

void carry_recurrences(Analysis *analysis, Op *function)
{
    OpList loops = vector_loops_of(analysis->arena, function);
    VEC_FOR_EACH (loop, &loops)
        FOR_EACH_NESTED_OP (op, *loop)
            if (is_innermost_seq_loop(op))
                carry_in_loop(analysis, op);
}
