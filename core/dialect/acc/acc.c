#include "core/dialect/acc/acc.h"

#include "core/dialect/builtin/shaped.h"
#include "core/ir/hooks.gen.h"
#include "core/ir/symbol.h"

static bool is_fir_pointer(const Type *type)
{
    return type->kind == KIND_FIR_REF || type->kind == KIND_FIR_PTR || type->kind == KIND_FIR_HEAP;
}

bool acc_is_pointer_like(const Type *type)
{
    return is_fir_pointer(type) || type->kind == KIND_FIR_LLVM_PTR || type->kind == KIND_LLVM_PTR ||
           (type->kind == KIND_MEMREF_TYPE && shaped_has_rank(type)) ||
           type->kind == KIND_OPAQUE_TYPE;
}

Type *acc_pointee(const Type *type)
{
    return acc_is_pointer_like(type) ? type->type : NULL;
}

bool acc_is_mappable(const Type *type)
{
    return is_fir_pointer(type) || type->kind == KIND_FIR_BOX || type->kind == KIND_FIR_CLASS;
}

bool is_pointer_like(const Attr *attr)
{
    return acc_is_pointer_like(attr);
}

bool is_variable(const Attr *attr)
{
    return acc_is_pointer_like(attr) || acc_is_mappable(attr);
}

OpCode acc_recipe_code(const Op *entry)
{
    return op_is(entry, OP_ACC_PRIVATE)     ? OP_ACC_PRIVATE_RECIPE
           : op_is(entry, OP_ACC_REDUCTION) ? OP_ACC_REDUCTION_RECIPE
                                            : OP_ACC_FIRSTPRIVATE_RECIPE;
}

Op *acc_entry_recipe(Context *context, Op *entry)
{
    const Attr *name = op_attr(entry, SLOT_recipe);
    Op *recipe = name ? symbol_resolve(context, entry, name) : NULL;
    return op_is(recipe, acc_recipe_code(entry)) ? recipe : NULL;
}
