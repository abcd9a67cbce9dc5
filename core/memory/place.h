/* The memory that an address stands for, as a variable and a path into it, and whether two such
 * places can overlap by the rules of Fortran. Subscripts are not compared here. */
#pragma once

#include "core/pass/query/storage.h"

typedef enum Origin {
    ORIGIN_UNKNOWN,  /* may be any memory */
    ORIGIN_OUTSIDE,  /* whatever a callee can reach without being given it */
    ORIGIN_ARGUMENT, /* of a function that is not Fortran's: it may overlap others, and globals */
    ORIGIN_DUMMY,
    ORIGIN_GLOBAL,
    ORIGIN_LOCAL,
    ORIGIN_COPY, /* of a private, firstprivate or reduction clause */
} Origin;

typedef enum PartKind {
    PART_COMPONENT,
    PART_ELEMENTS,
    PART_ALLOCATED, /* what an allocatable holds */
    PART_POINTED,   /* what a pointer points at */
    PART_VIEW,      /* some of the whole, with subscripts of its own */
} PartKind;

typedef struct PlacePart {
    PartKind kind;
    Attr *component;
    Value *value; /* the result of the step */
    /* Of elements: the op with the subscripts, and if those have triplets, the op that then picks
     * an element of the section. */
    Op *subscripts, *picks;
} PlacePart;

enum {
    MAX_PLACE_PARTS = 8
};

typedef struct Place {
    const void *root;    /* the same for all names of a variable */
    Value *variable;     /* one of those names */
    Op *declare;         /* NULL if it is not Fortran's */
    const void *storage; /* the common block or equivalence that it lies in */
    Origin origin;
    bool is_target, is_equivalenced;
    bool is_constant;  /* or there is no memory, as behind a null address */
    bool is_reachable; /* a callee can name it */
    bool is_retyped;   /* other code may see another type there */
    uint32_t count;
    PlacePart parts[MAX_PLACE_PARTS];

    /* How it is accessed. */
    Type *element; /* NULL for any */
    bool shallow;  /* only these bytes, and not what descriptors in them hold */
} Place;

/* place.c */

/* Everything that can be reached through the address, but for the targets of pointers. */
Place place_of(Context *context, Value *address);

/* The place that a load reads or a store writes. */
Place loaded_place(Context *context, Op *op);

/* The targets of the pointers that lie in a place. */
Place place_behind(Place place);

/* What a clause on the variable is about: of a pointer, its target. */
Place data_place(Context *context, Value *address);

/* Whether the place is all of an integer, real, complex or logical variable. */
bool place_is_scalar(const Place *place);

bool place_has_part(const Place *place, PartKind kind);

/* Whether the place starts from a private copy, but may lie outside it. A private pointer has a
 * target of its own only until the code points it elsewhere, and one in a record has none. */
bool place_may_leave_copy(const Place *place);

/* Whether a pointer may lead to that. */
bool address_is_target(Context *context, Value *address);
/* Whether the program may not change it, so that it may lie in read-only memory. */
bool address_is_read_only(Context *context, Value *address);

/* Empty if the IR does not say. */
Str place_root_name(Context *context, const Place *place);

/* Such as 'grid%u', in quotes. */
const char *place_name(Context *context, Arena *arena, const Place *place);

/* overlap.c */

/* Whether a pointer may lead to it. */
static inline bool place_is_target(const Place *place)
{
    return place->is_target || place_has_part(place, PART_POINTED);
}

/* Whether places with other roots may overlap it. */
bool place_has_aliases(const Place *place);

/* Whether both start from one variable, and count its subscripts in one way. */
bool places_share_frame(const Place *a, const Place *b);

/* Of two with different names, in one record. */
bool components_may_overlap(const PlacePart *a, const PlacePart *b);

bool places_may_overlap(const Place *a, const Place *b);

/* Places, sorted so that a search takes a bounded time. It starts with only its arena set. */
typedef struct PlaceSet {
    Map by_root; /* and by storage */
    struct Places {
        VEC(const Place *) distinct;
        bool overflowed;
    } all, targets, vague;
} PlaceSet;

/* The set keeps the pointer. */
void place_set_add(PlaceSet *set, const Place *place);
bool place_set_overlaps(const PlaceSet *set, const Place *place);
