/* Expands in line what flang would leave to its runtime, which dispatches on types and allocates
 * each result. An array result is an hlfir.elemental, so that it can fuse with its consumer. */
#pragma once

#include "core/device/arrays/entities.h"

/* Each of these replaces the op if it is of their kind, and they run in this order. */

/* An assignment, an intrinsic, or any other op of HLFIR that needs the runtime. */
void expand_operation(Expander *expander, Op *op);
/* A WHERE or an assignment through a vector subscript, with the temporaries that it needs. */
void unfold_statement(Expander *expander, Op *op);
/* An hlfir.elemental, after those that use it. */
void evaluate_elemental(Expander *expander, Op *op);

/* These leave the op, so that the caller can erase either it or what was built. */

/* Returns the value of an intrinsic, or NULL. */
Value *emit_intrinsic(Expander *expander, Builder *builder, Op *op);
/* An assignment, WHERE or FORALL on plain entities as one nest of loops, which is right if its
 * iterations are independent. An allocatable must fit. Returns false for other statements. Appends
 * the elementals that it copies. */
bool emit_fused(Expander *expander, Builder *builder, Op *statement, OpList *copied);
/* A copy of the code that gives an element of an hlfir.elemental. */
Value *emit_inlined(Expander *expander, Builder *builder, Op *elemental, Uses indices);
/* For an hlfir.assign to an allocatable: loads its descriptor. If the size is wrong it stops the
 * program, unless the expander reallocates. */
Value *emit_fitting_target(Expander *expander, Builder *builder, const Op *assign);

/* For the host: whether an allocatable lacks this layout, and code that gives it that and these
 * lower bounds, but no values. */
Value *emit_misfit(Expander *expander, Builder *builder, Value *allocatable, const Layout *wanted);
void emit_resize(Builder *builder, Value *allocatable, const Layout *layout, Value *const lower[]);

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

/* These return the value of the builder's origin, or NULL after giving up. */
Value *emit_reduction(Expander *expander, Builder *builder, Reduction reduction);
Value *emit_spread(Expander *expander, Builder *builder, Type *type, Value *source, Value *dim,
                   Value *copies);
typedef Value *Expansion(Expander *expander, Builder *builder, Op *op);
Expansion expand_matmul, expand_transpose, expand_shift, expand_reshape, expand_string;

/* The product of two numbers, or the conjunction of two logicals, in `type`. */
Value *emit_term(Builder *builder, Value *left, Value *right, Type *type);
/* A slot that holds the identity of the acc.operator, and an update of it. */
Value *emit_accumulator(Builder *builder, int64_t operator_, Type *type);
void emit_accumulate(Builder *builder, int64_t operator_, Value *slot, Value *value);

/* `predicate` is one of arith.cmpi's. */
Value *emit_string_comparison(Builder *builder, int64_t predicate, Value *left, Value *right);

void expand_assignment(Expander *expander, Op *op);
void expand_copy_in(Expander *expander, Op *op);

/* Assigns to a variable that `source` does not overlap. An array of records must be initialized. */
void emit_assignment(Expander *expander, Builder *builder, Value *target, Value *source);
/* The same, where the mask holds. */
void emit_masked_assignment(Expander *expander, Builder *builder, Value *target, Value *source,
                            Value *mask);
/* The same for an allocatable, which is first given the source's size if it has another. */
void emit_reallocation(Expander *expander, Builder *builder, Value *allocatable, Value *source,
                       bool keeps_length);
/* A temporary variable with the entity's value. */
Value *emit_evaluation(Expander *expander, Builder *builder, Value *entity);
