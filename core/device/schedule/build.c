#include "core/device/schedule/build.h"

#include "core/device/schedule/loop_levels.h"
#include "core/pass/emit/scalar.h"
#include "core/pass/query/acc_loops.h"

static const SlotName control_slots[] = {SLOT_lower, SLOT_upper, SLOT_steps};

Op *build_empty_loop(Builder *builder, SlotName mode)
{
    Op *loop = build_op(builder, OP_ACC_LOOP, NO_VALUES, NO_TYPES);
    loop_set_mode(builder->context, loop, mode);
    Builder inside =
        builder_at_end(builder->context, build_block(builder, op_region(loop, 0), NO_TYPES), loop);
    build_op(&inside, OP_ACC_YIELD, NO_VALUES, NO_TYPES);
    return loop;
}

void op_append_operands(Context *context, Op *op, SlotName slot, Values values)
{
    ValueList all = {0};
    FOR_EACH_OPERAND (use, op_operands(op, slot))
        VEC_PUSH(&context->arena, &all, use->value);
    for (uint32_t i = 0; i < values.count; i++)
        VEC_PUSH(&context->arena, &all, values.items[i]);
    if (values.count)
        op_set_operands(context, op, slot, (Values){all.items, all.count});
}

static int64_t *inclusive_flags(Context *context, const Op *loop)
{
    uint32_t count = op_operands(loop, SLOT_lower).count;
    int64_t *flags = NEW_ARRAY(&context->arena, int64_t, count + 1);
    for (uint32_t i = 0; i < count; i++)
        flags[i] = loop_is_inclusive(loop, i);
    return flags;
}

static void set_inclusive(Context *context, Op *loop, const int64_t *flags)
{
    op_set_attr(loop, SLOT_inclusiveUpperbound,
                attr_dense_array(context, context->types[TYPE_I1], flags,
                                 op_operands(loop, SLOT_lower).count));
}

Value *loop_add_dimension(Context *context, Op *loop, Range range, Type *type)
{
    Value *values[] = {range.lower, range.upper, range.step};
    int64_t *flags = inclusive_flags(context, loop);
    flags[op_operands(loop, SLOT_lower).count] = range.inclusive;
    for (size_t i = 0; i < COUNT_OF(control_slots); i++)
        op_append_operands(context, loop, control_slots[i], (Values){&values[i], 1});
    set_inclusive(context, loop, flags);
    loop_mark_collapsed(context, loop);
    return block_add_arg(context, op_region(loop, 0)->first, type, loop);
}

void loop_move_dimension_last(Context *context, Op *loop, uint32_t dimension)
{
    Block *body = op_region(loop, 0)->first;
    int64_t *flags = inclusive_flags(context, loop);
    for (uint32_t at = dimension; at + 1 < body->args.count; at++) {
        for (size_t i = 0; i < COUNT_OF(control_slots); i++) {
            Use *uses = op_operands(loop, control_slots[i]).items + at;
            Value *moved = uses[0].value;
            use_set(&uses[0], uses[1].value);
            use_set(&uses[1], moved);
        }
        Value *variable = body->args.items[at];
        body->args.items[at] = body->args.items[at + 1];
        body->args.items[at + 1] = variable;
        int64_t flag = flags[at];
        flags[at] = flags[at + 1];
        flags[at + 1] = flag;
    }
    set_inclusive(context, loop, flags);
}

void move_block_contents(Block *from, Block *to, Op *before)
{
    while (from->first != from->last)
        block_insert(to, before, from->first);
}

Value *emit_value_after(Builder *builder, Range range, Value *trips, Type *type)
{
    Value *distance =
        emit_binary(builder, OP_ARITH_MULI, emit_int_cast(builder, trips, type, SIGNED),
                    emit_int_cast(builder, range.step, type, SIGNED));
    return emit_binary(builder, OP_ARITH_ADDI, distance,
                       emit_int_cast(builder, range.lower, type, SIGNED));
}
