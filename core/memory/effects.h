/* The memory that ops read and write, by the op tables and by the bodies of callees. */
#pragma once

#include "core/memory/place.h"
#include "core/pass/query/listed_effects.h"

/* What the questions about one module share. */
typedef struct Analysis {
    Context *context;
    Arena *arena; /* for results, which last until the caller empties it */
    Map *callees; /* lasts longer: what each function did when it was first asked about */
    uint32_t call_depth;
} Analysis;

/* One whose results and summaries all stay in `arena`. */
Analysis analysis_in(Context *context, Arena *arena);

/* A mask of Effect: what the op, which may be a call, does to the memory behind this operand. */
unsigned use_effect(Analysis *analysis, const Use *use);

typedef struct Access {
    Op *op;
    Place place;
    bool reads, writes, defines, atomic; /* as in Effect */
    bool ordered;                        /* the op may do more than use memory, such as print */
    Op *reduction;                       /* the clause, if that is what the access is */
    Value *address;                      /* NULL for what the op reaches by itself */
} Access;

typedef VEC(Access) AccessList;

/* Appends those of the op itself. The private clauses of a loop or construct count as its own. */
void op_accesses(Analysis *analysis, Op *op, AccessList *list);

/* Whether the op only computes its results from its operands. A division may trap, though. */
bool op_only_computes(const Op *op);

/* Of a variable that is not volatile. */
bool op_is_load(const Op *op);

/* The value that a store or an assignment of a scalar writes, or NULL. */
Value *stored_scalar(const Op *op);

/* Whether neither the op nor any in it writes memory. Large ops count as writing. */
bool op_only_reads(Analysis *analysis, Op *op);

typedef struct Effects {
    AccessList accesses; /* in the order of the text */
    PlaceSet written;
} Effects;

/* Of the ops inside `root`, and if `with_root` of that too. */
Effects effects_of(Analysis *analysis, Op *root, bool with_root);

static inline bool effects_may_write(const Effects *effects, const Place *place)
{
    return place_set_overlaps(&effects->written, place);
}

/* Whether they may write anything that the address leads to, by whatever name. */
bool effects_may_change(Context *context, const Effects *effects, Value *address);

/* For each of the variables that the code is given, whether nothing else leads it to memory that
 * changes there: no other of them, no pointer and no callee. */
bool *distinct_variables(Context *context, Arena *arena, const Effects *effects, const Op *root,
                         Values variables);
