/* SUM and its kin: a loop nest for the whole array, or with DIM one loop for each element of the
 * result. Partial results live in stack slots, which LLVM turns into registers. But for the
 * searches, each slot only accumulates, so that the scheduler finds its reduction like any other.
 */
#include <math.h>

#include "core/device/arrays/entities.h"
#include "core/device/arrays/expand.h"
#include "core/ir/floats.h"
#include "core/pass/emit/fir.h"
#include "core/pass/emit/pointer.h"
#include "core/pass/emit/reduction.h"
#include "core/pass/emit/scalar.h"

static const int64_t operators[] = {
    [REDUCE_SUM] = ACC_OPERATOR_ADD,         [REDUCE_PRODUCT] = ACC_OPERATOR_MUL,
    [REDUCE_IALL] = ACC_OPERATOR_IAND,       [REDUCE_IANY] = ACC_OPERATOR_IOR,
    [REDUCE_IPARITY] = ACC_OPERATOR_XOR,     [REDUCE_ALL] = ACC_OPERATOR_LAND,
    [REDUCE_ANY] = ACC_OPERATOR_LOR,         [REDUCE_PARITY] = ACC_OPERATOR_NEQV,
    [REDUCE_COUNT] = ACC_OPERATOR_ADD,       [REDUCE_NORM2] = ACC_OPERATOR_ADD,
    [REDUCE_DOT_PRODUCT] = ACC_OPERATOR_ADD, [REDUCE_MAXVAL] = ACC_OPERATOR_MAX,
    [REDUCE_MINVAL] = ACC_OPERATOR_MIN,      [REDUCE_MAXLOC] = ACC_OPERATOR_MAX,
    [REDUCE_MINLOC] = ACC_OPERATOR_MIN,      [REDUCE_FINDLOC] = ACC_OPERATOR_ADD,
};

enum {
    SEEN_NOTHING,
    SEEN_NAN,
    SEEN_NUMBER,
};

typedef struct Fold {
    Reduction of;
    Tuple extents;
    Type *type; /* of the partial result */
    int64_t operator_;
    /* The rest are slots. */
    Value *total, *is_found;
    Value *seen;      /* by MAXVAL or MINVAL of reals */
    Value *scaled[2]; /* NORM2's sums of squares, for elements too small and too large to square */
    Tuple places;     /* the indices of what was found */
} Fold;

static Value *emit_slot(Builder *builder, Value *initial)
{
    Value *slot = emit_temporary(builder, &(Layout){.element = initial->type});
    emit_store(builder, initial, slot);
    return slot;
}

static Value *emit_zero(Builder *builder, Type *type)
{
    return build_value(builder, OP_FIR_ZERO_BITS, NO_VALUES, type);
}

Value *emit_accumulator(Builder *builder, int64_t operator_, Type *type)
{
    return emit_slot(builder, emit_identity(builder, operator_, emit_zero(builder, type)));
}

void emit_accumulate(Builder *builder, int64_t operator_, Value *slot, Value *value)
{
    emit_store(builder, emit_combine(builder, operator_, emit_scalar(builder, slot), value), slot);
}

Value *emit_term(Builder *builder, Value *left, Value *right, Type *type)
{
    left = emit_promotion(builder, left, type);
    right = emit_promotion(builder, right, type);
    return emit_combine(builder,
                        type->kind == KIND_FIR_LOGICAL ? ACC_OPERATOR_LAND : ACC_OPERATOR_MUL, left,
                        right);
}

static Value *emit_is_nan(Builder *builder, Value *real)
{
    return emit_compare(builder, ARITH_CMPF_PREDICATE_UNO, real, real);
}

/* Compares as `==` or `.eqv.` would. */
static Value *emit_is_equal(Builder *builder, Value *left, Value *right)
{
    Type *ours = left->type, *theirs = right->type, *i1 = common_type(builder, TYPE_I1);
    if (hlfir_character_kind(ours))
        return emit_string_comparison(builder, ARITH_CMPI_PREDICATE_EQ, left, right);
    Type *our_part = ours->kind == KIND_COMPLEX_TYPE ? ours->type : ours;
    Type *their_part = theirs->kind == KIND_COMPLEX_TYPE ? theirs->type : theirs;
    Type *type = ours->kind == KIND_FIR_LOGICAL || theirs->kind == KIND_FIR_LOGICAL ? i1
                 : our_part->kind != their_part->kind
                     ? (our_part->kind == KIND_FLOAT_TYPE ? our_part : their_part)
                 : type_bit_width(our_part) >= type_bit_width(their_part) ? our_part
                                                                          : their_part;
    if (ours != our_part || theirs != their_part)
        type = INTERN(builder->context, .kind = KIND_COMPLEX_TYPE, .type = type);
    left = emit_promotion(builder, left, type);
    right = emit_promotion(builder, right, type);
    if (type->kind == KIND_COMPLEX_TYPE)
        return build_value(builder, OP_COMPLEX_EQ, VALUES(left, right), i1);
    return emit_compare(
        builder, type->kind == KIND_FLOAT_TYPE ? ARITH_CMPF_PREDICATE_OEQ : ARITH_CMPI_PREDICATE_EQ,
        left, right);
}

/* Whether `value` takes the place of the extreme so far. A NaN is the result only if all are. */
static Value *emit_is_beyond(Builder *builder, const Fold *fold, Value *value)
{
    Value *best = emit_scalar(builder, fold->total), *back = fold->of.back;
    Value *greater = fold->operator_ == ACC_OPERATOR_MAX ? value : best;
    Value *lesser = greater == value ? best : value;
    bool is_real = fold->type->kind == KIND_FLOAT_TYPE;
    Value *beyond = emit_compare(
        builder, is_real ? ARITH_CMPF_PREDICATE_OGT : ARITH_CMPI_PREDICATE_SGT, greater, lesser);
    if (back)
        beyond = emit_binary(
            builder, OP_ARITH_ORI, beyond,
            emit_binary(builder, OP_ARITH_ANDI, back, emit_is_equal(builder, value, best)));
    if (!is_real)
        return beyond;
    Value *is_number = emit_negation(builder, emit_is_nan(builder, value));
    Value *replaces_nan = back ? emit_binary(builder, OP_ARITH_ORI, is_number, back) : is_number;
    return emit_select(builder, emit_is_nan(builder, best), replaces_nan, beyond);
}

static void emit_search_step(Builder *builder, const Fold *fold, Value *value, const Tuple *place)
{
    Value *is_first = emit_negation(builder, emit_scalar(builder, fold->is_found)), *takes;
    if (fold->of.kind == REDUCE_FINDLOC) {
        Value *may_take =
            fold->of.back ? emit_binary(builder, OP_ARITH_ORI, is_first, fold->of.back) : is_first;
        takes = emit_binary(builder, OP_ARITH_ANDI, may_take,
                            emit_is_equal(builder, value, fold->of.other));
    } else {
        takes = emit_binary(builder, OP_ARITH_ORI, is_first, emit_is_beyond(builder, fold, value));
    }
    Guard taken = guard_begin(builder, takes, NO_VALUES);
    emit_store(builder, takes, fold->is_found);
    if (fold->total)
        emit_store(builder, value, fold->total);
    for (uint32_t i = 0; i < fold->places.rank; i++)
        emit_store(builder, place->at[i], fold->places.at[i]);
    guard_end(builder, taken, NO_VALUES);
}

static Value *emit_real(Builder *builder, Type *type, double in_single, double in_double)
{
    double value = type == common_type(builder, TYPE_F64) ? in_double : in_single;
    return emit_constant(builder, attr_float(builder->context, type, value));
}

static Value *emit_norm_scale(Builder *builder, Type *type, bool shrinks)
{
    return shrinks ? emit_real(builder, type, 0x1p-100, 0x1p-600)
                   : emit_real(builder, type, 0x1p100, 0x1p600);
}

static Value *emit_norm(Builder *builder, const Fold *fold)
{
    Type *type = fold->type;
    Value *sum = emit_scalar(builder, fold->total), *factor = emit_real(builder, type, 1, 1);
    Value *is_beyond[2] = {emit_compare(builder, ARITH_CMPF_PREDICATE_OLT, sum,
                                        emit_real(builder, type, 0x1p-80, 0x1p-800)),
                           emit_compare(builder, ARITH_CMPF_PREDICATE_OGT, sum,
                                        emit_real(builder, type, 0x1p120, 0x1p1000))};
    for (int i = 0; i < 2; i++) {
        sum = emit_select(builder, is_beyond[i], emit_scalar(builder, fold->scaled[i]), sum);
        factor = emit_select(builder, is_beyond[i], emit_norm_scale(builder, type, !i), factor);
    }
    return emit_term(builder, build_value(builder, OP_MATH_SQRT, VALUES(sum), type), factor, type);
}

/* The extreme of nothing is `huge`, and that of nothing but NaNs is NaN. */
static Value *emit_real_extreme(Builder *builder, const Fold *fold)
{
    Value *seen = emit_scalar(builder, fold->seen), *result = emit_scalar(builder, fold->total);
    Value *others[] = {[SEEN_NOTHING] =
                           emit_identity(builder, fold->operator_, emit_zero(builder, fold->type)),
                       [SEEN_NAN] = emit_real(builder, fold->type, NAN, NAN)};
    for (int i = 0; i < SEEN_NUMBER; i++) {
        Value *applies =
            emit_compare(builder, ARITH_CMPI_PREDICATE_EQ, seen, emit_int(builder, seen->type, i));
        result = emit_select(builder, applies, others[i], result);
    }
    return result;
}

static void emit_step(Builder *builder, const Fold *fold, const Tuple *indices, const Tuple *place)
{
    Type *type = fold->type, *i1 = common_type(builder, TYPE_I1);
    Value *value = emit_scalar(builder, emit_element(builder, fold->of.array, indices));
    if (fold->is_found) {
        emit_search_step(builder, fold, value, place);
        return;
    }
    if (fold->seen) {
        Type *i32 = common_type(builder, TYPE_I32);
        Value *is_nan = emit_is_nan(builder, value), *nan = emit_int(builder, i32, SEEN_NAN);
        emit_accumulate(builder, ACC_OPERATOR_MAX, fold->seen,
                        emit_select(builder, is_nan, nan, emit_int(builder, i32, SEEN_NUMBER)));
    } else if (fold->of.kind == REDUCE_NORM2) {
        for (int i = 0; i < 2; i++) {
            Value *scaled = emit_term(builder, value, emit_norm_scale(builder, type, i), type);
            emit_accumulate(builder, ACC_OPERATOR_ADD, fold->scaled[i],
                            emit_term(builder, scaled, scaled, type));
        }
        value = emit_term(builder, value, value, type);
    } else if (fold->of.kind == REDUCE_DOT_PRODUCT) {
        if (value->type->kind == KIND_COMPLEX_TYPE)
            value = build_value(builder, OP_COMPLEX_CONJ, VALUES(value), value->type);
        value = emit_term(builder, value, emit_element_as(builder, fold->of.other, indices, type),
                          type);
    } else if (fold->of.kind == REDUCE_COUNT) {
        value = emit_int_cast(builder, emit_convert(builder, value, i1), type, UNSIGNED);
    }
    emit_accumulate(builder, fold->operator_, fold->total, emit_convert(builder, value, type));
}

static Value *emit_mask(Builder *builder, Value *mask, const Tuple *indices)
{
    Type *i1 = common_type(builder, TYPE_I1);
    Guard present =
        guard_begin(builder, emit_presence(builder, mask), VALUES(emit_int(builder, i1, 1)));
    Value *is_chosen = emit_element_as(builder, mask, indices, i1);
    guard_end(builder, present, (Values){&is_chosen, 1});
    return is_chosen;
}

/* `outer` has the indices of the result's element, if there is a DIM. */
static void emit_loops(Builder builder, const Fold *fold, const Tuple *outer)
{
    Tuple extents = fold->extents;
    if (outer)
        extents = (Tuple){1, {emit_pick(&builder, &fold->extents, fold->of.dim)}};
    Tuple place = enter_loops(&builder, &extents);
    Tuple indices = outer ? emit_with(&builder, outer, fold->of.dim, place.at[0]) : place;
    Value *is_chosen = fold->of.mask ? emit_mask(&builder, fold->of.mask, &indices) : NULL;
    Guard chosen = guard_begin(&builder, is_chosen, NO_VALUES);
    emit_step(&builder, fold, &indices, &place);
    guard_end(&builder, chosen, NO_VALUES);
}

/* Leaves the result in the fold's slots. */
static void emit_fold(Builder *builder, Fold *fold, const Tuple *outer)
{
    ReductionKind kind = fold->of.kind;
    bool locates = kind >= REDUCE_MAXLOC;
    if (!locates && kind >= REDUCE_MAXVAL && fold->type->kind == KIND_FLOAT_TYPE) {
        double start = kind == REDUCE_MAXVAL ? -INFINITY : INFINITY;
        fold->total = emit_slot(builder, emit_real(builder, fold->type, start, start));
        fold->seen =
            emit_slot(builder, emit_int(builder, common_type(builder, TYPE_I32), SEEN_NOTHING));
    } else if (kind != REDUCE_FINDLOC) {
        fold->total = emit_accumulator(builder, fold->operator_, fold->type);
    }
    if (locates)
        fold->is_found = emit_slot(builder, emit_int(builder, common_type(builder, TYPE_I1), 0));
    for (int i = 0; i < 2 && kind == REDUCE_NORM2; i++)
        fold->scaled[i] = emit_slot(builder, emit_zero(builder, fold->type));
    fold->places.rank = !locates ? 0 : outer ? 1 : fold->extents.rank;
    for (uint32_t i = 0; i < fold->places.rank; i++)
        fold->places.at[i] = emit_slot(builder, emit_index(builder, 0));
    emit_loops(*builder, fold, outer);
}

static Value *emit_scalar_result(Builder *builder, Fold *fold, const Tuple *outer, Type *type)
{
    emit_fold(builder, fold, outer);
    Value *result =
        fold->of.kind == REDUCE_NORM2 ? emit_norm(builder, fold)
        : fold->seen                  ? emit_real_extreme(builder, fold)
                     : emit_scalar(builder, fold->places.rank ? fold->places.at[0] : fold->total);
    return emit_convert(builder, result, type);
}

/* MAXLOC and its kin with no DIM give an index for each dimension. */
static Value *emit_places(Builder *builder, Fold *fold)
{
    Type *type = fold->of.result;
    emit_fold(builder, fold, NULL);
    Layout layout = {type->type, NULL, {1, {emit_index(builder, fold->places.rank)}}};
    Value *places = emit_temporary(builder, &layout);
    for (uint32_t i = 0; i < fold->places.rank; i++)
        emit_store(builder,
                   emit_convert(builder, emit_scalar(builder, fold->places.at[i]), type->type),
                   emit_element(builder, places, &(Tuple){1, {emit_index(builder, i + 1)}}));
    return emit_borrow(builder, places, type);
}

static bool is_comparable(const Type *type, const Type *other)
{
    if (type->kind == KIND_FIR_CHAR || other->kind == KIND_FIR_CHAR)
        return type->kind == other->kind;
    return type->kind == KIND_FIR_LOGICAL || (reduction_is_defined(ACC_OPERATOR_ADD, type) &&
                                              reduction_is_defined(ACC_OPERATOR_ADD, other));
}

static bool is_well_formed(Expander *expander, const Fold *fold)
{
    const Reduction *of = &fold->of;
    uint32_t rank = fold->extents.rank, mask_rank = of->mask ? hlfir_rank(of->mask->type) : 0;
    uint32_t result_rank = of->dim ? rank - 1 : of->kind >= REDUCE_MAXLOC;
    bool has_operator = of->kind == REDUCE_FINDLOC
                            ? is_comparable(fold->type, element_type(expander->context, of->other))
                            : reduction_is_defined(fold->operator_, fold->type);
    if (!has_operator || (of->kind == REDUCE_NORM2 && fold->type->kind != KIND_FLOAT_TYPE))
        give_up(expander, "a reduction of strings or unsigned integers");
    else if (!rank || (mask_rank && mask_rank != rank) || hlfir_rank(of->result) != result_rank)
        give_up(expander, "a reduction of arrays of these ranks");
    else
        return true;
    return false;
}

Value *emit_reduction(Expander *expander, Builder *builder, Reduction reduction)
{
    Type *result = hlfir_element_type(reduction.result);
    reduction.array = emit_target(builder, reduction.array);
    Fold fold = {reduction, emit_extents(expander, builder, reduction.array),
                 element_type(builder->context, reduction.array),
                 .operator_ = operators[reduction.kind]};
    if (reduction.kind == REDUCE_COUNT || reduction.kind == REDUCE_DOT_PRODUCT)
        fold.type = result;
    if (reduction.kind == REDUCE_DOT_PRODUCT && result->kind == KIND_FIR_LOGICAL)
        fold.operator_ = ACC_OPERATOR_LOR;
    if (!is_well_formed(expander, &fold))
        return NULL;

    if (reduction.mask)
        fold.of.mask = emit_target(builder, reduction.mask);
    if (reduction.other)
        fold.of.other = reduction.kind == REDUCE_FINDLOC ? emit_scalar(builder, reduction.other)
                                                         : emit_target(builder, reduction.other);
    if (reduction.back)
        fold.of.back =
            emit_element_as(builder, reduction.back, NULL, common_type(builder, TYPE_I1));
    if (reduction.result->kind != KIND_HLFIR_EXPR)
        return emit_scalar_result(builder, &fold, NULL, result);
    if (!reduction.dim)
        return emit_places(builder, &fold);

    fold.of.dim = emit_as_index(builder, reduction.dim);
    Layout layout = {result, NULL, emit_without(builder, &fold.extents, fold.of.dim)};
    Tuple outer = enter_elemental(builder, reduction.result, &layout);
    return leave_elemental(builder, emit_scalar_result(builder, &fold, &outer, result));
}
