#include "core/pass/emit/slot.h"

#include "core/dialect/acc/acc.h"
#include "core/dialect/builtin/shaped.h"
#include "core/dialect/fir/types.h"
#include "core/memory/place.h"
#include "core/pass/emit/fir.h"
#include "core/pass/emit/scalar.h"

Value *emit_slot_like(Builder *builder, const Type *like, Type *element)
{
    Context *context = builder->context;
    if (like->kind == KIND_MEMREF_TYPE)
        return build_value(builder, OP_MEMREF_ALLOCA, NO_VALUES,
                           scalar_memref_type(context, element));
    if (like->kind != KIND_LLVM_PTR)
        return emit_stack_slot(builder, element);
    Value *one = emit_int(builder, context->types[TYPE_I64], 1);
    Value *slot =
        build_value(builder, OP_LLVM_ALLOCA, VALUES(one), INTERN(context, .kind = KIND_LLVM_PTR));
    op_set_attr(slot->def, SLOT_elem_type, element);
    return slot;
}

bool is_fixed_stack_slot(const Op *op)
{
    const Op *count = op_is(op, OP_LLVM_ALLOCA) ? op->operands[0].value->def : NULL;
    return op_is(count, OP_ARITH_CONSTANT) || op_is(count, OP_LLVM_MLIR_CONSTANT) ||
           ((op_is(op, OP_FIR_ALLOCA) || op_is(op, OP_MEMREF_ALLOCA)) && !op->operand_count);
}

void move_stack_slot(Context *context, Arena *scratch, Op *slot, Block *frame)
{
    if (slot->block == frame)
        return;
    block_insert(frame, frame->first, slot);
    if (slot->operand_count) {
        Builder builder = builder_before(context, slot);
        Op *count = build_clone(&builder, slot->operands[0].value->def, &(Map){.arena = scratch});
        use_set(&slot->operands[0], op_result(count, 0));
    }
}

Value *emit_storage_as(Builder *builder, Value *storage, Type *type)
{
    bool unboxes = fir_is_box(storage->type) && !fir_is_box(type);
    return emit_convert(builder, unboxes ? emit_box_address(builder, storage) : storage, type);
}

void declare_forget_storage(Context *context, Op *declare)
{
    if (!op_operand(declare, SLOT_storage))
        return;
    op_set_operands(context, declare, SLOT_storage, NO_VALUES);
    op_set_attr(declare, SLOT_storage_offset,
                attr_integer(context, op_attr(declare, SLOT_storage_offset)->type, 0));
}

void declare_forget_origin(Context *context, Op *declare)
{
    if (op_operand(declare, SLOT_dummy_scope))
        op_set_operands(context, declare, SLOT_dummy_scope, NO_VALUES);
    op_set_attr(declare, SLOT_dummy_arg_no, NULL);
    declare_forget_storage(context, declare);
}

Value *emit_storage_for(Builder *builder, Value *storage, Value *variable)
{
    if (!fir_is_reference(storage->type) || !address_is_target(builder->context, variable))
        return storage;
    return build_value(builder, OP_FIR_NO_REASSOC, VALUES(storage), storage->type);
}

void declare_as_target(Context *context, Op *declare)
{
    int64_t attrs = op_attr_value(declare, SLOT_fortran_attrs);
    if (!(attrs & FIR_VAR_ATTRS_POINTER))
        op_set_attr(
            declare, SLOT_fortran_attrs,
            INTERN(context, .kind = KIND_FIR_VAR_ATTRS, .value = attrs | FIR_VAR_ATTRS_TARGET));
}

Op *emit_redeclaration(Builder *builder, Op *original, Value *storage, Map *copies)
{
    Context *context = builder->context;
    storage = emit_storage_as(builder, storage, original->operands[0].value->type);
    Op *declare = build_clone(builder, original, copies);
    use_set(&declare->operands[0], storage);

    declare_forget_origin(context, declare);
    declare->extra = dict_set(context, declare->extra, ACC_DECLARE, NULL);

    /* An associate name is a target through its selector, which the new storage is no part of. */
    if (address_is_target(context, op_result(original, 0)))
        declare_as_target(context, declare);
    return declare;
}
