/* What flang's runtime does to derived types by reading their descriptors, expanded from the types
 * themselves. Variables may be arrays, and of any type. */
#pragma once

#include "core/device/legalize/legalizer.h"

/* Whether the type has an allocatable component, at any depth. */
bool owns_memory(Legalizer *legalizer, Type *type);
/* Whether assigning it only copies its bytes. */
bool is_plain_data(Legalizer *legalizer, Type *type);

/* Gives components their default values, and leaves allocatables and pointers null. */
void emit_initialization(Legalizer *legalizer, Builder *builder, Value *variable);
/* Deallocates the components. */
void emit_destruction(Legalizer *legalizer, Builder *builder, Value *variable);
/* Destroys and frees what an allocatable holds, if anything. */
void emit_deallocation(Legalizer *legalizer, Builder *builder, Value *allocatable);
/* Between scalars. */
void emit_record_assignment(Legalizer *legalizer, Builder *builder, Value *target, Value *source);
