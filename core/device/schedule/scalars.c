#include "core/device/schedule/scalars.h"

#include "core/device/parts.h"
#include "core/device/schedule/analysis/dependence.h"
#include "core/device/schedule/build.h"
#include "core/dialect/acc/acc.h"
#include "core/pass/emit/control.h"
#include "core/pass/emit/data_clause.h"
#include "core/pass/emit/fir.h"
#include "core/pass/emit/pointer.h"
#include "core/pass/emit/recast.h"
#include "core/pass/emit/scalar.h"
#include "core/pass/emit/scalar_recipe.h"
#include "core/pass/flow/accumulation.h"
#include "core/pass/query/fortran.h"

enum {
    MOST_ALIAS_SEARCHES = 64,
    MOST_REMARK_BYTES = 400,
};

/* Planning */

bool is_read_later(Scheduler *scheduler, const Place *variable, const Op *loop)
{
    Op *owner = map_get(&scheduler->copy_owners, variable->root);
    if (!owner)
        return is_live_after(&scheduler->flow, variable, loop);
    ScalarFlow *flow = map_get(&scheduler->owner_flows, owner);
    if (!flow) {
        Analysis analysis = lasting_analysis(scheduler);
        flow = NEW(scheduler->arena, ScalarFlow);
        *flow = scalar_flow_of(&analysis, owner);
        map_put(&scheduler->owner_flows, owner, flow);
    }
    return is_live_after(flow, variable, loop);
}

static bool is_true_reduction(Context *context, Op *entry)
{
    return op_is(entry, OP_ACC_REDUCTION) &&
           !recipe_keeps_changes(acc_entry_recipe(context, entry));
}

bool is_private_outside(Context *context, const Op *root, const Place *place)
{
    if (place->origin == ORIGIN_COPY)
        return !is_true_reduction(context, place->variable->def);
    return place->origin == ORIGIN_LOCAL && !place_has_part(place, PART_POINTED) &&
           op_contains(root, place->variable->def);
}

/* Calls `visit` for each use in the loop of a value from outside that names a planned variable. */
static void visit_names(const LoopView *view, const ScalarPlans *plans,
                        void (*visit)(ScalarPlan *plan, Use *use))
{
    FOR_EACH_NESTED_OP (op, view->loop) {
        FOR_EACH_OPERAND (use, op_all_operands(op)) {
            if (!is_address_type(use->value->type) || is_defined_inside(view, use->value))
                continue;
            Place place = place_of(view->analysis->context, use->value);
            ScalarPlan *plan = map_get(&plans->by_root, place.root);
            if (plan)
                visit(plan, use);
        }
    }
}

static void note_name(ScalarPlan *plan, Use *use)
{
    plan->has_several_types |= use->value->type != plan->scalar->place.variable->type;
    if (!plan->original || !acc_is_private_entry(use->op))
        plan->original = use->value;
}

static bool has_other_names(const LoopView *view, const Place *variable, bool ignores_calls,
                            int *searches)
{
    if (!place_has_aliases(variable))
        return false;
    if (++*searches > MOST_ALIAS_SEARCHES)
        return true;
    VEC_FOR_EACH (access, &view->effects.accesses)
        if (access->place.root != variable->root &&
            !(ignores_calls && op_is(access->op, OP_FIR_CALL)) &&
            places_may_overlap(&access->place, variable))
            return true;
    return false;
}

static bool can_copy(const LoopView *view, const ScalarPlan *plan)
{
    const Scalar *scalar = plan->scalar;
    const Op *declare = scalar->place.declare;
    VEC_FOR_EACH (access, &scalar->uses)
        if (is_defined_inside(view, access->place.variable))
            return false;
    return plan->original && !plan->has_several_types && !scalar->is_aliased &&
           !scalar->is_atomic &&
           !(declare && op_attr_value(declare, SLOT_fortran_attrs) & FIR_VAR_ATTRS_OPTIONAL);
}

static bool is_flag(LoopView *view, const Scalar *scalar)
{
    const Symbol *first = NULL;
    VEC_FOR_EACH (access, &scalar->uses) {
        Value *stored = stored_scalar(access->op);
        const Symbol *symbol = stored ? symbol_of(view, stored) : NULL;
        if (!symbol || symbol->varies || (first && symbol != first))
            return false;
        first = symbol;
    }
    return true;
}

static bool is_plain_control(const Op *op)
{
    return op_is(op, OP_FIR_IF) || op_is(op, OP_SCF_IF) || op_is(op, OP_ACC_LOOP) ||
           op_is(op, OP_FIR_DO_LOOP) || op_is(op, OP_SCF_FOR);
}

/* Whether all iterations of the loop run the op, or none does. */
static bool runs_uniformly(LoopView *view, const Op *op)
{
    for (const Op *parent = op_parent(op); !op->block->prev; op = parent, parent = op_parent(op)) {
        if (parent == view->loop)
            return true;
        if (!is_plain_control(parent) || (op_is(parent, OP_ACC_LOOP) && !parent->operand_count))
            return false;
        uint32_t control = op_is(parent, OP_ACC_LOOP) ? 3 * op_operands(parent, SLOT_lower).count
                                                      : parent->operand_count;
        for (uint32_t i = 0; i < control; i++)
            if (symbol_of(view, parent->operands[i].value)->varies)
                return false;
    }
    return false;
}

/* Whether the last iteration defines the variable if any writes it. */
static bool last_iteration_decides(LoopView *view, const Scalar *scalar)
{
    for (uint32_t i = 1; !scalar->current->op && i < scalar->writes.count; i++)
        if (!runs_uniformly(view, covering_op(scalar->writes.items[i])))
            return false;
    return true;
}

static bool can_write_back(const Scalar *scalar)
{
    VEC_FOR_EACH (access, &scalar->uses)
        if (access->writes && !is_plain_control(op_parent(access->op)))
            return false;
    return true;
}

/* The `copy` that `kernels` gives a scalar with no clause does not ask for it to be shared. */
static bool is_shared_by_default(Value *variable)
{
    for (int step = 0; step < MAX_NESTING && op_is_declare(variable->def); step++)
        variable = variable->def->operands[0].value;
    return op_is(variable->def, OP_ACC_COPYIN) && op_attr_value(variable->def, SLOT_implicit);
}

static bool is_read_in_loop(const Scalar *scalar)
{
    VEC_FOR_EACH (access, &scalar->uses)
        if (access->reads)
            return true;
    return false;
}

static Treatment choose_treatment(Scheduler *scheduler, LoopView *view, ScalarPlan *plan,
                                  bool is_asserted)
{
    const Scalar *scalar = plan->scalar;
    bool is_needed = is_read_later(scheduler, &scalar->place, view->loop);
    plan->combiner = reduction_operator(view->analysis, scalar);
    if (!is_needed && (plan->combiner || !scalar->is_exposed))
        return TREAT_AS_DEAD;
    if (plan->combiner)
        return TREAT_AS_SUM;
    if (is_flag(view, scalar))
        return TREAT_AS_FLAG;
    if (!can_write_back(scalar))
        return TREAT_AS_MEMORY;
    if (!scalar->is_exposed && last_iteration_decides(view, scalar))
        return TREAT_AS_LAST;
    return is_asserted && is_read_in_loop(scalar) && is_shared_by_default(plan->original)
               ? TREAT_AS_CHANGED
               : TREAT_AS_MEMORY;
}

/* A private scalar of the code around the loop, if independent iterations assign it, is nearly
 * always a temporary, whatever the analysis can show. And each gang has one of its own, for which
 * its own last iteration counts. */
static Treatment treatment_among_threads(Scheduler *scheduler, const Op *root, const Op *loop,
                                         const ScalarPlan *plan, bool is_asserted)
{
    const Place *place = &plan->scalar->place;
    Levels named = loop_levels(loop);
    bool is_gangs_last =
        plan->treatment == TREAT_AS_LAST && named & ON_ANY_GANG && !op_is(root, OP_ACC_KERNELS);
    if (!is_private_outside(scheduler->context, root, place)) {
        bool is_callers = place->origin == ORIGIN_DUMMY || place->origin == ORIGIN_ARGUMENT;
        return is_gangs_last && is_callers && !op_has(root, TRAIT_ACC_COMPUTE) ? TREAT_AS_EACH
                                                                               : plan->treatment;
    }
    bool would_race = plan->treatment == TREAT_AS_MEMORY && is_asserted && plan->original &&
                      !plan->has_several_types && !plan->scalar->is_atomic &&
                      (named ? named & ~ON_ANY_GANG : !plan->is_pointed_at);
    if (!would_race && !is_gangs_last)
        return plan->treatment;
    return is_read_later(scheduler, place, loop) ? TREAT_AS_KEPT : TREAT_AS_OWN;
}

/* LLVM does not vectorize a loop that tests for its last iteration, and a core's thread can write
 * its copy back afterwards. That takes a loop whose iterations all go to one run of it. */
static bool can_write_back_after(const Scheduler *scheduler, const Op *root, const Op *loop,
                                 const Place *place)
{
    if (!scheduler->is_for_cores || !op_is(root, OP_ACC_KERNELS) ||
        op_operands(loop, SLOT_tile_values).count)
        return false;
    for (const Op *outer = op_parent(loop); outer != root; outer = op_parent(outer))
        if (loop_is_parallel(outer))
            return map_get(&scheduler->copy_owners, place->root) == outer;
    return true;
}

ScalarPlans plan_scalars(Scheduler *scheduler, const Op *root, LoopView *view, bool is_asserted)
{
    Arena *arena = view->analysis->arena;
    ScalarPlans plans = {.by_root = {.arena = arena}};
    Map named = {.arena = arena};
    FOR_EACH_OPERAND (use, op_all_operands(view->loop))
        if (acc_is_private_entry(use->value->def))
            map_put(&named, place_of(scheduler->context, acc_entry_var(use->value->def)).root, use);
    VEC_FOR_EACH (scalar, &view->flow.list) {
        const Place *place = &(*scalar)->place;
        if ((*scalar)->writes.count == 1 || is_iteration_private(view, place) ||
            map_get(&named, place->root))
            continue;
        ScalarPlan *plan = NEW(arena, ScalarPlan);
        plan->scalar = *scalar;
        VEC_PUSH(arena, &plans.list, plan);
        map_put(&plans.by_root, place->root, plan);
    }
    if (plans.list.count)
        visit_names(view, &plans, note_name);
    int searches = 0;
    VEC_FOR_EACH (plan, &plans.list) {
        /* A callee might use a module's scalar, but not one that independent iterations work in. */
        const Scalar *scalar = (*plan)->scalar;
        (*plan)->is_pointed_at = place_is_target(&scalar->place) &&
                                 has_other_names(view, &scalar->place, false, &searches);
        if (can_copy(view, *plan) &&
            !has_other_names(view, &scalar->place,
                             is_asserted && is_shared_by_default((*plan)->original) &&
                                 is_read_in_loop(scalar),
                             &searches))
            (*plan)->treatment = choose_treatment(scheduler, view, *plan, is_asserted);
        (*plan)->treatment =
            treatment_among_threads(scheduler, root, view->loop, *plan, is_asserted);
        if ((*plan)->treatment == TREAT_AS_LAST &&
            can_write_back_after(scheduler, root, view->loop, &scalar->place))
            (*plan)->treatment = TREAT_AS_FINAL;
    }
    return plans;
}

/* Applying */

static void use_copy(ScalarPlan *plan, Use *use)
{
    if (plan->copy)
        use_set(use, plan->copy);
}

static OpCode clause_code(Treatment treatment)
{
    if (treatment == TREAT_AS_SUM || treatment == TREAT_AS_KEPT || treatment == TREAT_AS_FINAL)
        return OP_ACC_REDUCTION;
    return treatment == TREAT_AS_OWN ? OP_ACC_FIRSTPRIVATE : OP_ACC_PRIVATE;
}

static void add_clause(Scheduler *scheduler, Op *loop, ScalarPlan *plan)
{
    Context *context = scheduler->context;
    Builder builder = builder_before(context, loop);
    bool reduces = plan->treatment == TREAT_AS_SUM;
    Str name = place_root_name(context, &plan->scalar->place);
    /* In a loop, the value that a clause names stands for the copy. One that is written back needs
     * the original too, so its clause names it by another value. */
    Value *named = plan->original;
    if (plan->treatment >= TREAT_AS_EACH)
        named =
            build_value(&builder, acc_is_mappable(named->type) ? OP_FIR_CONVERT : OP_MEMREF_CAST,
                        VALUES(named), named->type);
    Op *entry = emit_data_entry(
        &builder, &(ImplicitClause){clause_code(plan->treatment), 0, named, name, NO_VALUES}, loop);
    op_set_attr(entry, SLOT_recipe,
                scalar_recipe(context, &scheduler->recipes, scheduler->module, entry,
                              reduces ? plan->combiner : ACC_OPERATOR_NONE));
    plan->copy = op_result(entry, 0);
    map_put(&scheduler->copy_owners, plan->copy, loop);
}

static bool is_firstprivate_by_default(const Place *variable)
{
    const Op *entry = variable->variable->def;
    return op_is(entry, OP_ACC_FIRSTPRIVATE) && op_attr_value(entry, SLOT_implicit);
}

/* Other compilers bring such a sum out of a `parallel` construct. OpenACC does not. */
static bool is_lost_sum(const ScalarPlan *plan)
{
    return plan->combiner && plan->treatment == TREAT_AS_DEAD &&
           is_firstprivate_by_default(&plan->scalar->place);
}

static void note_clause(Scheduler *scheduler, LoopNote *note, const ScalarPlan *plan)
{
    Str name = place_root_name(scheduler->context, &plan->scalar->place);
    const char *before = note->clauses ? note->clauses : "", *sign = operator_text(plan->combiner);
    if (!name.size || strlen(before) > MOST_REMARK_BYTES)
        return;
    if (plan->treatment == TREAT_AS_SUM)
        note->clauses = arena_format(scheduler->arena, "%s; implicit reduction(%s:%.*s)", before,
                                     sign, STR_ARGS(name))
                            .data;
    else if (is_lost_sum(plan))
        note->clauses =
            arena_format(scheduler->arena, "%s; without reduction(%s:%.*s) its result is lost",
                         before, sign, STR_ARGS(name))
                .data;
}

/* Builds the test at the start of the loop's body. */
static Value *emit_is_last(Context *context, Op *loop)
{
    Block *body = op_region(loop, 0)->first;
    Builder outside = builder_before(context, loop), inside = builder_at_start(context, body, loop);
    Value *is_last = NULL;
    for (uint32_t i = 0; i < body->args.count; i++) {
        Range range = loop_range(loop, i);
        Value *variable = block_arg(body, i);
        Value *trips = emit_offset(&outside, emit_trip_count(&outside, range), -1);
        Value *ends = emit_compare(&inside, ARITH_CMPI_PREDICATE_EQ, variable,
                                   emit_value_after(&outside, range, trips, variable->type));
        is_last = is_last ? emit_binary(&inside, OP_ARITH_ANDI, is_last, ends) : ends;
    }
    return is_last;
}

/* Writes back if the copy differs from `start`, or else if `is_last` holds. Both may be NULL. */
static void write_back(Context *context, const ScalarPlan *plan, Block *block, Value *is_last,
                       Value *start)
{
    Builder builder = builder_before(context, block->last);
    Value *value = emit_load(&builder, plan->copy, plan->copy->type->type);
    Value *condition =
        start && has_parts(start->type) ? emit_differs(&builder, value, start) : is_last;
    Op *branch = condition ? if_begin(&builder, condition, NO_VALUES) : NULL;
    emit_store(&builder, value, plan->original);
    if (branch)
        if_end(&builder, branch, NO_VALUES);
}

static void keep_result(Scheduler *scheduler, const LoopView *view, const ScalarPlan *plan,
                        Value *is_last)
{
    Context *context = scheduler->context;
    Block *body = op_region(view->loop, 0)->first;
    Value *start = NULL;
    if (plan->treatment == TREAT_AS_CHANGED) {
        Builder builder = builder_at_start(context, body, view->loop);
        start = emit_load(&builder, plan->original, plan->copy->type->type);
        emit_store(&builder, start, plan->copy);
    }
    Map done = {.arena = view->analysis->arena};
    for (uint32_t i = 1; i < plan->scalar->writes.count; i++) {
        Block *block = covering_op(plan->scalar->writes.items[i])->block;
        if (!map_get(&done, block))
            write_back(context, plan, block, is_last, start);
        map_put(&done, block, block);
    }
}

void apply_scalar_plans(Scheduler *scheduler, LoopView *view, const ScalarPlans *plans)
{
    Op *loop = view->loop;
    static const struct {
        OpCode code;
        SlotName slot;
    } kinds[] = {{OP_ACC_PRIVATE, SLOT_privates},
                 {OP_ACC_FIRSTPRIVATE, SLOT_firstprivates},
                 {OP_ACC_REDUCTION, SLOT_reductions}};
    bool has_clauses = false;
    VEC_FOR_EACH (plan, &plans->list) {
        if ((*plan)->treatment < TREAT_AS_SUM)
            continue;
        add_clause(scheduler, loop, *plan);
        note_clause(scheduler, loop_note(scheduler, loop), *plan);
        has_clauses = true;
    }
    if (!has_clauses)
        return;
    visit_names(view, plans, use_copy);
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        ValueList copies = {0};
        VEC_FOR_EACH (plan, &plans->list)
            if ((*plan)->copy && op_is((*plan)->copy->def, kinds[i].code))
                VEC_PUSH(view->analysis->arena, &copies, (*plan)->copy);
        op_append_operands(scheduler->context, loop, kinds[i].slot,
                           (Values){copies.items, copies.count});
    }
    Value *is_last = NULL;
    VEC_FOR_EACH (plan, &plans->list) {
        bool only_last = (*plan)->treatment == TREAT_AS_LAST;
        if (only_last && !is_last)
            is_last = emit_is_last(scheduler->context, loop);
        if ((*plan)->treatment >= TREAT_AS_EACH)
            keep_result(scheduler, view, *plan, only_last ? is_last : NULL);
    }
}

/* Reductions around a loop */

typedef struct Reduced {
    Op *entry; /* the innermost */
    bool is_changed, is_atomic, names_original;
} Reduced;

/* flang's code names a reduced variable by a clause's result, or by the original. */
static const void *reduced_root(Context *context, Place place)
{
    for (int step = 0; step < MAX_NESTING && place.origin == ORIGIN_COPY &&
                       is_true_reduction(context, place.variable->def);
         step++)
        place = place_of(context, acc_entry_var(place.variable->def));
    return place.root;
}

static const void *clause_root(Context *context, const Op *entry)
{
    return reduced_root(context, place_of(context, acc_entry_var(entry)));
}

static Value *emit_inner_reduction(Builder *builder, const Reduced *reduced)
{
    Value *outer = op_result(reduced->entry, 0);
    Op *entry = build_like(builder, OP_ACC_REDUCTION, reduced->entry, TYPES(outer->type));
    op_set_attr(entry, SLOT_implicit, attr_bool(builder->context, true));
    if (!reduced->names_original && acc_entry_var(entry)->type == outer->type)
        use_set(&entry->operands[0], outer);
    return op_result(entry, 0);
}

static bool is_inside_reduction(const Op *root, const Op *op)
{
    while (op != root) {
        op = op_parent(op);
        if (op_operands(op, SLOT_reductions).count)
            return true;
    }
    return false;
}

void inherit_reductions(Scheduler *scheduler, const Op *root, Op *loop)
{
    if (!is_inside_reduction(root, loop))
        return;
    Context *context = scheduler->context;
    Analysis analysis = begin_analysis(scheduler);
    Map by_root = {.arena = analysis.arena};
    VEC(Reduced *) all = {0};
    for (const Op *around = loop, *last = NULL; last != root;
         last = around, around = op_parent(around)) {
        FOR_EACH_OPERAND (use, op_all_operands(around)) {
            Op *entry = use->value->def;
            if (!acc_is_private_entry(entry) || map_get(&by_root, clause_root(context, entry)))
                continue;
            Reduced *reduced =
                arena_copy(analysis.arena, &(Reduced){.entry = entry}, sizeof *reduced);
            map_put(&by_root, clause_root(context, entry), reduced);
            if (around != loop && is_true_reduction(context, entry))
                VEC_PUSH(analysis.arena, &all, reduced);
        }
    }
    Effects effects = effects_of(&analysis, loop, false);
    VEC_FOR_EACH (access, &effects.accesses) {
        const void *variable = reduced_root(context, access->place);
        Reduced *reduced = map_get(&by_root, variable);
        if (!reduced)
            continue;
        reduced->is_changed |= access->writes;
        reduced->is_atomic |= access->atomic;
        reduced->names_original |= variable == access->place.root;
    }
    Builder builder = builder_before(context, loop);
    ValueList added = {0};
    VEC_FOR_EACH (reduced, &all)
        if ((*reduced)->is_changed && !(*reduced)->is_atomic)
            VEC_PUSH(analysis.arena, &added, emit_inner_reduction(&builder, *reduced));
    op_append_operands(context, loop, SLOT_reductions, (Values){added.items, added.count});
}
