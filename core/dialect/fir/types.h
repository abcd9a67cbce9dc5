/* Questions about FIR's types. They are stored so:
 *
 *   ref, box, class             type: the element; value: 1 if volatile
 *   ptr, heap, llvm_ptr         type: the element
 *   boxproc, tdesc              type
 *   int, unsigned, logical      value: the Fortran kind
 *   char, boxchar               value: the kind; high, of a char: its length or DYNAMIC_SIZE
 *   shape, shapeshift, shift    value: the rank, as for a slice
 *   array                       ints: the shape; value: 1 for assumed rank; type; items: a layout
 *   vector                      value: the length; type
 *   type                        named. Its `body`, NULL while it has no members, has items: a name
 *                               and a type for each length parameter and then each field; value:
 *                               the number of length parameters; high: 1 if packed
 */
#pragma once

#include "core/ir/context.h"

static inline bool fir_is_reference(const Type *type)
{
    return type->kind == KIND_FIR_REF || type->kind == KIND_FIR_PTR ||
           type->kind == KIND_FIR_HEAP || type->kind == KIND_FIR_LLVM_PTR;
}

/* A descriptor: !fir.box or !fir.class. */
static inline bool fir_is_box(const Type *type)
{
    return type->kind == KIND_FIR_BOX || type->kind == KIND_FIR_CLASS;
}

/* The address of one: an allocatable or a pointer. */
static inline bool fir_is_box_address(const Type *type)
{
    return fir_is_reference(type) && fir_is_box(type->type);
}

static inline bool fir_is_volatile(const Type *type)
{
    return (type->kind == KIND_FIR_REF || fir_is_box(type)) && type->value;
}

/* A !fir.ref that is not volatile, as a stack slot has. */
static inline bool fir_is_plain_reference(const Type *type)
{
    return type->kind == KIND_FIR_REF && !fir_is_volatile(type);
}

/* The Fortran kind of a !fir.int, unsigned, logical, char or boxchar. */
static inline int64_t fir_kind(const Type *type)
{
    return type->value;
}

/* Of a !fir.shape, shapeshift, shift or slice. */
static inline int64_t fir_shape_rank(const Type *shape)
{
    return shape->value;
}

/* Of a !fir.char: how many characters it has, or DYNAMIC_SIZE. */
static inline int64_t fir_string_length(const Type *string)
{
    return string->high;
}

/* NULL if the type is not a reference. */
static inline Type *fir_pointee(const Type *type)
{
    return fir_is_reference(type) ? type->type : NULL;
}

/* The element of an array; any other type is its own. */
static inline Type *fir_array_element(Type *type)
{
    return type->kind == KIND_FIR_ARRAY ? type->type : type;
}

/* What lies behind all references and descriptors: an array or a scalar. */
static inline Type *fir_object_type(Type *type)
{
    while (fir_is_reference(type) || fir_is_box(type))
        type = type->type;
    return type;
}

static inline Type *fir_scalar_type(Type *type)
{
    return fir_array_element(fir_object_type(type));
}

static inline bool fir_is_assumed_rank(const Type *type)
{
    return type->kind == KIND_FIR_ARRAY && type->value;
}

/* Whether it is an array with an extent or a rank that its type does not give. */
bool fir_has_dynamic_shape(const Type *type);
/* The same, or it or its element has a length that its type does not give. */
bool fir_has_dynamic_size(Type *type);

/* An integer, real, complex, logical or vector: what is passed in registers. */
bool fir_is_trivial(const Type *type);

typedef struct FirField {
    Attr *name;
    Type *type;
} FirField;

static inline uint32_t fir_length_parameter_count(const Type *record)
{
    return record->body ? (uint32_t)record->body->value : 0;
}

static inline uint32_t fir_field_count(const Type *record)
{
    return record->body ? record->body->count / 2 - fir_length_parameter_count(record) : 0;
}

static inline FirField fir_field(const Type *record, uint32_t index)
{
    Attr **pair = record->body->items + (size_t)2 * (fir_length_parameter_count(record) + index);
    return (FirField){pair[0], pair[1]};
}

/* -1 if the type is not a record with such a field. */
int64_t fir_find_field(const Type *record, Str name);

/* Whether a type of this kind may have such an element or field. */
bool fir_can_hold(uint32_t kind, const Type *element);
