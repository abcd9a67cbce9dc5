/* Splits a compute construct with an `if` clause into a device version and a host version.
 *
 * The host version starts as a copy of the construct and its clauses, which then goes through host
 * fallback where it stands. So the two cannot come to differ in what a clause means. */
#include "core/pass/if_clause_lowering.h"

#include "core/dialect/acc/acc.h"
#include "core/dialect/acc/clauses.h"
#include "core/pass/emit/if_clause.h"
#include "core/pass/emit/scalar.h"
#include "core/pass/lower/lower.h"
#include "core/pass/passes.h"

enum {
    ACC_ASYNC_NOVAL = -1 /* the default queue */
};

static bool is_compute(const Op *op)
{
    return op_has(op, TRAIT_ACC_COMPUTE);
}

/* Whether `user`, the construct or an op in it, names the device's version of a variable here. */
static bool names_device_copy(const Op *construct, const Op *user, const Op *entry)
{
    if (!op_has(entry, TRAIT_ACC_ENTRY) || op_contains(construct, entry))
        return false;
    /* The addresses of host_data, and the copies of a loop around, are there for host code. */
    return user == construct || !(op_is(entry, OP_ACC_USE_DEVICE) || acc_is_private_entry(entry));
}

void copy_for_host(Pass *pass, Builder *builder, Op *construct, Map *for_host)
{
    Map copies = {.arena = pass->scratch};
    for (Op *user = construct; user; user = op_walk_next(user, construct)) {
        FOR_EACH_OPERAND (use, op_all_operands(user)) {
            Op *entry = use->value->def;
            if (!names_device_copy(construct, user, entry) || map_get(&copies, use->value))
                continue;
            Op *copy = build_clone(builder, entry, &copies);
            use_set(&copy->operands[0], host_variable(acc_entry_var(copy)));
            op_set_operands(pass->context, copy, SLOT_var_ptr_ptr, NO_VALUES);
            map_put(for_host, copy, copy);
        }
    }
    Op *copy = build_clone(builder, construct, &copies);
    map_put(for_host, copy, copy);
}

static Op *emit_wait(Builder *builder, Values queues)
{
    return build_op(builder, OP_ACC_WAIT, queues, NO_TYPES);
}

/* The host runs its version at once, so it first waits for all that a device would have waited for:
 * the queues of the `wait` clause, and the earlier work on the construct's own. */
static void await_queues(Builder *builder, Op *construct)
{
    Context *context = builder->context;
    Attrs marks = attr_items(op_attr(construct, SLOT_hasWaitDevnum));
    const DeviceClause *wait = device_clause_of(SLOT_wait_values);
    Uses rest = op_operands(construct, SLOT_wait_values);
    for (uint32_t i = 0; i < clause_groups(construct, wait).count; i++) {
        uint32_t size = clause_group_size(construct, wait, i);
        uint32_t devices = i < marks.count && marks.items[i]->value;
        Op *op = emit_wait(
            builder, values_of(&context->arena, (Uses){rest.items + devices, size - devices}));
        op_set_operands(context, op, SLOT_devnum,
                        values_of(&context->arena, (Uses){rest.items, devices}));
        rest.items += size;
    }
    if (attr_items(op_attr(construct, SLOT_waitOnly)).count)
        emit_wait(builder, NO_VALUES);
    FOR_EACH_OPERAND (use, op_operands(construct, SLOT_async_values))
        emit_wait(builder, VALUES(use->value));
    if (attr_items(op_attr(construct, SLOT_asyncOnly)).count)
        emit_wait(builder, VALUES(emit_int(builder, context->types[TYPE_I32], ACC_ASYNC_NOVAL)));
}

bool lower_chosen_if_clauses(Pass *pass, Op *function, bool (*wanted)(const Op *op))
{
    OpList constructs = find_if_clauses(pass->scratch, function, wanted);
    Map for_host = {.arena = pass->scratch};
    VEC_FOR_EACH (construct, &constructs) {
        Op *branch = expand_if_clause(pass->context, pass->scratch, *construct);
        Builder builder = builder_at_end(pass->context, NULL, *construct);
        builder.block = build_block(&builder, op_region(branch, 1), NO_TYPES);
        await_queues(&builder, *construct);
        copy_for_host(pass, &builder, *construct, &for_host);
        build_op(&builder, OP_SCF_YIELD, NO_VALUES, NO_TYPES);
    }
    return !constructs.count || acc_fall_back_chosen(pass, function, &for_host);
}

bool lower_if_clauses(Pass *pass, Op *function)
{
    return lower_chosen_if_clauses(pass, function, is_compute);
}

const PassInfo acc_if_clause_lowering = {
    .name = "acc-if-clause-lowering",
    .summary = "Split compute constructs with an if clause into a device and a host version",
    .scope = PASS_ON_FUNCTION,
    .run = lower_if_clauses,
    .needs = PASS_REPAIR_FLANG,
};
