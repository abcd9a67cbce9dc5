/* Makes the type-bound calls of device code direct, for the types that this file knows:
 *
 *   if (the object's type is circle) call circle_area(object)
 *   else if (it is square or cube) call square_area(object)
 *   else call object%area()
 *
 * Later passes then see ordinary calls, which can be inlined. The result is right on the host too.
 * What is left is for types of other files, and acc-legalize-device has it looked up. */
#include "core/dialect/acc/acc.h"
#include "core/ir/symbol.h"
#include "core/pass/emit/bound_calls.h"
#include "core/pass/emit/fir.h"
#include "core/pass/emit/scalar.h"
#include "core/pass/passes.h"
#include "core/pass/query/bindings.h"
#include "core/pass/query/device_code.h"

#define RESOLVED STR("acckiln.resolved")

enum {
    MOST_DIRECT_CALLS = 32 /* each nests in the one before */
};

static Value *emit_is_type(Builder *builder, Value *actual, Type *type)
{
    Value *wanted = emit_type_address(builder, type);
    return emit_compare(builder, ARITH_CMPI_PREDICATE_EQ, actual, wanted);
}

/* Only the passed object may differ in type. */
static bool can_call(const Op *dispatch, const Op *function)
{
    const Type *type = op_attr(function, SLOT_function_type);
    Uses arguments = op_operands(dispatch, SLOT_args);
    Types inputs = function_inputs(type), results = function_results(type);
    bool fits = inputs.count == arguments.count && results.count == dispatch->result_count;
    for (uint32_t i = 0; fits && i < inputs.count; i++)
        fits = inputs.items[i] == arguments.items[i].value->type ||
               (op_attr(dispatch, SLOT_pass_arg_pos) &&
                op_attr_value(dispatch, SLOT_pass_arg_pos) == i);
    for (uint32_t i = 0; fits && i < results.count; i++)
        fits = results.items[i] == dispatch->results[i].type;
    return fits;
}

static Op *emit_direct_call(Builder *builder, Arena *scratch, const Op *dispatch, Op *function)
{
    Types inputs = function_inputs(op_attr(function, SLOT_function_type));
    Values arguments = values_of(scratch, op_operands(dispatch, SLOT_args));
    for (uint32_t i = 0; i < inputs.count; i++)
        arguments.items[i] = emit_convert(builder, arguments.items[i], inputs.items[i]);
    Op *call = emit_call_for(builder, scratch, dispatch, arguments);
    op_set_attr(call, SLOT_callee, attr_symbol(builder->context, symbol_name(function)));
    return call;
}

/* A result that is an array, a record or a descriptor must be saved next to its call. */
static Op *result_saver(Op *dispatch)
{
    const Use *use = dispatch->result_count ? dispatch->results[0].uses : NULL;
    return use && !use->next && op_is(use->op, OP_FIR_SAVE_RESULT) && use->op == dispatch->next
               ? use->op
               : NULL;
}

static void guard_with_call(Pass *pass, Op *dispatch, Value *condition, Op *function)
{
    Builder builder = builder_before(pass->context, dispatch);
    Op *saver = result_saver(dispatch);
    bool yields = !saver && dispatch->result_count;
    Op *branch = build_op(&builder, OP_FIR_IF, VALUES(condition),
                          yields ? result_types_of(pass->scratch, dispatch) : NO_TYPES);
    if (yields)
        value_replace_uses(op_result(dispatch, 0), op_result(branch, 0));

    builder = builder_at_end(pass->context, build_block(&builder, op_region(branch, 0), NO_TYPES),
                             dispatch);
    Op *call = emit_direct_call(&builder, pass->scratch, dispatch, function);
    if (saver)
        use_set(build_clone(&builder, saver, &(Map){.arena = pass->scratch})->operands,
                op_result(call, 0));
    build_op(&builder, OP_FIR_RESULT, yields ? VALUES(op_result(call, 0)) : NO_VALUES, NO_TYPES);

    builder.block = build_block(&builder, op_region(branch, 1), NO_TYPES);
    block_insert(builder.block, NULL, dispatch);
    if (saver)
        block_insert(builder.block, NULL, saver);
    build_op(&builder, OP_FIR_RESULT, yields ? VALUES(op_result(dispatch, 0)) : NO_VALUES,
             NO_TYPES);
}

static void resolve(Pass *pass, const Bindings *bindings, Op *dispatch)
{
    dispatch->extra = dict_set(pass->context, dispatch->extra, RESOLVED, attr_unit(pass->context));
    BoundProcedures known = device_bindings(bindings, dispatch);
    if (!known.count || dispatch->result_count > 1)
        return;
    Builder builder = builder_before(pass->context, dispatch);
    Value *type = emit_dynamic_type(&builder, op_operand(dispatch, SLOT_object));
    Map conditions = {.arena = pass->scratch};
    OpList functions = {0};
    VEC_FOR_EACH (bound, &known) {
        if (!can_call(dispatch, bound->function))
            continue;
        Value *matches = emit_is_type(&builder, type, bound->type);
        Value *earlier = map_get(&conditions, bound->function);
        if (!earlier)
            VEC_PUSH(pass->scratch, &functions, bound->function);
        map_put(&conditions, bound->function,
                earlier ? emit_binary(&builder, OP_ARITH_ORI, earlier, matches) : matches);
    }
    for (uint32_t i = 0; i < functions.count && i < MOST_DIRECT_CALLS; i++)
        guard_with_call(pass, dispatch, map_get(&conditions, functions.items[i]),
                        functions.items[i]);
}

static void find_dispatches(Arena *scratch, OpList roots, OpList *found)
{
    VEC_FOR_EACH (root, &roots)
        FOR_EACH_NESTED_OP (op, *root)
            if (op_is(op, OP_FIR_DISPATCH) && !dict_get(op->extra, RESOLVED))
                VEC_PUSH(scratch, found, op);
}

static bool run(Pass *pass, Op *module)
{
    Context *context = pass->context;
    Bindings bindings = bindings_of(context, pass->scratch, module);
    Map bound = bound_functions(context, pass->scratch, module);
    OpList constructs = outer_compute_constructs(pass->scratch, module);
    Analysis analysis = analysis_in(context, pass->scratch);
    VEC_FOR_EACH (construct, &constructs)
        hoist_bound_calls(&analysis, module, &bound, *construct);

    Routines routines = routines_of(context, pass->scratch, module, ACC_DEVICE_TYPE_NONE);
    DeviceCode code = device_code_of(&routines, pass->scratch, module);
    OpList dispatches = {0};
    find_dispatches(pass->scratch, code.constructs, &dispatches);
    find_dispatches(pass->scratch, code.bodies, &dispatches);
    VEC_FOR_EACH (dispatch, &dispatches)
        resolve(pass, &bindings, *dispatch);
    return true;
}

const PassInfo acc_resolve_bindings = {
    .name = "acc-resolve-bindings",
    .summary = "Make the type-bound calls of device code direct, for the types that are known",
    .scope = PASS_ON_MODULE,
    .run = run,
};
