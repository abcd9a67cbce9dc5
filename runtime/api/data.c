/* The API's routines for data lifetimes, updates and attachments. The host shares all memory with
 * itself: there, data is always present at its own address, and they take no action. */
#include "runtime/api/data.h"

#include "runtime/offload/present.h"

static const uint32_t flags_of[] = {
    [ACTION_copyin] = CLAUSE_ALLOCATES | CLAUSE_COPIES_IN,
    [ACTION_create] = CLAUSE_ALLOCATES,
    [ACTION_copyout] = CLAUSE_COPIES_OUT,
    [ACTION_copyout_finalize] = CLAUSE_COPIES_OUT,
    [ACTION_update_device] = CLAUSE_REQUIRES | CLAUSE_COPIES_IN,
    [ACTION_update_self] = CLAUSE_REQUIRES | CLAUSE_COPIES_OUT,
    [ACTION_attach] = CLAUSE_POINTER_ONLY | CLAUSE_ON_POINTER,
    [ACTION_detach] = CLAUSE_POINTER_ONLY | CLAUSE_ON_POINTER,
    [ACTION_detach_finalize] = CLAUSE_POINTER_ONLY | CLAUSE_ON_POINTER,
};

void acckiln_check_data(Site site, const void *data, size_t bytes)
{
    if (!data && bytes)
        acckiln_fail(site, "null pointer to %zu bytes", bytes);
}

static void act(Directive *directive, DataAction action)
{
    if (action == ACTION_copyin || action == ACTION_create || action == ACTION_attach)
        acckiln_enter_data(directive);
    else if (action == ACTION_update_device || action == ACTION_update_self)
        acckiln_update(directive);
    else
        acckiln_exit_data(directive, action == ACTION_copyout_finalize ||
                                         action == ACTION_delete_finalize ||
                                         action == ACTION_detach_finalize);
}

void acckiln_act_on_bytes(Site site, DataAction action, void *data, size_t bytes, int async)
{
    Directive directive = acckiln_directive(site, acckiln_selection(site), async);
    acckiln_check_data(site, data, bytes);
    Clause clause;
    acckiln_clause(&directive, &clause, "", flags_of[action], data, (int64_t)bytes);
    act(&directive, action);
}

void acckiln_act_on_variable(Site site, DataAction action, CFI_cdesc_t *variable, int async)
{
    Directive directive = acckiln_directive(site, acckiln_selection(site), async);
    AnyClause any;
    acckiln_clause_on_array(&directive, &any.clause, "", flags_of[action], variable, CFI_MAX_RANK);
    act(&directive, action);
}

static void act_on_pointer(Site site, DataAction action, void **pointer, int async)
{
    Directive directive = acckiln_directive(site, acckiln_selection(site), async);
    acckiln_check_data(site, pointer, sizeof *pointer);
    Clause clause;
    acckiln_clause(&directive, &clause, "", flags_of[action], *pointer, 1);
    clause.pointer = pointer;
    clause.pointer_size = sizeof *pointer;
    act(&directive, action);
}

typedef void *Address;

#define ASYNC_DATA_ACTION(name)                                                                    \
    void acc_##name##_async(void *data_arg, size_t bytes, int async_arg)                           \
    {                                                                                              \
        acckiln_act_on_bytes(THIS_ROUTINE, ACTION_##name, data_arg, bytes, async_arg);             \
    }

#define ENTRY_ACTION(name)                                                                         \
    Address acc_##name(void *data_arg, size_t bytes)                                               \
    {                                                                                              \
        acckiln_act_on_bytes(THIS_ROUTINE, ACTION_##name, data_arg, bytes, acc_async_sync);        \
        return acc_deviceptr(data_arg);                                                            \
    }                                                                                              \
    ASYNC_DATA_ACTION(name)

#define DATA_ACTION(name)                                                                          \
    void acc_##name(void *data_arg, size_t bytes)                                                  \
    {                                                                                              \
        acckiln_act_on_bytes(THIS_ROUTINE, ACTION_##name, data_arg, bytes, acc_async_sync);        \
    }                                                                                              \
    ASYNC_DATA_ACTION(name)

#define POINTER_ACTION(name)                                                                       \
    void acc_##name(void **ptr_addr)                                                               \
    {                                                                                              \
        act_on_pointer(THIS_ROUTINE, ACTION_##name, ptr_addr, acc_async_sync);                     \
    }                                                                                              \
    void acc_##name##_async(void **ptr_addr, int async_arg)                                        \
    {                                                                                              \
        act_on_pointer(THIS_ROUTINE, ACTION_##name, ptr_addr, async_arg);                          \
    }

ENTRY_ACTION(copyin)
ENTRY_ACTION(create)
DATA_ACTION(copyout)
DATA_ACTION(copyout_finalize)
DATA_ACTION(delete)
DATA_ACTION(delete_finalize)
DATA_ACTION(update_device)
DATA_ACTION(update_self)
POINTER_ACTION(attach)
POINTER_ACTION(detach)
POINTER_ACTION(detach_finalize)

/* Questions */

/* NULL unless all of the clause's data is present, or with none its first byte. Of data that is in
 * several parts, the address says only that. */
static void *find(Directive *directive, bool exposes)
{
    Clause *clause = directive->first;
    if (!clause->base || !acckiln_start_actions(directive))
        return clause->base;
    if (clause->section.start == clause->section.end)
        clause->section = section_of_bytes(clause->base, 1);
    Presence presence = acckiln_find(directive->site, directive->accelerator, &clause->section);
    bool is_present =
        presence.is_whole ||
        (presence.mapping && acckiln_is_covered(directive->accelerator, &clause->section));
    void *address = is_present ? shifted(clause->base, presence.mapping->shift) : NULL;
    if (address && exposes)
        acckiln_expose(directive, presence.mapping);
    pthread_mutex_unlock(&directive->accelerator->lock);
    return address;
}

static void *find_bytes(Site site, void *data, size_t bytes, bool exposes)
{
    Directive directive = acckiln_directive(site, acckiln_selection(site), acc_async_sync);
    Clause clause;
    acckiln_clause(&directive, &clause, "", 0, data, (int64_t)bytes);
    return find(&directive, exposes);
}

bool acckiln_has_variable(Site site, CFI_cdesc_t *variable)
{
    Directive directive = acckiln_directive(site, acckiln_selection(site), acc_async_sync);
    AnyClause any;
    acckiln_clause_on_array(&directive, &any.clause, "", 0, variable, CFI_MAX_RANK);
    return find(&directive, false);
}

int acc_is_present(void *data_arg, size_t bytes)
{
    return find_bytes(THIS_ROUTINE, data_arg, bytes, false) != NULL;
}

void *acc_deviceptr(void *data_arg)
{
    return find_bytes(THIS_ROUTINE, data_arg, 1, true);
}

void *acc_hostptr(void *data_dev)
{
    Accelerator *accelerator = acckiln_accelerator(THIS_ROUTINE, acckiln_selection(THIS_ROUTINE));
    if (!accelerator)
        return data_dev;
    pthread_mutex_lock(&accelerator->lock);
    const Mapping *mapping = acckiln_find_by_device_address(accelerator, data_dev);
    void *address = mapping ? shifted(data_dev, -mapping->shift) : NULL;
    pthread_mutex_unlock(&accelerator->lock);
    return address;
}
