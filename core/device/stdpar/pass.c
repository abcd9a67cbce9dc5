/* Turns each DO CONCURRENT of host code into a `kernels` construct with a loop, and those inside it
 * into loops. `kernels` keeps Fortran's meaning for a scalar with no locality: the scheduler makes
 * it private only where nothing is lost. */
#include "core/device/schedule/build.h"
#include "core/device/schedule/loop_levels.h"
#include "core/device/stdpar/stdpar.h"
#include "core/dialect/acc/acc.h"
#include "core/ir/symbol.h"
#include "core/pass/emit/data_clause.h"
#include "core/pass/emit/scalar.h"
#include "core/pass/emit/scalar_recipe.h"
#include "core/pass/passes.h"
#include "core/pass/query/storage.h"
#include "core/pass/query/symbol_uses.h"

/* By the bits of fir.reduce_attr. */
static const int64_t combiners[] = {
    ACC_OPERATOR_ADD,  ACC_OPERATOR_MUL,  ACC_OPERATOR_LAND, ACC_OPERATOR_LOR,
    ACC_OPERATOR_EQV,  ACC_OPERATOR_NEQV, ACC_OPERATOR_MAX,  ACC_OPERATOR_MIN,
    ACC_OPERATOR_IAND, ACC_OPERATOR_IOR,  ACC_OPERATOR_XOR,
};

/* In the order of the text, so each comes before those inside it. */
static OpList host_concurrent_loops(Arena *arena, Op *module)
{
    OpList loops = {0};
    FOR_EACH_OP (function, op_region(module, 0)->first) {
        if (!op_is_function(function) || dict_get(function->extra, ACC_ROUTINE_INFO) ||
            dict_get(function->extra, ACC_SPECIALIZED_ROUTINE))
            continue;
        for (Op *op = function; op;) {
            if (op_is(op, OP_FIR_DO_CONCURRENT) || enters_concurrent_loop(op))
                VEC_PUSH(arena, &loops, op);
            bool is_construct = op_has(op, TRAIT_ACC_COMPUTE) || op_is(op, OP_ACC_LOOP);
            op = is_construct ? op_walk_past(op, function) : op_walk_next(op, function);
        }
    }
    return loops;
}

void warn_of_host_concurrent_loops(Pass *pass, Op *module)
{
    OpList loops = host_concurrent_loops(pass->scratch, module);
    const Op *last = NULL;
    VEC_FOR_EACH (loop, &loops) {
        /* Each index of one with branches is listed. */
        if (last &&
            (op_contains(last, *loop) || (last->location && last->location == (*loop)->location)))
            continue;
        report_at_op(pass->context, SEVERITY_WARNING, last = *loop,
                     "this DO CONCURRENT runs on the host, and does not use data that is on the "
                     "device; offload it with -stdpar or a directive");
    }
}

/* Returns what stands for the variable in the loop. */
static Value *add_reduction(Pass *pass, Map *recipes, Op *module, Op *loop, Value *variable,
                            const Attr *kind)
{
    Context *context = pass->context;
    size_t bit = kind && kind->value ? (size_t)__builtin_ctzll((uint64_t)kind->value) : SIZE_MAX;
    if (bit >= COUNT_OF(combiners) || !is_scalar_address(variable->type)) {
        loop_set_mode(context, loop, SLOT_auto_);
        Builder inside = builder_at_start(context, op_region(loop, 0)->first, loop);
        return with_own_descriptor(&inside, variable);
    }
    Builder builder = builder_before(context, loop);
    ImplicitClause clause = {OP_ACC_REDUCTION, 0, variable, variable_name(context, variable),
                             NO_VALUES};
    Op *entry = emit_data_entry(&builder, &clause, loop);
    op_set_attr(entry, SLOT_recipe, scalar_recipe(context, recipes, module, entry, combiners[bit]));
    op_append_operands(context, loop, SLOT_reductions, VALUES(op_result(entry, 0)));
    return op_result(entry, 0);
}

/* The loop gets the type of the index, to which flang converts it first thing: the scheduler knows
 * a DO variable by a plain store. */
static void add_index(Context *context, Op *loop, const Op *old, uint32_t dimension, Value *index)
{
    Op *conversion = index->uses && !index->uses->next && op_is(index->uses->op, OP_FIR_CONVERT)
                         ? index->uses->op
                         : NULL;
    Value *variable = conversion ? op_result(conversion, 0) : index;
    Builder builder = builder_before(context, loop);
    static const SlotName slots[] = {SLOT_lowerBound, SLOT_upperBound, SLOT_step};
    Value *values[COUNT_OF(slots)];
    for (size_t i = 0; i < COUNT_OF(slots); i++) {
        Value *given = op_operands(old, slots[i]).items[dimension].value;
        bool was_converted = op_is(given->def, OP_FIR_CONVERT) &&
                             given->def->operands[0].value->type == variable->type;
        values[i] = was_converted ? given->def->operands[0].value
                                  : emit_int_cast(&builder, given, variable->type, SIGNED);
    }
    Range range = {values[0], values[1], values[2], true};
    value_replace_uses(variable, loop_add_dimension(context, loop, range, variable->type));
    if (conversion)
        op_erase(conversion);
}

/* Returns the loop that has replaced it, or NULL after an error. */
static Op *convert(Pass *pass, Map *recipes, Op *module, Op *wrapper)
{
    Context *context = pass->context;
    Block *indices = op_region(wrapper, 0)->first;
    Op *old = indices->last;
    Block *old_body = op_region(old, 0)->first;
    Value **argument = old_body->args.items;

    Builder builder = builder_before(context, wrapper);
    Op *loop = build_empty_loop(&builder, SLOT_independent);
    for (uint32_t i = 0; i < op_operands(old, SLOT_lowerBound).count; i++)
        add_index(context, loop, old, i, *argument++);
    Block *body = op_region(loop, 0)->first;
    move_block_contents(indices, body, body->last);
    Op *yield = body->last, *first = old_body->first;
    while (old_body->first)
        block_insert(body, yield, old_body->first);

    builder = builder_before(context, first ? first : yield);
    Uses locals = op_operands(old, SLOT_local_vars), reduced = op_operands(old, SLOT_reduce_vars);
    for (uint32_t i = 0; i < locals.count; i++) {
        Op *recipe = symbol_resolve(context, module, op_attr(old, SLOT_local_syms)->items[i]);
        Value *copy = emit_local_copy(&builder, pass->scratch, recipe, locals.items[i].value, body);
        if (!copy)
            return NULL;
        value_replace_uses(*argument++, copy);
    }
    Attrs kinds = attr_items(op_attr(old, SLOT_reduce_attrs));
    for (uint32_t i = 0; i < reduced.count; i++)
        value_replace_uses(*argument++,
                           add_reduction(pass, recipes, module, loop, reduced.items[i].value,
                                         i < kinds.count ? kinds.items[i] : NULL));
    op_erase(wrapper);
    return loop;
}

static void put_in_kernels(Context *context, Op *loop)
{
    Builder builder = builder_after(context, loop);
    Op *kernels = build_op(&builder, OP_ACC_KERNELS, NO_VALUES, NO_TYPES);
    builder = builder_at_end(context, build_block(&builder, op_region(kernels, 0), NO_TYPES), loop);
    FOR_EACH_OPERAND (use, op_operands(loop, SLOT_reductions))
        block_insert(builder.block, NULL, use->value->def);
    block_insert(builder.block, NULL, loop);
    build_op(&builder, OP_ACC_TERMINATOR, NO_VALUES, NO_TYPES);
}

static bool run(Pass *pass, Op *module)
{
    OpList loops = host_concurrent_loops(pass->scratch, module);
    Map recipes = {.arena = pass->scratch};
    VEC_FOR_EACH (op, &loops) {
        bool is_inner = op_enclosing(*op, TRAIT_ACC_COMPUTE);
        bool has_branches = !op_is(*op, OP_FIR_DO_CONCURRENT);
        Op *loop = has_branches ? structure_concurrent_loop(pass->context, *op)
                                : convert(pass, &recipes, module, *op);
        if (!loop && !has_branches)
            return false;
        if (loop && !is_inner)
            put_in_kernels(pass->context, loop);
    }
    return true;
}

const PassInfo acc_stdpar = {
    .name = "acc-stdpar",
    .summary = "Turn each DO CONCURRENT outside compute constructs into a kernels construct",
    .scope = PASS_ON_MODULE,
    .run = run,
};
