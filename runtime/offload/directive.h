/* A directive and its data clauses, as compiled code and the API routines describe them. */
#pragma once

#include "runtime/offload/accelerator.h"
#include "runtime/offload/calls.h"
#include "runtime/offload/section.h"

/* The runtime's own flags, beside the ClauseFlags. */
enum {
    CLAUSE_IS_ARRAY = 1 << 20,
    CLAUSE_HAS_ATTACHED = 1 << 21,
    CLAUSE_IS_FOLLOWED = 1 << 22,
    CLAUSE_IS_PART = 1 << 23,  /* it may be on less than its variable */
    CLAUSE_IS_SPLIT = 1 << 24, /* other clauses stand for it */
    CLAUSE_IS_ADDED = 1 << 25, /* by the runtime, which frees it when the directive ends */
    CLAUSE_IS_VALUE = 1 << 26, /* it copies in what the host has at that moment, even in a queue */
    CLAUSE_LACKS_REST = 1 << 27, /* on a whole array, it has taken only the sections present */
};

struct Clause {
    Clause *next;
    const char *name; /* may be empty */
    uint32_t flags;
    uint32_t pointer_size;
    void *pointer; /* the descriptor or the C pointer, whose first word is `base`; may be NULL */
    char *base;    /* the variable's own address */
    size_t element_size;
    Section section; /* whose dimensions follow the clause */
    Component *components;
    struct Mapping *mapping;
    intptr_t shift; /* from the host's addresses to the device's */
};

struct Directive {
    Site site;
    Accelerator *accelerator; /* NULL if it takes no action */
    Queue *queue;
    Clause *first, *last;
    unsigned closings; /* the accelerator's, when it began */
    bool has_allocated;
    bool has_launched;
    bool must_finish; /* it has only started a kernel, or a copy to the host */
};

#define FOR_EACH_CLAUSE(clause, directive)                                                         \
    for (Clause * (clause) = (directive)->first; (clause); (clause) = (clause)->next)

Directive acckiln_directive(Site site, Selection selection, int64_t async);

/* A clause on the variable of an allocatable's or a pointer's descriptor, with room for any rank.
 */
typedef struct AnyClause {
    Clause clause;
    SectionDimension dimensions[CFI_MAX_RANK];
} AnyClause;

/* Takes the lock, and readies the clauses. Returns false if the directive takes no action. */
bool acckiln_start_actions(Directive *directive);

/* As their namesakes in calls.h, with the lock held and the sections normalized. */
void acckiln_enter_locked(Directive *directive, bool is_structured);
void acckiln_exit_locked(Directive *directive);
void acckiln_exit_data_locked(Directive *directive, bool finalize);

static inline void *shifted(const void *address, intptr_t shift)
{
    return (void *)((uintptr_t)address + (uintptr_t)shift); /* NOLINT(performance-no-int-to-ptr) */
}
