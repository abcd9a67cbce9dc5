/* Type-bound calls: see core/device/legalize/dispatch.c. A type may come from a file that has no
 * directive at all, so the types are those that clauses have met. Each one's descriptor lists the
 * host's procedures, and the units say which of those have a version on the device. */
#include <stdlib.h>

#include "runtime/kernel/bindings.h"
#include "runtime/offload/unit.h"

/* The list only grows, at its head, so it is read with no lock. */
typedef struct KnownType {
    const struct KnownType *next;
    /* flang's descriptor of a type starts with one of an array, whose elements start with the
     * addresses of the bound procedures. */
    const CFI_cdesc_t *bindings;
} KnownType;

static const KnownType *_Atomic known_types;

void acckiln_note_type(const void *type)
{
    const KnownType *head = known_types;
    if (!type)
        return;
    for (const KnownType *known = head; known; known = known->next)
        if (known->bindings == type)
            return;
    KnownType *added = acckiln_new(sizeof *added);
    *added = (KnownType){head, type};
    while (!atomic_compare_exchange_weak(&known_types, &added->next, added))
        ;
}

void acckiln_add_type(Unit **unit, const char *variable, const void *type)
{
    LIST_PUSH(&(*unit)->types, (HostAddress){variable, type});
    acckiln_note_type(type);
}

void acckiln_add_bound_procedure(Unit **unit, const char *variable, const void *procedure)
{
    LIST_PUSH(&(*unit)->procedures, (HostAddress){variable, procedure});
}

static void copy(Site site, Device *device, CopyKind kind, void *to, const void *from, size_t size)
{
    acckiln_check(site,
                  acckiln_device_copy(device, NULL, &(DeviceCopy){kind, to, from, .size = size}));
}

void acckiln_load_types(Site site, Device *device, Module *module, const Unit *unit)
{
    for (size_t i = 0; i < unit->types.count; i++) {
        const HostAddress *type = &unit->types.items[i];
        void *variable = acckiln_module_variable(module->handle, type->variable);
        if (variable)
            copy(site, device, COPY_VALUE_TO_DEVICE, variable, &type->address, sizeof(void *));
    }
    for (size_t i = 0; i < unit->procedures.count; i++) {
        const HostAddress *procedure = &unit->procedures.items[i];
        Version version = {.host = procedure->address};
        void *variable = acckiln_module_variable(module->handle, procedure->variable);
        if (!variable)
            continue;
        copy(site, device, COPY_TO_HOST, &version.device, variable, sizeof version.device);
        LIST_PUSH(&module->versions, version);
    }
    if (unit->extends) {
        module->extends = unit->extends;
        module->table_pointer = acckiln_module_variable(module->handle, BINDING_TABLE_NAME);
    }
}

static uint64_t device_version(const Module *module, const void *procedure)
{
    for (size_t i = 0; i < module->versions.count; i++)
        if (module->versions.items[i].host == procedure)
            return module->versions.items[i].device;
    return 0;
}

void acckiln_update_bindings(Site site, Accelerator *accelerator, Module *module)
{
    const KnownType *newest = known_types;
    if (!module->table_pointer || module->newest_type == newest)
        return;
    struct {
        BindingRow *items;
        size_t count;
    } rows = {0};
    for (const KnownType *type = newest; type; type = type->next) {
        const CFI_cdesc_t *bindings = type->bindings;
        for (CFI_index_t i = 0; bindings->base_addr && i < bindings->dim[0].extent; i++) {
            const char *binding = (const char *)bindings->base_addr + i * bindings->dim[0].sm;
            uint64_t function = device_version(module, *(const void *const *)binding);
            if (function)
                LIST_PUSH(&rows, (BindingRow){(uintptr_t)bindings, (uint64_t)i, function});
        }
        for (const KnownType *other = newest; other; other = other->next)
            if (module->extends(bindings, other->bindings))
                LIST_PUSH(&rows, (BindingRow){(uintptr_t)bindings, (uintptr_t)other->bindings, 1});
    }
    LIST_PUSH(&rows, (BindingRow){0});

    /* The former table stays until the device is closed, since running kernels may read it. */
    Device *device = accelerator->device;
    void *table = acckiln_device_allocate(device, rows.count * sizeof(BindingRow));
    acckiln_check(site, table);
    copy(site, device, COPY_VALUE_TO_DEVICE, table, rows.items, rows.count * sizeof(BindingRow));
    copy(site, device, COPY_VALUE_TO_DEVICE, module->table_pointer, &table, sizeof table);
    free(rows.items);
    module->newest_type = newest;
}
