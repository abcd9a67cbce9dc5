/* Gives each construct that has gangs a second version, which a team of OpenMP's threads runs. The
 * construct itself stays, for when the runtime forms no team: on another device, with one core, or
 * with too little work. So an offload may follow, and host fallback must. */
#include "core/device/cores/cores.h"
#include "core/device/threads/levels.h"
#include "core/ir/symbol.h"
#include "core/pass/emit/control.h"
#include "core/pass/emit/fir.h"
#include "core/pass/emit/if_clause.h"
#include "core/pass/emit/llvm.h"
#include "core/pass/emit/pointer.h"
#include "core/pass/emit/scalar.h"
#include "core/pass/emit/sink.h"
#include "core/pass/if_clause_lowering.h"
#include "core/pass/passes.h"
#include "core/pass/query/device_code.h"
#include "core/pass/query/storage.h"
#include "core/pass/query/symbol_uses.h"

/* A construct that gets a team. */
typedef struct Fork {
    Value *condition; /* of its own `if` clause */
    Value *team;
    Op *parallel;
} Fork;

/* Which constructs */

/* All threads go to one dimension of gangs: the outermost that is used. -1 if there is none. */
static int dimension_for_threads(Context *context, const Op *construct)
{
    Levels levels = 0;
    FOR_EACH_NESTED_OP (op, construct)
        levels |= op_is(op, OP_ACC_LOOP) ? loop_levels(op) : call_levels(context, op);
    Uses sizes = op_operands(construct, SLOT_num_gangs);
    int dimension = sizes.count ? (int)sizes.count - 1 : 0;
    for (int64_t size; dimension >= 0; dimension--)
        if (levels & ON_GANG << dimension &&
            !(sizes.count && constant_int(sizes.items[dimension].value, &size) && size <= 1))
            break;
    return dimension;
}

/* confine_sections cannot give threads their copies of these in all cases. */
static bool has_awkward_section(Arena *scratch, const Op *op)
{
    Map named = {.arena = scratch};
    FOR_EACH_OPERAND (use, op_all_operands(op)) {
        Op *entry = use->value->def;
        if (!acc_is_private_entry(entry) || !op_operands(entry, SLOT_bounds).count)
            continue;
        if (selected_component(acc_entry_var(entry)->def) || map_get(&named, acc_entry_var(entry)))
            return true;
        map_put(&named, acc_entry_var(entry), entry);
    }
    return false;
}

static bool reallocates_in_each_gang(Context *context, const Op *construct, const Op *op)
{
    if (!op_is(op, OP_HLFIR_ASSIGN) || !op_attr(op, SLOT_realloc))
        return false;
    for (const Op *outer = op; outer != construct; outer = op_parent(outer))
        if (op_is(outer, OP_ACC_LOOP) && loop_levels(outer) & ON_ANY_GANG)
            return false;
    return place_of(context, op_operand(op, SLOT_lhs)).origin != ORIGIN_COPY;
}

/* Why a construct with gangs must have only one, or NULL. */
static const char *obstacle(const Pass *pass, Op *construct)
{
    Context *context = pass->context;
    for (Op *op = construct; op; op = op_walk_next(op, construct)) {
        if (reallocates_in_each_gang(context, construct, op))
            return "each gang might reallocate the same array";
        if (calls_bound_gang_routine(context, op))
            return "it calls a gang routine that has a bind clause";
        if (op_is_acc(op) && has_awkward_section(pass->scratch, op))
            return "it has copies of a section of a component, or of two sections of an array";
    }
    return NULL;
}

/* The team */

static bool may_reduce(Context *context, Op *construct)
{
    for (Op *op = construct; op; op = op_walk_next(op, construct))
        if (op_operands(op, SLOT_reductions).count || call_levels(context, op) & ON_ANY_GANG)
            return true;
    return false;
}

/* Null if the construct is to run as it is. A small one makes no call. */
static Value *emit_team(Cores *cores, Op *construct, int dimension)
{
    Context *context = cores->pass->context;
    Builder builder = builder_before(context, construct);
    Value *team = build_value(&builder, OP_LLVM_MLIR_ZERO, NO_VALUES, llvm_pointer(context));
    Value *condition = op_operand(construct, SLOT_if_cond);
    Op *is_asked = condition ? if_begin(&builder, condition, (Values){&team, 1}) : NULL;
    Value *work = emit_work(cores, &builder, construct);
    const Op *least = symbol_find(context, cores->offload.module, attr_string(context, LEAST_WORK));
    Value *gains =
        emit_compare(&builder, ARITH_CMPI_PREDICATE_SGE, work,
                     emit_load(&builder, emit_llvm_address(&builder, least), work->type));
    Op *is_large = if_begin(&builder, gains, (Values){&team, 1});
    Values place = emit_place(&cores->offload, &builder);
    Uses sizes = op_operands(construct, SLOT_num_gangs);
    Value *most = sizes.count ? sizes.items[dimension].value : emit_word(&builder, INT32_MAX);
    team = emit_runtime_call(&builder, "acckiln_form_team",
                             VALUES(place.items[0], place.items[1], work,
                                    emit_word(&builder, dimension), most,
                                    emit_word(&builder, may_reduce(context, construct))),
                             team->type);
    if_end(&builder, is_large, (Values){&team, 1});
    if (is_asked)
        if_end(&builder, is_asked, (Values){&team, 1});
    return team;
}

/* The core does not know the omp dialect, and builds these two ops as it would read them. */
static Op *build_omp(Builder *builder, Str name, Values operands, uint32_t regions)
{
    OpDraft draft = op_draft(OP_UNKNOWN);
    draft.info = op_info_foreign(builder->context, name);
    draft.region_count = regions;
    draft_operands(&draft, SLOT_inputs, operands);
    return build_draft(builder, &draft);
}

static Op *build_parallel(Builder *builder, Value *threads)
{
    static const int64_t only_num_threads[] = {0, 0, 0, 1, 0, 0};
    Context *context = builder->context;
    Op *parallel = build_omp(builder, STR("omp.parallel"), VALUES(threads), 1);
    Attr *segments = attr_dense_array(context, context->types[TYPE_I32], only_num_threads,
                                      COUNT_OF(only_num_threads));
    op_set_attr(parallel, SLOT_properties,
                dict_set(context, NULL, STR("operandSegmentSizes"), segments));
    build_block(builder, op_region(parallel, 0), NO_TYPES);
    return parallel;
}

/* Adds the ops that are yet to be lowered to `chosen`. */
static bool add_team_version(Cores *cores, Op *construct, Fork *fork, Map *chosen)
{
    Context *context = cores->pass->context;
    Op *branch = expand_if_clause(context, cores->pass->scratch, construct);
    Builder outside = builder_at_end(context, NULL, construct);
    outside.block = build_block(&outside, op_region(branch, 1), NO_TYPES);
    Value *team = fork->team;
    Op *parallel = fork->parallel =
        build_parallel(&outside, emit_load(&outside, team, context->types[TYPE_I32]));
    emit_runtime_call(&outside, "acckiln_end_team", VALUES(team), NULL);
    build_op(&outside, OP_SCF_YIELD, NO_VALUES, NO_TYPES);

    Builder inside = builder_at_end(context, op_region(parallel, 0)->first, construct);
    emit_runtime_call(&inside, "acckiln_join_team", VALUES(team), NULL);
    copy_for_host(cores->pass, &inside, construct, chosen);
    emit_runtime_call(&inside, "acckiln_leave_team", NO_VALUES, NULL);
    build_omp(&inside, STR("omp.terminator"), NO_VALUES, 0);
    if (fork->condition) {
        op_set_operands(context, construct, SLOT_if_cond, VALUES(fork->condition));
        /* Or the clauses' bounds could not follow that condition later. */
        sink_into_branch(context, cores->pass->scratch, branch);
    }
    if (!prepare_gang_code(cores, parallel))
        return false;
    /* A section may have become an element, with a new clause. */
    FOR_EACH_OP (op, inside.block)
        if (op_has(op, TRAIT_ACC_ENTRY))
            map_put(chosen, op, op);
    return true;
}

static bool is_parallel(const Op *op)
{
    return op_is(op, OP_ACC_PARALLEL);
}

static bool lower_function(Cores *cores, Op *function)
{
    Context *context = cores->pass->context;
    Arena *scratch = cores->pass->scratch;
    OpList constructs = outer_compute_constructs(scratch, function);
    Map forks = {.arena = scratch}, chosen = forks;
    VEC_FOR_EACH (at, &constructs) {
        Op *construct = *at;
        int dimension = is_parallel(construct) ? dimension_for_threads(context, construct) : -1;
        const char *reason =
            dimension < 0 ? "it has no work for gangs" : obstacle(cores->pass, construct);
        report_at_op(context, SEVERITY_REMARK, construct, "multicore: %s%s",
                     reason ? "one thread, because " : "each gang is a thread",
                     reason ? reason : "");
        if (reason)
            continue;
        Fork *fork = NEW(scratch, Fork);
        fork->condition = op_operand(construct, SLOT_if_cond);
        fork->team = emit_team(cores, construct, dimension);
        Builder builder = builder_before(context, construct);
        Value *address =
            build_value(&builder, OP_LLVM_PTRTOINT, VALUES(fork->team), context->types[TYPE_I64]);
        op_set_operands(context, construct, SLOT_if_cond,
                        VALUES(emit_compare(&builder, ARITH_CMPI_PREDICATE_EQ, address,
                                            emit_word(&builder, 0))));
        map_put(&forks, construct, fork);
    }
    if (!forks.count)
        return true;
    constructs = find_if_clauses(scratch, function, is_parallel);
    OpList teams = {0};
    bool succeeded = true;
    VEC_FOR_EACH (construct, &constructs) {
        Fork *fork = map_get(&forks, *construct);
        if (!fork)
            continue;
        succeeded &= add_team_version(cores, *construct, fork, &chosen);
        VEC_PUSH(scratch, &teams, fork->parallel);
    }
    if (!succeeded || !acc_fall_back_in_threads(cores->pass, function, &chosen, &cores->hooks))
        return false;
    VEC_FOR_EACH (team, &teams)
        simplify_strides(context, scratch, *team);
    return true;
}

/* Host fallback drops `set device_type`, which the runtime must hear of. */
static void keep_device_choice(Context *context, Op *set)
{
    if (op_attr_value(set, SLOT_device_type) != ACC_DEVICE_TYPE_MULTICORE)
        return;
    Builder builder = builder_before(context, set);
    Value *condition = op_operand(set, SLOT_if_cond);
    Op *branch = condition ? if_begin(&builder, condition, NO_VALUES) : NULL;
    emit_runtime_call(&builder, "acckiln_use_cores", NO_VALUES, NULL);
    if (branch)
        if_end(&builder, branch, NO_VALUES);
}

static bool run(Pass *pass, Op *module)
{
    Context *context = pass->context;
    if (uses_cores(context, module))
        return true;
    Map empty = {.arena = pass->scratch};
    Cores cores = {.hooks = gang_hooks(),
                   .pass = pass,
                   .offload = offload_of(context, pass->scratch, module),
                   .own_reductions = empty,
                   .costs = empty};
    bool succeeded = true;
    OpList functions = host_functions(&cores.offload);
    Op *least = emit_llvm_global(context, module, attr_string(context, LEAST_WORK),
                                 context->types[TYPE_I64], OP_LLVM_MLIR_ZERO, module);
    *op_region(least, 0) = (Region){.op = least};
    Builder constructor = add_constructor(&cores.offload);
    emit_runtime_call(&constructor, "acckiln_offer_cores", NO_VALUES, NULL);
    VEC_FOR_EACH (function, &functions) {
        FOR_EACH_NESTED_OP (op, *function)
            if (op_is(op, OP_ACC_SET))
                keep_device_choice(context, op);
        succeeded &= lower_function(&cores, *function);
    }
    return lower_gang_routines(&cores) && succeeded;
}

const PassInfo acc_lower_to_openmp = {
    .name = PASS_LOWER_TO_OPENMP,
    .summary = "Give each compute construct a version whose gangs are threads on the host's cores",
    .scope = PASS_ON_MODULE,
    .run = run,
    .needs = "acc-schedule-loops",
};
