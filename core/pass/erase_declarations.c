/* The last step of host fallback: removes what only describes OpenACC code, which flang refuses,
 * and makes sure that no OpenACC op is left. */
#include "core/dialect/acc/acc.h"
#include "core/pass/passes.h"

static bool is_declaration(const Op *op)
{
    return op_has(op, TRAIT_ACC_RECIPE) || op_is(op, OP_ACC_ROUTINE) ||
           op_is(op, OP_ACC_GLOBAL_CTOR) || op_is(op, OP_ACC_GLOBAL_DTOR);
}

static void strip_attrs(Context *context, Op *op)
{
    const Attr *all = op->extra;
    for (uint32_t i = 0; i < all->count; i += 2)
        if (str_starts_with(all->items[i]->str, STR("acc.")))
            op->extra = dict_set(context, op->extra, all->items[i]->str, NULL);
}

static bool run(Pass *pass, Op *module)
{
    FOR_EACH_OP (op, op_region(module, 0)->first)
        if (is_declaration(op))
            op_erase(op);

    bool succeeded = true;
    for (Op *op = op_walk_next(module, module); op;) {
        bool left = op_is_acc(op);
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

const PassInfo acc_erase_declarations = {
    .name = "acc-erase-declarations",
    .summary = "After host fallback, remove recipes, routines, constructors and OpenACC attributes",
    .scope = PASS_ON_MODULE,
    .run = run,
};
