/* A kernel has no way to the host's memory, so what a private, firstprivate or reduction clause
 * reads there must come with the launch: a scalar as an argument, anything else through a clause.
 */
#include "core/device/outline/outline.h"
#include "core/device/parts.h"
#include "core/dialect/fir/types.h"
#include "core/pass/emit/data_clause.h"
#include "core/pass/emit/recast.h"
#include "core/pass/lower/lowering.h"
#include "core/pass/query/captures.h"
#include "core/pass/query/storage.h"
#include "core/pass/query/symbol_uses.h"

UseList outside_uses(Arena *scratch, Op *construct)
{
    UseList uses = {0};
    Map inside = {.arena = scratch};
    for (Op *op = construct; op; op = op_walk_next(op, construct)) {
        FOR_EACH_REGION (region, op)
            map_put(&inside, region, region);
        for (uint32_t i = 0; op != construct && i < op->operand_count; i++)
            if (!map_get(&inside, value_block(op->operands[i].value)->region))
                VEC_PUSH(scratch, &uses, &op->operands[i]);
    }
    return uses;
}

static void pass_original(Context *context, Arena *scratch, Outline *outline, Op *entry)
{
    Value *variable = whole_declared(acc_entry_var(entry)), *clause;
    bool reduces = op_is(entry, OP_ACC_REDUCTION);
    Map *passed = &outline->passed;
    if (op_has(variable->def, TRAIT_ACC_ENTRY) || !clause_reads_original(context, entry) ||
        (!reduces && is_passed_by_value(variable)))
        return;
    /* Two clauses may name two sections, and then the kernel needs both. */
    const Value *earlier = map_get(passed, variable);
    if (earlier && !op_operands(earlier->def, SLOT_bounds).count)
        return;
    Values bounds = NO_VALUES;
    if (!earlier && !op_contains(outline->construct, entry))
        bounds = values_of(scratch, op_operands(entry, SLOT_bounds));
    if (reduces)
        clause = add_data_clause(context, outline->construct, OP_ACC_COPYIN,
                                 ACC_DATA_CLAUSE_REDUCTION, variable, bounds);
    else
        clause = add_data_clause(context, outline->construct, OP_ACC_FIRSTPRIVATE_MAP, 0, variable,
                                 bounds);
    map_put(passed, variable, clause);
}

static bool has_routine_call(Context *context, Op *construct)
{
    FOR_EACH_NESTED_OP (op, construct)
        if (op_is(op, OP_FIR_DISPATCH) || (op_is_call(op) && !calls_supplied_function(context, op)))
            return true;
    return false;
}

/* `kernels` copies each scalar in and out, which costs far more than a launch. One that the
 * construct only reads can be an argument instead, unless the device has its own already. */
static void avoid_scalar_copy(Context *context, Outline *outline, Op *entry)
{
    Variable variable;
    Value *host = acc_entry_var(entry), *result = op_result(entry, 0);
    if (!op_is(entry, OP_ACC_COPYIN) || !op_attr_value(entry, SLOT_implicit) ||
        op_attr_value(entry, SLOT_dataClause) == ACC_DATA_CLAUSE_REDUCTION ||
        !variable_of(host, &variable) || !variable.declare || variable.optional ||
        !is_passed_by_value(host) || host->type->kind != KIND_FIR_REF ||
        fir_is_volatile(host->type) || address_is_target(context, host) ||
        effects_may_change(context, &outline->effects, host))
        return;
    FOR_EACH_USE (use, result)
        if (!op_has(use->op, TRAIT_ACC_EXIT) && use->op != outline->construct &&
            !op_contains(outline->construct, use->op))
            return;

    Builder builder = builder_before(context, entry);
    ImplicitClause clause = {OP_ACC_NOCREATE, 0, host, variable_name(context, host), NO_VALUES};
    Op *lookup = emit_data_entry(&builder, &clause, entry);
    FOR_EACH_USE (use, result) {
        Op *exit = use->op;
        if (!op_has(exit, TRAIT_ACC_EXIT))
            continue;
        builder = builder_before(context, exit);
        emit_data_exit(&builder, lookup);
        op_erase(exit);
    }
    value_replace_uses(result, op_result(lookup, 0));
    op_erase(entry);
    map_put(&outline->newest, op_result(lookup, 0), lookup);
}

void prepare_clauses(Context *context, Arena *scratch, Outline *outline)
{
    Op *construct = outline->construct;
    outline->kernel.calls_routines = has_routine_call(context, construct);
    Values operands = values_of(scratch, op_all_operands(construct));
    Map reduced = {.arena = scratch}, mapped = reduced;
    FOR_EACH_OPERAND (use, op_operands(construct, SLOT_reductions))
        map_put(&reduced, whole_declared(acc_entry_var(use->value->def)), use->value);
    FOR_EACH_OPERAND (use, op_operands(construct, SLOT_data)) {
        Op *entry = use->value->def;
        if (!op_has(entry, TRAIT_ACC_ENTRY))
            continue;
        Value *variable = whole_declared(acc_entry_var(entry));
        if (!map_get(&reduced, variable) || variable->type != use->value->type) {
            avoid_scalar_copy(context, outline, entry);
            continue;
        }
        map_put(&outline->passed, variable, use->value);
        map_put(&mapped, variable, use->value);
    }
    for (uint32_t i = 0; i < operands.count; i++) {
        Op *entry = operands.items[i]->def;
        if (acc_is_private_entry(entry) &&
            !(op_is(entry, OP_ACC_REDUCTION) &&
              map_get(&mapped, whole_declared(acc_entry_var(entry)))))
            pass_original(context, scratch, outline, entry);
    }
    UseList uses = outside_uses(scratch, construct);
    VEC_FOR_EACH (use, &uses)
        if (acc_is_private_entry((*use)->op) && *use == (*use)->op->operands)
            pass_original(context, scratch, outline, (*use)->op);
}
