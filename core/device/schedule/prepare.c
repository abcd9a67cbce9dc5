/* Brings loops into one form: an acc.loop with control of its own and private DO variables. */
#include "core/device/schedule/build.h"
#include "core/device/schedule/scheduler.h"
#include "core/dialect/acc/acc.h"
#include "core/pass/emit/pointer.h"
#include "core/pass/emit/scalar.h"
#include "core/pass/query/acc_loops.h"

static bool is_counted_loop(const Op *op)
{
    int64_t step;
    if (!(op_is(op, OP_SCF_FOR) || op_is(op, OP_FIR_DO_LOOP)) || op->operand_count != 3 ||
        op->result_count || op_attr(op, SLOT_unsignedCmp))
        return false;
    const Type *type = op->operands[0].value->type;
    return (type->kind == KIND_INDEX_TYPE ||
            (type_bit_width(type) > 1 && type_bit_width(type) <= 64)) &&
           !(constant_int(op->operands[2].value, &step) && step <= 0 &&
             (!step || op_is(op, OP_SCF_FOR)));
}

/* The counted loop is directly in the other's body, or that is empty. */
static void absorb_counted_loop(Context *context, Op *loop, Op *counted)
{
    Block *inner = op_region(counted, 0)->first, *body = op_region(loop, 0)->first;
    Range range = {counted->operands[0].value, counted->operands[1].value,
                   counted->operands[2].value, op_is(counted, OP_FIR_DO_LOOP)};
    Value *variable = block_arg(inner, 0);
    value_replace_uses(variable, loop_add_dimension(context, loop, range, variable->type));
    move_block_contents(inner, body, body->last);
    op_erase(counted);
}

static bool can_precede(const Op *loop, const Op *op)
{
    FOR_EACH_OPERAND (use, op_all_operands(op))
        if (acc_is_private_entry(use->value->def) || value_block(use->value)->region->op == loop)
            return false;
    return true;
}

/* A loop with no control holds those that it applies to. */
static void absorb_contained_loops(Context *context, Op *loop, int64_t count)
{
    Block *body = op_region(loop, 0)->first;
    for (; count && !body->next && is_counted_loop(body->last->prev); count--) {
        Op *counted = body->last->prev;
        while (body->first != counted && op_has(body->first, TRAIT_PURE) &&
               can_precede(loop, body->first))
            block_insert(loop->block, loop, body->first);
        if (body->first != counted || !can_precede(loop, counted))
            return;
        absorb_counted_loop(context, loop, counted);
    }
}

Op *replace_counted_nest(Context *context, Op *counted, SlotName mode, uint32_t depth)
{
    if (!is_counted_loop(counted))
        return NULL;
    Builder builder = builder_before(context, counted);
    Op *loop = build_empty_loop(&builder, mode);
    Block *body = op_region(loop, 0)->first;
    absorb_counted_loop(context, loop, counted);
    while (--depth && is_counted_loop(body->last->prev)) {
        Op *inner = body->last->prev;
        FOR_EACH_OPERAND (use, op_all_operands(inner))
            if (op_has(use->value->def, TRAIT_CONSTANT) && use->value->def->block == body)
                block_insert(loop->block, loop, use->value->def);
        absorb_counted_loop(context, loop, inner);
    }
    return loop;
}

static void name_dimensions(Scheduler *scheduler, Op *loop)
{
    LoopNote *note = loop_note(scheduler, loop);
    for (uint32_t i = 0; i < note->dimensions.count; i++) {
        const Op *store = loop_variable_store(loop, i);
        if (!store)
            continue;
        Place variable = place_of(scheduler->context, op_operand(store, SLOT_memref));
        note->dimensions.items[i].name =
            place_name(scheduler->context, scheduler->arena, &variable);
    }
}

static bool prepare_loop(Scheduler *scheduler, Op *loop, bool in_construct)
{
    Context *context = scheduler->context;
    if (!loop_check_control(context, loop))
        return false;
    Attrs collapse = attr_items(op_attr(loop, SLOT_collapse));
    int64_t count = collapse.count ? collapse.items[0]->value : 1;
    if (op_operands(loop, SLOT_tile_values).count)
        count = op_operands(loop, SLOT_tile_values).count;
    count = count < MOST_NESTED_LOOPS ? count : MOST_NESTED_LOOPS;
    /* Only in a construct does flang make an acc.loop of a DO with no directive. */
    bool shares_work = !op_attr(loop, SLOT_seq) && !(in_construct && loop_may_be_plain_do(loop));

    loop_drop_repeated_dimensions(context, scheduler->arena, loop);
    name_dimensions(scheduler, loop);
    if (shares_work && op_attr(loop, SLOT_unstructured))
        restore_loop_control(scheduler, loop, count);
    else if (!op_attr(loop, SLOT_unstructured) && !op_operands(loop, SLOT_lower).count)
        absorb_contained_loops(context, loop, count);
    loop_note(scheduler, loop)->shares_work = shares_work;
    return true;
}

bool prepare_loops(Scheduler *scheduler, Op *root)
{
    bool succeeded = true;
    for (Op *op = op_walk_next(root, root); op; op = op_walk_next(op, root)) {
        if (op_is(op, OP_ACC_LOOP)) {
            succeeded &= prepare_loop(scheduler, op, op_has(root, TRAIT_ACC_COMPUTE));
        } else if (op_is(root, OP_ACC_KERNELS) && is_counted_loop(op)) {
            /* A loop with no control needs one of another dialect in it. */
            const Op *outer = op_enclosing(op, TRAIT_LOOP);
            if (outer && op_contains(root, outer) && !op_operands(outer, SLOT_lower).count)
                continue;
            op = replace_counted_nest(scheduler->context, op, SLOT_auto_, 1);
        }
    }
    return succeeded;
}

/* The host never sees a DO variable that has no clause of the construct. */
static bool is_on_device(Op *root, const Map *clauses, const Value *variable)
{
    const Op *owner = value_block(variable)->region->op;
    return owner == root || op_contains(root, owner) || map_get(clauses, variable);
}

void settle_do_variables(Scheduler *scheduler, Op *root)
{
    Map clauses = {.arena = scheduler->arena};
    FOR_EACH_OPERAND (use, op_all_operands(root))
        map_put(&clauses, use->value, use);
    FOR_EACH_NESTED_OP (loop, root) {
        if (!op_is(loop, OP_ACC_LOOP) || !op_operands(loop, SLOT_lower).count)
            continue;
        const Op *store = loop_variable_store(loop, 0);
        Value *copy = store ? op_operand(store, SLOT_memref)->def->operands[0].value : NULL;
        Value *variable =
            copy && is_plain_do_variable(loop, copy->def) ? acc_entry_var(copy->def) : NULL;
        loop_mark_collapsed(scheduler->context, loop);
        if (!variable || variable->type != copy->type || !is_on_device(root, &clauses, variable))
            continue;
        Place place = place_of(scheduler->context, variable);
        if (!is_live_after(&scheduler->flow, &place, loop))
            continue;
        Builder builder = builder_after(scheduler->context, loop);
        Range range = loop_range(loop, 0);
        Value *last = emit_value_after(&builder, range, emit_trip_count(&builder, range),
                                       store->operands[0].value->type);
        emit_store(&builder, last, variable);
    }
}
