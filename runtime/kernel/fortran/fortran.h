/* What the parts of the device's Fortran runtime share. Its entry points have the names and
 * parameters of flang's, because flang adds calls of them after the compiler has run. It handles
 * elements as bytes: the compiler expands whatever depends on their type. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define ENTRY(name) _FortranA##name
/* The file and line that flang passes, which the compiler has blanked. */
#define POSITION __attribute__((unused)) const char *file, __attribute__((unused)) int32_t line
#define UNUSED __attribute__((unused))

typedef struct Dimension {
    int64_t lower_bound, extent, byte_stride;
} Dimension;

/* Fortran's CFI_cdesc_t. What follows the dimensions describes a derived type, and is never read.
 */
typedef struct Descriptor {
    char *base;
    size_t element_size;
    int32_t version;
    uint8_t rank;
    int8_t type;
    uint8_t attribute, extra;
    Dimension dimensions[];
} Descriptor;

/* The values of CFI_type_t and CFI_attribute_t that matter here. */
enum {
    TYPE_CHARACTER_1 = 40,
    TYPE_DERIVED = 42,
    TYPE_CHARACTER_2 = 43,
    TYPE_CHARACTER_4 = 44,
    ATTRIBUTE_ALLOCATABLE = 2,
};

void *malloc(size_t size);
void free(void *address);

/* Prints the message as a runtime error, and fails the launch. */
_Noreturn void acckiln_fail(const char *message);
/* Fails the launch if the address, which malloc gave, is NULL. */
void acckiln_require_memory(const void *address);

static inline void *allocate_or_fail(size_t size)
{
    void *address = malloc(size ? size : 1);
    acckiln_require_memory(address);
    return address;
}

static inline int64_t element_count(const Descriptor *array)
{
    int64_t count = 1;
    for (int i = 0; i < array->rank; i++)
        count *= array->dimensions[i].extent;
    return count;
}

static inline size_t byte_count(const Descriptor *array)
{
    return (size_t)element_count(array) * array->element_size;
}

static inline size_t descriptor_size(const Descriptor *array)
{
    return sizeof *array + array->rank * sizeof(Dimension);
}

/* Counts from zero, in array element order. A scalar is each of its elements. */
static inline char *element_at(const Descriptor *array, int64_t index)
{
    char *address = array->base;
    for (int i = 0; i < array->rank; i++) {
        const Dimension *dimension = &array->dimensions[i];
        int64_t rest = i + 1 < array->rank ? index / dimension->extent : 0;
        address += (index - rest * dimension->extent) * dimension->byte_stride;
        index = rest;
    }
    return address;
}

/* Sets the strides of a contiguous array. */
static inline void make_contiguous(Descriptor *array)
{
    int64_t stride = (int64_t)array->element_size;
    for (int i = 0; i < array->rank; i++) {
        array->dimensions[i].byte_stride = stride;
        stride *= array->dimensions[i].extent;
    }
}

/* Gives memory to a function's result, which is a scalar or has `extent` elements, unless the
 * compiler has. */
static inline void allocate_result(Descriptor *result, size_t element_size, int64_t extent)
{
    result->element_size = element_size;
    if (result->rank)
        result->dimensions[0] = (Dimension){1, extent, (int64_t)element_size};
    if (!result->base)
        result->base = allocate_or_fail(byte_count(result));
}

/* Gives `array` the extents and lower bounds of `mold`, and no gaps. */
static inline void take_bounds(Descriptor *array, const Descriptor *mold)
{
    for (int i = 0; i < mold->rank; i++)
        array->dimensions[i] = mold->dimensions[i];
    make_contiguous(array);
}

/* The size of a character; 0 for any other type. */
static inline size_t character_size(const Descriptor *array)
{
    return array->type == TYPE_CHARACTER_1   ? 1
           : array->type == TYPE_CHARACTER_2 ? 2
           : array->type == TYPE_CHARACTER_4 ? 4
                                             : 0;
}

static inline void fill_with_blanks(char *string, size_t size, size_t kind)
{
    for (size_t i = 0; i < size; i++)
        string[i] = i & (kind - 1) ? 0 : ' ';
}

/* Stores an element of `array`, cutting or padding a string of `size` bytes to fit. */
static inline void store_element(const Descriptor *array, char *to, const char *from, size_t size)
{
    size_t room = array->element_size, kind = character_size(array);
    if (kind) {
        __builtin_memcpy(to, from, size < room ? size : room);
        if (size < room)
            fill_with_blanks(to + size, room - size, kind);
    } else if (array->type == TYPE_DERIVED || room % 4) {
        __builtin_memcpy(to, from, room);
    } else { /* A GPU copies what may be unaligned byte by byte. */
        __builtin_memcpy(__builtin_assume_aligned(to, 4), __builtin_assume_aligned(from, 4), room);
    }
}

/* The arrays have one shape and do not overlap, or `from` is a scalar. */
static inline void copy_elements(const Descriptor *to, const Descriptor *from)
{
    for (int64_t i = 0, count = element_count(to); i < count; i++)
        store_element(to, element_at(to, i), element_at(from, i), from->element_size);
}

/* Copies the elements side by side, and returns their size. */
static inline size_t gather_elements(char *to, const Descriptor *from)
{
    size_t size = from->element_size;
    for (int64_t i = 0, count = element_count(from); i < count; i++)
        store_element(from, to + (size_t)i * size, element_at(from, i), size);
    return byte_count(from);
}
