#include "core/pass/emit/fir.h"

#include "core/pass/emit/control.h"
#include "core/pass/emit/scalar.h"

Type *fir_wrap(Context *context, uint32_t kind, Type *element)
{
    return INTERN(context, .kind = kind, .type = element);
}

Value *emit_convert(Builder *builder, Value *value, Type *type)
{
    return value->type == type ? value : build_value(builder, OP_FIR_CONVERT, VALUES(value), type);
}

Value *emit_box_address(Builder *builder, Value *box)
{
    Type *content = box->type->type;
    bool is_pointer = content->kind == KIND_FIR_HEAP || content->kind == KIND_FIR_PTR;
    return build_value(builder, OP_FIR_BOX_ADDR, VALUES(box),
                       is_pointer ? content : fir_wrap(builder->context, KIND_FIR_REF, content));
}

Op *emit_box_dimension(Builder *builder, Value *box, uint32_t dimension)
{
    Type *index = builder->context->types[TYPE_INDEX];
    return build_op(builder, OP_FIR_BOX_DIMS, VALUES(box, emit_index(builder, dimension)),
                    TYPES(index, index, index));
}

Value *emit_is_allocated(Builder *builder, Value *address)
{
    Value *number = emit_convert(builder, address, builder->context->types[TYPE_I64]);
    return emit_compare(builder, ARITH_CMPI_PREDICATE_NE, number,
                        emit_int(builder, number->type, 0));
}

Value *emit_stack_slot(Builder *builder, Type *type)
{
    Value *slot = build_value(builder, OP_FIR_ALLOCA, NO_VALUES,
                              fir_wrap(builder->context, KIND_FIR_REF, type));
    op_set_attr(slot->def, SLOT_in_type, type);
    return slot;
}

Value *emit_allocate(Builder *builder, Type *type, Values sizes)
{
    Context *context = builder->context;
    Type *pointer = fir_wrap(context, KIND_FIR_HEAP, type);
    OpDraft draft = op_draft(OP_FIR_ALLOCMEM);
    draft.results = (Types){&pointer, 1};
    draft_operands(&draft, SLOT_shape, sizes);
    Op *op = build_draft(builder, &draft);
    op_set_attr(op, SLOT_in_type, type);
    keep_on_heap(context, op);
    return op_result(op, 0);
}

void keep_on_heap(Context *context, Op *allocation)
{
    allocation->extra = dict_set(context, NULL, STR("fir.must_be_heap"), attr_bool(context, true));
}

void emit_free(Builder *builder, Value *address)
{
    Type *heap = fir_wrap(builder->context, KIND_FIR_HEAP, address->type->type);
    build_op(builder, OP_FIR_FREEMEM, VALUES(emit_convert(builder, address, heap)), NO_TYPES);
}

Guard guard_begin(Builder *builder, Value *condition_or_null, Values otherwise)
{
    Guard guard = {NULL, *builder};
    if (condition_or_null)
        guard.op = branch_begin(builder, OP_FIR_IF, condition_or_null, otherwise);
    return guard;
}

void guard_end(Builder *builder, Guard guard, Values results)
{
    if (!guard.op)
        return;
    for (uint32_t i = 0; i < results.count; i++)
        results.items[i] = emit_convert(builder, results.items[i], op_result(guard.op, i)->type);
    if_end(builder, guard.op, results);
    *builder = guard.outside;
}

Value *enter_do_loop(Builder *builder, Value *first, Value *last)
{
    Op *loop =
        build_op(builder, OP_FIR_DO_LOOP, VALUES(first, last, emit_index(builder, 1)), NO_TYPES);
    builder->block = build_block(builder, op_region(loop, 0), TYPES(first->type));
    builder->before = NULL;
    builder->before = build_op(builder, OP_FIR_RESULT, NO_VALUES, NO_TYPES);
    return block_arg(builder->block, 0);
}
