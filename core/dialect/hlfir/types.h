/* Questions about the types of Fortran's variables and values. */
#pragma once

#include "core/dialect/fir/types.h"

/* Both !fir.array and !hlfir.expr keep their shape in `ints` and their element in `type`. */
static inline Type *hlfir_element_type(Type *type)
{
    Type *object = fir_object_type(type);
    return object->kind == KIND_HLFIR_EXPR ? object->type : fir_array_element(object);
}

/* 0 for a scalar, and for assumed rank. */
static inline uint32_t hlfir_rank(Type *type)
{
    const Type *object = fir_object_type(type);
    return object->kind == KIND_HLFIR_EXPR || object->kind == KIND_FIR_ARRAY ? object->int_count
                                                                             : 0;
}

static inline bool hlfir_is_array(Type *type)
{
    return hlfir_rank(type) || fir_is_assumed_rank(fir_object_type(type));
}

static inline bool hlfir_is_polymorphic(const Type *expression)
{
    return expression->kind == KIND_HLFIR_EXPR && expression->value;
}

/* The kind of a character entity; 0 for any other. */
static inline int64_t hlfir_character_kind(Type *type)
{
    const Type *element = hlfir_element_type(type);
    return element->kind == KIND_FIR_CHAR || element->kind == KIND_FIR_BOXCHAR ? fir_kind(element)
                                                                               : 0;
}

/* Whether two entities have one element type, but for the length of strings. */
static inline bool hlfir_same_elements(Type *a, Type *b)
{
    return hlfir_element_type(a) == hlfir_element_type(b) ||
           (hlfir_character_kind(a) && hlfir_character_kind(b));
}
