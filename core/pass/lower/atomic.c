/* The plain form of an atomic: a load and a store. */
#include "core/pass/emit/fir.h"
#include "core/pass/emit/pointer.h"
#include "core/pass/emit/region.h"
#include "core/pass/lower/lowering.h"
#include "core/text/printer.h"

/* As Fortran's assignment converts. NULL if there is no such conversion. */
static Value *emit_assigned(Builder *builder, Value *value, Type *type)
{
    Type *from = value->type;
    if (!is_fortran_scalar(from) || !is_fortran_scalar(type))
        return NULL;
    if (from->kind == KIND_COMPLEX_TYPE && type->kind != KIND_COMPLEX_TYPE)
        value = build_value(builder, OP_COMPLEX_RE, VALUES(value), from->type);
    if (from->kind == KIND_COMPLEX_TYPE || type->kind != KIND_COMPLEX_TYPE)
        return emit_convert(builder, value, type);
    Value *real = emit_convert(builder, value, type->type);
    Value *zero = build_value(builder, OP_FIR_ZERO_BITS, NO_VALUES, type->type);
    return build_value(builder, OP_COMPLEX_CREATE, VALUES(real, zero), type);
}

static bool replace_read(Lowering *lowering, Builder *builder, Op *read)
{
    Value *x = op_operand(read, SLOT_x), *v = op_operand(read, SLOT_v);
    Type *type = acc_pointee(x->type), *target = acc_pointee(v->type);
    Value *value = emit_load(builder, x, type ? type : op_attr(read, SLOT_element_type));
    if (!target || target == value->type) {
        emit_store(builder, value, v);
        return true;
    }
    Value *assigned = acc_is_mappable(v->type) ? emit_assigned(builder, value, target) : NULL;
    if (!assigned)
        return op_error(lowering->context, read, "cannot convert '%s' to '%s'",
                        attr_text(lowering->context, value->type),
                        attr_text(lowering->context, target));
    emit_store(builder, assigned, v);
    return true;
}

static bool replace_update(Builder *builder, Op *update)
{
    Region *body = op_region(update, 0);
    Value *x = op_operand(update, SLOT_x), *old = block_arg(body->first, 0), *updated;
    value_replace_uses(old, emit_load(builder, x, old->type));
    if (!inline_region(builder, body, TYPES(old->type), &updated))
        return false;
    emit_store(builder, updated, x);
    return true;
}

bool replace_atomic(Lowering *lowering, Op *atomic)
{
    static const SlotName pointers[] = {SLOT_x, SLOT_v};
    for (size_t i = 0; i < COUNT_OF(pointers); i++) {
        const Value *pointer = op_operand(atomic, pointers[i]);
        if (pointer && !can_load_through(pointer->type))
            return op_error(lowering->context, atomic, "cannot load or store through '%s'",
                            attr_text(lowering->context, pointer->type));
    }
    Builder builder = builder_before(lowering->context, atomic);
    bool succeeded = true;
    if (op_is(atomic, OP_ACC_ATOMIC_READ))
        succeeded = replace_read(lowering, &builder, atomic);
    else if (op_is(atomic, OP_ACC_ATOMIC_UPDATE))
        succeeded = replace_update(&builder, atomic);
    else if (op_is(atomic, OP_ACC_ATOMIC_WRITE))
        emit_store(&builder, op_operand(atomic, SLOT_expr), op_operand(atomic, SLOT_x));
    else
        succeeded = inline_region(&builder, op_region(atomic, 0), NO_TYPES, NULL);
    if (succeeded)
        erase_with_dead_operands(lowering->scratch, atomic);
    return succeeded;
}
