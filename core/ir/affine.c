/* Each simplify_ function returns NULL if the expression is to stay as it is written. Numbers are
 * computed in 128 bits, and a rule whose result does not fit 64 is not applied. */
#include "core/ir/affine.h"

#define LEFT(expr) ((expr)->items[0])
#define RIGHT(expr) ((expr)->items[1])

/* The largest number known to divide the value. */
static Wide divisor(const Affine *expr)
{
    return (uint64_t)expr->ints[1];
}

static Wide magnitude(Wide value)
{
    return value < 0 ? -value : value;
}

static Wide binary_divisor(AffineOp op, const Affine *left, const Affine *right)
{
    Wide a = divisor(left), b = divisor(right);
    if (op == AFFINE_MUL)
        return a * b > INT64_MAX ? 1 : a * b;
    if (op == AFFINE_FLOORDIV || op == AFFINE_CEILDIV)
        return affine_is_constant(right) && b && a % b == 0 ? a / b : 1;
    while (b) {
        Wide rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

Affine *affine_leaf(AffineBuilder *builder, AffineOp op, int64_t value)
{
    int64_t facts[] = {op == AFFINE_DIMENSION,
                       op == AFFINE_CONSTANT ? (int64_t)magnitude(value) : 1};
    return INTERN(builder->context, .kind = KIND_AFFINE_EXPR, .high = op, .value = value,
                  .ints = facts, .int_count = 2);
}

static Affine *constant(AffineBuilder *builder, Wide value)
{
    return value == (int64_t)value ? affine_leaf(builder, AFFINE_CONSTANT, (int64_t)value) : NULL;
}

/* `left op value`, or NULL if the value is too large. */
static Affine *with_constant(AffineBuilder *builder, AffineOp op, Affine *left, Wide value)
{
    Affine *right = constant(builder, value);
    return right ? affine_binary(builder, op, left, right) : NULL;
}

Affine *affine_negated(AffineBuilder *builder, Affine *operand)
{
    return with_constant(builder, AFFINE_MUL, operand, -1);
}

/* Splits `term * factor`. */
static Affine *term_of(Affine *expr, Wide *factor)
{
    bool scaled = affine_has_constant(expr, AFFINE_MUL);
    *factor = scaled ? RIGHT(expr)->value : 1;
    return scaled ? LEFT(expr) : expr;
}

static Affine *simplify_add(AffineBuilder *builder, Affine *left, Affine *right);

/* `x - (x floordiv q) * q` is `x mod q`. */
static Affine *simplify_remainder(AffineBuilder *builder, Affine *left, Affine *right)
{
    if (affine_op(right) != AFFINE_MUL)
        return NULL;
    Affine *inner = LEFT(right), *factor = RIGHT(right);
    if (affine_is_constant(factor) && factor->value == -1 && affine_op(inner) == AFFINE_MUL) {
        const Affine *quotient = LEFT(inner);
        bool matches = affine_op(quotient) == AFFINE_FLOORDIV && LEFT(quotient) == left &&
                       RIGHT(quotient) == RIGHT(inner);
        return matches ? affine_binary(builder, AFFINE_MOD, left, RIGHT(inner)) : NULL;
    }
    if (affine_op(inner) != AFFINE_FLOORDIV)
        return NULL;
    if (affine_is_constant(RIGHT(inner)) && RIGHT(inner)->value > 0 && LEFT(inner) == left &&
        RIGHT(inner) == affine_negated(builder, factor))
        return affine_binary(builder, AFFINE_MOD, left, RIGHT(inner));
    Affine *tail = affine_op(left) == AFFINE_ADD ? simplify_add(builder, RIGHT(left), right) : NULL;
    return tail ? affine_binary(builder, AFFINE_ADD, LEFT(left), tail) : NULL;
}

static Affine *simplify_add(AffineBuilder *builder, Affine *left, Affine *right)
{
    if (affine_is_constant(left) && affine_is_constant(right))
        return constant(builder, (Wide)left->value + right->value);
    if (affine_is_constant(left) || (!affine_has_dimension(left) && affine_has_dimension(right)))
        return affine_binary(builder, AFFINE_ADD, right, left);
    if (affine_is_constant(right) && !right->value)
        return left;
    bool offset = affine_has_constant(left, AFFINE_ADD);
    if (offset && affine_is_constant(right))
        return with_constant(builder, AFFINE_ADD, LEFT(left),
                             (Wide)RIGHT(left)->value + right->value);
    Wide a, b;
    Affine *term = term_of(left, &a);
    if (term == term_of(right, &b))
        return with_constant(builder, AFFINE_MUL, term, a + b);
    if (offset)
        return affine_binary(builder, AFFINE_ADD,
                             affine_binary(builder, AFFINE_ADD, LEFT(left), right), RIGHT(left));
    return simplify_remainder(builder, left, right);
}

static Affine *simplify_mul(AffineBuilder *builder, Affine *left, Affine *right)
{
    if (affine_is_constant(left) && affine_is_constant(right))
        return constant(builder, (Wide)left->value * right->value);
    if (affine_has_dimension(left) && affine_has_dimension(right))
        return NULL;
    if (affine_has_dimension(right) || affine_is_constant(left))
        return affine_binary(builder, AFFINE_MUL, right, left);
    if (affine_is_constant(right) && (right->value == 0 || right->value == 1))
        return right->value ? left : right;
    if (!affine_has_constant(left, AFFINE_MUL))
        return NULL;
    if (affine_is_constant(right))
        return with_constant(builder, AFFINE_MUL, LEFT(left),
                             (Wide)RIGHT(left)->value * right->value);
    return affine_binary(builder, AFFINE_MUL, affine_binary(builder, AFFINE_MUL, LEFT(left), right),
                         RIGHT(left));
}

static Wide floor_quotient(Wide a, Wide b)
{
    return a / b - (a % b && (a < 0) != (b < 0));
}

static Affine *simplify_div(AffineBuilder *builder, AffineOp op, Affine *left, Affine *right)
{
    Wide by = right->value;
    if (!affine_is_constant(right) || !by)
        return NULL;
    if (affine_is_constant(left))
        return constant(builder, op == AFFINE_FLOORDIV ? floor_quotient(left->value, by)
                                                       : -floor_quotient(-(Wide)left->value, by));
    if (by == 1)
        return left;
    if (affine_has_constant(left, AFFINE_MUL) && RIGHT(left)->value % by == 0)
        return with_constant(builder, AFFINE_MUL, LEFT(left), RIGHT(left)->value / by);
    if (op != AFFINE_FLOORDIV || affine_op(left) != AFFINE_ADD ||
        (divisor(LEFT(left)) % by && divisor(RIGHT(left)) % by))
        return NULL;
    Affine *first = affine_binary(builder, op, LEFT(left), right);
    return affine_binary(builder, AFFINE_ADD, first,
                         affine_binary(builder, op, RIGHT(left), right));
}

static Affine *simplify_mod(AffineBuilder *builder, Affine *left, Affine *right)
{
    Wide by = right->value;
    if (!affine_is_constant(right) || by < 1)
        return NULL;
    if (affine_is_constant(left))
        return constant(builder, left->value - floor_quotient(left->value, by) * by);
    if (divisor(left) % by == 0)
        return constant(builder, 0);
    for (int side = 0; side < 2 && affine_op(left) == AFFINE_ADD; side++)
        if (divisor(left->items[side]) % by == 0)
            return affine_binary(builder, AFFINE_MOD, left->items[!side], right);
    if (affine_has_constant(left, AFFINE_MOD) && RIGHT(left)->value > 0 &&
        RIGHT(left)->value % by == 0)
        return affine_binary(builder, AFFINE_MOD, LEFT(left), right);
    return NULL;
}

/* Two names are ordered by position, dimensions first. */
static bool is_out_of_order(const Affine *left, const Affine *right)
{
    return affine_op(left) >= AFFINE_DIMENSION && affine_op(right) >= AFFINE_DIMENSION &&
           (left->high == right->high ? left->value > right->value : left->high > right->high);
}

Affine *affine_binary(AffineBuilder *builder, AffineOp op, Affine *left, Affine *right)
{
    builder->steps++;
    Affine *simpler = op == AFFINE_ADD   ? simplify_add(builder, left, right)
                      : op == AFFINE_MUL ? simplify_mul(builder, left, right)
                      : op == AFFINE_MOD ? simplify_mod(builder, left, right)
                                         : simplify_div(builder, op, left, right);
    if (simpler)
        return simpler;
    bool swap = op <= AFFINE_MUL && is_out_of_order(left, right);
    Affine *operands[] = {swap ? right : left, swap ? left : right};
    int64_t facts[] = {affine_has_dimension(left) || affine_has_dimension(right),
                       (int64_t)binary_divisor(op, left, right)};
    return INTERN(builder->context, .kind = KIND_AFFINE_EXPR, .high = op, .items = operands,
                  .count = 2, .ints = facts, .int_count = 2);
}
