/* Variables that are on the device in parts: sections of an array, components of a record, members
 * of a common block. A clause that may take parts becomes one clause for each, and the clauses of a
 * directive on one variable get one shift. */
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/offload/present.h"

/* Makes the section no more than `part` has of it. Returns false if that is no section. */
static bool intersect(Section *section, const Section *part)
{
    if (acckiln_section_contains(section, part)) {
        *section = *part;
        return true;
    }
    if (section->rank || part->rank)
        return false;
    char *start = section->start > part->start ? section->start : part->start;
    char *end = section->end < part->end ? section->end : part->end;
    *section = section_of_bytes(start, (size_t)(end - start));
    return true;
}

bool acckiln_is_covered(const Accelerator *accelerator, const Section *section)
{
    Mappings parts = acckiln_parts(accelerator, section);
    size_t size = 0;
    for (size_t i = 0; i < parts.count; i++) {
        Section common = *section;
        if (intersect(&common, &parts.items[i]->section))
            size += acckiln_section_size(&common);
    }
    free(parts.items);
    return size == acckiln_section_size(section);
}

static void take_part(Clause *clause, Mapping *mapping)
{
    clause->mapping = mapping;
    if (!intersect(&clause->section, &mapping->section))
        clause->flags &= ~(uint32_t)(CLAUSE_COPIES_IN | CLAUSE_COPIES_OUT);
}

static Clause *add_piece(Directive *directive, Clause *whole, Section section)
{
    Clause *piece = acckiln_new(sizeof *piece);
    uint32_t own_flags = CLAUSE_ON_POINTER | CLAUSE_TAKES_PART | CLAUSE_DECLARED |
                         CLAUSE_IS_FOLLOWED | CLAUSE_LACKS_REST;
    *piece = (Clause){whole->next, whole->name, (whole->flags & ~own_flags) | CLAUSE_IS_ADDED,
                      .base = whole->base, .section = section};
    whole->next = piece;
    if (directive->last == whole)
        directive->last = piece;
    return piece;
}

/* For what the clause has between the two addresses. That may be no more than padding, so it need
 * not be present. */
static void add_gap(Directive *directive, Clause *whole, const char *from, const char *to)
{
    const Section *section = &whole->section;
    for (char *start; (start = acckiln_section_next(section, from)) && start < to;) {
        from = acckiln_section_run_end(section, start);
        size_t size = (size_t)((from < to ? from : to) - start);
        Clause *gap = add_piece(directive, whole, section_of_bytes(start, size));
        gap->flags &= ~(uint32_t)CLAUSE_REQUIRES;
        if (gap->flags & CLAUSE_COPIES_IN)
            gap->flags |= CLAUSE_ALLOCATES;
    }
}

static int by_start(const void *left, const void *right)
{
    const Mapping *a = *(Mapping *const *)left, *b = *(Mapping *const *)right;
    return (a->section.start > b->section.start) - (a->section.start < b->section.start);
}

/* Code may use any component of a record. Of an array, which may be far larger than the device, it
 * gets no elements before the first part or after the last. A part that reaches out of the array is
 * no choice among its elements, though, but another variable that overlaps it. */
static bool needs_rest(const Clause *clause, const Mapping *part)
{
    const Section *whole = &clause->section;
    return !(clause->flags & CLAUSE_IS_ARRAY) || part->section.run < clause->element_size ||
           (!(clause->flags & CLAUSE_IS_PART) &&
            (part->section.start < whole->start || part->section.end > whole->end));
}

bool acckiln_take_parts(Directive *directive, Clause *clause, Presence presence)
{
    bool may_take_part = clause->flags & (CLAUSE_TAKES_PART | CLAUSE_POINTER_ONLY);
    bool is_on_whole = !(clause->flags & (CLAUSE_IS_PART | CLAUSE_IS_ADDED));
    if ((!may_take_part || is_on_whole) &&
        !acckiln_is_covered(directive->accelerator, &clause->section)) {
        if (!may_take_part)
            return false;
        clause->flags |= CLAUSE_LACKS_REST;
    }
    if (presence.is_alone && !needs_rest(clause, presence.mapping)) {
        take_part(clause, presence.mapping);
        return true;
    }
    Mappings parts = acckiln_parts(directive->accelerator, &clause->section);
    bool needs_all = false;
    for (size_t i = 0; i < parts.count; i++)
        needs_all |= needs_rest(clause, parts.items[i]);
    qsort(parts.items, parts.count, sizeof(Mapping *), by_start);
    if (needs_all)
        clause->flags &= ~(uint32_t)CLAUSE_LACKS_REST;
    clause->flags |= CLAUSE_IS_PART;
    char *done = clause->section.start;
    for (size_t i = 0; i < parts.count; i++) {
        const Section *part = &parts.items[i]->section;
        if (needs_all || (i && !clause->section.rank))
            add_gap(directive, clause, done, part->start);
        take_part(add_piece(directive, clause, clause->section), parts.items[i]);
        done = part->end > done ? part->end : done;
    }
    if (needs_all)
        add_gap(directive, clause, done, clause->section.end);
    clause->flags |= CLAUSE_IS_SPLIT;
    free(parts.items);
    return true;
}

static int by_name(const void *left, const void *right)
{
    return strcmp(left, right);
}

void acckiln_warn_of_absent_rest(const Directive *directive, const Clause *clause)
{
    void **warned = &directive->accelerator->warned_names;
    if (tfind(clause->name, warned, by_name))
        return;
    size_t size = strlen(clause->name) + 1;
    tsearch(memcpy(acckiln_new(size), clause->name, size), warned, by_name);
    fprintf(stderr,
            "OpenACC warning at %s:%d: only part of %s is on the device, and the construct must "
            "use no other element; name that part in a 'present' clause\n",
            directive->site.name, directive->site.line,
            acckiln_phrase(clause->name, &clause->section));
}

/* One shift */

static bool is_on_variable(const Clause *clause, const void *base)
{
    return clause->base == base && !(clause->flags & CLAUSE_TEMPORARY);
}

/* A pointer that is attached to one section should still lead there once it is to another. */
static void add_attached_parts(const Directive *directive, const Clause *clause, Mappings *parts)
{
    if (!acckiln_is_attached_elsewhere(directive, clause))
        return;
    Section whole = acckiln_section_of_allocation(clause->pointer);
    Mappings others = acckiln_parts(directive->accelerator, &whole);
    for (size_t i = 0; i < others.count; i++)
        LIST_PUSH(parts, others.items[i]);
    free(others.items);
}

static void gather_variable(const Directive *directive, const Clause *leader)
{
    Mappings parts = {0};
    bool is_reached = false;
    FOR_EACH_CLAUSE (clause, directive) {
        if (!is_on_variable(clause, leader->base))
            continue;
        is_reached |= clause->flags & CLAUSE_REACHED;
        if (clause->mapping)
            LIST_PUSH(&parts, clause->mapping);
    }
    if (!acckiln_gather(directive, leader->name, parts) && is_reached)
        acckiln_fail(directive->site,
                     "%s is on the device in parts that lie apart, and they cannot be moved "
                     "together while their addresses are in use: map them in one clause",
                     acckiln_phrase(leader->name, &leader->section));
    size_t own = parts.count;
    if (leader->mapping)
        add_attached_parts(directive, leader, &parts);
    if (parts.count > own)
        acckiln_gather(directive, leader->name, parts);
    free(parts.items);
}

static const Mapping *mapping_of_variable(const Directive *directive, const void *base)
{
    FOR_EACH_CLAUSE (clause, directive)
        if (clause->mapping && is_on_variable(clause, base))
            return clause->mapping;
    return NULL;
}

static bool needs_gathering(const Directive *directive, const Clause *clause)
{
    if (!(clause->flags & CLAUSE_IS_PART) || !clause->base || clause->flags & CLAUSE_TEMPORARY)
        return false;
    if (clause->flags & CLAUSE_IS_SPLIT)
        return true;
    if (!clause->mapping || clause->flags & CLAUSE_IS_ADDED)
        return false;
    FOR_EACH_CLAUSE (other, directive)
        if (other->mapping && is_on_variable(other, clause->base) &&
            other->mapping->shift != clause->mapping->shift)
            return true;
    return acckiln_is_attached_elsewhere(directive, clause);
}

void acckiln_settle_shifts(const Directive *directive)
{
    FOR_EACH_CLAUSE (clause, directive)
        if (needs_gathering(directive, clause))
            gather_variable(directive, clause);
    FOR_EACH_CLAUSE (clause, directive) {
        const Mapping *mapping = clause->mapping;
        if (!mapping && clause->flags & CLAUSE_IS_PART && clause->base)
            mapping = mapping_of_variable(directive, clause->base);
        clause->shift = mapping ? mapping->shift : 0;
    }
}
