#include "core/pass/emit/if_clause.h"

#include <stdlib.h>

#include "core/dialect/acc/acc.h"
#include "core/pass/emit/recast.h"
#include "core/pass/emit/scalar.h"

typedef struct Expansion {
    Context *context;
    Arena *scratch;
    Op *directive;
    Value *condition;
    Map moving; /* the entry ops that are the directive's alone */
} Expansion;

OpList find_if_clauses(Arena *scratch, Op *root, bool (*wanted)(const Op *op))
{
    OpList found = {0};
    Map numbered = {.arena = scratch};
    FOR_EACH_NESTED_OP (op, root) {
        if (!wanted(op) || !op_operand(op, SLOT_if_cond))
            continue;
        VEC_PUSH(scratch, &found, op);
        if (!map_get(&numbered, op->block))
            block_number_ops(op->block);
        map_put(&numbered, op->block, op);
    }
    return found;
}

Value *host_variable(Value *value)
{
    /* In code that is never reached, clauses may form a ring. */
    for (int steps = 0; steps < MAX_NESTING; steps++) {
        const Op *entry = value->def;
        if (!op_has(entry, TRAIT_ACC_ENTRY) || acc_is_private_entry(entry) ||
            acc_entry_var(entry)->type != value->type)
            break;
        value = acc_entry_var(entry);
    }
    return value;
}

static int by_order(const void *a, const void *b)
{
    uint32_t left = (*(Op *const *)a)->order, right = (*(Op *const *)b)->order;
    return (left > right) - (left < right);
}

/* The entry ops in the directive's block that it takes, and those that they take, in order. */
static OpList find_entries(const Expansion *expansion)
{
    OpList entries = {0};
    Map seen = {.arena = expansion->scratch};
    for (uint32_t next = 0; next <= entries.count; next++) {
        const Op *user = next ? entries.items[next - 1] : expansion->directive;
        FOR_EACH_OPERAND (use, op_all_operands(user)) {
            Op *entry = use->value->def;
            if (!op_has(entry, TRAIT_ACC_ENTRY) || entry->block != user->block ||
                map_get(&seen, entry))
                continue;
            map_put(&seen, entry, entry);
            VEC_PUSH(expansion->scratch, &entries, entry);
        }
    }
    if (entries.count)
        qsort(entries.items, entries.count, sizeof(Op *), by_order);
    return entries;
}

static bool serves_only_directive(const Expansion *expansion, Op *entry)
{
    const Op *directive = expansion->directive;
    FOR_EACH_USE (use, op_result(entry, 0)) {
        const Op *user = use->op;
        bool ends_clause = user->block == directive->block && user->order > directive->order &&
                           op_has(user, TRAIT_ACC_EXIT) && use_slot(use) == SLOT_acc_var;
        if (!ends_clause && user != directive && !map_get(&expansion->moving, user) &&
            !op_contains(directive, user))
            return false;
    }
    return true;
}

/* Builds an scf.if and moves the builder into it. */
static Op *enter_if(Builder *builder, Value *condition)
{
    Op *branch = build_op(builder, OP_SCF_IF, VALUES(condition), NO_TYPES);
    builder->block = build_block(builder, op_region(branch, 0), NO_TYPES);
    builder->before = NULL;
    builder->before = build_op(builder, OP_SCF_YIELD, NO_VALUES, NO_TYPES);
    return branch;
}

/* An exit op that other code parts from its directive stays where it is, under the same condition,
 * and looks up the device's copy again. */
static void guard_distant_exit(const Expansion *expansion, Op *entry, Use *use)
{
    Builder builder = builder_before(expansion->context, use->op);
    enter_if(&builder, expansion->condition);
    Op *lookup = build_like(&builder, OP_ACC_GETDEVICEPTR, entry, TYPES(use->value->type));
    use_set(&lookup->operands[0], host_variable(acc_entry_var(entry)));
    op_set_operands(expansion->context, lookup, SLOT_var_ptr_ptr, NO_VALUES);
    use_set(use, op_result(lookup, 0));
    block_insert(builder.block, builder.before, use->op);
}

Op *expand_if_clause(Context *context, Arena *scratch, Op *op)
{
    Expansion expansion = {context, scratch, op, op_operand(op, SLOT_if_cond), {.arena = scratch}};
    OpList entries = find_entries(&expansion);
    for (uint32_t i = entries.count; i--;)
        if (serves_only_directive(&expansion, entries.items[i]))
            map_put(&expansion.moving, entries.items[i], entries.items[i]);

    Builder inside = builder_before(context, op);
    Op *branch = enter_if(&inside, expansion.condition);
    VEC_FOR_EACH (entry, &entries)
        if (map_get(&expansion.moving, *entry))
            block_insert(inside.block, inside.before, *entry);
    block_insert(inside.block, inside.before, op);
    op_set_operands(context, op, SLOT_if_cond, NO_VALUES);

    for (Op *exit = branch->next, *next; op_has(exit, TRAIT_ACC_EXIT); exit = next) {
        next = exit->next;
        const Op *entry = op_operand(exit, SLOT_acc_var)->def;
        if (entry && entry->block == inside.block)
            block_insert(inside.block, inside.before, exit);
    }
    VEC_FOR_EACH (entry, &entries)
        if (map_get(&expansion.moving, *entry))
            FOR_EACH_USE (use, op_result(*entry, 0))
                if (use->op->block == branch->block)
                    guard_distant_exit(&expansion, *entry, use);
    return branch;
}

void ask_for_device(Context *context, Op *construct)
{
    Builder builder = builder_before(context, construct);
    Value *given = op_operand(construct, SLOT_if_cond);
    Value *condition =
        build_value(&builder, OP_ACCKILN_HAS_DEVICE, NO_VALUES, context->types[TYPE_I1]);
    if (given)
        condition = emit_binary(&builder, OP_ARITH_ANDI, condition, given);
    op_set_operands(context, construct, SLOT_if_cond, VALUES(condition));
}

bool runs_only_with_device(const Op *op)
{
    for (const Op *around; (around = op_parent(op)); op = around) {
        if (!op_is(around, OP_SCF_IF) || op->block->region != op_region(around, 0))
            continue;
        const Op *test = around->operands[0].value->def;
        if (op_is(op_is(test, OP_ARITH_ANDI) ? test->operands[0].value->def : test,
                  OP_ACCKILN_HAS_DEVICE))
            return true;
    }
    return false;
}
