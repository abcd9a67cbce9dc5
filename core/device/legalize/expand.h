/* Expands in line what flang would leave to its runtime, which dispatches on types and allocates
 * each result. An array result is an hlfir.elemental, so that it can fuse with its consumer. */
#pragma once

#include "core/device/legalize/legalizer.h"

typedef enum ReductionKind {
    REDUCE_SUM,
    REDUCE_PRODUCT,
    REDUCE_IALL,
    REDUCE_IANY,
    REDUCE_IPARITY,
    REDUCE_ALL,
    REDUCE_ANY,
    REDUCE_PARITY,
    REDUCE_COUNT,
    REDUCE_NORM2,
    REDUCE_DOT_PRODUCT,
    REDUCE_MAXVAL,
    REDUCE_MINVAL,
    REDUCE_MAXLOC,
    REDUCE_MINLOC,
    REDUCE_FINDLOC,
} ReductionKind;

/* The arguments of an intrinsic. Those that it lacks are NULL. */
typedef struct Reduction {
    ReductionKind kind;
    Type *result; /* a scalar or an expression */
    Value *array, *dim, *mask, *back;
    Value *other; /* FINDLOC's value, or DOT_PRODUCT's second vector */
} Reduction;

/* These return the value of the builder's origin, or NULL after an error. */
Value *emit_reduction(Legalizer *legalizer, Builder *builder, Reduction reduction);
Value *emit_spread(Legalizer *legalizer, Builder *builder, Type *type, Value *source, Value *dim,
                   Value *copies);
typedef Value *Expansion(Legalizer *legalizer, Builder *builder, Op *op);
Expansion expand_matmul, expand_transpose, expand_shift, expand_reshape, expand_string;

/* The product of two numbers, or the conjunction of two logicals, in `type`. */
Value *emit_term(Builder *builder, Value *left, Value *right, Type *type);
/* A slot that holds the identity of the acc.operator, and an update of it. */
Value *emit_accumulator(Builder *builder, int64_t operator_, Type *type);
void emit_accumulate(Builder *builder, int64_t operator_, Value *slot, Value *value);

/* `predicate` is one of arith.cmpi's. */
Value *emit_string_comparison(Builder *builder, int64_t predicate, Value *left, Value *right);

/* Whether an optional argument is there at run time; NULL if it always is. */
Value *emit_presence(Builder *builder, Value *argument);

Rewrite expand_assignment, expand_copy_in, expand_runtime_call;
/* Whether expand_runtime_call leaves no call of this entry point of flang's runtime. */
bool is_expanded_entry(Str entry);

/* Assigns to a variable that `source` does not overlap. An array of records must be initialized. */
void emit_assignment(Legalizer *legalizer, Builder *builder, Value *target, Value *source);
/* The same, where the mask holds. */
void emit_masked_assignment(Legalizer *legalizer, Builder *builder, Value *target, Value *source,
                            Value *mask);
/* The same for an allocatable, which is first given the source's size if it has another. */
void emit_reallocation(Legalizer *legalizer, Builder *builder, Value *allocatable, Value *source,
                       bool keeps_length);
/* A temporary variable with the entity's value. */
Value *emit_evaluation(Legalizer *legalizer, Builder *builder, Value *entity);

/* Finds the ops that free a temporary of flang's, which is given by its address or by that of its
 * descriptor. Returns false if there may be others. */
bool find_releases(Legalizer *legalizer, Value *temporary, OpList *releases);
/* Makes them free nothing. */
void cancel_releases(Legalizer *legalizer, const OpList *releases);
