#include "core/pass/query/sizes.h"

#include "core/dialect/builtin/shaped.h"
#include "core/dialect/fir/types.h"

enum {
    WORD = 8,
    MOST_ALIGNMENT = 16,
    DESCRIPTOR_HEAD = 40, /* with the addendum of a derived type */
    DESCRIPTOR_DIMENSION = 24,
};

static int64_t array_bytes(const Type *type, int64_t most)
{
    bool is_ranked = type_is_shaped(type) ? shaped_has_rank(type) : !fir_is_assumed_rank(type);
    int64_t bytes = is_ranked ? storage_bytes(type->type, most) : most + 1;
    for (uint32_t i = 0; i < type->int_count && bytes <= most; i++)
        bytes = type->ints[i] > 0 && type->ints[i] <= most ? bytes * type->ints[i] : most + 1;
    return bytes;
}

static int64_t record_bytes(const Type *type, int64_t most)
{
    int64_t bytes = 0;
    for (uint32_t i = 0; i < fir_field_count(type) && bytes <= most; i++)
        bytes += (storage_bytes(fir_field(type, i).type, most - bytes) + MOST_ALIGNMENT - 1) &
                 -MOST_ALIGNMENT;
    return bytes;
}

int64_t storage_bytes(const Type *type, int64_t most)
{
    switch (type->kind) {
    case KIND_INTEGER_TYPE:
    case KIND_INDEX_TYPE:
    case KIND_FLOAT_TYPE: {
        int64_t bytes = 1;
        while (8 * bytes < type_bit_width(type))
            bytes *= 2;
        return bytes;
    }
    case KIND_COMPLEX_TYPE:
        return 2 * storage_bytes(type->type, most);
    case KIND_FIR_LOGICAL:
        return fir_kind(type);
    case KIND_FIR_CHAR:
        return fir_string_length(type) >= 0 && fir_string_length(type) <= most
                   ? fir_kind(type) * fir_string_length(type)
                   : most + 1;
    case KIND_FIR_ARRAY:
        return array_bytes(type, most);
    case KIND_MEMREF_TYPE:
        return memref_layout(type) ? most + 1 : array_bytes(type, most);
    case KIND_FIR_TYPE:
        return record_bytes(type, most);
    case KIND_FIR_BOX:
    case KIND_FIR_CLASS: {
        const Type *stored = fir_object_type(type->type);
        return fir_is_assumed_rank(stored)
                   ? most + 1
                   : DESCRIPTOR_HEAD + DESCRIPTOR_DIMENSION * (int64_t)stored->int_count;
    }
    case KIND_FIR_BOXPROC:
    case KIND_FIR_BOXCHAR:
        return 2 * (int64_t)WORD;
    default:
        return fir_is_reference(type) || type->kind == KIND_LLVM_PTR ? WORD : most + 1;
    }
}
