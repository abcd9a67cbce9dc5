/* The present table, and the actions on its data. The accelerator's lock is held for all of them.
 */
#pragma once

#include "runtime/offload/directive.h"

/* A section with gaps gets device memory for its whole span, so that one shift serves it. */
typedef struct Mapping {
    Section section;
    intptr_t shift;
    uint64_t structured, dynamic; /* the reference counts */
    void *attachments;            /* a tsearch tree of the pointers in it that have been attached */
    const CFI_cdesc_t *follows;   /* the declared allocatable that keeps it present, or NULL */
    uint64_t queues, used_at;     /* a bit for each queue that has had work on it, and when last */
    bool is_listed;               /* in the table */
    bool is_fresh;                /* made by the directive that is being carried out */
    bool is_borrowed;             /* its memory is the program's, from acc_map_data */
    Dimension dimensions[];
} Mapping;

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
Mapping *acckiln_find_by_device_address(const Accelerator *accelerator, const void *address);

/* Allocates device memory, unless `memory` gives some. The mapping is in no table. */
Mapping *acckiln_new_mapping(const Directive *directive, const char *name, const Section *section,
                             void *memory);
void acckiln_list(Accelerator *accelerator, Mapping *mapping);
void acckiln_unlist(Accelerator *accelerator, Mapping *mapping);
/* Takes it out of the table if need be, and frees it once the directive's queue gets there. */
void acckiln_destroy(const Directive *directive, Mapping *mapping);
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

/* transfer.c */

/* Leaves out the pointers that are attached, so neither side gets the other's addresses. */
void acckiln_transfer(const Directive *directive, const char *name, Mapping *mapping,
                      const Section *section, CopyKind kind);
void acckiln_zero(const Directive *directive, const Mapping *mapping, const Section *section);
/* NULL unless the clause's pointer is itself present. */
Mapping *acckiln_mapping_of_pointer(const Directive *directive, const Clause *clause);
/* These do nothing without that. */
bool acckiln_attach_pointer(const Directive *directive, const Clause *clause);
void acckiln_detach_pointer(const Directive *directive, const Clause *clause, bool finalize);

/* declared.c */

/* Maps the declared variables that have been registered or allocated since the last call, and
 * unmaps those that have been deallocated. Returns whether the table changed. */
bool acckiln_map_declared(Site site, Accelerator *accelerator);
/* For an allocatable of a `declare` in a procedure. */
void acckiln_follow(Accelerator *accelerator, const char *name, const CFI_cdesc_t *descriptor);
void acckiln_unfollow(const Directive *directive, const CFI_cdesc_t *descriptor);
/* Whether a `declare` directive has named the variable. */
bool acckiln_is_declared(const void *address);
