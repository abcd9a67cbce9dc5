#include "core/dialect/builtin/shaped.h"

#include "core/analysis/verify.h"
#include "core/ir/hooks.gen.h"

bool shapes_compatible(const Type *a, const Type *b)
{
    if (!shaped_has_rank(a) || !shaped_has_rank(b))
        return true;
    bool compatible = a->int_count == b->int_count && (a->kind != b->kind || a->value == b->value);
    for (uint32_t i = 0; compatible && i < a->int_count; i++)
        compatible = sizes_compatible(a->ints[i], b->ints[i]);
    return compatible;
}

bool shapes_equal(const Type *a, const Type *b)
{
    return a->value == b->value && a->int_count == b->int_count &&
           (!a->int_count || !memcmp(a->ints, b->ints, a->int_count * sizeof *a->ints));
}

uint32_t count_dynamic(const Attr *shaped_or_array)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < shaped_or_array->int_count; i++)
        count += shaped_or_array->ints[i] == DYNAMIC_SIZE;
    return count;
}

bool is_signless(const Attr *attr)
{
    return attr->kind == KIND_INTEGER_TYPE && type_signedness(attr) == SIGNLESS;
}

bool is_signless_or_index(const Attr *attr)
{
    return attr->kind == KIND_INDEX_TYPE || is_signless(attr);
}

bool is_bool_like(const Attr *attr)
{
    return is_signless(type_scalar(attr)) && type_bit_width(type_scalar(attr)) == 1;
}

bool is_signless_like(const Attr *attr)
{
    return is_signless(type_scalar(attr));
}

bool is_signless_or_index_like(const Attr *attr)
{
    return is_signless_or_index(type_scalar(attr));
}

bool is_float_like(const Attr *attr)
{
    return type_scalar(attr)->kind == KIND_FLOAT_TYPE;
}

Type *derive_element(Context *context, Type *source)
{
    return type_is_shaped(source) || source->kind == KIND_COMPLEX_TYPE ? source->type : NULL;
}

Type *derive_bool_like(Context *context, Type *source)
{
    if (!type_is_vector_or_tensor(source))
        return context->types[TYPE_I1];
    Type key = *source;
    key.type = context->types[TYPE_I1];
    return attr_intern(context, &key);
}

bool verify_same_shape(Context *context, Op *op)
{
    const Type *result = op->results[0].type;
    FOR_EACH_OPERAND (use, op_all_operands(op)) {
        const Type *type = use->value->type;
        if ((type_is_shaped(type) || type_is_shaped(result)) &&
            (type->kind != result->kind || !shapes_compatible(type, result)))
            return op_error(context, op, "requires the same shape for all operands and results");
    }
    return true;
}
