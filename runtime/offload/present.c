#include "runtime/offload/present.h"

#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

Presence acckiln_find(Site site, Accelerator *accelerator, const Section *section)
{
    Presence presence = acckiln_search(accelerator, section);
    if (!presence.is_whole && acckiln_map_declared(site, accelerator))
        return acckiln_search(accelerator, section);
    return presence;
}

static void add_parts_between(const Accelerator *accelerator, Mappings *parts,
                              const Section *section, char *start, const char *end)
{
    for (Mapping *mapping; (mapping = any_between(accelerator, start, end));
         start = mapping->section.end) {
        add_parts_between(accelerator, parts, section, start, mapping->section.start);
        if (acckiln_sections_meet(&mapping->section, section))
            LIST_PUSH(parts, mapping);
    }
}

Mappings acckiln_parts(const Accelerator *accelerator, const Section *section)
{
    Mappings parts = {0};
    add_parts_between(accelerator, &parts, section, section->start, section->end);
    for (size_t i = 0; i < accelerator->scattered.count; i++)
        if (acckiln_sections_meet(&accelerator->scattered.items[i]->section, section))
            LIST_PUSH(&parts, accelerator->scattered.items[i]);
    return parts;
}

typedef struct Walk {
    void (*visit)(Mapping *, void *);
    void *argument;
} Walk;

static void visit_node(const void *node, VISIT order, void *closure)
{
    const Walk *walk = closure;
    if (order == leaf || order == postorder)
        walk->visit(*(Mapping *const *)node, walk->argument);
}

void acckiln_for_each_mapping(const Accelerator *accelerator, void (*visit)(Mapping *, void *),
                              void *argument)
{
    twalk_r(accelerator->contiguous, visit_node, &(Walk){visit, argument});
    for (size_t i = 0; i < accelerator->scattered.count; i++)
        visit(accelerator->scattered.items[i], argument);
}

typedef struct Inquiry {
    const char *address;
    Mapping *found;
} Inquiry;

static void ask(Mapping *mapping, void *argument)
{
    Inquiry *inquiry = argument;
    const char *host = shifted(inquiry->address, -mapping->shift);
    if (host >= mapping->section.start && host < mapping->section.end)
        inquiry->found = mapping;
}

Mapping *acckiln_find_by_device_address(const Accelerator *accelerator, const void *address)
{
    Inquiry inquiry = {address, NULL};
    acckiln_for_each_mapping(accelerator, ask, &inquiry);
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

static Mapping *new_mapping(const Section *section)
{
    size_t dimensions = (size_t)section->rank * sizeof(SectionDimension);
    Mapping *mapping = acckiln_new(sizeof *mapping + dimensions);
    mapping->maker = pthread_self();
    mapping->section = *section;
    mapping->section.dimensions = mapping->dimensions;
    if (dimensions)
        memcpy(mapping->dimensions, section->dimensions, dimensions);
    return mapping;
}

Mapping *acckiln_map_temporary(const Directive *directive, const char *name, const Section *section)
{
    Mapping *mapping = new_mapping(section);
    acckiln_give_storage(directive, name, mapping, NULL, true);
    return mapping;
}

Mapping *acckiln_map(const Directive *directive, const char *name, const Section *section,
                     void *memory)
{
    Accelerator *accelerator = directive->accelerator;
    Mapping *mapping = new_mapping(section);
    mapping->is_borrowed = memory;
    acckiln_give_storage(directive, name, mapping, memory, false);
    if (mapping->section.rank)
        LIST_PUSH(&accelerator->scattered, mapping);
    else if (!tsearch(mapping, &accelerator->contiguous, by_span))
        acckiln_out_of_memory();
    if (!acckiln_watch(&mapping->watch, mapping->section.start, &accelerator->dead_mappings))
        acckiln_out_of_memory();
    mapping->is_listed = true;
    accelerator->generation++;
    return mapping;
}

static void unlist(Accelerator *accelerator, Mapping *mapping)
{
    if (!mapping->is_listed)
        return;
    if (!mapping->section.rank)
        tdelete(mapping, &accelerator->contiguous, by_span);
    for (size_t i = 0; mapping->section.rank && i < accelerator->scattered.count; i++)
        if (accelerator->scattered.items[i] == mapping)
            accelerator->scattered.items[i] =
                accelerator->scattered.items[--accelerator->scattered.count];
    acckiln_unwatch(&mapping->watch);
    mapping->is_listed = false;
    accelerator->generation++;
}

static void free_mapping(const Directive *directive, Mapping *mapping)
{
    acckiln_leave_storage(directive, mapping);
    tdestroy(mapping->attachments, free);
    free(mapping);
}

void acckiln_destroy(const Directive *directive, Mapping *mapping)
{
    unlist(directive->accelerator, mapping);
    free_mapping(directive, mapping);
}

void acckiln_drop_dead(Site site, Accelerator *accelerator)
{
    for (FreeWatch *watch; (watch = acckiln_take_dead(&accelerator->dead_mappings));) {
        Mapping *mapping = (Mapping *)((char *)watch - offsetof(Mapping, watch));
        unlist(accelerator, mapping);
        mapping->structured -= mapping->lasts;
        /* Otherwise the region that holds it frees it. */
        if (!mapping->structured)
            free_mapping(&(Directive){.site = site, .accelerator = accelerator}, mapping);
    }
}

static void forget_mapping(void *mapping)
{
    acckiln_unwatch(&((Mapping *)mapping)->watch);
    free_mapping(NULL, mapping);
}

void acckiln_forget_mappings(Accelerator *accelerator)
{
    tdestroy(accelerator->contiguous, forget_mapping);
    accelerator->contiguous = NULL;
    while (accelerator->scattered.count)
        forget_mapping(accelerator->scattered.items[--accelerator->scattered.count]);
    accelerator->generation++;
}
