/* Gives a routine directive to each function that device code calls or takes the address of, by
 * section 2.15.1 of OpenACC. */
#include "core/dialect/acc/acc.h"
#include "core/dialect/acc/clauses.h"
#include "core/ir/symbol.h"
#include "core/pass/passes.h"
#include "core/pass/query/device_code.h"
#include "core/pass/query/library_names.h"

enum {
    OPTION_DEVICE_TYPE
};

/* The device has its own intrinsics, Fortran runtime and libm. */
static bool is_built_in(const Op *function)
{
    return !function_has_body(function) && (dict_get(function->extra, STR("fir.runtime")) ||
                                            is_library_function(symbol_name(function)->str));
}

static void add_routine(Context *context, Op *module, Op *function, Str wanted)
{
    Attr *name = symbol_fresh_name(context, module, wanted);
    Builder builder = builder_before(context, function);
    Op *routine = build_op(&builder, OP_ACC_ROUTINE, NO_VALUES, NO_TYPES);
    op_set_attr(routine, SLOT_sym_name, name);
    op_set_attr(routine, SLOT_func_name, attr_symbol(context, symbol_name(function)));
    op_set_attr(routine, SLOT_implicit, attr_unit(context));
    symbol_insert(context, module, function, routine);

    Attr *reference = attr_symbol(context, name);
    function->extra =
        dict_set(context, function->extra, ACC_ROUTINE_INFO,
                 INTERN(context, .kind = KIND_ACC_ROUTINE_INFO, .items = &reference, .count = 1));
}

static bool run(Pass *pass, Op *module)
{
    Context *context = pass->context;
    Routines routines =
        routines_of(context, pass->scratch, module, pass->options[OPTION_DEVICE_TYPE]);
    DeviceCode code = device_code_of(&routines, pass->scratch, module);
    uint32_t count = 0;
    FOR_EACH_OP (op, op_region(module, 0)->first)
        count += op_is(op, OP_ACC_ROUTINE);
    VEC_FOR_EACH (each, &code.functions) {
        Op *function = *each;
        if (!function_routines(&routines, function).count && !function_specialization(function) &&
            !dict_get(function->extra, ACC_ROUTINE_INFO) && !is_built_in(function))
            add_routine(context, module, function,
                        arena_format(pass->scratch, "acc_routine_%u", count++));
    }
    return true;
}

const PassInfo acc_implicit_routine = {
    .name = "acc-implicit-routine",
    .summary = "Add routine directives for the functions that device code uses",
    .scope = PASS_ON_MODULE,
    .run = run,
    .options = {{"device-type", "The device type whose bind clauses apply", device_type_names,
                 ACC_DEVICE_TYPE_NONE}},
};
