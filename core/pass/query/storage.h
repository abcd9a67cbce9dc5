/* Where the storage behind an address, a descriptor or a memref comes from. */
#pragma once

#include "core/ir/op.h"

enum {
    /* How far a value is traced back. Unreachable code may define values in a circle. */
    MAX_STORAGE_STEPS = 64
};

/* A reference, a descriptor or a memref. */
bool is_address_type(const Type *type);
/* The plain address of one integer, real, complex or logical value. */
bool is_scalar_address(const Type *type);

/* Whether the op's result, if it is an address, is a null or undefined one. */
bool op_gives_no_address(const Op *op);

/* Whether the op makes a number of an address, from which the address might be made again. */
bool loses_address(const Op *op);

/* The value of which this one is only another name or type, or NULL. */
Value *storage_alias(const Value *value);
/* The end of the chain of aliases. */
Value *storage_root(Value *value);
/* The variable of which the value is an element, a section or a component, or NULL. */
Value *storage_whole(const Value *value);
/* The allocatable or pointer from which the value, a descriptor, was loaded, or NULL. */
Value *storage_holder(const Value *value);

/* Whichever of those three the value has. */
Value *storage_outer(const Value *value);

/* The component that the op selects, if it does no more than that. */
Attr *selected_component(const Op *op);

/* The global that the value is, or is a part of; or NULL. */
Op *storage_global(Context *context, Value *value);

/* The source's name in one that flang has made. */
Str unmangle(Str name);

/* What the source calls the variable; empty if the IR does not say. */
Str variable_name(Context *context, Value *value);
