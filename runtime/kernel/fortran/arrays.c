/* Array constructors, and the intrinsics whose results are not a function of an element's indices.
 * flang has set the rank and type of each result. */
#include "runtime/kernel/fortran/fortran.h"

/* flang gives it 80 bytes. */
typedef struct Constructor {
    Descriptor *array;
    int64_t count, capacity;
    bool takes_length; /* from the first string */
    bool grows;        /* flang could not tell its size, and has given it no memory */
} Constructor;

void ENTRY(InitArrayConstructorVector)(Constructor *constructor, Descriptor *array,
                                       bool takes_length, POSITION)
{
    *constructor = (Constructor){array, .takes_length = takes_length, .grows = !array->base};
}

/* Returns the place of `count` more elements. */
static char *extend_constructor(Constructor *constructor, int64_t count)
{
    Descriptor *array = constructor->array;
    size_t used = (size_t)constructor->count * array->element_size;
    constructor->count += count;
    if (array->base && !constructor->grows)
        return array->base + used;
    if (constructor->count > constructor->capacity || !array->base) {
        constructor->capacity = 2 * constructor->count;
        char *larger = allocate_or_fail((size_t)constructor->capacity * array->element_size);
        if (array->base)
            __builtin_memcpy(larger, array->base, used);
        free(array->base);
        array->base = larger;
    }
    array->dimensions[0] = (Dimension){1, constructor->count, (int64_t)array->element_size};
    return array->base + used;
}

void ENTRY(PushArrayConstructorValue)(Constructor *constructor, const Descriptor *values)
{
    Descriptor *array = constructor->array;
    if (constructor->takes_length && !array->base)
        array->element_size = values->element_size;
    int64_t count = element_count(values);
    char *place = extend_constructor(constructor, count);
    for (int64_t i = 0; i < count; i++, place += array->element_size)
        store_element(array, place, element_at(values, i), values->element_size);
}

void ENTRY(PushArrayConstructorSimpleScalar)(Constructor *constructor, const char *value)
{
    const Descriptor *array = constructor->array;
    store_element(array, extend_constructor(constructor, 1), value, array->element_size);
}

/* The bytes that the source lacks stay undefined. */
void ENTRY(TransferSize)(Descriptor *result, const Descriptor *source, const Descriptor *mold,
                         POSITION, int64_t extent)
{
    allocate_result(result, mold->element_size, extent > 0 ? extent : 0);
    size_t left = byte_count(result), size = source->element_size;
    if (left >= byte_count(source)) {
        gather_elements(result->base, source);
        return;
    }
    for (size_t i = 0; i * size < left; i++)
        __builtin_memcpy(result->base + i * size, element_at(source, (int64_t)i),
                         left - i * size < size ? left - i * size : size);
}

void ENTRY(Transfer)(Descriptor *result, const Descriptor *source, const Descriptor *mold, POSITION)
{
    size_t size = mold->element_size;
    ENTRY(TransferSize)
    (result, source, mold, NULL, 0, size ? (int64_t)((byte_count(source) + size - 1) / size) : 0);
}

static bool is_true_at(const Descriptor *mask, int64_t index)
{
    const char *bytes = element_at(mask, index);
    bool is_true = false;
    for (size_t i = 0; i < mask->element_size; i++)
        is_true |= bytes[i] != 0;
    return is_true;
}

void ENTRY(Pack)(Descriptor *result, const Descriptor *array, const Descriptor *mask,
                 const Descriptor *vector, POSITION)
{
    int64_t count = element_count(array), chosen = 0, done = 0;
    size_t size = array->element_size;
    for (int64_t i = 0; i < count; i++)
        chosen += is_true_at(mask, i);
    int64_t extent = vector ? element_count(vector) : chosen;
    if (extent < chosen)
        acckiln_fail("PACK has a VECTOR that is too short");
    allocate_result(result, size, extent);
    for (int64_t i = 0; i < count; i++)
        if (is_true_at(mask, i))
            store_element(array, element_at(result, done++), element_at(array, i), size);
    for (; done < extent; done++)
        store_element(array, element_at(result, done), element_at(vector, done), size);
}

void ENTRY(Unpack)(Descriptor *result, const Descriptor *vector, const Descriptor *mask,
                   const Descriptor *field, POSITION)
{
    size_t size = result->element_size = vector->element_size;
    take_bounds(result, mask);
    if (!result->base)
        result->base = allocate_or_fail(byte_count(result));
    for (int64_t i = 0, used = 0, count = element_count(mask); i < count; i++) {
        bool is_chosen = is_true_at(mask, i);
        if (is_chosen && used == element_count(vector))
            acckiln_fail("UNPACK has a VECTOR that is too short");
        store_element(vector, result->base + (size_t)i * size,
                      is_chosen ? element_at(vector, used++) : element_at(field, i), size);
    }
}

/* BESSEL_JN and BESSEL_YN for the orders `first` to `last`. flang computes the two values from
 * which each recurrence is stable, and has other entry points for x = 0. */
#define DEFINE_BESSEL_SERIES(Real, kind)                                                           \
    static Real *bessel_result##kind(Descriptor *result, int32_t first, int32_t last)              \
    {                                                                                              \
        allocate_result(result, sizeof(Real), last >= first ? last - first + 1 : 0);               \
        return (Real *)result->base;                                                               \
    }                                                                                              \
    void ENTRY(BesselJn_##kind)(Descriptor * result, int32_t first, int32_t last, Real x,          \
                                Real at_last, Real before_last, POSITION)                          \
    {                                                                                              \
        Real *values = bessel_result##kind(result, first, last);                                   \
        for (int32_t n = last, i = last - first; n >= first; n--, i--)                             \
            values[i] = n == last       ? at_last                                                  \
                        : n == last - 1 ? before_last                                              \
                                        : 2 * (Real)(n + 1) / x * values[i + 1] - values[i + 2];   \
    }                                                                                              \
    void ENTRY(BesselYn_##kind)(Descriptor * result, int32_t first, int32_t last, Real x,          \
                                Real at_first, Real after_first, POSITION)                         \
    {                                                                                              \
        Real *values = bessel_result##kind(result, first, last);                                   \
        for (int32_t n = first, i = 0; n <= last; n++, i++)                                        \
            values[i] = i == 0   ? at_first                                                        \
                        : i == 1 ? after_first                                                     \
                                 : 2 * (Real)(n - 1) / x * values[i - 1] - values[i - 2];          \
    }                                                                                              \
    void ENTRY(BesselJnX0_##kind)(Descriptor * result, int32_t first, int32_t last, POSITION)      \
    {                                                                                              \
        Real *values = bessel_result##kind(result, first, last);                                   \
        for (int32_t n = first; n <= last; n++)                                                    \
            values[n - first] = n == 0;                                                            \
    }                                                                                              \
    void ENTRY(BesselYnX0_##kind)(Descriptor * result, int32_t first, int32_t last, POSITION)      \
    {                                                                                              \
        Real *values = bessel_result##kind(result, first, last);                                   \
        for (int32_t n = first; n <= last; n++)                                                    \
            values[n - first] = -__builtin_inff();                                                 \
    }

DEFINE_BESSEL_SERIES(float, 4)
DEFINE_BESSEL_SERIES(double, 8)
