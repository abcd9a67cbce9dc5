#include "core/pass/emit/pointer.h"

#include "core/dialect/acc/acc.h"
#include "core/pass/emit/scalar.h"

bool can_load_through(const Type *pointer)
{
    return acc_is_pointer_like(pointer) && pointer->kind != KIND_OPAQUE_TYPE;
}

/* The value if there is one, the pointer, and a zero for each of a memref's dimensions. */
static Values access_operands(Builder *builder, Value *value, Value *pointer)
{
    uint32_t rank = pointer->type->kind == KIND_MEMREF_TYPE ? pointer->type->int_count : 0;
    Values operands = {NEW_ARRAY(&builder->context->arena, Value *, rank + 2), 0};
    if (value)
        operands.items[operands.count++] = value;
    operands.items[operands.count++] = pointer;
    for (Value *zero = rank ? emit_index(builder, 0) : NULL; rank; rank--)
        operands.items[operands.count++] = zero;
    return operands;
}

Value *emit_load(Builder *builder, Value *pointer, Type *type)
{
    uint32_t kind = pointer->type->kind;
    OpCode code = kind == KIND_MEMREF_TYPE ? OP_MEMREF_LOAD
                  : kind == KIND_LLVM_PTR  ? OP_LLVM_LOAD
                                           : OP_FIR_LOAD;
    return build_value(builder, code, access_operands(builder, NULL, pointer), type);
}

void emit_copy(Builder *builder, Value *source, Value *target)
{
    Type *type = source->type->type;
    /* LLVM takes a loaded record apart, and crashes on a large one. */
    if (type->kind == KIND_FIR_TYPE || type->kind == KIND_FIR_CHAR)
        build_op(builder, OP_FIR_COPY, VALUES(source, target), NO_TYPES);
    else
        emit_store(builder, emit_load(builder, source, type), target);
}

void emit_store(Builder *builder, Value *value, Value *pointer)
{
    uint32_t kind = pointer->type->kind;
    OpCode code = kind == KIND_MEMREF_TYPE ? OP_MEMREF_STORE
                  : kind == KIND_LLVM_PTR  ? OP_LLVM_STORE
                                           : OP_FIR_STORE;
    build_op(builder, code, access_operands(builder, value, pointer), NO_TYPES);
}
