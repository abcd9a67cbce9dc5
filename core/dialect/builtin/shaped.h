/* Vectors, tensors and memrefs. */
#pragma once

#include "core/ir/attr.h"

static inline bool type_is_vector_or_tensor(const Type *type)
{
    return type->kind == KIND_VECTOR_TYPE || type->kind == KIND_TENSOR_TYPE;
}

static inline bool type_is_shaped(const Type *type)
{
    return type_is_vector_or_tensor(type) || type->kind == KIND_MEMREF_TYPE;
}

/* What an elementwise op works on: the element of a vector or tensor, or else the type itself. */
static inline const Type *type_scalar(const Type *type)
{
    return type_is_vector_or_tensor(type) ? type->type : type;
}

/* These are NULL by default. */
static inline Attr *memref_layout(const Type *memref)
{
    return memref->count ? memref->items[0] : NULL;
}

static inline Attr *memref_space(const Type *memref)
{
    return memref->count ? memref->items[1] : NULL;
}

/* Of rank 0, with the default layout and space. */
static inline Type *scalar_memref_type(Context *context, Type *element)
{
    return INTERN(context, .kind = KIND_MEMREF_TYPE, .type = element,
                  .items = (Attr *[]){NULL, NULL}, .count = 2);
}

/* Whether its layout, if it has one, is the identity. */
static inline bool memref_is_plain(const Type *memref)
{
    const Attr *layout = memref_layout(memref);
    return !layout || (layout->kind == KIND_STRIDED && !layout->value &&
                       (!layout->int_count || (layout->int_count == 1 && layout->ints[0] == 1)));
}

/* Dense, sparse or resource data. */
static inline bool attr_is_elements(const Attr *attr)
{
    return attr->kind >= KIND_DENSE && attr->kind <= KIND_RESOURCE;
}

/* Whether two sizes, strides or offsets can be equal at run time. */
static inline bool sizes_compatible(int64_t a, int64_t b)
{
    return a == b || a == DYNAMIC_SIZE || b == DYNAMIC_SIZE;
}

/* Of two shaped types. */
bool shapes_compatible(const Type *a, const Type *b);
bool shapes_equal(const Type *a, const Type *b);
/* How many sizes or strides are `?`. */
uint32_t count_dynamic(const Attr *shaped_or_array);
