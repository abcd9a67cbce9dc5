/* Questions about descriptors that flang does not answer in line. */
#include "runtime/kernel/fortran/fortran.h"

static const Dimension *dimension_of(const Descriptor *array, int32_t number)
{
    if (number < 1 || number > array->rank)
        acckiln_fail("DIM is not a dimension of the array");
    return &array->dimensions[number - 1];
}

int64_t ENTRY(Size)(const Descriptor *array, POSITION)
{
    return element_count(array);
}

int64_t ENTRY(SizeDim)(const Descriptor *array, int32_t number, POSITION)
{
    return dimension_of(array, number)->extent;
}

static int64_t lower_bound_of(const Dimension *dimension)
{
    return dimension->extent ? dimension->lower_bound : 1;
}

int64_t ENTRY(LboundDim)(const Descriptor *array, int32_t number, POSITION)
{
    return lower_bound_of(dimension_of(array, number));
}

static void store_integer(char *integers, int32_t kind, int index, __int128 value)
{
    __builtin_memcpy(integers + index * kind, &value, (size_t)kind);
}

void ENTRY(Lbound)(char *result, const Descriptor *array, int32_t kind, POSITION)
{
    for (int i = 0; i < array->rank; i++)
        store_integer(result, kind, i, lower_bound_of(&array->dimensions[i]));
}

void ENTRY(Ubound)(char *result, const Descriptor *array, int32_t kind, POSITION)
{
    for (int i = 0; i < array->rank; i++)
        store_integer(result, kind, i,
                      lower_bound_of(&array->dimensions[i]) + array->dimensions[i].extent - 1);
}

void ENTRY(Shape)(char *result, const Descriptor *array, int32_t kind, POSITION)
{
    for (int i = 0; i < array->rank; i++)
        store_integer(result, kind, i, array->dimensions[i].extent);
}

bool ENTRY(IsAssumedSize)(const Descriptor *array)
{
    return array->rank && array->dimensions[array->rank - 1].extent == -1;
}

bool ENTRY(IsContiguousUpTo)(const Descriptor *array, int32_t rank)
{
    int64_t size = (int64_t)array->element_size;
    bool has_no_gap = true;
    for (int i = 0; i < array->rank && i < rank; i++) {
        const Dimension *dimension = &array->dimensions[i];
        has_no_gap &= dimension->byte_stride == size || dimension->extent == 1;
        size *= dimension->extent;
    }
    return has_no_gap || size == 0;
}

bool ENTRY(IsContiguous)(const Descriptor *array)
{
    return ENTRY(IsContiguousUpTo)(array, array->rank);
}

bool ENTRY(PointerIsAssociatedWith)(const Descriptor *pointer, const Descriptor *target)
{
    if (!target)
        return pointer->base != NULL;
    if (!target->base || pointer->base != target->base || pointer->rank != target->rank ||
        pointer->element_size != target->element_size ||
        (!target->element_size && target->type != TYPE_DERIVED))
        return false;
    for (int i = 0; i < pointer->rank; i++) {
        const Dimension *ours = &pointer->dimensions[i], *theirs = &target->dimensions[i];
        if (!ours->extent || ours->extent != theirs->extent ||
            (ours->extent > 1 && ours->byte_stride != theirs->byte_stride))
            return false;
    }
    return true;
}

/* Passes on an array of assumed rank. `lower_bounds` is 0 to keep them, 1 for ones, 2 for zeros. */
void ENTRY(CopyAndUpdateDescriptor)(Descriptor *to, const Descriptor *from, UNUSED const void *type,
                                    uint8_t attribute, int32_t lower_bounds)
{
    __builtin_memcpy(to, from, descriptor_size(from));
    to->attribute = attribute;
    for (int i = 0; lower_bounds && i < to->rank; i++)
        to->dimensions[i].lower_bound = lower_bounds == 1;
}
