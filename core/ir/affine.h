/* Affine expressions, in the form that MLIR gives them as it builds them: constants folded and on
 * the right, dimensions before symbols. They are interned, as nodes of KIND_AFFINE_EXPR. */
#pragma once

#include "core/ir/attr.h"

typedef enum AffineOp {
    AFFINE_ADD,
    AFFINE_MUL,
    AFFINE_FLOORDIV,
    AFFINE_CEILDIV,
    AFFINE_MOD,
    AFFINE_CONSTANT,
    AFFINE_DIMENSION,
    AFFINE_SYMBOL,
} AffineOp;

typedef Attr Affine;

typedef struct AffineBuilder {
    Context *context;
    uint64_t steps; /* the work so far, for the caller to limit */
} AffineBuilder;

/* `value` is a constant, or the position of a dimension or symbol. */
Affine *affine_leaf(AffineBuilder *builder, AffineOp op, int64_t value);
Affine *affine_binary(AffineBuilder *builder, AffineOp op, Affine *left, Affine *right);
Affine *affine_negated(AffineBuilder *builder, Affine *operand);

static inline AffineOp affine_op(const Affine *expr)
{
    return (AffineOp)expr->high;
}

static inline bool affine_is_constant(const Affine *expr)
{
    return affine_op(expr) == AFFINE_CONSTANT;
}

/* Whether it is `anything op constant`. */
static inline bool affine_has_constant(const Affine *expr, AffineOp op)
{
    return affine_op(expr) == op && affine_is_constant(expr->items[1]);
}

static inline bool affine_has_dimension(const Affine *expr)
{
    return expr->ints[0];
}
