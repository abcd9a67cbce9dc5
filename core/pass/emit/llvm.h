/* Builds the ops of the llvm dialect that FIR and memrefs have no counterpart for. */
#pragma once

#include "core/ir/builder.h"

static inline Type *llvm_pointer(Context *context)
{
    return INTERN(context, .kind = KIND_LLVM_PTR);
}

/* `bytes` is an i64. */
Value *emit_byte_offset(Builder *builder, Value *pointer, Value *bytes);

/* Adds an llvm.mlir.global whose value is the result of `initial`: llvm.mlir.zero or .undef. */
Op *emit_llvm_global(Context *context, Op *module, Attr *name, Type *type, OpCode initial,
                     const Op *origin);
/* Adds a private constant with the bytes of a string attribute. */
Op *emit_llvm_bytes(Context *context, Op *module, Attr *name, Attr *text, const Op *origin);
/* For a global or function of the llvm dialect. `linkage` is a case of llvm.linkage. */
void llvm_set_linkage(Context *context, Op *symbol, int64_t linkage);
/* A generic pointer, whatever the global's address space. */
Value *emit_llvm_address(Builder *builder, const Op *global);
/* The address of a symbol that the program may lack: then it is null. */
Value *emit_weak_address(Builder *builder, Str name);
/* In FIR: whether the program has this variable of one byte, and it is not zero. */
Value *emit_weak_flag(Builder *builder, Str name);

/* `value` is a case of the enum that the attribute holds. */
void op_set_enum(Context *context, Op *op, SlotName slot, int64_t value);
