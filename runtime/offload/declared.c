/* The variables of `declare` directives, which are present for as long as they exist.
 *
 * flang marks only some of the places that allocate: not assignments, MOVE_ALLOC or other files. So
 * the runtime follows the descriptors of declared allocatables instead, and catches up with them
 * whenever a search could give another answer. */
#include "runtime/offload/present.h"

typedef struct Declaration {
    const char *name;
    uint32_t flags;
    Section section;
} Declaration;

typedef struct Followed {
    const char *name;
    const CFI_cdesc_t *descriptor;
    Section section;  /* when it was last looked at */
    Mapping *mapping; /* on which it holds a structured reference; may be NULL */
    Mapping *former;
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
static Mapping *map_for_good(const Directive *directive, const char *name, const Section *section)
{
    if (section->start == section->end || acckiln_search(directive->accelerator, section).mapping)
        return NULL;
    Mapping *mapping = acckiln_new_mapping(directive, name, section, NULL);
    mapping->structured = 1;
    acckiln_list(directive->accelerator, mapping);
    return mapping;
}

static void take_declaration(const Directive *directive, const Declaration *declaration)
{
    const Section *section = &declaration->section;
    if (declaration->flags & CLAUSE_DECLARED) {
        acckiln_follow(directive->accelerator, declaration->name, (CFI_cdesc_t *)section->start);
        return;
    }
    /* Each file that has a common block declares it. */
    Mapping *mapping = declaration->flags & CLAUSE_ALLOCATES
                           ? map_for_good(directive, declaration->name, section)
                           : NULL;
    if (mapping && declaration->flags & CLAUSE_COPIES_IN)
        acckiln_transfer(directive, declaration->name, mapping, section, COPY_TO_DEVICE);
    else if (mapping)
        acckiln_zero(directive, mapping, section);
}

void acckiln_follow(Accelerator *accelerator, const char *name, const CFI_cdesc_t *descriptor)
{
    LIST_PUSH(&accelerator->followed, (Followed){.name = name, .descriptor = descriptor});
}

static void let_go(const Directive *directive, Mapping *mapping, const CFI_cdesc_t *descriptor)
{
    mapping->structured--;
    if (mapping->follows == descriptor) {
        mapping->follows = NULL;
        acckiln_unlist(directive->accelerator, mapping);
    }
    if (!mapping->is_listed && !mapping->structured)
        acckiln_destroy(directive, mapping);
}

void acckiln_unfollow(const Directive *directive, const CFI_cdesc_t *descriptor)
{
    Accelerator *accelerator = directive->accelerator;
    for (size_t i = accelerator->followed.count; i--;) {
        Followed followed = accelerator->followed.items[i];
        if (followed.descriptor != descriptor)
            continue;
        accelerator->followed.items[i] = accelerator->followed.items[--accelerator->followed.count];
        if (followed.mapping)
            let_go(directive, followed.mapping, descriptor);
        return;
    }
}

/* Returns whether the variable has changed. After MOVE_ALLOC, it inherits the device's copy. */
static bool catch_up(Accelerator *accelerator, Followed *followed)
{
    Section now = acckiln_section_of_allocation(followed->descriptor);
    if (now.start == followed->section.start && now.end == followed->section.end)
        return false;
    followed->section = now;
    followed->former = followed->mapping;
    Mapping *moved = now.start != now.end ? acckiln_search(accelerator, &now).mapping : NULL;
    bool inherits = moved && moved->follows && moved->section.start == now.start &&
                    moved->section.end == now.end;
    followed->mapping = inherits ? moved : NULL;
    if (inherits) {
        moved->structured++;
        moved->follows = followed->descriptor;
    }
    return true;
}

static void map_allocations(const Directive *directive)
{
    Accelerator *accelerator = directive->accelerator;
    bool has_changed = false;
    for (size_t i = 0; i < accelerator->followed.count; i++)
        has_changed |= catch_up(accelerator, &accelerator->followed.items[i]);
    for (size_t i = 0; has_changed && i < accelerator->followed.count; i++) {
        Followed *followed = &accelerator->followed.items[i];
        if (followed->former)
            let_go(directive, followed->former, followed->descriptor);
        followed->former = NULL;
    }
    for (size_t i = 0; has_changed && i < accelerator->followed.count; i++) {
        Followed *followed = &accelerator->followed.items[i];
        if (followed->mapping)
            continue;
        followed->mapping = map_for_good(directive, followed->name, &followed->section);
        if (followed->mapping)
            followed->mapping->follows = followed->descriptor;
    }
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
