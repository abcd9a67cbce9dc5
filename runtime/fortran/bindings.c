/* The routines whose Fortran form differs from their C form: data comes in a descriptor, strings
 * are padded, and indices start at 1. openacc_lib.h binds all others to the C API directly, and
 * is the only declaration that these functions have. */
#include <ISO_Fortran_binding.h>
#include <stdint.h>
#include <string.h>

#include "runtime/api/data.h"

#pragma GCC diagnostic ignored "-Wmissing-prototypes"

static size_t byte_count(const char *routine, int64_t bytes)
{
    if (bytes < 0)
        acckiln_fail((Site){routine, 0}, "the byte count %lld is negative", (long long)bytes);
    return (size_t)bytes;
}

#define SIZED_DATA_ACTION(name, suffix, Count)                                                     \
    void acckiln_##name##suffix(const CFI_cdesc_t *data, Count bytes)                              \
    {                                                                                              \
        acckiln_act_on_bytes((Site){"acc_" #name, 0}, ACTION_##name, data->base_addr,              \
                             byte_count("acc_" #name, bytes), acc_async_sync);                     \
    }                                                                                              \
    void acckiln_##name##_async##suffix(const CFI_cdesc_t *data, Count bytes, int queue)           \
    {                                                                                              \
        acc_##name##_async(data->base_addr, byte_count("acc_" #name "_async", bytes), queue);      \
    }

#define VARIABLE_ACTION(name)                                                                      \
    void acckiln_##name(CFI_cdesc_t *data)                                                         \
    {                                                                                              \
        acckiln_act_on_variable((Site){"acc_" #name, 0}, ACTION_##name, data, acc_async_sync);     \
    }                                                                                              \
    void acckiln_##name##_async(CFI_cdesc_t *data, int queue)                                      \
    {                                                                                              \
        acckiln_act_on_variable((Site){"acc_" #name "_async", 0}, ACTION_##name, data, queue);     \
    }

#define DATA_ACTION(name)                                                                          \
    VARIABLE_ACTION(name)                                                                          \
    SIZED_DATA_ACTION(name, _4, int32_t)                                                           \
    SIZED_DATA_ACTION(name, _8, int64_t)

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
VARIABLE_ACTION(attach)
VARIABLE_ACTION(detach)
VARIABLE_ACTION(detach_finalize)
OTHER_SIZED_ROUTINES(_4, int32_t)
OTHER_SIZED_ROUTINES(_8, int64_t)

int acckiln_is_present(CFI_cdesc_t *data)
{
    return acckiln_has_variable((Site){"acc_is_present", 0}, data);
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

/* The rest are nvfortran's. */

void *acckiln_devloc(void *variable)
{
    return variable;
}

static size_t current_property(acc_device_property_t property)
{
    acc_device_t type = acc_get_device_type();
    return acc_get_property(acc_get_device_num(type), type, property);
}

size_t acckiln_get_memory(void)
{
    return current_property(acc_property_memory);
}

size_t acckiln_get_free_memory(void)
{
    return current_property(acc_property_free_memory);
}
