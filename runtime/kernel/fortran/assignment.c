/* The assignments that the compiler leaves to flang: to allocatables, and in WHERE and FORALL. */
#include "runtime/kernel/fortran/fortran.h"

static bool shapes_differ(const Descriptor *to, const Descriptor *from)
{
    for (int i = 0; i < from->rank; i++)
        if (to->dimensions[i].extent != from->dimensions[i].extent)
            return true;
    return false;
}

typedef struct Span {
    const char *begin, *end;
} Span;

static Span span_of(const Descriptor *array)
{
    Span span = {array->base, array->base + array->element_size};
    for (int i = 0; i < array->rank; i++) {
        int64_t reach = (array->dimensions[i].extent - 1) * array->dimensions[i].byte_stride;
        span.begin += reach < 0 ? reach : 0;
        span.end += reach > 0 ? reach : 0;
    }
    return span;
}

static void copy_with_overlap(const Descriptor *to, const Descriptor *from)
{
    Span written = span_of(to), read = span_of(from);
    if (written.end <= read.begin || read.end <= written.begin) {
        copy_elements(to, from);
        return;
    }
    char *saved = allocate_or_fail(byte_count(from));
    gather_elements(saved, from);
    size_t size = from->element_size, step = from->rank ? size : 0;
    for (int64_t i = 0, count = element_count(to); i < count; i++)
        store_element(to, element_at(to, i), saved + (size_t)i * step, size);
    free(saved);
}

static void assign_descriptor(Descriptor *to, const Descriptor *from, bool keeps_length)
{
    size_t size = keeps_length || !character_size(to) ? to->element_size : from->element_size;
    char *old = to->base;
    if (to->attribute != ATTRIBUTE_ALLOCATABLE ||
        (old && size == to->element_size && !shapes_differ(to, from))) {
        copy_with_overlap(to, from);
        return;
    }
    if (!old && to->rank != from->rank)
        acckiln_fail("assignment of a scalar to an array that is not allocated");
    to->element_size = size;
    take_bounds(to, from);
    to->base = allocate_or_fail(byte_count(to));
    copy_elements(to, from);
    if (old)
        free(old);
}

void ENTRY(Assign)(Descriptor *to, const Descriptor *from, POSITION)
{
    assign_descriptor(to, from, false);
}

void ENTRY(AssignTemporary)(Descriptor *to, const Descriptor *from, POSITION)
{
    assign_descriptor(to, from, false);
}

void ENTRY(AssignExplicitLengthCharacter)(Descriptor *to, const Descriptor *from, POSITION)
{
    assign_descriptor(to, from, true);
}

/* Makes `copy` describe a contiguous copy on the heap. */
void ENTRY(CopyInAssign)(Descriptor *copy, const Descriptor *variable, POSITION)
{
    __builtin_memcpy(copy, variable, descriptor_size(variable));
    make_contiguous(copy);
    copy->base = allocate_or_fail(byte_count(copy));
    gather_elements(copy->base, variable);
}

void ENTRY(CopyOutAssign)(const Descriptor *variable, const Descriptor *copy, POSITION)
{
    if (variable)
        copy_elements(variable, copy);
    free(copy->base);
}

/* A FORALL saves the values or the addresses that its assignments may change in a list of
 * descriptors. */
typedef struct SavedList {
    Descriptor **items;
    uint64_t count, capacity;
} SavedList;

void *ENTRY(CreateDescriptorStack)(POSITION)
{
    SavedList *list = allocate_or_fail(sizeof *list);
    *list = (SavedList){0};
    return list;
}

void *ENTRY(CreateValueStack)(POSITION)
{
    return ENTRY(CreateDescriptorStack)(NULL, 0);
}

/* The copy of the descriptor is followed by `room` bytes, at which `*after` points. */
static Descriptor *save_descriptor(SavedList *list, const Descriptor *array, size_t room,
                                   char **after)
{
    if (list->count == list->capacity) {
        list->capacity = 2 * list->capacity + 16;
        Descriptor **items = allocate_or_fail(list->capacity * sizeof *items);
        for (uint64_t i = 0; i < list->count; i++)
            items[i] = list->items[i];
        free(list->items);
        list->items = items;
    }
    size_t aligned = (descriptor_size(array) + 15) & ~(size_t)15;
    Descriptor *saved = list->items[list->count++] = allocate_or_fail(aligned + room);
    __builtin_memcpy(saved, array, descriptor_size(array));
    *after = (char *)saved + aligned;
    return saved;
}

void ENTRY(PushDescriptor)(SavedList *list, const Descriptor *array)
{
    char *after;
    save_descriptor(list, array, 0, &after);
}

void ENTRY(PushValue)(SavedList *list, const Descriptor *array)
{
    char *elements;
    Descriptor *saved = save_descriptor(list, array, byte_count(array), &elements);
    saved->base = elements;
    make_contiguous(saved);
    gather_elements(elements, array);
}

void ENTRY(DescriptorAt)(const SavedList *list, uint64_t index, Descriptor *result)
{
    __builtin_memcpy(result, list->items[index], descriptor_size(list->items[index]));
}

void ENTRY(ValueAt)(const SavedList *list, uint64_t index, Descriptor *result)
{
    ENTRY(DescriptorAt)(list, index, result);
}

void ENTRY(DestroyDescriptorStack)(SavedList *list)
{
    for (uint64_t i = 0; i < list->count; i++)
        free(list->items[i]);
    free(list->items);
    free(list);
}

void ENTRY(DestroyValueStack)(SavedList *list)
{
    ENTRY(DestroyDescriptorStack)(list);
}
