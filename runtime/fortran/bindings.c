/* The routines whose Fortran form differs from their C form: data comes in a descriptor, strings
 * are padded, and indices start at 1. openacc_lib.h binds all others to the C API directly, and
 * is the only declaration that these functions have. */
#include <ISO_Fortran_binding.h>
#include <stdint.h>
#include <string.h>

#include "runtime/host/check.h"
#include "runtime/include/openacc.h"

#pragma GCC diagnostic ignored "-Wmissing-prototypes"

/* An unallocated array has no extents, and an assumed-size one lacks its last. */
static size_t size_of(const CFI_cdesc_t *data)
{
    size_t bytes = data->base_addr ? data->elem_len : 0;
    for (int i = 0; bytes && i < data->rank; i++)
        bytes *= data->dim[i].extent > 0 ? (size_t)data->dim[i].extent : 0;
    return bytes;
}

static size_t byte_count(const char *routine, int64_t bytes)
{
    if (bytes < 0)
        acckiln_fail(routine, "the byte count %lld is negative", (long long)bytes);
    return (size_t)bytes;
}

#define SIZED_DATA_ACTION(name, suffix, Count)                                                     \
    void acckiln_##name##suffix(const CFI_cdesc_t *data, Count bytes)                              \
    {                                                                                              \
        acc_##name(data->base_addr, byte_count("acc_" #name, bytes));                              \
    }                                                                                              \
    void acckiln_##name##_async##suffix(const CFI_cdesc_t *data, Count bytes, int queue)           \
    {                                                                                              \
        acc_##name##_async(data->base_addr, byte_count("acc_" #name "_async", bytes), queue);      \
    }

#define DATA_ACTION(name)                                                                          \
    void acckiln_##name(const CFI_cdesc_t *data)                                                   \
    {                                                                                              \
        acc_##name(data->base_addr, size_of(data));                                                \
    }                                                                                              \
    void acckiln_##name##_async(const CFI_cdesc_t *data, int queue)                                \
    {                                                                                              \
        acc_##name##_async(data->base_addr, size_of(data), queue);                                 \
    }                                                                                              \
    SIZED_DATA_ACTION(name, _4, int32_t)                                                           \
    SIZED_DATA_ACTION(name, _8, int64_t)

#define POINTER_ACTION(name)                                                                       \
    void acckiln_##name(CFI_cdesc_t *pointer)                                                      \
    {                                                                                              \
        acc_##name(&pointer->base_addr);                                                           \
    }                                                                                              \
    void acckiln_##name##_async(CFI_cdesc_t *pointer, int queue)                                   \
    {                                                                                              \
        acc_##name##_async(&pointer->base_addr, queue);                                            \
    }

#define OTHER_SIZED_ROUTINES(suffix, Count)                                                        \
    int acckiln_is_present##suffix(const CFI_cdesc_t *data, Count bytes)                           \
    {                                                                                              \
        return acc_is_present(data->base_addr, byte_count("acc_is_present", bytes));               \
    }                                                                                              \
    void acckiln_memcpy_d2d##suffix(const CFI_cdesc_t *dest, const CFI_cdesc_t *src, Count bytes,  \
                                    int dest_num, int src_num)                                     \
    {                                                                                              \
        acc_memcpy_d2d(dest->base_addr, src->base_addr, byte_count("acc_memcpy_d2d", bytes),       \
                       dest_num, src_num);                                                         \
    }                                                                                              \
    void acckiln_memcpy_d2d_async##suffix(const CFI_cdesc_t *dest, const CFI_cdesc_t *src,         \
                                          Count bytes, int dest_num, int src_num, int queue)       \
    {                                                                                              \
        acc_memcpy_d2d_async(dest->base_addr, src->base_addr,                                      \
                             byte_count("acc_memcpy_d2d_async", bytes), dest_num, src_num, queue); \
    }

DATA_ACTION(copyin)
DATA_ACTION(create)
DATA_ACTION(copyout)
DATA_ACTION(copyout_finalize)
DATA_ACTION(delete)
DATA_ACTION(delete_finalize)
DATA_ACTION(update_device)
DATA_ACTION(update_self)
POINTER_ACTION(attach)
POINTER_ACTION(detach)
POINTER_ACTION(detach_finalize)
OTHER_SIZED_ROUTINES(_4, int32_t)
OTHER_SIZED_ROUTINES(_8, int64_t)

int acckiln_is_present(const CFI_cdesc_t *data)
{
    return acc_is_present(data->base_addr, size_of(data));
}

void acckiln_get_property_string(int dev_num, acc_device_t dev_type, acc_device_property_t property,
                                 const CFI_cdesc_t *string)
{
    const char *value = acc_get_property_string(dev_num, dev_type, property);
    memset(string->base_addr, ' ', string->elem_len);
    if (value)
        memcpy(string->base_addr, value, strnlen(value, string->elem_len));
}

static int fortran_index(int index)
{
    return index < 0 ? index : index + 1;
}

int acckiln_wait_any(int count, const int wait_arg[])
{
    return fortran_index(acc_wait_any(count, wait_arg));
}

int acckiln_wait_any_device(int count, const int wait_arg[], int dev_num)
{
    return fortran_index(acc_wait_any_device(count, wait_arg, dev_num));
}
