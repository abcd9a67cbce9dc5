/* The last step of host fallback: removes what only describes OpenACC code, which flang refuses,
 * and makes sure that no OpenACC op is left. */
#include "core/pass/erase_declarations.h"

#include "core/dialect/acc/acc.h"
#include "core/dialect/acckiln/acckiln.h"
#include "core/pass/passes.h"
#include "core/pass/query/routines.h"
#include "core/pass/query/symbol_uses.h"

static bool is_declaration(const Op *op)
{
    return op_has(op, TRAIT_ACC_RECIPE) || op_is(op, OP_ACC_ROUTINE) ||
           op_is(op, OP_ACC_GLOBAL_CTOR) || op_is(op, OP_ACC_GLOBAL_DTOR);
}

static void strip_attrs(Context *context, Op *op)
{
    const Attr *all = op->extra;
    for (uint32_t i = 0; i < all->count; i += 2)
        if (str_starts_with(all->items[i]->str, STR("acc.")) ||
            attr_in_dialect(all->items[i + 1], STR("acc")))
            op->extra = dict_set(context, op->extra, all->items[i]->str, NULL);
}

/* A `nohost` routine has its code only in its device version, and now the host must run it. */
static void retire_version(Context *context, Op *version, bool is_used)
{
    Op *routine = routine_of_version(context, version);
    Op *function = routine_function(context, routine);
    if (op_attr(routine, SLOT_nohost) && !function_has_body(function) &&
        function_has_body(version)) {
        region_clone(context, op_region(function, 0), op_region(version, 0),
                     &(Map){.arena = &context->arena});
        op_set_attr(function, SLOT_sym_visibility, op_attr(version, SLOT_sym_visibility));
    }
    if (!is_used)
        op_erase(version);
}

static void retire_versions(Pass *pass, Op *module)
{
    OpList versions = {0};
    FOR_EACH_OP (op, op_region(module, 0)->first)
        if (routine_of_version(pass->context, op))
            VEC_PUSH(pass->scratch, &versions, op);
    if (!versions.count)
        return;
    Map used = {.arena = pass->scratch};
    FOR_EACH_NESTED_OP (op, module) {
        Op *symbol = op_is(op, OP_ACC_ROUTINE) ? routine_function(pass->context, op)
                                               : symbol_used_by(pass->context, op);
        if (symbol)
            map_put(&used, symbol, op);
    }
    VEC_FOR_EACH (version, &versions)
        retire_version(pass->context, *version, map_get(&used, *version));
}

bool erase_declarations(Pass *pass, Op *module)
{
    retire_versions(pass, module);
    FOR_EACH_OP (op, op_region(module, 0)->first)
        if (is_declaration(op))
            op_erase(op);

    bool succeeded = true;
    for (Op *op = op_walk_next(module, module); op;) {
        bool left = op_is_acc(op) || op_in_dialect(op, DIALECT_ACCKILN);
        if (left)
            succeeded = op_error(pass->context, op, "%s",
                                 op_is(op_parent(op), OP_BUILTIN_MODULE)
                                     ? "cannot run on the host outside a function"
                                     : "has not been converted for the host");
        else if (op->extra)
            strip_attrs(pass->context, op);
        op = left ? op_walk_past(op, module) : op_walk_next(op, module);
    }
    return succeeded;
}

/* Kernels are needed only once the runtime launches them. */
static bool run(Pass *pass, Op *module)
{
    Str stage = module_stage(module);
    if (stage.size && !str_is(stage, PASS_LOWER_TO_RUNTIME)) {
        Op *kernels = kernel_module_of(pass->context, module);
        if (kernels)
            op_erase(kernels);
        module->extra = dict_set(pass->context, module->extra, ACCKILN_STAGE, NULL);
        module->extra = dict_set(pass->context, module->extra, ACCKILN_FOR_CORES, NULL);
    }
    return erase_declarations(pass, module);
}

const PassInfo acc_erase_declarations = {
    .name = "acc-erase-declarations",
    .summary = "After host fallback, remove recipes, routines, constructors and OpenACC attributes",
    .scope = PASS_ON_MODULE,
    .run = run,
};
