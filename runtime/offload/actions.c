/* Carries out data clauses, by section 2.7 of OpenACC 3.3. Each step is taken for all clauses of a
 * directive before the next: finding and allocating, copying, attaching. */
#include <stdlib.h>

#include "runtime/offload/present.h"

enum {
    WIDEST_NUMBER = 32 /* in bytes */
};

static bool is_empty(const Clause *clause)
{
    return clause->section.start == clause->section.end;
}

static bool is_waiting(const Clause *clause)
{
    return !clause->mapping && !is_empty(clause) && !(clause->flags & CLAUSE_IS_SPLIT);
}

/* Sets the clause's mapping if its data is present. */
static void look_up(Directive *directive, Clause *clause)
{
    if (!is_waiting(clause))
        return;
    Presence presence = acckiln_find(directive->site, directive->accelerator, &clause->section);
    if (!presence.mapping || presence.is_whole)
        clause->mapping = presence.mapping;
    else if (!acckiln_take_parts(directive, clause, presence))
        acckiln_fail(directive->site,
                     "%s is only partly present on the device: it spans %zu bytes from %p, and the "
                     "device has %zu from %p",
                     acckiln_phrase(clause->name, &clause->section),
                     (size_t)(clause->section.end - clause->section.start),
                     (void *)clause->section.start,
                     acckiln_section_size(&presence.mapping->section),
                     (void *)presence.mapping->section.start);
}

static void check_presence(const Directive *directive, const Clause *clause)
{
    if (is_waiting(clause) && clause->flags & CLAUSE_REQUIRES)
        acckiln_fail(directive->site, "%s is not present on the device",
                     acckiln_phrase(clause->name, &clause->section));
}

/* A kernel gets a scalar that is not present as an argument, read on the host at the launch. That
 * must not overtake a queued copy of it from the device. */
static void await_scalar(const Directive *directive, const Clause *clause)
{
    Accelerator *accelerator = directive->accelerator;
    if (!directive->queue || !is_waiting(clause) || clause->flags & CLAUSE_IS_ARRAY)
        return;
    acckiln_await_users(directive->site, NULL, accelerator, accelerator->scalar_queues,
                        accelerator->scalar_tick);
    accelerator->scalar_queues = 0;
}

/* An implicit clause on a number that is only read stands for such an argument, whose address the
 * kernel needs. So it too takes the value of the moment. */
static bool is_like_argument(const Clause *clause)
{
    uint32_t flags = CLAUSE_TAKES_PART | CLAUSE_COPIES_OUT | CLAUSE_IS_ARRAY | CLAUSE_IS_ADDED;
    return (clause->flags & flags) == CLAUSE_TAKES_PART && clause->element_size <= WIDEST_NUMBER;
}

static void copy_to_host(Directive *directive, const Clause *clause)
{
    acckiln_transfer(directive, clause->name, clause->mapping, &clause->section, COPY_TO_HOST);
    acckiln_note_result(clause);
    directive->must_finish = true;
    if (!directive->queue || clause->flags & CLAUSE_IS_ARRAY)
        return;
    directive->accelerator->scalar_queues |= (uint64_t)1 << directive->queue->number;
    directive->accelerator->scalar_tick = directive->accelerator->tick;
}

/* Once the directive is over. */
static void free_added_clauses(Directive *directive)
{
    for (Clause **link = &directive->first, *clause; (clause = *link);) {
        if (clause->flags & CLAUSE_IS_ADDED) {
            *link = clause->next;
            free(clause);
        } else {
            link = &clause->next;
        }
    }
}

static void finish_actions(Directive *directive)
{
    acckiln_finish(directive);
    pthread_mutex_unlock(&directive->accelerator->lock);
    free_added_clauses(directive);
}

/* Entering */

/* The clause's section, with those of the later ones that overlap it. */
static Section section_to_allocate(const Clause *clause)
{
    Section all = clause->section;
    for (const Clause *other = clause->next; other;) {
        const Section *more = &other->section;
        bool may_join = is_waiting(other) && other->flags & CLAUSE_ALLOCATES &&
                        acckiln_sections_meet(&all, more) && !acckiln_section_contains(&all, more);
        if (may_join && acckiln_section_contains(more, &all)) {
            all = *more;
        } else if (may_join && !all.rank && !more->rank) {
            char *start = more->start < all.start ? more->start : all.start;
            all = section_of_bytes(start,
                                   (size_t)((more->end > all.end ? more->end : all.end) - start));
        } else {
            other = other->next;
            continue;
        }
        other = clause->next;
    }
    return all;
}

/* Whether components.c has added it. */
static bool is_component(const Clause *clause)
{
    return clause->flags & CLAUSE_IS_ADDED && clause->flags & CLAUSE_ON_POINTER;
}

static void allocate(const Directive *directive, Clause *clause)
{
    /* There may be very many allocatable components, and they overlap nothing. */
    Section section = is_component(clause) ? clause->section : section_to_allocate(clause);
    clause->mapping = acckiln_map(directive, clause->name, &section, NULL);
    clause->mapping->is_fresh = true;
    clause->mapping->is_implicit = clause->flags & (CLAUSE_TAKES_PART | CLAUSE_IS_ADDED);
}

/* A row and a column of one array share an element, but together they are no section. Each gets a
 * mapping, and the two share their memory. */
static bool crosses_fresh_mapping(const Directive *directive, const Clause *clause)
{
    Presence presence = acckiln_search(directive->accelerator, &clause->section);
    return presence.mapping && !presence.is_whole &&
           (clause->section.rank || presence.mapping->section.rank);
}

static void share_with_crossed(const Directive *directive, const Clause *clause)
{
    Mappings crossed = acckiln_parts(directive->accelerator, &clause->mapping->section);
    acckiln_gather(directive, clause->name, crossed);
    free(crossed.items);
}

static void find_or_allocate(Directive *directive)
{
    bool is_missing = false, has_allocated = false;
    FOR_EACH_CLAUSE (clause, directive) {
        if (clause->flags & CLAUSE_TEMPORARY && is_waiting(clause)) {
            clause->mapping = acckiln_map_temporary(directive, clause->name, &clause->section);
            acckiln_transfer(directive, clause->name, clause->mapping, &clause->section,
                             COPY_VALUE_TO_DEVICE);
        }
        look_up(directive, clause);
        is_missing |= is_waiting(clause);
    }
    if (!is_missing)
        return;
    FOR_EACH_CLAUSE (clause, directive) {
        if (!is_waiting(clause) || !(clause->flags & CLAUSE_ALLOCATES))
            continue;
        if (has_allocated && !crosses_fresh_mapping(directive, clause))
            look_up(directive, clause);
        if (!is_waiting(clause))
            continue;
        if (is_like_argument(clause))
            await_scalar(directive, clause);
        allocate(directive, clause);
        if (has_allocated && directive->accelerator->scattered.count)
            share_with_crossed(directive, clause);
        directive->has_allocated = has_allocated = true;
    }
    FOR_EACH_CLAUSE (clause, directive) {
        look_up(directive, clause);
        check_presence(directive, clause);
        await_scalar(directive, clause);
    }
}

static bool is_fresh(const Clause *clause)
{
    return clause->mapping && clause->mapping->is_fresh;
}

static void fill(const Directive *directive)
{
    FOR_EACH_CLAUSE (clause, directive)
        if (is_fresh(clause) && clause->flags & CLAUSE_ZEROES)
            acckiln_zero(directive, clause->mapping, &clause->section);
    FOR_EACH_CLAUSE (clause, directive)
        if (clause->mapping && clause->flags & CLAUSE_COPIES_IN &&
            (is_fresh(clause) || clause->flags & CLAUSE_ALWAYS_IN))
            acckiln_transfer(directive, clause->name, clause->mapping, &clause->section,
                             clause->flags & CLAUSE_IS_VALUE || is_like_argument(clause)
                                 ? COPY_VALUE_TO_DEVICE
                                 : COPY_TO_DEVICE);
}

static void count_reference(const Directive *directive, Clause *clause, bool is_structured)
{
    Mapping *mapping = clause->mapping;
    note_use(directive, mapping);
    mapping->is_fresh = false;
    if (clause->flags & CLAUSE_POINTER_ONLY) {
        clause->mapping = NULL;
        return;
    }
    mapping->is_shared |= is_of_other_thread(mapping);
    ++*(is_structured ? &mapping->structured : &mapping->dynamic);
    mapping->reachers += is_structured && clause->flags & CLAUSE_REACHED;
    if (clause->flags & CLAUSE_LASTS && !mapping->lasts) {
        mapping->lasts = true;
        mapping->structured++;
    }
}

void acckiln_enter_locked(Directive *directive, bool is_structured)
{
    do
        find_or_allocate(directive);
    while (acckiln_add_components(directive));
    acckiln_settle_shifts(directive);
    fill(directive);
    FOR_EACH_CLAUSE (clause, directive) {
        /* With no data, the device should still see that it is unallocated, or what its shape is.
         */
        bool has_attached = !is_waiting(clause) && !(clause->flags & CLAUSE_TEMPORARY) &&
                            acckiln_attach_pointer(directive, clause);
        /* A component stays attached until its record's copy ends: other threads may need it. */
        if (has_attached && !is_component(clause))
            clause->flags |= CLAUSE_HAS_ATTACHED;
        if (clause->mapping)
            count_reference(directive, clause, is_structured);
    }
}

void acckiln_enter(Directive *directive)
{
    if (!acckiln_start_actions(directive))
        return;
    FOR_EACH_CLAUSE (clause, directive) {
        /* The function may count on being computed in a variable that is present. */
        if (clause->flags & CLAUSE_REQUIRES && acckiln_is_result(clause))
            clause->flags |= CLAUSE_ALLOCATES | CLAUSE_COPIES_IN | CLAUSE_COPIES_OUT;
        if (clause->flags & CLAUSE_DECLARED && clause->pointer) {
            acckiln_follow(directive, clause);
            clause->flags |= CLAUSE_IS_FOLLOWED;
        }
    }
    acckiln_enter_locked(directive, true);
    FOR_EACH_CLAUSE (clause, directive)
        if (clause->flags & CLAUSE_LACKS_REST && clause->flags & CLAUSE_REACHED)
            acckiln_warn_of_absent_rest(directive, clause);
    pthread_mutex_unlock(&directive->accelerator->lock);
}

void acckiln_enter_data(Directive *directive)
{
    if (!acckiln_start_actions(directive))
        return;
    acckiln_enter_locked(directive, false);
    finish_actions(directive);
}

/* Leaving */

/* One that is in no table is a temporary, or its variable has died. */
static bool is_unused(const Mapping *mapping)
{
    return !mapping->structured && (!mapping->dynamic || !mapping->is_listed);
}

/* An implicit `copy` of what its construct only reads has no copy back of its own. */
static bool copies_out(const Clause *clause)
{
    uint32_t implicit_copy = CLAUSE_TAKES_PART | CLAUSE_COPIES_IN;
    return clause->flags & CLAUSE_COPIES_OUT ||
           (clause->mapping->owes_copy && (clause->flags & implicit_copy) == implicit_copy);
}

/* Takes the directive once its counts are down. */
static void release(Directive *directive, bool finalize)
{
    FOR_EACH_CLAUSE (clause, directive) {
        Mapping *mapping = clause->mapping;
        if (!mapping || !mapping->is_listed || !copies_out(clause))
            continue;
        if (!is_unused(mapping) && !(clause->flags & CLAUSE_ALWAYS_OUT)) {
            mapping->owes_copy = mapping->is_shared;
            continue;
        }
        if (is_unused(mapping))
            acckiln_await_users(directive->site, directive->queue, directive->accelerator,
                                mapping->queues, mapping->used_at);
        copy_to_host(directive, clause);
    }
    if (directive->must_finish)
        acckiln_finish(directive);
    /* The last clause on each mapping destroys it. */
    FOR_EACH_CLAUSE (clause, directive)
        if (clause->mapping)
            clause->mapping->structured++;
    FOR_EACH_CLAUSE (clause, directive) {
        if (clause->mapping && (clause->mapping->structured--, is_unused(clause->mapping))) {
            acckiln_destroy(directive, clause->mapping);
            clause->mapping = NULL;
        }
    }
    /* A region that still holds the data still needs the pointer to it. */
    FOR_EACH_CLAUSE (clause, directive)
        if (clause->flags & CLAUSE_HAS_ATTACHED)
            acckiln_detach_pointer(directive, clause, finalize && !clause->mapping);
}

void acckiln_exit_locked(Directive *directive)
{
    acckiln_drop_dead(directive->site, directive->accelerator);
    FOR_EACH_CLAUSE (clause, directive) {
        if (clause->flags & CLAUSE_IS_FOLLOWED)
            acckiln_unfollow(directive, clause);
    }
    FOR_EACH_CLAUSE (clause, directive) {
        if (!clause->mapping)
            continue;
        clause->mapping->structured--;
        clause->mapping->reachers -= !!(clause->flags & CLAUSE_REACHED);
    }
    release(directive, false);
    free_added_clauses(directive);
}

void acckiln_exit(Directive *directive)
{
    if (!directive->accelerator || !directive->first)
        return;
    if (!directive->has_launched)
        acckiln_device_doubt_current();
    pthread_mutex_lock(&directive->accelerator->lock);
    /* A shutdown inside the region has taken its data away. */
    if (directive->closings == directive->accelerator->closings)
        acckiln_exit_locked(directive);
    pthread_mutex_unlock(&directive->accelerator->lock);
    free_added_clauses(directive);
}

void acckiln_exit_data_locked(Directive *directive, bool finalize)
{
    FOR_EACH_CLAUSE (clause, directive) {
        if (!(clause->flags & CLAUSE_POINTER_ONLY))
            look_up(directive, clause);
        /* Data that only regions hold is left alone, and so is the pointer to it. */
        if (clause->mapping ? clause->mapping->dynamic
                            : clause->flags & CLAUSE_POINTER_ONLY || !is_waiting(clause))
            clause->flags |= CLAUSE_HAS_ATTACHED;
    }
    FOR_EACH_CLAUSE (clause, directive) {
        Mapping *mapping = clause->mapping;
        /* Only acc_unmap_data ends what acc_map_data began. */
        uint64_t least = mapping && mapping->is_borrowed;
        if (mapping && mapping->dynamic > least)
            mapping->dynamic = finalize ? least : mapping->dynamic - 1;
    }
    release(directive, finalize);
    free_added_clauses(directive);
}

void acckiln_exit_data(Directive *directive, int64_t finalize)
{
    if (!acckiln_start_actions(directive))
        return;
    acckiln_exit_data_locked(directive, finalize);
    finish_actions(directive);
}

/* Directives that leave the counts alone */

static bool find_all(Directive *directive)
{
    if (!acckiln_start_actions(directive))
        return false;
    FOR_EACH_CLAUSE (clause, directive) {
        look_up(directive, clause);
        check_presence(directive, clause);
    }
    return true;
}

void acckiln_update(Directive *directive)
{
    if (!find_all(directive))
        return;
    FOR_EACH_CLAUSE (clause, directive) {
        if (clause->mapping && clause->flags & CLAUSE_COPIES_IN)
            acckiln_transfer(directive, clause->name, clause->mapping, &clause->section,
                             COPY_TO_DEVICE);
        else if (clause->mapping && clause->flags & CLAUSE_COPIES_OUT)
            copy_to_host(directive, clause);
    }
    finish_actions(directive);
}

void acckiln_use_device(Directive *directive)
{
    if (!find_all(directive))
        return;
    acckiln_settle_shifts(directive);
    FOR_EACH_CLAUSE (clause, directive)
        if (clause->mapping)
            acckiln_expose(directive, clause->mapping);
    finish_actions(directive);
}
