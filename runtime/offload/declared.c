/* The variables of `declare` directives, which are present for as long as they exist.
 *
 * flang marks only some of the places that allocate: not assignments, MOVE_ALLOC or other files. So
 * the runtime follows the descriptors of declared allocatables instead, and catches up with them
 * whenever a search fails. Each allocation gets a dynamic count of one, as if it had been entered,
 * and its copy ends like that of any other memory: see watch.h. */
#include <stdlib.h>

#include "runtime/offload/present.h"

typedef struct Declaration {
    const char *name;
    uint32_t flags;
    Section section;
} Declaration;

typedef struct Followed {
    FreeWatch watch; /* on the allocation, since the next may have the same address */
    const char *name;
    uint32_t flags;
    CFI_cdesc_t *descriptor;
    Section section; /* when it was last looked at */
    bool has_changed, has_mapped;
} Followed;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct {
    Declaration *items;
    size_t count;
} declarations;
static atomic_size_t declaration_count;

void acckiln_declare(const char *name, int64_t flags, void *address, int64_t size)
{
    pthread_mutex_lock(&lock);
    LIST_PUSH(&declarations,
              (Declaration){name, (uint32_t)flags, section_of_bytes(address, (size_t)size)});
    declaration_count = declarations.count;
    pthread_mutex_unlock(&lock);
}

bool acckiln_is_declared(const void *address)
{
    bool found = false;
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < declarations.count; i++)
        found |= declarations.items[i].section.start == address;
    pthread_mutex_unlock(&lock);
    return found;
}

/* NULL if the section is empty, or if some of it is present already. */
static Mapping *map_if_absent(const Directive *directive, const char *name, uint32_t flags,
                              const Section *section)
{
    if (section->start == section->end || acckiln_search(directive->accelerator, section).mapping)
        return NULL;
    Mapping *mapping = acckiln_map(directive, name, section, NULL);
    if (flags & CLAUSE_COPIES_IN)
        acckiln_transfer(directive, name, mapping, section, COPY_TO_DEVICE);
    return mapping;
}

static Followed *add_followed(Accelerator *accelerator, const char *name, uint32_t flags,
                              void *descriptor)
{
    Followed *followed = acckiln_new(sizeof *followed);
    *followed = (Followed){.name = name, .flags = flags, .descriptor = descriptor};
    LIST_PUSH(&accelerator->followed, followed);
    return followed;
}

static void take_declaration(const Directive *directive, const Declaration *declaration)
{
    const Section *section = &declaration->section;
    if (declaration->flags & CLAUSE_DECLARED)
        add_followed(directive->accelerator, declaration->name, 0, section->start);
    /* Each file that has a common block declares it. */
    Mapping *mapping =
        declaration->flags & CLAUSE_ALLOCATES
            ? map_if_absent(directive, declaration->name, declaration->flags, section)
            : NULL;
    if (!mapping)
        return;
    mapping->structured = 1;
    if (!(declaration->flags & CLAUSE_COPIES_IN))
        acckiln_zero(directive, mapping, section);
}

/* Allocatables */

static void note_allocation(Accelerator *accelerator, Followed *followed)
{
    followed->section = acckiln_section_of_allocation(followed->descriptor);
    acckiln_unwatch(&followed->watch);
    if (followed->section.start &&
        !acckiln_watch(&followed->watch, followed->section.start, &accelerator->dead_allocations))
        acckiln_out_of_memory();
}

static bool has_allocation(const Followed *followed, const Section *section)
{
    Section now = acckiln_section_of_allocation(followed->descriptor);
    return now.start == section->start && now.end == section->end;
}

/* With no word from free, what no declared variable has any more is taken for deallocated. */
static void guess_deallocation(const Accelerator *accelerator, const Section *former)
{
    for (size_t i = 0; i < accelerator->followed.count; i++)
        if (has_allocation(accelerator->followed.items[i], former))
            return;
    acckiln_forget(former->start, (int64_t)acckiln_section_size(former));
}

static void map_allocations(const Directive *directive)
{
    Accelerator *accelerator = directive->accelerator;
    bool has_changes = false;
    for (size_t i = 0; i < accelerator->followed.count; i++) {
        Followed *followed = accelerator->followed.items[i];
        has_changes |= followed->has_changed = !has_allocation(followed, &followed->section);
        if (followed->has_changed && !acckiln_hears_frees)
            guess_deallocation(accelerator, &followed->section);
    }
    for (FreeWatch *watch; (watch = acckiln_take_dead(&accelerator->dead_allocations));)
        has_changes = ((Followed *)watch)->has_changed = true;
    acckiln_drop_dead(directive->site, accelerator);
    for (size_t i = 0; has_changes && i < accelerator->followed.count; i++) {
        Followed *followed = accelerator->followed.items[i];
        if (!followed->has_changed)
            continue;
        note_allocation(accelerator, followed);
        /* After MOVE_ALLOC, it has the device's copy already. */
        Mapping *mapping =
            map_if_absent(directive, followed->name, followed->flags, &followed->section);
        followed->has_mapped = mapping;
        if (mapping)
            mapping->dynamic = 1;
    }
}

void acckiln_follow(const Directive *directive, const Clause *clause)
{
    Accelerator *accelerator = directive->accelerator;
    note_allocation(accelerator,
                    add_followed(accelerator, clause->name, clause->flags, clause->pointer));
}

/* A clause that copies ends with the procedure, also if that has allocated its variable. */
static void end_copy(const Directive *directive, const Followed *followed)
{
    Directive last = {directive->site, directive->accelerator, .queue = directive->queue};
    AnyClause any;
    acckiln_clause_on_array(&last, &any.clause, followed->name, followed->flags,
                            followed->descriptor, CFI_MAX_RANK);
    acckiln_section_normalize(&any.clause.section);
    acckiln_exit_data_locked(&last, false);
}

static void free_followed(Followed *followed)
{
    acckiln_unwatch(&followed->watch);
    free(followed);
}

void acckiln_unfollow(const Directive *directive, const Clause *clause)
{
    Accelerator *accelerator = directive->accelerator;
    map_allocations(directive);
    for (size_t i = accelerator->followed.count; i--;) {
        Followed *followed = accelerator->followed.items[i];
        if (followed->descriptor != clause->pointer)
            continue;
        accelerator->followed.items[i] = accelerator->followed.items[--accelerator->followed.count];
        if (followed->has_mapped && followed->flags & (CLAUSE_COPIES_IN | CLAUSE_COPIES_OUT))
            end_copy(directive, followed);
        free_followed(followed);
        return;
    }
}

void acckiln_forget_declared(Accelerator *accelerator)
{
    while (accelerator->followed.count)
        free_followed(accelerator->followed.items[--accelerator->followed.count]);
    accelerator->declarations_seen = 0;
}

bool acckiln_map_declared(Site site, Accelerator *accelerator)
{
    Directive directive = {.site = site, .accelerator = accelerator};
    uint64_t generation = accelerator->generation;
    while (accelerator->declarations_seen < declaration_count) {
        pthread_mutex_lock(&lock);
        Declaration declaration = declarations.items[accelerator->declarations_seen++];
        pthread_mutex_unlock(&lock);
        take_declaration(&directive, &declaration);
    }
    map_allocations(&directive);
    return generation != accelerator->generation;
}
