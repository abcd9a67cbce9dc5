/* Routines reach module variables through pointers in their module. A launch writes one only if the
 * variable's mapping or its descriptor has changed. */
#include <string.h>

#include "runtime/offload/present.h"
#include "runtime/offload/unit.h"

static bool has_descriptor(const Global *global)
{
    return global->flags & CLAUSE_ON_POINTER;
}

static bool descriptor_has_changed(const Binding *binding)
{
    const Global *global = binding->global;
    return has_descriptor(global) &&
           (!binding->is_bound ||
            memcmp(binding->host_descriptor, global->address, global->size) != 0);
}

static bool is_current(const Module *module, const Accelerator *accelerator)
{
    if (module->generation != accelerator->generation + 1)
        return false;
    for (size_t i = 0; i < module->bindings.count; i++)
        if (descriptor_has_changed(&module->bindings.items[i]))
            return false;
    return true;
}

static void describe(Directive *directive, AnyClause *any, const Global *global)
{
    Clause *clause = &any->clause;
    uint32_t flags = (global->flags & ~(uint32_t)CLAUSE_ON_POINTER) | CLAUSE_TAKES_PART |
                     CLAUSE_REACHED | CLAUSE_IS_ADDED |
                     (global->flags & CLAUSE_COPIES_OUT ? 0 : CLAUSE_LASTS);
    if (has_descriptor(global))
        acckiln_clause_on_array(directive, clause, global->name, flags, global->address,
                                CFI_MAX_RANK);
    else
        acckiln_clause(directive, clause, global->name, flags, global->address,
                       (int64_t)global->size);
    acckiln_section_normalize(&clause->section);
}

static void copy_to_device(const Directive *directive, void *to, const void *from, size_t size)
{
    DeviceCopy copy = {COPY_VALUE_TO_DEVICE, to, from, .size = size};
    acckiln_check(directive->site,
                  acckiln_device_copy(directive->accelerator->device, NULL, &copy));
}

static void bind_descriptor(const Directive *directive, Binding *binding)
{
    const Global *global = binding->global;
    if (!binding->is_bound) {
        binding->host_descriptor = acckiln_new(global->size);
        binding->device_descriptor =
            acckiln_device_allocate(directive->accelerator->device, global->size);
        acckiln_check(directive->site, binding->device_descriptor);
        copy_to_device(directive, binding->pointer, &binding->device_descriptor, sizeof(void *));
    }
    memcpy(binding->host_descriptor, global->address, global->size);
    memcpy(binding->host_descriptor, &binding->target, sizeof(void *));
    copy_to_device(directive, binding->device_descriptor, binding->host_descriptor, global->size);
    memcpy(binding->host_descriptor, global->address, global->size);
}

static void bind(const Directive *directive, Binding *binding, void *target)
{
    if (binding->is_bound && binding->target == target && !descriptor_has_changed(binding))
        return;
    /* Kernels that are still queued expect the former value. */
    if (binding->is_bound)
        acckiln_await_users(directive->site, NULL, directive->accelerator, UINT64_MAX, UINT64_MAX);
    binding->target = target;
    if (has_descriptor(binding->global))
        bind_descriptor(directive, binding);
    else
        copy_to_device(directive, binding->pointer, &target, sizeof target);
    binding->is_bound = true;
}

/* Returns false if the global needs a clause: it is absent or in several parts, or it is a common
 * block that lacks members. */
static bool bind_if_present(const Directive *directive, Binding *binding)
{
    AnyClause any;
    describe(&(Directive){0}, &any, binding->global);
    Clause *clause = &any.clause;
    Section *section = &clause->section;
    bool is_empty = section->start == section->end;
    Presence presence =
        is_empty ? (Presence){0} : acckiln_find(directive->site, directive->accelerator, section);
    const Mapping *mapping = presence.mapping;
    if (!mapping && !is_empty && !binding->is_declared)
        return false;
    /* A kernel that uses linked data which is not present will fault. */
    bind(directive, binding, shifted(clause->base, mapping ? mapping->shift : 0));
    return !mapping || presence.is_whole ||
           (presence.is_alone && !(binding->global->flags & CLAUSE_TAKES_PART));
}

void acckiln_bind_globals(Module *module, Directive *copies, bool copies_variables)
{
    if (is_current(module, copies->accelerator) && !(copies_variables && module->has_absent))
        return;
    module->has_absent = false;
    for (size_t i = 0; i < module->bindings.count; i++) {
        const Global *global = module->bindings.items[i].global;
        if (bind_if_present(copies, &module->bindings.items[i]))
            continue;
        module->has_absent = true;
        if (copies_variables || !(global->flags & CLAUSE_COPIES_OUT))
            describe(copies, acckiln_new(sizeof(AnyClause)), global);
    }
    if (copies->first) {
        acckiln_enter_locked(copies, true);
        for (size_t i = 0; i < module->bindings.count; i++)
            bind_if_present(copies, &module->bindings.items[i]);
    }
    module->generation = copies->accelerator->generation + 1;
}
