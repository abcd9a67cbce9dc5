/* Questions about FIR's types, and the constraints and derivations of its tables. */
#include "core/dialect/fir/types.h"

#include "core/ir/hooks.gen.h"

bool fir_has_dynamic_shape(const Type *type)
{
    if (type->kind != KIND_FIR_ARRAY)
        return false;
    for (uint32_t i = 0; i < type->int_count; i++)
        if (type->ints[i] == DYNAMIC_SIZE)
            return true;
    return fir_is_assumed_rank(type);
}

bool fir_has_dynamic_size(Type *type)
{
    const Type *element = fir_array_element(type);
    return fir_has_dynamic_shape(type) ||
           (element->kind == KIND_FIR_CHAR && fir_string_length(element) == DYNAMIC_SIZE) ||
           (element->kind == KIND_FIR_TYPE && fir_length_parameter_count(element));
}

bool fir_is_trivial(const Type *type)
{
    return is_fir_integer(type) || is_fir_complex(type) || type->kind == KIND_FLOAT_TYPE ||
           type->kind == KIND_FIR_LOGICAL || type->kind == KIND_FIR_VECTOR ||
           type->kind == KIND_VECTOR_TYPE;
}

int64_t fir_find_field(const Type *record, Str name)
{
    for (uint32_t i = 0; record->kind == KIND_FIR_TYPE && i < fir_field_count(record); i++)
        if (str_equal(fir_field(record, i).name->str, name))
            return i;
    return -1;
}

bool is_fir_integer(const Attr *attr)
{
    return is_int_or_index(attr) || attr->kind == KIND_FIR_INT || attr->kind == KIND_FIR_UNSIGNED;
}

bool is_fir_logical(const Attr *attr)
{
    return attr->kind == KIND_FIR_LOGICAL || (attr->kind == KIND_INTEGER_TYPE && attr->value == 1);
}

bool is_fir_complex(const Attr *attr)
{
    return attr->kind == KIND_COMPLEX_TYPE && attr->type->kind == KIND_FLOAT_TYPE;
}

bool is_fir_composite(const Attr *attr)
{
    return attr->kind == KIND_FIR_TYPE || attr->kind == KIND_FIR_ARRAY || is_fir_complex(attr) ||
           attr->kind == KIND_TUPLE_TYPE || attr->kind == KIND_FIR_CHAR ||
           attr->kind == KIND_FIR_VECTOR;
}

bool is_fir_coordinate(const Attr *attr)
{
    return is_signless_or_index(attr) || attr->kind == KIND_FIR_INT ||
           attr->kind == KIND_FIR_FIELD || attr->kind == KIND_FIR_LEN;
}

bool is_fir_reference(const Attr *attr)
{
    return fir_is_reference(attr);
}

bool is_fir_descriptor(const Attr *attr)
{
    return fir_is_box(attr);
}

bool is_fir_any_box(const Attr *attr)
{
    return fir_is_box(attr) || attr->kind == KIND_FIR_BOXCHAR || attr->kind == KIND_FIR_BOXPROC;
}

bool is_fir_storage(const Attr *attr)
{
    return fir_is_box(attr) || (fir_is_reference(attr) && attr->kind != KIND_FIR_LLVM_PTR);
}

bool is_fir_box_or_its_address(const Attr *attr)
{
    return fir_is_box(fir_is_reference(attr) ? attr->type : attr);
}

bool is_fir_address(const Attr *attr)
{
    return fir_is_reference(attr) || attr->kind == KIND_FUNCTION_TYPE;
}

bool is_fir_indirect(const Attr *attr)
{
    return is_fir_address(attr) || is_fir_any_box(attr);
}

bool is_fir_element_ref(const Attr *attr)
{
    return attr->kind == KIND_FIR_REF || attr->kind == KIND_FIR_LLVM_PTR;
}

bool is_fir_boxed_array(const Attr *attr)
{
    const Type *object = fir_is_box(attr) ? fir_object_type(attr->type) : NULL;
    return object && object->kind == KIND_FIR_ARRAY && object->int_count;
}

bool is_fir_extents(const Attr *attr)
{
    return attr->kind == KIND_FIR_SHAPE || attr->kind == KIND_FIR_SHAPESHIFT;
}

bool is_fir_bounds(const Attr *attr)
{
    return is_fir_extents(attr) || attr->kind == KIND_FIR_SHIFT;
}

static bool is_descriptive(const Type *type)
{
    return is_fir_bounds(type) || type->kind == KIND_FIR_SLICE || type->kind == KIND_FIR_FIELD ||
           type->kind == KIND_FIR_LEN || type->kind == KIND_FIR_TDESC;
}

bool fir_can_hold(uint32_t kind, const Type *element)
{
    switch (kind) {
    case KIND_FIR_REF:
        return element->kind == KIND_FIR_SHIFT ||
               (!is_descriptive(element) && element->kind != KIND_FIR_REF);
    case KIND_FIR_BOX:
    case KIND_FIR_CLASS:
        return !fir_is_box(element);
    case KIND_FIR_TYPE:
        return !is_descriptive(element) && element->kind != KIND_FIR_REF &&
               element->kind != KIND_FIR_BOXCHAR;
    default:
        return true;
    }
}

static Type *wrap(Context *context, uint32_t kind, Type *element)
{
    return attr_is_type(element) && fir_can_hold(kind, element)
               ? INTERN(context, .kind = kind, .type = element)
               : NULL;
}

Type *derive_fir_ref(Context *context, Type *source)
{
    return wrap(context, KIND_FIR_REF, source);
}

Type *derive_fir_heap(Context *context, Type *source)
{
    return wrap(context, KIND_FIR_HEAP, source);
}

Type *derive_fir_tdesc(Context *context, Type *source)
{
    return wrap(context, KIND_FIR_TDESC, source);
}

Type *derive_fir_pointee(Context *context, Type *source)
{
    return fir_pointee(source);
}
