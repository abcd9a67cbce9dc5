/* LLVM vectorizes a reduction of reals only if it may take the terms in any order, which a
 * reduction clause allows. This says so on the operations that update a gang's copy, and on no
 * others. */
#include <math.h>

#include "core/device/cores/cores.h"
#include "core/ir/floats.h"
#include "core/pass/emit/scalar.h"
#include "core/pass/flow/accumulation.h"

enum {
    MOST_TERMS = 6
};

static void add_flags(Context *context, Op *op, int64_t flags)
{
    op_set_attr(op, SLOT_fastmath,
                INTERN(context, .kind = KIND_ARITH_FASTMATH,
                       .value = op_attr_value(op, SLOT_fastmath) | flags));
}

/* Lets the operations on the way from the copy's old value to this one be done in any order.
 * Returns whether there is such a way. */
static bool allow_reordering(Context *context, Value *value, const Place *copy, int64_t kind,
                             int depth)
{
    Op *op = value->def;
    if (!op)
        return false;
    if (op_is_load(op))
        return loaded_place(context, op).root == copy->root;
    bool is_step =
        kind == ACC_OPERATOR_MUL
            ? op_is(op, OP_ARITH_MULF)
            : kind == ACC_OPERATOR_ADD && (op_is(op, OP_ARITH_ADDF) || op_is(op, OP_ARITH_SUBF));
    if (!is_step || depth == MOST_TERMS ||
        !(allow_reordering(context, op->operands[0].value, copy, kind, depth + 1) ||
          allow_reordering(context, op->operands[1].value, copy, kind, depth + 1)))
        return false;
    add_flags(context, op, ARITH_FASTMATH_REASSOC);
    return true;
}

/* flang's MAX is `a > b ? a : b`, and MIN is alike. With -ffast-math LLVM needs no help. */
static bool is_extreme(const Op *op, int64_t predicate)
{
    if (!op_is(op, OP_ARITH_SELECT) || !op->operands[0].value->def)
        return false;
    const Op *test = op->operands[0].value->def;
    return op_is(test, OP_ARITH_CMPF) && op_attr_value(test, SLOT_predicate) == predicate &&
           !(op_attr_value(test, SLOT_fastmath) & (ARITH_FASTMATH_NNAN | ARITH_FASTMATH_NINF)) &&
           test->operands[0].value == op->operands[1].value &&
           test->operands[1].value == op->operands[2].value;
}

/* Builds the value again so that order does not matter, or returns NULL if it is no extreme of the
 * copy's old value and others. A NaN is passed over, as it is when copies are combined. */
static Value *emit_unordered_extreme(Builder *builder, Value *value, const Place *copy, bool is_max,
                                     int depth)
{
    Op *op = value->def;
    int64_t beyond = is_max ? ARITH_CMPF_PREDICATE_OGT : ARITH_CMPF_PREDICATE_OLT;
    if (op_is_load(op))
        return loaded_place(builder->context, op).root == copy->root ? value : NULL;
    for (int i = 1; i <= 2 && depth < MOST_TERMS && is_extreme(op, beyond); i++) {
        Value *old =
            emit_unordered_extreme(builder, op->operands[i].value, copy, is_max, depth + 1);
        if (!old)
            continue;
        Value *term = op->operands[3 - i].value;
        Value *limit = emit_constant(
            builder, attr_float(builder->context, term->type, is_max ? -INFINITY : INFINITY));
        term = emit_select(builder, emit_compare(builder, beyond, term, limit), term, limit);
        Value *result =
            emit_binary(builder, is_max ? OP_ARITH_MAXNUMF : OP_ARITH_MINNUMF, old, term);
        add_flags(builder->context, result->def, ARITH_FASTMATH_NNAN | ARITH_FASTMATH_NSZ);
        return result;
    }
    return NULL;
}

void loosen_update(Context *context, Op *op)
{
    Value *value = stored_scalar(op);
    if (!value || value->type->kind != KIND_FLOAT_TYPE)
        return;
    Place place = place_of(context, op->operands[1].value);
    if (place.origin != ORIGIN_COPY || !place_is_scalar(&place))
        return;
    int64_t kind = clause_operator(context, place.variable->def);
    if (kind != ACC_OPERATOR_MAX && kind != ACC_OPERATOR_MIN) {
        allow_reordering(context, value, &place, kind, 0);
    } else if (type_bit_width(value->type) == 32 || type_bit_width(value->type) == 64) {
        Builder builder = builder_before(context, op);
        Value *extreme =
            emit_unordered_extreme(&builder, value, &place, kind == ACC_OPERATOR_MAX, 0);
        if (extreme)
            use_set(&op->operands[0], extreme);
    }
}
