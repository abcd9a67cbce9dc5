/* The elements of a Fortran variable, or of the section of it that a data clause names. */
#pragma once

#include "core/ir/builder.h"
#include "core/pass/query/fortran.h"

/* Indices count from zero, as those of acc.bounds do. A scalar has rank 0. */
typedef struct ClauseSection {
    Value *base; /* an address or a descriptor */
    Type *element;
    uint32_t rank;
    Value *lower_bounds[MAX_RANK], *extents[MAX_RANK]; /* of the whole variable */
    Value *first[MAX_RANK], *last[MAX_RANK];
} ClauseSection;

/* Why emit_section cannot describe the variable, or NULL if it can. */
const char *section_obstacle(const Variable *variable, Uses bounds);

/* `base` is the variable's value, or for an allocatable or pointer its loaded descriptor. */
ClauseSection emit_section(Builder *builder, const Variable *variable, Value *base, Uses bounds);

/* Builds loops over the section, moves the builder into the innermost, and sets `indices`. */
void enter_section_loops(Builder *builder, const ClauseSection *section, Value *indices[MAX_RANK]);

/* The address of an element of `base`, which is laid out like the section's variable. */
Value *emit_element_address(Builder *builder, const ClauseSection *section, Value *base,
                            Value *const *indices);

/* NULL for a variable that is not optional. */
Value *emit_is_present(Builder *builder, const Variable *variable);

typedef void ElementPairStep(Builder *builder, void *user, Value *original, Value *copy);

/* Has `step` build code for the addresses of each element of the section, in the variable and in a
 * copy of it. An absent or unallocated variable has none. */
void for_element_pairs(Builder *builder, const Variable *variable, Uses bounds, Value *copy,
                       ElementPairStep *step, void *user);
