/* Stack storage in any dialect, and the declarations of Fortran variables on it. */
#pragma once

#include "core/ir/builder.h"

/* Stack storage for one `element`, with the type of `like` if that is a memref or an !llvm.ptr,
 * and otherwise a !fir.ref. */
Value *emit_slot_like(Builder *builder, const Type *like, Type *element);

/* Whether the op allocates stack storage of constant size. */
bool is_fixed_stack_slot(const Op *op);
/* Moves such an op to the start of `frame`, so that no loop repeats it. */
void move_stack_slot(Context *context, Arena *scratch, Op *slot, Block *frame);

/* An address or a descriptor, as a value of a related type. */
Value *emit_storage_as(Builder *builder, Value *storage, Type *type);

/* Declares a variable again on other storage. `copies` may replace its shape and lengths. */
Op *emit_redeclaration(Builder *builder, Op *original, Value *storage, Map *copies);
/* Makes a declaration no longer say which common block the variable lies in. */
void declare_forget_storage(Context *context, Op *declare);
/* Nor that it is a dummy argument. */
void declare_forget_origin(Context *context, Op *declare);
/* New storage that is to stand for the variable, as all code must name it. flang takes what it can
 * trace to an allocation for no target, unless a declaration is on the way, and the code that fills
 * the storage has none. So a target's goes through an op that flang does not trace. */
Value *emit_storage_for(Builder *builder, Value *storage, Value *variable);
/* Makes it say that the variable may have other names. */
void declare_as_target(Context *context, Op *declare);
