#include "core/dialect/acckiln/acckiln.h"

#include "core/analysis/verify.h"
#include "core/ir/hooks.gen.h"
#include "core/ir/symbol.h"

Op *kernel_module_of(Context *context, Op *host)
{
    Op *op = symbol_find(context, host, attr_string(context, KERNEL_MODULE_NAME));
    return op_is(op, OP_BUILTIN_MODULE) ? op : NULL;
}

bool is_kernel_module(const Op *op)
{
    const Attr *name = op_is(op, OP_BUILTIN_MODULE) && op->block ? symbol_name(op) : NULL;
    return name && str_equal(name->str, KERNEL_MODULE_NAME);
}

Str module_stage(const Op *module)
{
    const Attr *stage = dict_get(module->extra, ACCKILN_STAGE);
    return stage && stage->kind == KIND_STRING ? stage->str : STR("");
}

bool verify_launch(Context *context, Op *op)
{
    const Attr *name = op_attr(op, SLOT_kernel);
    const Op *kernel = name->count == 2 ? symbol_resolve(context, op, name) : NULL;
    if (!is_kernel(kernel) || !is_kernel_module(op_parent(kernel)))
        return op_error(context, op, "must name a kernel of @%.*s", STR_ARGS(KERNEL_MODULE_NAME));
    if (op->next)
        return op_error(context, op, "must be the last operation in the parent block");
    if (op_operands(op, SLOT_gangs).count != GANG_DIMENSIONS)
        return op_error(context, op, "needs a number of gangs in each of %d dimensions",
                        GANG_DIMENSIONS);
    return verify_types(context, op, "arguments", op_operands(op, SLOT_args),
                        function_inputs(op_attr(kernel, SLOT_function_type)));
}

bool uses_cores(Context *context, Op *module)
{
    return module && symbol_find(context, module, attr_string(context, LEAST_WORK));
}
