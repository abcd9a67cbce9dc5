/* What flang's runtime does to derived types by reading their descriptors, expanded from the types
 * themselves. Variables may be arrays, and of any type. */
#pragma once

#include "core/device/arrays/expander.h"

/* Whether the type has an allocatable component, at any depth. */
bool owns_memory(Expander *expander, Type *type);
/* Whether assigning it only copies its bytes. */
bool is_plain_data(Expander *expander, Type *type);

/* Gives components their default values, and leaves allocatables and pointers null. */
void emit_initialization(Expander *expander, Builder *builder, Value *variable);
/* Deallocates the components. */
void emit_destruction(Expander *expander, Builder *builder, Value *variable);
/* Destroys and frees what an allocatable holds, if anything. */
void emit_deallocation(Expander *expander, Builder *builder, Value *allocatable);
/* Between scalars. */
void emit_record_assignment(Expander *expander, Builder *builder, Value *target, Value *source);
