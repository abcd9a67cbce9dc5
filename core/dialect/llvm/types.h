/* The llvm dialect's types. */
#pragma once

#include "core/ir/op_info.h"

typedef enum StructStyle {
    STRUCT_PLAIN,
    STRUCT_PACKED,
    STRUCT_OPAQUE,
} StructStyle;

static inline Types llvm_struct_members(const Type *type)
{
    return attr_items(type->body ? type->body : type);
}

static inline int64_t llvm_address_space(const Type *pointer)
{
    return pointer->value;
}

static inline int64_t llvm_array_length(const Type *array)
{
    return array->value;
}

static inline bool llvm_is_variadic(const Type *function)
{
    return function->value;
}

/* None for `void`. */
static inline Types llvm_function_results(Type *function)
{
    return (Types){&function->type, function->type->kind != KIND_LLVM_VOID};
}
