/* Whether different iterations of a loop use the same memory, and one of them writes it. */
#pragma once

#include "core/device/schedule/analysis/linear.h"

typedef struct Subscripts {
    uint32_t count;
    Linear *items;
} Subscripts;

/* Of a section, the element that is picked from it; without one, the whole dimension. */
Subscripts subscripts_of(LoopView *view, const PlacePart *part);

typedef struct Dependence {
    const Access *write; /* NULL if there is none */
    const Access *other; /* NULL if the loop has too many accesses to compare */
} Dependence;

/* Whether each iteration has memory of its own for the place. */
bool is_iteration_private(const LoopView *view, const Place *place);

/* Looks at the writes that `matters` accepts. */
Dependence find_dependence(LoopView *view, bool (*matters)(const Access *write, void *user),
                           void *user);

/* How much of the loop's memory traffic moves one element at a time with the induction variable.
 * Accesses in inner loops weigh more. */
uint64_t unit_stride_weight(LoopView *view, uint32_t dimension);
