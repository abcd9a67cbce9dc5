#include "core/pass/query/storage.h"

#include "core/dialect/acc/acc.h"
#include "core/dialect/builtin/shaped.h"
#include "core/dialect/fir/types.h"
#include "core/pass/query/fortran.h"
#include "core/pass/query/symbol_uses.h"

bool is_address_type(const Type *type)
{
    return fir_is_reference(type) || fir_is_box(type) || type->kind == KIND_FIR_BOXCHAR ||
           type->kind == KIND_LLVM_PTR || type->kind == KIND_MEMREF_TYPE;
}

bool is_scalar_address(const Type *type)
{
    bool is_plain = type->kind == KIND_MEMREF_TYPE ? shaped_has_rank(type) && !type->int_count &&
                                                         !memref_layout(type) && !memref_space(type)
                                                   : fir_is_reference(type);
    return is_plain && is_fortran_scalar(type->type);
}

bool op_gives_no_address(const Op *op)
{
    return op_is(op, OP_FIR_ABSENT) || op_is(op, OP_FIR_ZERO_BITS) || op_is(op, OP_FIR_UNDEFINED) ||
           op_is(op, OP_HLFIR_NULL) || op_is(op, OP_LLVM_MLIR_ZERO) ||
           op_is(op, OP_LLVM_MLIR_UNDEF);
}

static bool is_only_compared(const Value *number)
{
    FOR_EACH_USE (use, number)
        if (!op_is(use->op, OP_ARITH_CMPI))
            return false;
    return true;
}

bool loses_address(const Op *op)
{
    return (op_is(op, OP_FIR_CONVERT) || op_is(op, OP_LLVM_PTRTOINT) ||
            op_is(op, OP_MEMREF_EXTRACT_ALIGNED_POINTER_AS_INDEX)) &&
           is_address_type(op->operands[0].value->type) && !is_address_type(op->results[0].type) &&
           !is_only_compared(&op->results[0]);
}

Value *storage_alias(const Value *value)
{
    const Op *op = value->def;
    if (op_has(op, TRAIT_ACC_ENTRY))
        return acc_is_private_entry(op) || op_is(op, OP_ACC_USE_DEVICE) ? NULL : acc_entry_var(op);
    Value *source = op_has(op, TRAIT_RENAMES) ? op->operands[0].value : NULL;
    return source && is_address_type(source->type) && !op_operand(op, SLOT_slice) ? source : NULL;
}

Value *storage_root(Value *value)
{
    for (int step = 0; step < MAX_STORAGE_STEPS && storage_alias(value); step++)
        value = storage_alias(value);
    return value;
}

Value *storage_whole(const Value *value)
{
    return op_has(value->def, TRAIT_SELECTS) ? value->def->operands[0].value : NULL;
}

Value *storage_holder(const Value *value)
{
    return op_is(value->def, OP_FIR_LOAD) && fir_is_box(value->type) ? value->def->operands[0].value
                                                                     : NULL;
}

Value *storage_outer(const Value *value)
{
    Value *outer = storage_alias(value);
    outer = outer ? outer : storage_whole(value);
    return outer ? outer : storage_holder(value);
}

Attr *selected_component(const Op *op)
{
    if (!op_is(op, OP_HLFIR_DESIGNATE) || op_operands(op, SLOT_indices).count ||
        op_operands(op, SLOT_substring).count || op_attr(op, SLOT_complex_part))
        return NULL;
    return op_attr(op, SLOT_component);
}

Op *storage_global(Context *context, Value *value)
{
    Value *root = storage_root(value);
    for (int step = 0; step < MAX_STORAGE_STEPS && storage_whole(root); step++)
        root = storage_root(storage_whole(root));
    Op *global = symbol_used_by(context, root->def);
    return op_is_global(global) ? global : NULL;
}

/* flang's `_QMmoduleFprocedureEname` has capitals only between its parts. */
Str unmangle(Str name)
{
    const char *end = name.data + name.size, *at = end;
    if (!str_starts_with(name, STR("_Q")))
        return name;
    while (at[-1] < 'A' || at[-1] > 'Z')
        at--;
    return str_between(at, end);
}

static const Attr *given_name(Context *context, Op *op)
{
    const Attr *name = dict_get(op->extra, ACC_VAR_NAME);
    if (name && name->kind == KIND_ACC_VAR_NAME)
        return name;
    if (op_is_global(symbol_used_by(context, op)))
        return symbol_leaf(op_attr(op, symbol_use_slot(op)));
    name = op_attr(op, SLOT_bindc_name);
    return name ? name : op_attr(op, SLOT_uniq_name);
}

Str variable_name(Context *context, Value *value)
{
    for (int step = 0; step < MAX_STORAGE_STEPS && value && value->def; step++) {
        const Attr *name = given_name(context, value->def);
        if (name)
            return unmangle(name->str);
        value = storage_alias(value);
    }
    return STR("");
}
