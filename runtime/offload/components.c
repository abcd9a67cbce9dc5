/* OpenACC copies a record without what its components point at. For a record that no clause names,
 * other compilers also bring the components that the construct uses, and programs rely on it. So
 * when such a clause makes a copy, or finds one that another thread's has made, each of those
 * components of each element gets a clause too. */
#include "runtime/offload/present.h"

struct Component {
    Component *next, *inner;
    const char *name;
    uint32_t flags;
    bool is_managed; /* the program has mapped it for some element */
    size_t offset, element_size;
    int64_t count;
};

_Static_assert(sizeof(Component) <= 8 * COMPONENT_WORDS, "compiled code leaves room for it");

void acckiln_component(Clause *clause, Component *outer, Component *component, const char *name,
                       int64_t flags, int64_t offset, int64_t count, int64_t element_size)
{
    Component **list = outer ? &outer->inner : &clause->components;
    *component = (Component){
        *list, NULL, name, (uint32_t)flags, false, (size_t)offset, (size_t)element_size, count};
    *list = component;
}

typedef void Visit(Directive *directive, Component *component, CFI_cdesc_t *descriptor);

/* The thread that made a shared copy may have left it since, and come back. */
static bool needs_components(const Mapping *mapping)
{
    return mapping && (mapping->is_fresh || (mapping->is_implicit &&
                                             (mapping->is_shared || is_of_other_thread(mapping))));
}

static bool is_in_new_copy(const Directive *directive, void *address)
{
    Section byte = section_of_bytes(address, 1);
    return needs_components(acckiln_search(directive->accelerator, &byte).mapping);
}

static void visit_record(Directive *directive, Component *list, char *record, Visit *visit)
{
    for (Component *component = list; component; component = component->next) {
        char *address = record + component->offset;
        if (!(component->flags & CLAUSE_ON_POINTER))
            for (int64_t i = 0; i < component->count; i++)
                visit_record(directive, component->inner,
                             address + (size_t)i * component->element_size, visit);
        else if (((CFI_cdesc_t *)address)->base_addr && is_in_new_copy(directive, address))
            visit(directive, component, (CFI_cdesc_t *)address);
    }
}

static void visit_elements(Directive *directive, const Clause *clause, Visit *visit)
{
    if (!clause->components ||
        !(clause->flags & CLAUSE_IS_SPLIT || needs_components(clause->mapping)))
        return;
    for (char *record = clause->section.start; record;
         record = acckiln_section_next(&clause->section, record + clause->element_size))
        visit_record(directive, clause->components, record, visit);
}

static Clause *describe(Directive *directive, void *room, const Component *component,
                        CFI_cdesc_t *descriptor)
{
    Clause *clause = room;
    acckiln_clause_on_array(directive, clause, component->name,
                            component->flags | CLAUSE_TAKES_PART | CLAUSE_IS_ADDED, descriptor,
                            component->count);
    acckiln_section_normalize(&clause->section);
    return clause;
}

static void note_if_managed(Directive *directive, Component *component, CFI_cdesc_t *descriptor)
{
    AnyClause any;
    const Section *section = &describe(&(Directive){0}, &any, component, descriptor)->section;
    if (component->is_managed || section->start == section->end)
        return;
    const Mapping *mapping = acckiln_find(directive->site, directive->accelerator, section).mapping;
    component->is_managed = mapping && !mapping->is_fresh && !mapping->is_implicit;
}

/* A reference from this thread would put off that one's copy back. */
static bool is_kept_by_other_thread(const Directive *directive, const Clause *clause)
{
    if (clause->section.start == clause->section.end)
        return false;
    Presence presence = acckiln_search(directive->accelerator, &clause->section);
    return presence.is_whole && !presence.mapping->is_implicit &&
           is_of_other_thread(presence.mapping);
}

/* A program that has mapped one element's component works on that, and may have no room for the
 * others, or have them on their way in other queues. */
static void add_clause(Directive *directive, Component *component, CFI_cdesc_t *descriptor)
{
    void *room = acckiln_new(sizeof(Clause) + (size_t)component->count * sizeof(SectionDimension));
    Clause *clause = describe(directive, room, component, descriptor);
    clause->flags |= CLAUSE_REACHED;
    if (component->is_managed)
        clause->flags &= ~(uint32_t)CLAUSE_ALLOCATES;
    if (is_kept_by_other_thread(directive, clause))
        clause->flags |= CLAUSE_POINTER_ONLY;
    clause->components = component->inner;
}

bool acckiln_add_components(Directive *directive)
{
    const Clause *last = directive->last;
    FOR_EACH_CLAUSE (clause, directive)
        visit_elements(directive, clause, note_if_managed);
    FOR_EACH_CLAUSE (clause, directive) {
        visit_elements(directive, clause, add_clause);
        clause->components = NULL;
        if (clause == last)
            break;
    }
    return directive->last != last;
}
