/* A value that one piece makes and another uses is made again there, or if it cannot be, goes
 * through a scalar on the device. So do the private scalars that outlive a piece. */
#include "core/device/schedule/split/parts.h"

#include "core/device/schedule/build.h"
#include "core/device/schedule/split/split.h"
#include "core/dialect/acc/acc.h"
#include "core/dialect/acckiln/acckiln.h"
#include "core/dialect/fir/types.h"
#include "core/pass/emit/data_clause.h"
#include "core/pass/emit/recast.h"
#include "core/pass/query/fortran.h"

bool needs_threads(const Scheduler *scheduler, Op *first, const Op *last)
{
    for (Op *op = first; op && op != last->next; op = op->next)
        for (Op *nested = op; nested; nested = op_walk_next(nested, op))
            if (loop_is_parallel(nested) || called_levels(scheduler, nested))
                return true;
    return false;
}

static bool is_written(SplitPlan *plan, Value *copy)
{
    Place place = place_of(plan->host.scheduler->context, copy);
    return construct_may_write(&plan->host, &place);
}

bool can_carry_out(SplitPlan *plan)
{
    const Op *construct = plan->host.construct;
    if (op_operands(construct, SLOT_privates).count ||
        op_operands(construct, SLOT_reductions).count)
        return false;
    FOR_EACH_OPERAND (use, op_operands(construct, SLOT_firstprivates)) {
        Value *copy = use->value, *original = acc_entry_var(copy->def);
        Place place = place_of(plan->host.scheduler->context, copy);
        Variable variable;
        bool fits_slot = place_is_scalar(&place) && original->type == copy->type &&
                         (variable_of(original, &variable)
                              ? fir_is_plain_reference(copy->type) && !variable.optional
                              : copy->type->kind == KIND_MEMREF_TYPE);
        if (!fits_slot && is_written(plan, copy))
            return false;
    }
    return true;
}

/* The parts */

static void add_part(Split *split, const Piece *piece, OpList ops)
{
    Context *context = split->context;
    bool is_parallel = needs_threads(split->scheduler, piece->first, piece->last);
    Builder builder = builder_before(context, piece->first);
    builder.origin = piece->is_nest ? piece->last : piece->first;
    Op *part = build_like(&builder, is_parallel ? OP_ACC_PARALLEL : OP_ACC_SERIAL, split->construct,
                          NO_TYPES);
    op_set_attr(part, SLOT_combined, NULL);
    builder = builder_at_end(context, build_block(&builder, op_region(part, 0), NO_TYPES), part);
    VEC_FOR_EACH (op, &ops) {
        block_insert(builder.block, NULL, *op);
        map_put(&split->part_of, *op, part);
    }
    build_op(&builder, OP_ACC_YIELD, NO_VALUES, NO_TYPES);
    VEC_PUSH(split->scheduler->arena, &split->launches,
             (Launch){part, piece->is_nest ? GANGS_FOR_NEST : GANGS_UNUSED});
}

/* Makes `copies` map the value to one of this part, if another part defines it. */
static void import(Split *split, Builder *builder, Map *copies, Value *value)
{
    Op *op = value->def;
    const Op *home = op ? map_get(&split->part_of, op) : NULL;
    if (!home || home == builder->block->region->op || map_get(copies, value))
        return;
    if (!can_remake(split->plan, op)) {
        map_put(copies, value, emit_reload(split, builder, value));
        return;
    }
    FOR_EACH_OPERAND (use, op_all_operands(op))
        import(split, builder, copies, use->value);
    map_put(&split->plan->steps, build_clone(builder, op, copies),
            map_get(&split->plan->steps, op));
}

static void import_all(Split *split, Op *part)
{
    Builder builder = builder_at_start(split->context, op_region(part, 0)->first, part);
    Map copies = {.arena = split->scheduler->arena};
    for (Op *op = builder.before; op; op = op_walk_next(op, part)) {
        FOR_EACH_OPERAND (use, op_all_operands(op)) {
            import(split, &builder, &copies, use->value);
            use_set(use, value_copy(&copies, use->value));
        }
    }
}

/* Returns whether anything is left. */
static bool sweep(Split *split, Op *part)
{
    Block *body = op_region(part, 0)->first;
    for (Op *op = body->last->prev, *previous; op; op = previous) {
        bool is_dead = can_remake(split->plan, op) || op_only_computes(op) || op_is_load(op);
        for (uint32_t i = 0; i < op->result_count; i++)
            is_dead &= !op->results[i].uses;
        previous = op->prev;
        if (is_dead)
            op_erase(op);
    }
    return body->first != body->last;
}

static Op *emit_clause_again(Split *split, Builder *builder, Op *entry, bool is_held)
{
    if (op_is(entry, OP_ACC_FIRSTPRIVATE))
        return build_clone(builder, entry, &(Map){.arena = split->scheduler->arena});
    const Attr *name = op_attr(entry, SLOT_name);
    ImplicitClause clause = {OP_ACC_PRESENT, 0, acc_entry_var(entry), name ? name->str : STR(""),
                             values_of(split->scheduler->arena, op_operands(entry, SLOT_bounds))};
    if (op_is(entry, OP_ACC_DEVICEPTR) || op_is(entry, OP_ACC_NOCREATE)) {
        clause.code = entry->info->code;
    } else if (!is_held || op_is(entry, OP_ACC_ATTACH)) {
        clause.code = OP_ACC_COPYIN;
        clause.cause = ACC_DATA_CLAUSE_COPY;
    }
    return emit_data_entry(builder, &clause, split->construct);
}

static void note_sections(Split *split)
{
    Arena *arena = split->scheduler->arena;
    VEC_FOR_EACH (clause, &split->held) {
        if (!op_operands((*clause)->def, SLOT_bounds).count)
            continue;
        void **slot = map_slot(&split->sections, acc_entry_var((*clause)->def));
        ValueList *list = *slot = *slot ? *slot : NEW(arena, ValueList);
        VEC_PUSH(arena, list, *clause);
    }
}

/* The code reaches all sections of a variable through the clause on one of them. */
static void add_other_sections(Split *split, Builder *builder, const Value *clause, ValueList *data)
{
    const ValueList *sections = map_get(&split->sections, acc_entry_var(clause->def));
    for (uint32_t i = 0; sections && i < sections->count; i++)
        if (sections->items[i] != clause)
            VEC_PUSH(
                split->scheduler->arena, data,
                op_result(emit_clause_again(split, builder, sections->items[i]->def, true), 0));
}

/* Gives the part a clause for each of the whole construct's that it uses. */
static void add_clauses(Split *split, Op *part)
{
    Arena *arena = split->scheduler->arena;
    Builder builder = builder_before(split->context, part);
    Map copies = {.arena = arena};
    ValueList data = {0}, firstprivates = {0};
    FOR_EACH_NESTED_OP (op, part) {
        FOR_EACH_OPERAND (use, op_all_operands(op)) {
            const void *how = map_get(&split->clauses, use->value);
            if (how && !map_get(&copies, use->value)) {
                Op *entry =
                    emit_clause_again(split, &builder, use->value->def, how == &split->held);
                map_put(&copies, use->value, op_result(entry, 0));
                VEC_PUSH(arena, acc_is_private_entry(entry) ? &firstprivates : &data,
                         op_result(entry, 0));
                if (how == &split->held)
                    add_other_sections(split, &builder, use->value, &data);
            }
            use_set(use, value_copy(&copies, use->value));
        }
    }
    op_set_operands(split->context, part, SLOT_data, (Values){data.items, data.count});
    op_set_operands(split->context, part, SLOT_firstprivates,
                    (Values){firstprivates.items, firstprivates.count});
    builder = builder_after(split->context, part);
    while (data.count)
        emit_data_exit(&builder, data.items[--data.count]->def);
}

/* The whole */

static void sort_clauses(Split *split)
{
    Arena *arena = split->scheduler->arena;
    Op *construct = split->construct;
    Values data = values_of(arena, op_operands(construct, SLOT_data));
    Values firstprivates = values_of(arena, op_operands(construct, SLOT_firstprivates));
    op_set_operands(split->context, construct, SLOT_data, NO_VALUES);
    op_set_operands(split->context, construct, SLOT_firstprivates, NO_VALUES);
    for (uint32_t i = 0; i < data.count; i++)
        add_split_clause(split,
                         passes_by_value(&split->plan->host, data.items[i]->def) ? &split->passed
                                                                                 : &split->held,
                         data.items[i]);
    for (uint32_t i = 0; i < firstprivates.count; i++) {
        Value *copy = firstprivates.items[i];
        if (is_written(split->plan, copy))
            move_to_filled_slot(split, copy);
        add_split_clause(split, &split->passed, copy);
    }
}

static void erase_clause(Value *result)
{
    FOR_EACH_USE (use, result)
        if (!op_has(use->op, TRAIT_ACC_EXIT))
            return;
    while (result->uses)
        op_erase(result->uses->op);
    op_erase(result->def);
}

Op *build_data_like(Builder *builder, const Op *construct, Values clauses)
{
    Op *data = build_like(builder, OP_ACC_DATA, construct, NO_TYPES);
    op_set_operands(builder->context, data, SLOT_data, clauses);
    /* It must have some clause, and may be needed for its `wait`. */
    if (!clauses.count)
        op_set_attr(
            data, SLOT_defaultAttr,
            INTERN(builder->context, .kind = KIND_ACC_DEFAULT, .value = ACC_DEFAULT_PRESENT));
    return data;
}

static void replace_with_data(Split *split)
{
    Context *context = split->context;
    Op *construct = split->construct;
    Builder builder = builder_before(context, construct);
    Op *data = build_data_like(&builder, construct, (Values){split->held.items, split->held.count});
    data->extra = dict_set(context, data->extra, ACCKILN_SERIES, attr_unit(context));
    Block *body = build_block(&builder, op_region(data, 0), NO_TYPES);
    move_block_contents(op_region(construct, 0)->first, body, NULL);
    for (uint32_t i = split->slots.count; i--;)
        emit_data_exit(&builder, split->slots.items[i]->def);
    builder = builder_at_end(context, body, construct);
    build_op(&builder, OP_ACC_TERMINATOR, NO_VALUES, NO_TYPES);
    op_erase(construct);
}

static OpList ops_of(Arena *arena, const Piece *piece)
{
    OpList ops = {0};
    for (Op *op = piece->first; op != piece->last->next; op = op->next)
        VEC_PUSH(arena, &ops, op);
    return ops;
}

Launches carry_out_split(SplitPlan *plan)
{
    Scheduler *scheduler = plan->host.scheduler;
    Map empty = {.arena = scheduler->arena};
    Split split = {.plan = plan,
                   .scheduler = scheduler,
                   .context = scheduler->context,
                   .construct = plan->host.construct,
                   .clauses = empty,
                   .sections = empty,
                   .part_of = empty,
                   .spills = empty};
    FOR_EACH_NESTED_OP (op, split.construct)
        split.is_fortran |= op_in_dialect(op, DIALECT_FIR) || op_in_dialect(op, DIALECT_HLFIR);
    VEC_FOR_EACH (op, &plan->hosted)
        run_on_host(&split, *op);
    sort_clauses(&split);
    note_sections(&split);
    VEC_FOR_EACH (piece, &plan->pieces) {
        OpList ops = ops_of(scheduler->arena, piece);
        VEC_FOR_EACH (op, &ops)
            if (is_scalar_slot(*op))
                move_to_slot(&split, op_result(*op, 0));
        add_part(&split, piece, ops);
    }
    /* From the last, so that an op is made again before its own part has changed its operands. */
    for (uint32_t i = split.launches.count; i--;)
        import_all(&split, split.launches.items[i].construct);

    Launches launches = {0};
    VEC_FOR_EACH (launch, &split.launches) {
        if (sweep(&split, launch->construct)) {
            add_clauses(&split, launch->construct);
            VEC_PUSH(scheduler->arena, &launches, *launch);
        } else {
            op_erase(launch->construct);
        }
    }
    replace_with_data(&split);
    VEC_FOR_EACH (clause, &split.passed)
        erase_clause(*clause);
    return launches;
}
