/* Data routines. All memory is shared with the host device: data is always present, at its own
 * address, and the specification has lifetimes, updates and attachments take no action. */
#include <stdlib.h>
#include <string.h>

#include "runtime/host/check.h"
#include "runtime/include/openacc.h"

typedef void *Address;

#define ASYNC_DATA_ACTION(name)                                                                    \
    void name##_async(void *data_arg, size_t bytes, int async_arg)                                 \
    {                                                                                              \
        acckiln_check_data(__func__, data_arg, bytes);                                             \
        acckiln_check_queue(__func__, async_arg);                                                  \
    }

#define ENTRY_ACTION(name)                                                                         \
    Address name(void *data_arg, size_t bytes)                                                     \
    {                                                                                              \
        acckiln_check_data(__func__, data_arg, bytes);                                             \
        return data_arg;                                                                           \
    }                                                                                              \
    ASYNC_DATA_ACTION(name)

#define DATA_ACTION(name)                                                                          \
    void name(void *data_arg, size_t bytes)                                                        \
    {                                                                                              \
        acckiln_check_data(__func__, data_arg, bytes);                                             \
    }                                                                                              \
    ASYNC_DATA_ACTION(name)

#define POINTER_ACTION(name)                                                                       \
    void name(void **ptr_addr)                                                                     \
    {                                                                                              \
        acckiln_check_data(__func__, ptr_addr, sizeof *ptr_addr);                                  \
    }                                                                                              \
    void name##_async(void **ptr_addr, int async_arg)                                              \
    {                                                                                              \
        acckiln_check_data(__func__, ptr_addr, sizeof *ptr_addr);                                  \
        acckiln_check_queue(__func__, async_arg);                                                  \
    }

#define COPY(name, dest, src)                                                                      \
    void name(Address dest, Address src, size_t bytes)                                             \
    {                                                                                              \
        copy(__func__, dest, src, bytes, acc_async_sync);                                          \
    }                                                                                              \
    void name##_async(Address dest, Address src, size_t bytes, int async_arg)                      \
    {                                                                                              \
        copy(__func__, dest, src, bytes, async_arg);                                               \
    }

static void copy(const char *routine, void *dest, const void *src, size_t bytes, int async_arg)
{
    acckiln_check_data(routine, dest, bytes);
    acckiln_check_data(routine, src, bytes);
    acckiln_check_queue(routine, async_arg);
    if (bytes && dest != src)
        memmove(dest, src, bytes);
}

ENTRY_ACTION(acc_copyin)
ENTRY_ACTION(acc_create)
DATA_ACTION(acc_copyout)
DATA_ACTION(acc_copyout_finalize)
DATA_ACTION(acc_delete)
DATA_ACTION(acc_delete_finalize)
DATA_ACTION(acc_update_device)
DATA_ACTION(acc_update_self)
POINTER_ACTION(acc_attach)
POINTER_ACTION(acc_detach)
POINTER_ACTION(acc_detach_finalize)
COPY(acc_memcpy_to_device, data_dev_dest, data_host_src)
COPY(acc_memcpy_from_device, data_host_dest, data_dev_src)
COPY(acc_memcpy_device, data_dev_dest, data_dev_src)

void acc_memcpy_d2d(void *data_arg_dest, void *data_arg_src, size_t bytes, int dev_num_dest,
                    int dev_num_src)
{
    acckiln_check_device_num(__func__, dev_num_dest);
    acckiln_check_device_num(__func__, dev_num_src);
    copy(__func__, data_arg_dest, data_arg_src, bytes, acc_async_sync);
}

void acc_memcpy_d2d_async(void *data_arg_dest, void *data_arg_src, size_t bytes, int dev_num_dest,
                          int dev_num_src, int async_arg_src)
{
    acckiln_check_device_num(__func__, dev_num_dest);
    acckiln_check_device_num(__func__, dev_num_src);
    copy(__func__, data_arg_dest, data_arg_src, bytes, async_arg_src);
}

int acc_is_present(void *data_arg, size_t bytes)
{
    (void)bytes;
    acckiln_check_current_device(__func__);
    return data_arg != NULL;
}

void *acc_malloc(size_t bytes)
{
    acckiln_check_current_device(__func__);
    return bytes ? malloc(bytes) : NULL;
}

void acc_free(void *data_dev)
{
    free(data_dev);
}

/* Compute regions use the variable itself. Were another address accepted, what the program
 * reads or writes through it would silently miss the variable. */
void acc_map_data(void *data_arg, void *data_dev, size_t bytes)
{
    acckiln_check_data(__func__, data_arg, bytes);
    if (data_arg != data_dev)
        acckiln_fail(__func__, "data in shared memory cannot be mapped to another address");
}

void acc_unmap_data(void *data_arg)
{
    acckiln_check_data(__func__, data_arg, 1);
}

void *acc_deviceptr(void *data_arg)
{
    acckiln_check_current_device(__func__);
    return data_arg;
}

void *acc_hostptr(void *data_dev)
{
    acckiln_check_current_device(__func__);
    return data_dev;
}
