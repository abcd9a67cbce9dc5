/* The present table, and the actions on its data. The accelerator's lock is held for all of them.
 */
#pragma once

#include "runtime/offload/directive.h"

typedef struct MappedStorage MappedStorage;

/* A section with gaps gets device memory for its whole span, so that one shift serves it. */
typedef struct Mapping {
    Section section;
    intptr_t shift;
    MappedStorage *storage;
    struct Mapping *neighbour;    /* the next in the same storage */
    uint64_t structured, dynamic; /* the reference counts */
    uint64_t reachers;            /* the clauses through which code reaches it now */
    void *attachments;            /* a tsearch tree of the pointers in it that have been attached */
    uint64_t queues, used_at;     /* a bit for each queue that has had work on it, and when last */
    FreeWatch watch;
    pthread_t maker;
    bool is_implicit; /* made by a clause that the program did not write */
    bool is_shared;   /* several threads have had references to it */
    bool owes_copy;   /* a clause that would have copied it back has left it to another thread's */
    bool is_listed;   /* in the table */
    bool is_fresh;    /* made by the directive that is being carried out */
    bool is_borrowed; /* its memory is the program's, from acc_map_data */
    bool is_exposed;  /* the program may have kept its device address */
    bool lasts;       /* it has a structured reference that never ends */
    SectionDimension dimensions[];
} Mapping;

static inline bool is_of_other_thread(const Mapping *mapping)
{
    return !pthread_equal(mapping->maker, pthread_self());
}

/* present.c */

typedef struct Presence {
    Mapping *mapping; /* one that has some of the section; NULL if it is absent */
    bool is_whole;    /* it has all of it */
    bool is_alone;    /* no other has any */
} Presence;

/* The section must not be empty. */
Presence acckiln_search(Accelerator *accelerator, const Section *section);
/* The same, having brought declared variables up to date if that could matter. */
Presence acckiln_find(Site site, Accelerator *accelerator, const Section *section);
/* All that have some of the section. The caller frees the items. */
Mappings acckiln_parts(const Accelerator *accelerator, const Section *section);
Mapping *acckiln_find_by_device_address(const Accelerator *accelerator, const void *address);
void acckiln_for_each_mapping(const Accelerator *accelerator, void (*visit)(Mapping *, void *),
                              void *argument);

/* Adds it to the table. Allocates device memory, unless `memory` gives some. */
Mapping *acckiln_map(const Directive *directive, const char *name, const Section *section,
                     void *memory);
/* A mapping that is in no table. */
Mapping *acckiln_map_temporary(const Directive *directive, const char *name,
                               const Section *section);
/* Takes it out of the table if need be, and frees it once the directive's queue gets there. */
void acckiln_destroy(const Directive *directive, Mapping *mapping);
/* Ends the mappings whose host memory has died. */
void acckiln_drop_dead(Site site, Accelerator *accelerator);
/* For a device that is about to be closed. */
void acckiln_forget_mappings(Accelerator *accelerator);

static inline void note_use(const Directive *directive, Mapping *mapping)
{
    if (!directive->queue)
        return;
    mapping->queues |= (uint64_t)1 << directive->queue->number;
    mapping->used_at = ++directive->accelerator->tick;
}

/* "'a(1:n)'", or a phrase with its address. It lasts until the thread's next call. */
const char *acckiln_phrase(const char *name, const Section *section);

/* storage.c */

void acckiln_give_storage(const Directive *directive, const char *name, Mapping *mapping,
                          void *memory, bool is_temporary);
/* The last mapping to leave frees the memory, unless `directive` is NULL. */
void acckiln_leave_storage(const Directive *directive, Mapping *mapping);
/* The program is given its device address, and may hand that to a library. */
void acckiln_expose(const Directive *directive, Mapping *mapping);
/* Gives the mappings one shift. Returns false, with none moved, if one must stay where it is. */
bool acckiln_gather(const Directive *directive, const char *name, Mappings parts);

/* parts.c */

/* Whether several mappings have all of the section between them. */
bool acckiln_is_covered(const Accelerator *accelerator, const Section *section);
/* For a clause of which no mapping has all, but one has some. Returns false if that won't do. */
bool acckiln_take_parts(Directive *directive, Clause *clause, Presence presence);
/* Once for each name: nothing tells which elements a construct uses. */
void acckiln_warn_of_absent_rest(const Directive *directive, const Clause *clause);
/* Once the clauses have their mappings. */
void acckiln_settle_shifts(const Directive *directive);

/* components.c: adds clauses for the next level of components. Returns whether there are any. */
bool acckiln_add_components(Directive *directive);

/* results.c */

/* Whether the clause is on the result of the array function that the thread is in. */
bool acckiln_is_result(const Clause *clause);
/* Tells that the clause's variable has got the device's values. */
void acckiln_note_result(const Clause *clause);

/* transfer.c */

/* With no queue, these only start their copies. This waits for them, and for a started kernel. */
void acckiln_finish(const Directive *directive);
/* Leaves out the pointers that are attached, so neither side gets the other's addresses. */
void acckiln_transfer(const Directive *directive, const char *name, Mapping *mapping,
                      const Section *section, CopyKind kind);
void acckiln_zero(const Directive *directive, const Mapping *mapping, const Section *section);
/* Copies all of the mapping to `distance` bytes further. */
void acckiln_copy_on_device(const Directive *directive, const Mapping *mapping, intptr_t distance);
/* These do nothing unless the clause's pointer is itself present. */
bool acckiln_attach_pointer(const Directive *directive, const Clause *clause);
void acckiln_detach_pointer(const Directive *directive, const Clause *clause, bool finalize);
/* Whether it is attached to a copy of the same variable, but not to the clause's mapping. */
bool acckiln_is_attached_elsewhere(const Directive *directive, const Clause *clause);
/* For the pointers that are attached to data which has moved. `from` is only compared. */
void acckiln_redirect_pointers(const Directive *directive, const MappedStorage *from,
                               const MappedStorage *to, intptr_t distance);

/* declared.c */

/* Maps the declared variables that have been registered or allocated since the last call. Returns
 * whether the table changed. */
bool acckiln_map_declared(Site site, Accelerator *accelerator);
/* For an allocatable of a `declare` in a procedure. */
void acckiln_follow(const Directive *directive, const Clause *clause);
void acckiln_unfollow(const Directive *directive, const Clause *clause);
/* For a device that is about to be closed. */
void acckiln_forget_declared(Accelerator *accelerator);
/* Whether a `declare` directive has named the variable. */
bool acckiln_is_declared(const void *address);
