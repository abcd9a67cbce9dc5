#include "core/pass/emit/loop_control.h"

#include "core/dialect/acc/clauses.h"
#include "core/ir/report.h"
#include "core/pass/emit/region.h"
#include "core/pass/emit/scalar.h"
#include "core/pass/query/acc_loops.h"

Range loop_range(const Op *loop, uint32_t dimension)
{
    return (Range){op_operands(loop, SLOT_lower).items[dimension].value,
                   op_operands(loop, SLOT_upper).items[dimension].value,
                   op_operands(loop, SLOT_steps).items[dimension].value,
                   loop_is_inclusive(loop, dimension)};
}

static bool can_count(const Type *type)
{
    return type->kind == KIND_INDEX_TYPE || is_computable_integer(type);
}

bool loop_check_control(Context *context, const Op *loop)
{
    const Block *body = op_region(loop, 0)->first;
    for (uint32_t i = 0; i < body->args.count; i++) {
        Range range = loop_range(loop, i);
        int64_t step;
        if (!can_count(block_arg(body, i)->type) || !can_count(range.lower->type) ||
            !can_count(range.upper->type) || !can_count(range.step->type))
            return op_error(context, loop,
                            "can count only in index or signless integers of 2 to 128 bits");
        if (constant_int(range.step, &step) && step == 0)
            return error_at_op(context, loop, "the loop has a step of zero");
    }
    if (loop_may_have_lost_body(loop))
        return error_at_op(
            context, loop,
            "the loop has no body: flang drops it if a !dir$ line stands between collapsed or "
            "tiled DO statements");
    if (loop_tiles_varying_ranges(loop))
        return error_at_op(context, loop,
                           "cannot tile a loop whose bounds depend on an outer loop's variable; "
                           "remove the tile clause");
    return true;
}

static Type *wider(Type *a, Type *b)
{
    return type_bit_width(b) > type_bit_width(a) ? b : a;
}

Range emit_common_type(Builder *builder, Range range)
{
    Type *type = wider(wider(range.lower->type, range.upper->type), range.step->type);
    range.lower = emit_int_cast(builder, range.lower, type, SIGNED);
    range.upper = emit_int_cast(builder, range.upper, type, SIGNED);
    range.step = emit_int_cast(builder, range.step, type, SIGNED);
    return range;
}

static bool known_trip_count(Range range, int64_t *trips)
{
    int64_t lower, upper, step;
    if (!constant_int(range.lower, &lower) || !constant_int(range.upper, &upper) ||
        !constant_int(range.step, &step))
        return false;
    Wide distance = (step > 0 ? (Wide)upper - lower : (Wide)lower - upper) - !range.inclusive;
    *trips = distance < 0 ? 0 : (int64_t)(distance / (step > 0 ? step : -(Wide)step) + 1);
    return true;
}

/* A loop that counts down makes as many trips as its mirror image, which counts up. */
static Range emit_upward(Builder *builder, Range range)
{
    int64_t step;
    bool known = constant_int(range.step, &step);
    if (known && step > 0)
        return range;
    Value *zero = emit_int(builder, range.step->type, 0);
    Range mirror = {range.upper, range.lower, emit_binary(builder, OP_ARITH_SUBI, zero, range.step),
                    range.inclusive};
    if (known)
        return mirror;
    Value *up = emit_compare(builder, ARITH_CMPI_PREDICATE_SGT, range.step, zero);
    mirror.lower = emit_select(builder, up, range.lower, mirror.lower);
    mirror.upper = emit_select(builder, up, range.upper, mirror.upper);
    mirror.step = emit_select(builder, up, range.step, mirror.step);
    return mirror;
}

Value *emit_trip_count(Builder *builder, Range range)
{
    int64_t known;
    if (known_trip_count(range, &known))
        return emit_index(builder, known);
    Type *index = builder->context->types[TYPE_INDEX];
    range = emit_upward(builder, emit_common_type(builder, range));

    /* If there is a trip at all, the distance and the step are right as unsigned numbers. */
    Value *any =
        emit_compare(builder, range.inclusive ? ARITH_CMPI_PREDICATE_SLE : ARITH_CMPI_PREDICATE_SLT,
                     range.lower, range.upper);
    Value *distance = emit_binary(builder, OP_ARITH_SUBI, range.upper, range.lower);
    if (!range.inclusive)
        distance = emit_offset(builder, distance, -1);
    Value *last = emit_int_cast(builder, emit_binary(builder, OP_ARITH_DIVUI, distance, range.step),
                                index, UNSIGNED);
    Value *trips = emit_offset(builder, last, 1);
    return emit_select(builder, any, trips, emit_index(builder, 0));
}

void emit_digits(Builder *builder, Value *number, Values radices, Value **digits)
{
    for (uint32_t i = radices.count; --i;) {
        Value *rest = emit_binary(builder, OP_ARITH_DIVUI, number, radices.items[i]);
        digits[i] = emit_binary(builder, OP_ARITH_SUBI, number,
                                emit_binary(builder, OP_ARITH_MULI, rest, radices.items[i]));
        number = rest;
    }
    digits[0] = number;
}

void loop_drop_repeated_dimensions(Context *context, Arena *scratch, Op *loop)
{
    Block *body = op_region(loop, 0)->first;
    uint32_t own = loop_own_dimensions(loop);
    if (own == body->args.count)
        return;
    for (; body->args.count > own; body->args.count--)
        op_erase(loop_variable_store(loop, body->args.count - 1));

    static const SlotName slots[] = {SLOT_lower, SLOT_upper, SLOT_steps};
    for (size_t i = 0; i < COUNT_OF(slots); i++) {
        Values values = values_of(scratch, op_operands(loop, slots[i]));
        op_set_operands(context, loop, slots[i], (Values){values.items, own});
        /* They were worked out before the loop, from variables that had no values yet. */
        for (uint32_t dropped = own; dropped < values.count; dropped++)
            erase_if_dead(scratch, values.items[dropped]);
    }
    const Attr *inclusive = op_attr(loop, SLOT_inclusiveUpperbound);
    if (inclusive)
        op_set_attr(loop, SLOT_inclusiveUpperbound,
                    attr_dense_array(context, inclusive->type, inclusive->ints, own));
}

void loop_mark_collapsed(Context *context, Op *loop)
{
    Attr *count =
        attr_integer(context, context->types[TYPE_I64], op_operands(loop, SLOT_lower).count);
    op_set_attr(loop, SLOT_collapse, attr_array(context, ATTRS(count)));
    op_set_attr(loop, SLOT_collapseDeviceType, default_device_only(context));
}

void loop_remove_clause(Context *context, Op *loop, SlotName values)
{
    const DeviceClause *clause = device_clause_of(values);
    const SlotName attrs[] = {clause->devices, clause->segments, clause->keyword,
                              clause->value_marks};
    op_set_operands(context, loop, values, NO_VALUES);
    for (size_t i = 0; i < COUNT_OF(attrs); i++)
        if (attrs[i])
            op_set_attr(loop, attrs[i], NULL);
}
