/* Calls into the device library, whose runtime/kernel/threads.h says what they do. */
#include "core/device/parts.h"
#include "core/device/threads/internal.h"
#include "core/pass/emit/call.h"
#include "core/pass/emit/control.h"
#include "core/pass/emit/scalar.h"

enum {
    WARP_SIZE = 32
};

static Value *emit_i32(Builder *builder, int64_t number)
{
    return emit_int(builder, builder->context->types[TYPE_I32], number);
}

static Value *ask(Builder *builder, Str name)
{
    return emit_call(builder, name, NO_VALUES, builder->context->types[TYPE_I32]);
}

/* A size that the kernel is always launched with is a constant, and lets loops over it unroll. */
static Share emit_level(const Threads *threads, Builder *builder, Levels level)
{
    bool lanes = level == ON_VECTOR;
    const Kernel *kernel = threads->kernel;
    int64_t fixed = !kernel || !kernel_has_fixed_block(kernel) ? 0
                    : lanes                                    ? kernel->lanes
                                                               : kernel->workers;
    if (fixed == 1)
        return (Share){emit_i32(builder, 0), emit_i32(builder, 1)};
    Value *index = ask(builder, lanes ? STR("acckiln_lane") : STR("acckiln_worker"));
    if (!fixed)
        return (Share){index, ask(builder, lanes ? STR("acckiln_lanes") : STR("acckiln_workers"))};
    /* That tells LLVM the index's range, so a loop of as many trips needs no test. */
    Value *count = emit_i32(builder, fixed);
    return (Share){emit_binary(builder, OP_ARITH_REMUI, index, count), count};
}

Share emit_share(const Threads *threads, Builder *builder, Group outer, Group inner)
{
    if (outer == inner)
        return (Share){emit_i32(builder, 0), emit_i32(builder, 1)};
    if (outer == GROUP_WORKER || !(threads->levels & ON_WORKER))
        return inner == GROUP_THREAD ? emit_level(threads, builder, ON_VECTOR)
                                     : emit_share(threads, builder, outer, outer);
    Share worker = emit_level(threads, builder, ON_WORKER);
    if (inner == GROUP_WORKER)
        return worker;
    Share lane = emit_level(threads, builder, ON_VECTOR);
    Value *row = emit_binary(builder, OP_ARITH_MULI, worker.index, lane.count);
    return (Share){emit_binary(builder, OP_ARITH_ADDI, row, lane.index),
                   emit_binary(builder, OP_ARITH_MULI, worker.count, lane.count)};
}

Value *emit_group_size(const Threads *threads, Builder *builder, Group group)
{
    return emit_share(threads, builder, group, GROUP_THREAD).count;
}

Value *emit_is_first(const Threads *threads, Builder *builder, Group outer, Group inner)
{
    Value *index = emit_share(threads, builder, outer, inner).index;
    return emit_compare(builder, ARITH_CMPI_PREDICATE_EQ, index, emit_i32(builder, 0));
}

void emit_barrier(Threads *threads, Builder *builder, Group group)
{
    emit_call(builder, STR("acckiln_sync"), VALUES(emit_group_size(threads, builder, group)), NULL);
    threads->synchronizes = true;
}

static void pass_words(Builder *builder, Str function, Value *size, Values parts)
{
    Type *word = builder->context->types[TYPE_I64];
    for (uint32_t i = 0; i < parts.count; i++) {
        Value *bits = emit_part_bits(builder, parts.items[i], word);
        parts.items[i] = emit_part_from_bits(
            builder, emit_call(builder, function, VALUES(bits, size), word), parts.items[i]->type);
    }
}

void emit_broadcast(const Threads *threads, Builder *builder, Group group, Values parts)
{
    if (parts.count)
        pass_words(builder, STR("acckiln_broadcast"), emit_group_size(threads, builder, group),
                   parts);
}

static Value *exchange_half(Builder *builder, Value *bits, Value *distance, Value *size)
{
    Value *half = emit_int_cast(builder, bits, size->type, UNSIGNED);
    half = emit_call(builder, STR("acckiln_exchange"), VALUES(half, distance, size), size->type);
    return emit_int_cast(builder, half, bits->type, UNSIGNED);
}

static Value *exchange_part(Builder *builder, Value *part, Value *distance, Value *size)
{
    Value *bits = emit_part_bits(builder, part, part_integer(builder->context, part->type));
    Value *other = exchange_half(builder, bits, distance, size);
    if (type_bit_width(bits->type) > 32) {
        Value *shift = emit_int(builder, bits->type, 32);
        Value *high = exchange_half(builder, emit_binary(builder, OP_ARITH_SHRUI, bits, shift),
                                    distance, size);
        other = emit_binary(builder, OP_ARITH_ORI, other,
                            emit_binary(builder, OP_ARITH_SHLI, high, shift));
    }
    return emit_part_from_bits(builder, other, part->type);
}

/* A butterfly: at each distance, two threads combine their values. Past a warp, the warps' results
 * are first spread over each warp's lanes. Both of a pair put the lower thread's value on the left,
 * so all threads end with the same bits, and go on to take the same branches. */
Value *emit_reduce(const Threads *threads, Builder *builder, Group outer, Group inner, Value *value,
                   Combine *combine, void *user)
{
    if (outer == inner)
        return value;
    Type *type = value->type;
    Share thread = emit_share(threads, builder, outer, GROUP_THREAD);
    Value *size = thread.count, *warp = emit_i32(builder, WARP_SIZE);
    Value *carried[] = {emit_group_size(threads, builder, inner), value};
    While loop = while_begin(builder, (Values){carried, 2});
    Value *span = carried[0];
    while_test(builder, loop, emit_compare(builder, ARITH_CMPI_PREDICATE_ULT, span, size));

    Value *mine[MAX_PARTS], *theirs[MAX_PARTS];
    Values parts = emit_split(builder, carried[1], mine);
    Op *crossing =
        if_begin(builder, emit_compare(builder, ARITH_CMPI_PREDICATE_EQ, span, warp), parts);
    pass_words(builder, STR("acckiln_transpose"), size, parts);
    if_end(builder, crossing, parts);

    Value *distance =
        emit_select(builder, emit_compare(builder, ARITH_CMPI_PREDICATE_ULT, span, warp), span,
                    emit_binary(builder, OP_ARITH_DIVUI, span, warp));
    Value *is_lower = emit_compare(builder, ARITH_CMPI_PREDICATE_EQ,
                                   emit_binary(builder, OP_ARITH_ANDI, thread.index, distance),
                                   emit_i32(builder, 0));
    for (uint32_t i = 0; i < parts.count; i++) {
        Value *own = mine[i], *other = exchange_part(builder, own, distance, size);
        mine[i] = emit_select(builder, is_lower, own, other);
        theirs[i] = emit_select(builder, is_lower, other, own);
    }
    Value *left = emit_join(builder, type, mine), *right = emit_join(builder, type, theirs);
    carried[1] = combine(builder, user, left, right);
    carried[0] = emit_binary(builder, OP_ARITH_ADDI, span, span);
    while_end(builder, loop, (Values){carried, 2});
    return carried[1];
}

bool is_group_call(const Op *op)
{
    Str name = op_is(op, OP_FUNC_CALL) ? symbol_leaf(op_attr(op, SLOT_callee))->str : STR("");
    return str_is(name, "acckiln_exchange") || str_is(name, "acckiln_transpose");
}
