/* The memory that ops read and write. */
#pragma once

#include "core/device/schedule/analysis/place.h"

/* What the analyses of one module share. */
typedef struct Analysis {
    Context *context;
    Arena *arena; /* for results, which last until the caller empties it */
    Map *callees; /* lasts longer: what each function does */
    uint32_t call_depth;
} Analysis;

typedef struct Access {
    Op *op;
    Place place;
    bool reads, writes;
    bool defines; /* nothing that the place held before is left */
    bool atomic;
    bool ordered;  /* the op may do more than use memory, such as print */
    Op *reduction; /* the clause, if that is what the access is */
} Access;

typedef VEC(Access) AccessList;

/* Appends those of the op itself. The private clauses of a loop or construct count as its own. */
void op_accesses(Analysis *analysis, Op *op, AccessList *list);

/* Whether the op only computes its results from its operands. A division may trap, though. */
bool op_only_computes(const Op *op);

bool op_is_load(const Op *op);

/* The value that a store or an assignment of a scalar writes, or NULL. */
Value *stored_scalar(const Op *op);

/* Whether neither the op nor any in it writes memory. Large ops count as writing. */
bool op_only_reads(Analysis *analysis, Op *op);

typedef struct PlaceSet {
    VEC(const Place *) distinct;
    bool overflowed;
} PlaceSet;

typedef struct Effects {
    AccessList accesses; /* in the order of the text */
    Map written;         /* a root, to a PlaceSet */
    PlaceSet aliased;    /* the written places that other roots may overlap */
} Effects;

/* Of the ops inside `root`, and if `with_root` of that too. */
Effects effects_of(Analysis *analysis, Op *root, bool with_root);

bool effects_may_write(const Effects *effects, const Place *place);

/* The place that a load reads. */
Place loaded_place(Context *context, Op *load);
