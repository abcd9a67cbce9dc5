/* The API's routines for device memory that the program manages itself. */
#include <stdlib.h>
#include <string.h>

#include "runtime/api/data.h"
#include "runtime/offload/present.h"
#include "runtime/offload/trace.h"

static Directive begin(Site site, int async)
{
    return acckiln_directive(site, acckiln_selection(site), async);
}

void *acc_malloc(size_t bytes)
{
    Accelerator *accelerator = begin(THIS_ROUTINE, acc_async_sync).accelerator;
    if (!bytes)
        return NULL;
    return accelerator ? acckiln_device_allocate(accelerator->device, bytes) : malloc(bytes);
}

void acc_free(void *data_dev)
{
    Accelerator *accelerator = data_dev ? begin(THIS_ROUTINE, acc_async_sync).accelerator : NULL;
    if (!accelerator) {
        free(data_dev);
        return;
    }
    /* Nothing tells which queues use it. */
    acckiln_await_all(THIS_ROUTINE, NULL, accelerator);
    acckiln_device_expose(accelerator->device, data_dev);
    acckiln_check(THIS_ROUTINE, acckiln_device_free(accelerator->device, NULL, data_dev));
}

void acc_map_data(void *data_arg, void *data_dev, size_t bytes)
{
    Directive directive = begin(THIS_ROUTINE, acc_async_sync);
    acckiln_check_data(THIS_ROUTINE, data_arg, bytes);
    /* On the host, compute regions use the variable itself. Were another address accepted, what
     * the program reads or writes through it would silently miss the variable. */
    if (!directive.accelerator && data_arg != data_dev)
        acckiln_fail(THIS_ROUTINE, "data in shared memory cannot be mapped to another address");
    acckiln_check_data(THIS_ROUTINE, data_dev, bytes);
    if (!bytes || !acckiln_start_actions(&directive))
        return;
    Section section = section_of_bytes(data_arg, bytes);
    if (acckiln_find(THIS_ROUTINE, directive.accelerator, &section).mapping)
        acckiln_fail(THIS_ROUTINE, "%s is already present on the device",
                     acckiln_phrase("", &section));
    acckiln_map(&directive, "", &section, data_dev)->dynamic = 1;
    pthread_mutex_unlock(&directive.accelerator->lock);
}

void acc_unmap_data(void *data_arg)
{
    Directive directive = begin(THIS_ROUTINE, acc_async_sync);
    acckiln_check_data(THIS_ROUTINE, data_arg, 1);
    if (!acckiln_start_actions(&directive))
        return;
    Section section = section_of_bytes(data_arg, 1);
    Mapping *mapping = acckiln_search(directive.accelerator, &section).mapping;
    if (!mapping || !mapping->is_borrowed || mapping->section.start != data_arg)
        acckiln_fail(THIS_ROUTINE, "the data at %p was not mapped by acc_map_data", data_arg);
    if (mapping->structured)
        acckiln_fail(THIS_ROUTINE, "the data at %p is in use by a data region", data_arg);
    acckiln_destroy(&directive, mapping);
    pthread_mutex_unlock(&directive.accelerator->lock);
}

/* Copies */

static void copy(const Directive *directive, CopyKind kind, void *to, const void *from,
                 size_t bytes)
{
    Site site = directive->site;
    acckiln_check_data(site, to, bytes);
    acckiln_check_data(site, from, bytes);
    if (!bytes)
        return;
    if (!directive->accelerator) {
        memmove(to, from, bytes);
        return;
    }
    uint64_t start = acckiln_trace_start();
    acckiln_check(site, acckiln_device_copy(directive->accelerator->device,
                                            queue_handle(directive->queue),
                                            &(DeviceCopy){kind, to, from, .size = bytes}));
    if (start && kind != COPY_ON_DEVICE)
        acckiln_trace(&(Event){site, kind == COPY_TO_HOST ? EVENT_DOWNLOAD : EVENT_UPLOAD, "",
                               directive->queue, start, .bytes = bytes});
}

typedef void *Address;

#define COPY(name, kind, dest, src)                                                                \
    void name(Address dest, Address src, size_t bytes)                                             \
    {                                                                                              \
        Directive directive = begin(THIS_ROUTINE, acc_async_sync);                                 \
        copy(&directive, kind, dest, src, bytes);                                                  \
    }                                                                                              \
    void name##_async(Address dest, Address src, size_t bytes, int async_arg)                      \
    {                                                                                              \
        Directive directive = begin(THIS_ROUTINE, async_arg);                                      \
        copy(&directive, kind, dest, src, bytes);                                                  \
    }

COPY(acc_memcpy_to_device, COPY_TO_DEVICE, data_dev_dest, data_host_src)
COPY(acc_memcpy_from_device, COPY_TO_HOST, data_host_dest, data_dev_src)
COPY(acc_memcpy_device, COPY_ON_DEVICE, data_dev_dest, data_dev_src)

/* Begins a directive on the device with that number, and returns the data's address there. */
static void *locate(Site site, Directive *directive, int dev_num, int async, void *data,
                    size_t bytes)
{
    Directive found =
        acckiln_directive(site, acckiln_find_device(site, acc_device_current, dev_num), async);
    *directive = found;
    Clause clause;
    acckiln_clause(&found, &clause, "", CLAUSE_REQUIRES, data, (int64_t)bytes);
    acckiln_use_device(&found);
    return acckiln_device_address(&clause);
}

static void copy_between(Site site, void *dest, void *src, size_t bytes, int dev_num_dest,
                         int dev_num_src, int async)
{
    Directive target, source;
    void *to = locate(site, &target, dev_num_dest, acc_async_sync, dest, bytes);
    const void *from = locate(site, &source, dev_num_src, async, src, bytes);
    if (target.accelerator != source.accelerator) {
        void *staged = acckiln_resize(NULL, bytes + 1, 1);
        copy(&source, COPY_TO_HOST, staged, from, bytes);
        acckiln_await(site, NULL, source.accelerator, async);
        copy(&target, COPY_TO_DEVICE, to, staged, bytes);
        free(staged);
    } else if (to != from) {
        copy(&source, COPY_ON_DEVICE, to, from, bytes);
    }
    acckiln_make_current(site);
}

void acc_memcpy_d2d(void *data_arg_dest, void *data_arg_src, size_t bytes, int dev_num_dest,
                    int dev_num_src)
{
    copy_between(THIS_ROUTINE, data_arg_dest, data_arg_src, bytes, dev_num_dest, dev_num_src,
                 acc_async_sync);
}

void acc_memcpy_d2d_async(void *data_arg_dest, void *data_arg_src, size_t bytes, int dev_num_dest,
                          int dev_num_src, int async_arg_src)
{
    copy_between(THIS_ROUTINE, data_arg_dest, data_arg_src, bytes, dev_num_dest, dev_num_src,
                 async_arg_src);
}
