#include "runtime/offload/present.h"

#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    ALIGNMENT = 16 /* of the widest element */
};

/* Spans that overlap are equal, so a search finds one that has some of what it asks for. */
static int by_span(const void *left, const void *right)
{
    const Section *a = left, *b = right;
    return a->end <= b->start ? -1 : b->end <= a->start;
}

static Mapping *any_between(const Accelerator *accelerator, char *start, const char *end)
{
    Section key = section_of_bytes(start, start < end ? (size_t)(end - start) : 0);
    Mapping *const *found = start < end ? tfind(&key, &accelerator->contiguous, by_span) : NULL;
    return found ? *found : NULL;
}

static void consider(Presence *presence, Mapping *mapping, const Section *section)
{
    if (!acckiln_sections_meet(&mapping->section, section))
        return;
    presence->is_alone = !presence->mapping;
    presence->mapping = mapping;
}

static void consider_between(const Accelerator *accelerator, Presence *presence,
                             const Section *section, char *start, const char *end)
{
    bool has_several = presence->mapping && !presence->is_alone;
    Mapping *mapping = has_several ? NULL : any_between(accelerator, start, end);
    if (!mapping)
        return;
    consider(presence, mapping, section);
    consider_between(accelerator, presence, section, start, mapping->section.start);
    consider_between(accelerator, presence, section, mapping->section.end, end);
}

Presence acckiln_search(Accelerator *accelerator, const Section *section)
{
    Mapping *mapping = any_between(accelerator, section->start, section->end);
    if (mapping && acckiln_section_contains(&mapping->section, section))
        return (Presence){mapping, true, true};
    for (size_t i = 0; i < accelerator->scattered.count; i++)
        if (acckiln_section_contains(&accelerator->scattered.items[i]->section, section))
            return (Presence){accelerator->scattered.items[i], true, true};

    Presence presence = {0};
    if (mapping)
        consider_between(accelerator, &presence, section, section->start, section->end);
    for (size_t i = 0; i < accelerator->scattered.count; i++)
        consider(&presence, accelerator->scattered.items[i], section);
    return presence;
}

/* Its allocatable has been deallocated, and other data may have its address by now. */
static bool is_stale(const Mapping *mapping)
{
    if (!mapping->follows)
        return false;
    Section now = acckiln_section_of_allocation(mapping->follows);
    return now.start != mapping->section.start || now.end != mapping->section.end;
}

Presence acckiln_find(Site site, Accelerator *accelerator, const Section *section)
{
    Presence presence = acckiln_search(accelerator, section);
    if ((!presence.is_whole || is_stale(presence.mapping)) &&
        acckiln_map_declared(site, accelerator))
        return acckiln_search(accelerator, section);
    return presence;
}

typedef struct Inquiry {
    const char *address;
    Mapping *found;
} Inquiry;

static void ask(Inquiry *inquiry, Mapping *mapping)
{
    const char *host = shifted(inquiry->address, -mapping->shift);
    if (host >= mapping->section.start && host < mapping->section.end)
        inquiry->found = mapping;
}

static void ask_node(const void *node, VISIT visit, void *inquiry)
{
    if (visit == leaf || visit == postorder)
        ask(inquiry, *(Mapping *const *)node);
}

Mapping *acckiln_find_by_device_address(const Accelerator *accelerator, const void *address)
{
    Inquiry inquiry = {address, NULL};
    twalk_r(accelerator->contiguous, ask_node, &inquiry);
    for (size_t i = 0; i < accelerator->scattered.count; i++)
        ask(&inquiry, accelerator->scattered.items[i]);
    return inquiry.found;
}

const char *acckiln_phrase(const char *name, const Section *section)
{
    static _Thread_local char text[256];
    if (*name)
        snprintf(text, sizeof text, "'%.200s'", name);
    else
        snprintf(text, sizeof text, "the data of %zu bytes at %p", acckiln_section_size(section),
                 (void *)section->start);
    return text;
}

/* A part of a record or a common block must lie as its whole would. */
static size_t padding(const Section *section)
{
    return (uintptr_t)section->start % ALIGNMENT;
}

Mapping *acckiln_new_mapping(const Directive *directive, const char *name, const Section *section,
                             void *memory)
{
    size_t dimensions = (size_t)section->rank * sizeof(Dimension);
    Mapping *mapping = acckiln_new(sizeof *mapping + dimensions);
    mapping->section = *section;
    mapping->section.dimensions = mapping->dimensions;
    if (dimensions)
        memcpy(mapping->dimensions, section->dimensions, dimensions);
    mapping->is_borrowed = memory;
    if (!memory) {
        size_t size = padding(section) + (size_t)(section->end - section->start);
        memory = acckiln_device_allocate(directive->accelerator->device, size);
        if (!memory)
            acckiln_fail(directive->site, "cannot allocate %zu bytes for %s on the device: %s",
                         size, acckiln_phrase(name, section), acckiln_device_error());
        memory = shifted(memory, (intptr_t)padding(section));
    }
    mapping->shift = (intptr_t)((uintptr_t)memory - (uintptr_t)section->start);
    return mapping;
}

void acckiln_list(Accelerator *accelerator, Mapping *mapping)
{
    if (mapping->section.rank)
        LIST_PUSH(&accelerator->scattered, mapping);
    else if (!tsearch(mapping, &accelerator->contiguous, by_span))
        acckiln_out_of_memory();
    mapping->is_listed = true;
    accelerator->generation++;
}

void acckiln_unlist(Accelerator *accelerator, Mapping *mapping)
{
    if (!mapping->is_listed)
        return;
    if (!mapping->section.rank)
        tdelete(mapping, &accelerator->contiguous, by_span);
    for (size_t i = 0; mapping->section.rank && i < accelerator->scattered.count; i++)
        if (accelerator->scattered.items[i] == mapping)
            accelerator->scattered.items[i] =
                accelerator->scattered.items[--accelerator->scattered.count];
    mapping->is_listed = false;
    accelerator->generation++;
}

static void free_mapping(void *mapping)
{
    tdestroy(((Mapping *)mapping)->attachments, free);
    free(mapping);
}

void acckiln_destroy(const Directive *directive, Mapping *mapping)
{
    Accelerator *accelerator = directive->accelerator;
    acckiln_unlist(accelerator, mapping);
    /* Other data may get the memory, which work that is still queued elsewhere would spoil. */
    acckiln_await_users(directive->site, directive->queue, accelerator, mapping->queues,
                        mapping->used_at);
    void *memory =
        shifted(mapping->section.start, mapping->shift - (intptr_t)padding(&mapping->section));
    if (!mapping->is_borrowed)
        acckiln_check(directive->site, acckiln_device_free(accelerator->device,
                                                           queue_handle(directive->queue), memory));
    free_mapping(mapping);
}

void acckiln_forget_mappings(Accelerator *accelerator)
{
    tdestroy(accelerator->contiguous, free_mapping);
    accelerator->contiguous = NULL;
    while (accelerator->scattered.count)
        free_mapping(accelerator->scattered.items[--accelerator->scattered.count]);
    accelerator->followed.count = accelerator->declarations_seen = 0;
    accelerator->generation++;
}
