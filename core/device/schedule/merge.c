/* What gives the inner loop its bounds moves out of the outer. The other code before the inner loop
 * stays, and so runs for each iteration of both. */
#include "core/device/schedule/build.h"
#include "core/device/schedule/scheduler.h"
#include "core/dialect/acc/acc.h"
#include "core/pass/emit/scalar.h"
#include "core/pass/flow/accumulation.h"

enum {
    MOST_LEADING_OPS = 256
};

typedef struct Merge {
    Context *context;
    Op *outer, *inner;
    Block *body;
    Effects effects; /* of the outer loop */
    Map copies;      /* the results of its clauses */
    Map hoisted;
    Map hidden; /* the variables that the inner loop has copies of */
} Merge;

/* The outer loop may make no trip, and then nothing in it may fail. */
static bool can_run_early(const Merge *merge, Op *op)
{
    FOR_EACH_OPERAND (use, op_all_operands(op)) {
        const Op *declare =
            is_address_type(use->value->type) ? place_of(merge->context, use->value).declare : NULL;
        if (declare && op_attr_value(declare, SLOT_fortran_attrs) & FIR_VAR_ATTRS_OPTIONAL)
            return false;
    }
    int64_t divisor;
    if (!op_is_load(op))
        return op_only_computes(op) &&
               (op_has(op, TRAIT_PURE) || op->operand_count != 2 ||
                !op_in_dialect(op, DIALECT_ARITH) ||
                (constant_int(op->operands[1].value, &divisor) && divisor > 0));
    Place place = loaded_place(merge->context, op);
    for (uint32_t i = 0; i < place.count; i++)
        if (place.parts[i].kind != PART_COMPONENT)
            return false;
    return place.origin != ORIGIN_UNKNOWN && !effects_may_write(&merge->effects, &place);
}

static bool hoist(Merge *merge, Value *value)
{
    Op *op = value->def;
    if (map_get(&merge->copies, value))
        return false;
    if (value_block(value) != merge->body || (op && map_get(&merge->hoisted, op)))
        return true;
    if (!op || !(acc_is_private_entry(op) || can_run_early(merge, op)))
        return false;
    map_put(&merge->hoisted, op, op);
    FOR_EACH_OPERAND (use, op_all_operands(op))
        if (!hoist(merge, use->value))
            return false;
    return true;
}

/* The outer loop's clause on the variable that the inner loop's names, or NULL. */
static Op *outer_clause(const Merge *merge, const Op *entry)
{
    Place place = place_of(merge->context, acc_entry_var(entry));
    return place.count ? NULL : map_get(&merge->copies, place.root);
}

static bool can_take_clause(Merge *merge, Op *entry)
{
    Op *outer = outer_clause(merge, entry);
    if (!outer) {
        map_put(&merge->hidden, acc_entry_var(entry), entry);
        return op_is(entry, OP_ACC_PRIVATE) && hoist(merge, op_result(entry, 0));
    }
    return acc_entry_var(entry)->type == entry->results[0].type &&
           clause_operator(merge->context, outer) == clause_operator(merge->context, entry);
}

static bool can_repeat(const Merge *merge, const Effects *inner, Op *op)
{
    FOR_EACH_OPERAND (use, op_all_operands(op))
        if (map_get(&merge->hidden, use->value))
            return false;
    if (op_only_computes(op) || acc_is_private_entry(op) || op_is(op, OP_FIR_ALLOCA))
        return true;
    if (!op_is_load(op) && !stored_scalar(op))
        return false;
    Place place = op_is_load(op) ? loaded_place(merge->context, op)
                                 : place_of(merge->context, op->operands[1].value);
    return !effects_may_write(inner, &place) &&
           (op_is_load(op) || op_is(map_get(&merge->copies, place.root), OP_ACC_PRIVATE));
}

static bool can_merge(Scheduler *scheduler, Merge *merge)
{
    uint32_t count = 0;
    for (const Op *op = merge->body->first; op != merge->inner; op = op->next)
        if (++count > MOST_LEADING_OPS || op->region_count)
            return false;
    Analysis analysis = begin_analysis(scheduler);
    merge->copies = merge->hoisted = merge->hidden = (Map){.arena = analysis.arena};
    merge->effects = effects_of(&analysis, merge->outer, false);
    FOR_EACH_OPERAND (use, op_all_operands(merge->outer))
        if (acc_is_private_entry(use->value->def))
            map_put(&merge->copies, use->value, use->value->def);
    FOR_EACH_OPERAND (use, op_all_operands(merge->inner)) {
        Op *entry = use->value->def;
        if (!(acc_is_private_entry(entry) ? can_take_clause(merge, entry)
                                          : hoist(merge, use->value)))
            return false;
    }
    Effects inner = effects_of(&analysis, merge->inner, true);
    for (Op *op = merge->body->first; op != merge->inner; op = op->next)
        if (!map_get(&merge->hoisted, op) && !can_repeat(merge, &inner, op))
            return false;
    return true;
}

static void join(Scheduler *scheduler, Merge *merge)
{
    Op *outer = merge->outer, *inner = merge->inner;
    FOR_EACH_OP (op, merge->body)
        if (map_get(&merge->hoisted, op))
            block_insert(outer->block, outer, op);
    ValueList privates = {0};
    OpList dropped = {0};
    FOR_EACH_OPERAND (use, op_all_operands(inner)) {
        Op *entry = use->value->def;
        if (acc_is_private_entry(entry) && outer_clause(merge, entry))
            VEC_PUSH(scheduler->brief, &dropped, entry);
        else if (acc_is_private_entry(entry))
            VEC_PUSH(scheduler->brief, &privates, use->value);
    }
    op_append_operands(merge->context, outer, SLOT_privates,
                       (Values){privates.items, privates.count});

    Block *start = op_region(inner, 0)->first;
    for (uint32_t i = 0; i < start->args.count; i++)
        value_replace_uses(block_arg(start, i),
                           loop_add_dimension(merge->context, outer, loop_range(inner, i),
                                              block_arg(start, i)->type));
    op_erase(merge->body->last);
    while (start->first)
        block_insert(merge->body, NULL, start->first);
    while (start->next)
        region_insert(merge->body->region, merge->body->region->last, start->next);
    op_erase(inner);
    VEC_FOR_EACH (entry, &dropped) {
        value_replace_uses(op_result(*entry, 0), acc_entry_var(*entry));
        op_erase(*entry);
    }
}

static bool has_fixed_clauses(const Op *loop)
{
    return op_operands(loop, SLOT_firstprivates).count || op_operands(loop, SLOT_cached).count;
}

bool merge_inner_loop(Scheduler *scheduler, Op *loop, bool in_kernels)
{
    Block *body = op_region(loop, 0)->first;
    Op *inner = body->last->prev;
    if (body->next || !op_is(body->last, OP_ACC_YIELD) || !loop_is_parallel(inner) ||
        has_fixed_clauses(loop) || has_fixed_clauses(inner))
        return false;
    LoopNote *note = loop_note(scheduler, loop), *inner_note = loop_note(scheduler, inner);
    Levels levels = loop_levels(loop) | loop_levels(inner);
    Merge merge = {scheduler->context, loop, inner, .body = body};
    if ((levels && !(in_kernels && loop_levels(inner) & ON_ANY_GANG)) || note->is_tiled ||
        note->counts_tiles || inner_note->counts_tiles || inner_note->reuses_private_memory ||
        inner_note->carries_private_scalar || !can_merge(scheduler, &merge))
        return false;

    VEC_FOR_EACH (dimension, &inner_note->dimensions)
        VEC_PUSH(scheduler->arena, &note->dimensions, *dimension);
    VEC_PUSH(scheduler->arena, &note->absorbed, inner);
    note->trips =
        note->trips * inner_note->trips < FEW_TRIPS ? note->trips * inner_note->trips : FEW_TRIPS;
    note->shares_work |= inner_note->shares_work;
    join(scheduler, &merge);
    if (levels)
        loop_set_levels(scheduler->context, loop, (levels & ~ON_ANY_GANG) | ON_GANG);
    return true;
}
