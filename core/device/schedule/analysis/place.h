/* The memory that an address stands for, as a variable and a path into it, and whether two such
 * places can overlap by the rules of Fortran. Subscripts are left to dependence.h. */
#pragma once

#include "core/ir/op.h"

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

typedef struct Part {
    PartKind kind;
    Attr *component;
    Value *value; /* the result of the step */
    /* Of elements: the op with the subscripts, and if those have triplets, the op that then picks
     * an element of the section. */
    Op *subscripts, *picks;
} Part;

enum {
    MAX_PARTS = 8
};

typedef struct Place {
    const void *root;    /* the same for all names of a variable */
    Value *variable;     /* one of those names */
    Op *declare;         /* NULL if it is not Fortran's */
    const void *storage; /* the common block or equivalence that it lies in */
    Origin origin;
    bool is_target, is_equivalenced, is_constant;
    bool is_reachable; /* a callee can name it */
    uint32_t count;
    Part parts[MAX_PARTS];

    /* How it is accessed. */
    Type *element; /* NULL for any */
    bool shallow;  /* only these bytes, and not what descriptors in them hold */
} Place;

/* Whether values of the type are addresses, descriptors or memrefs. */
bool is_memory_type(const Type *type);

/* Everything that can be reached through the address, but for the targets of pointers. */
Place place_of(Context *context, Value *address);

/* Adds the subscripts of an op that has them in SLOT_indices. */
void place_add_subscripts(Place *place, Op *op);

/* Whether the place is all of an integer, real, complex or logical variable. */
bool place_is_scalar(const Place *place);

/* Whether places with other roots may overlap it. */
bool place_has_aliases(const Place *place);

bool place_has_part(const Place *place, PartKind kind);

/* Whether both start from one variable, and count its subscripts in one way. */
bool places_share_frame(const Place *a, const Place *b);

/* Of two with different names, in one record. */
bool components_may_overlap(const Part *a, const Part *b);

bool places_may_overlap(const Place *a, const Place *b);

/* Whether they overlap the same places. */
bool places_are_alike(const Place *a, const Place *b);

/* Empty if the IR does not say. */
Str place_root_name(Context *context, const Place *place);

/* Such as 'grid%u', in quotes. */
const char *place_name(Context *context, Arena *arena, const Place *place);
