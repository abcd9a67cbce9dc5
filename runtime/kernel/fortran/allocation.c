/* ALLOCATE, DEALLOCATE and MOVE_ALLOC on the device's heap, and the memory of local variables whose
 * size is known only at run time. */
#include "runtime/kernel/fortran/fortran.h"

/* The values of STAT=, which are the host's. */
enum {
    STATUS_NOT_ALLOCATED = 11,
    STATUS_ALLOCATED = 12,
    STATUS_NO_MEMORY = 19,
};

static int32_t report_status(int32_t status, const char *message, bool has_status,
                             const Descriptor *message_variable)
{
    if (!has_status)
        acckiln_fail(message);
    size_t size = 0;
    while (message[size])
        size++;
    if (message_variable && message_variable->base)
        store_element(message_variable, message_variable->base, message, size);
    return status;
}

void ENTRY(PointerSetBounds)(Descriptor *array, int32_t index, int64_t lower, int64_t upper)
{
    array->dimensions[index].lower_bound = upper >= lower ? lower : 1;
    array->dimensions[index].extent = upper >= lower ? upper - lower + 1 : 0;
}

void ENTRY(PointerApplyMold)(Descriptor *array, const Descriptor *mold, UNUSED int32_t rank)
{
    if (character_size(array) && !array->element_size)
        array->element_size = mold->element_size;
    take_bounds(array, mold);
}

void ENTRY(PointerNullifyCharacter)(Descriptor *string, int64_t length, int32_t kind,
                                    UNUSED int32_t rank, UNUSED int32_t corank)
{
    string->base = NULL;
    string->element_size = length > 0 ? (size_t)(length * kind) : 0;
}

/* flang gives a Cray pointee its address so. */
void ENTRY(PointerAssociateScalar)(Descriptor *pointee, char *address)
{
    pointee->base = address;
}

int32_t ENTRY(PointerAllocate)(Descriptor *array, bool has_status, const Descriptor *message,
                               POSITION, UNUSED const void *copier)
{
    make_contiguous(array);
    size_t size = byte_count(array);
    array->base = malloc(size ? size : 1);
    return array->base ? 0
                       : report_status(STATUS_NO_MEMORY, "ALLOCATE finds the device's heap full",
                                       has_status, message);
}

int32_t ENTRY(PointerAllocateSource)(Descriptor *array, const Descriptor *source, bool has_status,
                                     const Descriptor *message, POSITION)
{
    int32_t status = ENTRY(PointerAllocate)(array, has_status, message, NULL, 0, NULL);
    if (!status)
        copy_elements(array, source);
    return status;
}

int32_t ENTRY(PointerDeallocate)(Descriptor *array, bool has_status, const Descriptor *message,
                                 POSITION)
{
    if (!array->base)
        return report_status(STATUS_NOT_ALLOCATED, "DEALLOCATE of what is not allocated",
                             has_status, message);
    free(array->base);
    array->base = NULL;
    return 0;
}

/* An allocatable differs from a pointer in that nothing may change it while it is allocated. */

void ENTRY(AllocatableSetBounds)(Descriptor *array, int32_t index, int64_t lower, int64_t upper)
{
    if (!array->base)
        ENTRY(PointerSetBounds)(array, index, lower, upper);
}

void ENTRY(AllocatableApplyMold)(Descriptor *array, const Descriptor *mold, int32_t rank)
{
    if (!array->base)
        ENTRY(PointerApplyMold)(array, mold, rank);
}

void ENTRY(AllocatableInitCharacterForAllocate)(Descriptor *string, int64_t length, int32_t kind,
                                                int32_t rank, int32_t corank)
{
    if (!string->base)
        ENTRY(PointerNullifyCharacter)(string, length, kind, rank, corank);
}

int32_t ENTRY(AllocatableAllocate)(Descriptor *array, UNUSED const void *stream, bool has_status,
                                   const Descriptor *message, POSITION, UNUSED const void *copier)
{
    if (array->base)
        return report_status(STATUS_ALLOCATED, "ALLOCATE of what is allocated already", has_status,
                             message);
    return ENTRY(PointerAllocate)(array, has_status, message, NULL, 0, NULL);
}

int32_t ENTRY(AllocatableAllocateSource)(Descriptor *array, const Descriptor *source,
                                         bool has_status, const Descriptor *message, POSITION)
{
    int32_t status = ENTRY(AllocatableAllocate)(array, NULL, has_status, message, NULL, 0, NULL);
    if (!status)
        copy_elements(array, source);
    return status;
}

int32_t ENTRY(AllocatableDeallocate)(Descriptor *array, bool has_status, const Descriptor *message,
                                     POSITION)
{
    return ENTRY(PointerDeallocate)(array, has_status, message, NULL, 0);
}

int32_t ENTRY(MoveAlloc)(Descriptor *to, Descriptor *from, UNUSED const void *type,
                         UNUSED bool has_status, UNUSED const Descriptor *message, POSITION)
{
    if (to == from)
        return 0;
    if (to->base)
        free(to->base);
    __builtin_memcpy(to, from, descriptor_size(from));
    from->base = NULL;
    return 0;
}

/* The heap memory of one local variable. It is kept for the next time that the variable comes into
 * scope, so a loop allocates once, and is released when the function returns. */
typedef struct Reserve {
    void *memory;
    int64_t size;
} Reserve;

/* `buffer` is on the stack, and serves if it is large enough. */
void *acckiln_reserve(Reserve *reserve, int64_t size, void *buffer, int64_t buffer_size)
{
    if (size <= buffer_size)
        return buffer;
    if (size > reserve->size) {
        if (reserve->memory)
            free(reserve->memory);
        *reserve = (Reserve){allocate_or_fail((size_t)size), size};
    }
    return reserve->memory;
}

/* For an array whose copy in a workspace is nearly always large enough, and `size` then 0. */
void *acckiln_reserve_spare(Reserve *reserve, int64_t size)
{
    return acckiln_reserve(reserve, size, NULL, 0);
}

void acckiln_release(const Reserve *reserve)
{
    if (reserve->memory)
        free(reserve->memory);
}
