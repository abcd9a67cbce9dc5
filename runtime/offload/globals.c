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

static bool is_current(const LoadedKernel *kernel, const Accelerator *accelerator)
{
    if (kernel->generation != accelerator->generation + 1)
        return false;
    for (size_t i = 0; i < kernel->globals.count; i++)
        if (descriptor_has_changed(kernel->globals.items[i].binding))
            return false;
    return true;
}

static void describe(Directive *directive, AnyClause *any, const Global *global, bool is_written)
{
    Clause *clause = &any->clause;
    uint32_t flags = (global->flags & ~(uint32_t)CLAUSE_ON_POINTER) | CLAUSE_TAKES_PART |
                     CLAUSE_REACHED | CLAUSE_IS_ADDED | CLAUSE_IS_VALUE |
                     (global->flags & CLAUSE_COPIES_OUT ? 0 : CLAUSE_LASTS);
    if (!is_written)
        flags &= ~(uint32_t)CLAUSE_COPIES_OUT;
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
                  acckiln_device_start_copy(directive->accelerator->device,
                                            queue_handle(directive->queue), &copy));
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

static uint64_t queue_bit(const Directive *directive)
{
    return directive->queue ? (uint64_t)1 << directive->queue->number : 0;
}

static void await_queues(const Directive *directive, uint64_t mask)
{
    acckiln_await_users(directive->site, directive->queue, directive->accelerator, mask,
                        UINT64_MAX);
}

static void bind(const Directive *directive, Binding *binding, void *target)
{
    if (binding->is_bound && binding->target == target && !descriptor_has_changed(binding))
        return;
    /* Kernels that are still queued expect the former value. */
    await_queues(directive, binding->users);
    binding->target = target;
    if (has_descriptor(binding->global))
        bind_descriptor(directive, binding);
    else
        copy_to_device(directive, binding->pointer, &target, sizeof target);
    binding->is_bound = true;
    binding->users = binding->writer = queue_bit(directive);
    binding->behind = ~binding->writer;
}

/* The launch comes after the write, which may be in another queue. */
static void note_user(const Directive *directive, Binding *binding)
{
    if (!directive->queue || binding->behind & queue_bit(directive))
        await_queues(directive, binding->writer);
    if (!directive->queue)
        binding->writer = 0;
    binding->behind &= ~queue_bit(directive);
    binding->users |= queue_bit(directive);
}

/* Returns false if the global needs a clause: it is absent or in several parts, or it is a common
 * block that lacks members. */
static bool bind_if_present(const Directive *directive, Binding *binding)
{
    AnyClause any;
    describe(&(Directive){0}, &any, binding->global, false);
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

static void bind_all(LoadedKernel *kernel, Directive *copies)
{
    for (size_t i = 0; i < kernel->globals.count; i++) {
        UsedGlobal used = kernel->globals.items[i];
        if (!bind_if_present(copies, used.binding))
            describe(copies, acckiln_new(sizeof(AnyClause)), used.binding->global, used.is_written);
    }
    kernel->generation = copies->first ? 0 : copies->accelerator->generation + 1;
    if (!copies->first)
        return;
    /* A constant's copy lasts, and a kernel in any queue may use it next. */
    Queue *queue = copies->queue;
    FOR_EACH_CLAUSE (clause, copies)
        if (clause->flags & CLAUSE_LASTS)
            copies->queue = NULL;
    acckiln_enter_locked(copies, true);
    copies->queue = queue;
    for (size_t i = 0; i < kernel->globals.count; i++)
        bind_if_present(copies, kernel->globals.items[i].binding);
}

void acckiln_bind_globals(LoadedKernel *kernel, Directive *copies)
{
    if (!is_current(kernel, copies->accelerator))
        bind_all(kernel, copies);
    for (size_t i = 0; i < kernel->globals.count; i++)
        note_user(copies, kernel->globals.items[i].binding);
}
