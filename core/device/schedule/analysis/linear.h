/* The integers of a loop as sums of symbols: its induction variables, those of the loops in it,
 * and values that stay the same while it runs. Fortran's arithmetic does not overflow. */
#pragma once

#include "core/pass/flow/scalar_flow.h"

/* Two values that do not vary and are computed alike have one symbol. */
typedef struct Symbol {
    Value *value;
    uint32_t number; /* in the order of making */
    bool varies;
    Op *loop; /* of an induction variable that varies */
    uint32_t dimension;
} Symbol;

typedef struct Term {
    const Symbol *symbol;
    const Symbol *factor; /* NULL, or one that does not vary */
    int64_t coefficient;
} Term;

enum {
    MAX_TERMS = 10
};

typedef struct Linear {
    bool is_known;
    uint32_t count;
    int64_t constant;
    Term terms[MAX_TERMS];
} Linear;

/* What is known of the code in one loop. */
typedef struct LoopView {
    Analysis *analysis;
    Op *loop;
    Effects effects;
    ScalarFlow flow;
    Map inside; /* its blocks, and the copies that its clauses make */
    Map fresh;  /* loads just before it, after which nothing is written */
    Map symbols, by_structure, linears;
    uint32_t symbol_count, depth;
} LoopView;

LoopView loop_view_of(Analysis *analysis, Op *loop);

static inline bool is_defined_inside(const LoopView *view, const Value *value)
{
    return map_get(&view->inside, value_block(value));
}

const Symbol *symbol_of(LoopView *view, Value *value);
Linear linear_of(LoopView *view, Value *value);

static inline Linear linear_constant(int64_t constant)
{
    return (Linear){.is_known = true, .constant = constant};
}

static inline bool linear_is_constant(const Linear *linear)
{
    return linear->is_known && !linear->count;
}

/* a + times * b */
Linear linear_add(Linear a, const Linear *b, int64_t times);
Linear linear_multiply(const Linear *a, const Linear *b);

bool linear_varies(const Linear *linear);

/* Takes the terms of the symbol out, and returns what it was multiplied by. */
Linear linear_extract(Linear *linear, const Symbol *symbol);

/* The step of an induction variable, or 0 if that is not constant. */
int64_t variable_step(LoopView *view, const Symbol *variable);

/* How many trips the loop makes; `limit` if that is more or is not known. */
uint32_t trips_up_to(LoopView *view, uint32_t limit);

/* The greatest or the least value, in terms that do not vary. */
Linear linear_extreme(LoopView *view, Linear linear, bool greatest);
