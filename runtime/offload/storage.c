/* The device memory of mappings.
 *
 * Code reaches a variable through one address. Where its parts were mapped one by one, they are
 * moved into one allocation, to lie as they do on the host. Each keeps its own counts. */
#include <stdlib.h>

#include "runtime/offload/present.h"
#include "runtime/offload/unit.h"

enum {
    ALIGNMENT = 16 /* of the widest element */
};

struct MappedStorage {
    char *start, *end; /* the host's addresses that it has room for */
    intptr_t shift;
    Mapping *mappings;
    uint64_t queues, used_at; /* those of the mappings that have left it */
    bool is_borrowed;
};

/* A part of a record or a common block must lie as its whole would. */
static size_t padding(const char *start)
{
    return (uintptr_t)start % ALIGNMENT;
}

static MappedStorage *new_storage(const Directive *directive, const char *name,
                                  const Section *section, void *memory)
{
    MappedStorage *storage = acckiln_new(sizeof *storage);
    *storage = (MappedStorage){section->start, section->end, .is_borrowed = memory};
    if (!memory) {
        size_t size = padding(section->start) + (size_t)(section->end - section->start);
        memory = acckiln_device_allocate(directive->accelerator->device, size);
        if (!memory)
            acckiln_fail(directive->site, "cannot allocate %zu bytes for %s on the device: %s",
                         size, acckiln_phrase(name, section), acckiln_device_error());
        memory = shifted(memory, (intptr_t)padding(section->start));
    }
    storage->shift = (intptr_t)((uintptr_t)memory - (uintptr_t)section->start);
    return storage;
}

static void put_in(MappedStorage *storage, Mapping *mapping)
{
    mapping->storage = storage;
    mapping->shift = storage->shift;
    mapping->neighbour = storage->mappings;
    storage->mappings = mapping;
}

/* What has died while a region still holds it may have the same host addresses as other data. */
static bool has_room(const MappedStorage *storage, const Section *span)
{
    for (const Mapping *mapping = storage->mappings; mapping; mapping = mapping->neighbour)
        if (!mapping->is_listed)
            return false;
    return !storage->is_borrowed && storage->start <= span->start && storage->end >= span->end;
}

/* Other data is about to get the memory, which work that is still queued elsewhere would spoil. */
static void await_former_users(const Directive *directive, const MappedStorage *storage)
{
    acckiln_await_users(directive->site, directive->queue, directive->accelerator, storage->queues,
                        storage->used_at);
}

static MappedStorage *storage_with_room(Mappings parts, const Section *span)
{
    for (size_t i = 0; i < parts.count; i++)
        if (has_room(parts.items[i]->storage, span))
            return parts.items[i]->storage;
    return NULL;
}

/* A launch finds out that routines need a whole common block only when its kernel has the addresses
 * of the members already. So those never lie apart. */
void acckiln_give_storage(const Directive *directive, const char *name, Mapping *mapping,
                          void *memory, bool is_temporary)
{
    Section room =
        memory || is_temporary ? mapping->section : acckiln_linked_common_block(&mapping->section);
    MappedStorage *storage = NULL;
    if (room.start != mapping->section.start || room.end != mapping->section.end) {
        Mappings members = acckiln_parts(directive->accelerator, &room);
        storage = storage_with_room(members, &room);
        free(members.items);
    }
    if (storage)
        await_former_users(directive, storage);
    put_in(storage ? storage : new_storage(directive, name, &room, memory), mapping);
}

void acckiln_leave_storage(const Directive *directive, Mapping *mapping)
{
    MappedStorage *storage = mapping->storage;
    Mapping **link = &storage->mappings;
    while (*link != mapping)
        link = &(*link)->neighbour;
    *link = mapping->neighbour;
    storage->queues |= mapping->queues;
    storage->used_at = mapping->used_at > storage->used_at ? mapping->used_at : storage->used_at;
    if (storage->mappings)
        return;
    if (directive) {
        Accelerator *accelerator = directive->accelerator;
        await_former_users(directive, storage);
        void *memory = shifted(storage->start, storage->shift - (intptr_t)padding(storage->start));
        if (!storage->is_borrowed)
            acckiln_check(
                directive->site,
                acckiln_device_free(accelerator->device, queue_handle(directive->queue), memory));
    }
    free(storage);
}

void acckiln_expose(const Directive *directive, Mapping *mapping)
{
    acckiln_finish(directive);
    acckiln_make_current(directive->site);
    acckiln_device_expose(directive->accelerator->device,
                          shifted(mapping->section.start, mapping->shift));
    mapping->is_exposed = true;
}

/* Gathering. Mappings that share storage move together, so what has been gathered stays so. */

static bool can_move(const MappedStorage *storage)
{
    for (const Mapping *mapping = storage->mappings; mapping; mapping = mapping->neighbour)
        if (mapping->reachers || mapping->is_exposed)
            return false;
    return !storage->is_borrowed;
}

static Section span_of(Mappings parts)
{
    char *start = parts.items[0]->section.start, *end = start;
    for (size_t i = 0; i < parts.count; i++)
        for (const Mapping *each = parts.items[i]->storage->mappings; each;
             each = each->neighbour) {
            start = each->section.start < start ? each->section.start : start;
            end = each->section.end > end ? each->section.end : end;
        }
    return section_of_bytes(start, (size_t)(end - start));
}

static void move(const Directive *directive, MappedStorage *from, MappedStorage *to)
{
    Directive now = {.site = directive->site, .accelerator = directive->accelerator};
    intptr_t distance = (intptr_t)((uintptr_t)to->shift - (uintptr_t)from->shift);
    bool has_data = false;
    for (Mapping *mapping = from->mappings; mapping; mapping = mapping->neighbour) {
        if (mapping->is_fresh)
            continue;
        /* A kernel on any queue may reach it through a pointer. */
        acckiln_await_users(now.site, NULL, now.accelerator, UINT64_MAX, UINT64_MAX);
        acckiln_copy_on_device(&now, mapping, distance);
        has_data = true;
    }
    for (Mapping *mapping = from->mappings, *next; mapping; mapping = next) {
        next = mapping->neighbour;
        acckiln_leave_storage(directive, mapping);
        put_in(to, mapping);
    }
    now.accelerator->generation++;
    if (has_data)
        acckiln_redirect_pointers(&now, from, to, distance);
}

bool acckiln_gather(const Directive *directive, const char *name, Mappings parts)
{
    bool is_apart = false;
    for (size_t i = 1; i < parts.count; i++)
        is_apart |= parts.items[i]->shift != parts.items[0]->shift;
    if (!is_apart)
        return true;
    Section span = span_of(parts);
    MappedStorage *home = storage_with_room(parts, &span);
    for (size_t i = 0; i < parts.count; i++)
        if (parts.items[i]->storage != home && !can_move(parts.items[i]->storage))
            return false;
    if (home)
        await_former_users(directive, home);
    else
        home = new_storage(directive, name, &span, NULL);
    for (size_t i = 0; i < parts.count; i++)
        if (parts.items[i]->storage != home)
            move(directive, parts.items[i]->storage, home);
    return true;
}
