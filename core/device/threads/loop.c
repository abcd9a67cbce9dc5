/* Deals out a loop's iterations in turn: of n takers, taker t runs t, t + n, and so on. That is
 * right for any number of gangs, and neighbouring threads get neighbouring iterations.
 *
 * In a collapsed nest an iteration's number has a digit for each loop. The start and the stride are
 * taken apart into digits once, and then added with carries, so the loop itself never divides.
 *
 * Under `gang(static:)` the gangs take whole chunks in turn, and the threads of a gang take the
 * iterations of its chunks in turn. */
#include "core/device/threads/internal.h"
#include "core/pass/emit/call.h"
#include "core/pass/emit/control.h"
#include "core/pass/emit/loop_control.h"
#include "core/pass/emit/region.h"
#include "core/pass/emit/scalar.h"
#include "core/pass/query/acc_loops.h"
#include "core/pass/query/symbol_uses.h"

enum {
    MOST_UNROLLED_ACCESSES = 24 /* most of which are to scalars, and vanish */
};

static Value *widen(Builder *builder, Value *number)
{
    return emit_int_cast(builder, number, builder->context->types[TYPE_INDEX], UNSIGNED);
}

/* Numbers the members of each `inner`, for one `outer` after another. */
static Share emit_within(Builder *builder, Share outer, Share inner)
{
    Value *first = emit_binary(builder, OP_ARITH_MULI, outer.index, inner.count);
    return (Share){emit_binary(builder, OP_ARITH_ADDI, first, inner.index),
                   emit_binary(builder, OP_ARITH_MULI, outer.count, inner.count)};
}

static Share emit_gangs(Builder *builder, Levels levels)
{
    Share share = {emit_index(builder, 0), emit_index(builder, 1)};
    Type *i32 = builder->context->types[TYPE_I32];
    for (int i = 0; i < GANG_DIMENSIONS; i++) {
        if (!(levels & ON_GANG << i))
            continue;
        Values dimension = VALUES(emit_int(builder, i32, i));
        Value *gang = widen(builder, emit_call(builder, STR("acckiln_gang"), dimension, i32));
        Value *gangs = widen(builder, emit_call(builder, STR("acckiln_gangs"), dimension, i32));
        share = emit_within(builder, (Share){gang, gangs}, share);
    }
    return share;
}

/* `*` is -1, and gives each gang one chunk. A larger chunk than the loop could overflow. */
static Value *emit_chunk_size(Builder *builder, Value *given, Share gangs, Values radices)
{
    Value *one = emit_index(builder, 1), *trips = one;
    int64_t known;
    if (constant_int(given, &known) && known > 0 && known <= INT32_MAX)
        return emit_index(builder, known);
    for (uint32_t i = 0; i < radices.count; i++)
        trips = emit_binary(builder, OP_ARITH_MULI, radices.items[i], trips);
    trips = emit_binary(builder, OP_ARITH_MAXUI, trips, one);
    given = emit_to_index(builder, given);
    Value *even =
        emit_binary(builder, OP_ARITH_DIVUI, emit_offset(builder, trips, -1), gangs.count);
    even = emit_offset(builder, even, 1);
    Value *is_size = emit_compare(builder, ARITH_CMPI_PREDICATE_SGE, given, one);
    return emit_select(builder, is_size, emit_binary(builder, OP_ARITH_MINUI, given, trips), even);
}

/* The number in the loop of the iteration that is a gang's `own`th. */
static Value *emit_chunked(Builder *builder, Value *own, Value *chunk, Share gangs)
{
    Share round = {emit_binary(builder, OP_ARITH_DIVUI, own, chunk), emit_index(builder, 1)};
    Share place = {emit_binary(builder, OP_ARITH_REMUI, own, chunk), chunk};
    return emit_within(builder, emit_within(builder, round, gangs), place).index;
}

static void add_digits(Builder *builder, Value **digits, Value *const *stride, Values radices)
{
    Value *carry = emit_index(builder, 0);
    for (uint32_t i = radices.count; i--;) {
        Value *sum = emit_binary(builder, OP_ARITH_ADDI,
                                 emit_exact(builder, OP_ARITH_ADDI, digits[i], stride[i]), carry);
        if (i) {
            Value *wraps = emit_compare(builder, ARITH_CMPI_PREDICATE_UGE, sum, radices.items[i]);
            sum = emit_select(builder, wraps,
                              emit_binary(builder, OP_ARITH_SUBI, sum, radices.items[i]), sum);
            carry = widen(builder, wraps);
        }
        digits[i] = sum;
    }
}

/* The radices are the trip counts. An empty inner loop empties the outer one instead. */
static Values emit_radices(Builder *builder, Arena *scratch, const Op *loop, uint32_t count)
{
    Values radices = {NEW_ARRAY(scratch, Value *, count), count};
    Value *zero = emit_index(builder, 0), *one = emit_index(builder, 1);
    for (uint32_t i = 0; i < count; i++) {
        radices.items[i] = emit_trip_count(builder, loop_range(loop, i));
        if (!i)
            continue;
        Value *is_empty = emit_compare(builder, ARITH_CMPI_PREDICATE_EQ, radices.items[i], zero);
        radices.items[0] = emit_select(builder, is_empty, zero, radices.items[0]);
        radices.items[i] = emit_select(builder, is_empty, one, radices.items[i]);
    }
    return radices;
}

static void set_variable(Threads *threads, Builder *builder, const Op *loop, uint32_t dimension,
                         Value *digit)
{
    Range range = loop_range(loop, dimension);
    Value *variable = block_arg(op_region(loop, 0)->first, dimension);
    const Op *store = loop_variable_store(loop, dimension);
    /* Only with 64 bits or more can the distance from the first value overflow. */
    bool is_narrow = type_bit_width(variable->type) < 64;
    Type *type = is_narrow ? digit->type : variable->type;
    Value *(*emit)(Builder *, OpCode, Value *, Value *) = is_narrow ? emit_exact : emit_binary;
    Value *step = emit_int_cast(builder, range.step, type, SIGNED);
    Value *lower = emit_int_cast(builder, range.lower, type, SIGNED);
    Value *distance =
        emit(builder, OP_ARITH_MULI, emit_int_cast(builder, digit, type, UNSIGNED), step);
    Value *wide = emit(builder, OP_ARITH_ADDI, distance, lower);
    Value *narrow = emit_int_cast(builder, wide, variable->type, SIGNED);
    value_replace_uses(variable, narrow);
    if (is_narrow)
        widen_variable(threads, store, narrow, wide);
}

/* A gang's own loop has few threads in flight, and needs several loads of each to fill the bus. */
static bool is_worth_unrolling(const Threads *threads, const Op *loop)
{
    int size = 0;
    if (threads->frame->levels & ON_ANY_GANG || !threads->kernel ||
        !kernel_has_fixed_block(threads->kernel) || op_region(loop, 0)->first->args.count > 1 ||
        !region_has_one_block(op_region(loop, 0)))
        return false;
    FOR_EACH_OP (op, op_region(loop, 0)->first)
        if (op->region_count || op_is_call(op) || op_in_dialect(op, DIALECT_MATH) ||
            (!op_has(op, TRAIT_PURE) && ++size > MOST_UNROLLED_ACCESSES))
            return false;
    return true;
}

bool partition_loop(Lowering *lowering, Op *loop)
{
    Threads *threads = threads_of(lowering);
    if (!threads->frame->levels)
        return replace_loop(lowering, loop);
    if (!loop_check_control(lowering->context, loop))
        return false;

    Region *body = op_region(loop, 0);
    uint32_t count = body->first->args.count;
    Builder builder = builder_before(lowering->context, loop);
    Values radices = emit_radices(&builder, lowering->scratch, loop, count);
    Values digits = {NEW_ARRAY(lowering->scratch, Value *, count), count};
    Value **stride = NEW_ARRAY(lowering->scratch, Value *, count);
    const Frame *frame = threads->frame;
    Share takers = emit_share(threads, &builder, frame->outer->scope->group, frame->scope->group);
    takers = (Share){widen(&builder, takers.index), widen(&builder, takers.count)};
    Share gangs = emit_gangs(&builder, frame->levels);
    Value *chunk = frame->levels & ON_ANY_GANG ? loop_gang_chunk(loop) : NULL;
    if (chunk) {
        chunk = emit_chunk_size(&builder, chunk, gangs, radices);
    } else {
        takers = emit_within(&builder, gangs, takers);
        emit_digits(&builder, takers.index, radices, digits.items);
        emit_digits(&builder, takers.count, radices, stride);
    }

    Values carried = chunk ? (Values){&takers.index, 1} : digits;
    While trips = while_begin(&builder, carried);
    map_put(&threads->partitioned, trips.op, trips.op);
    if (chunk)
        emit_digits(&builder, emit_chunked(&builder, takers.index, chunk, gangs), radices,
                    digits.items);
    while_test(&builder, trips,
               emit_compare(&builder, ARITH_CMPI_PREDICATE_ULT, digits.items[0], radices.items[0]));
    bool unrolls = is_worth_unrolling(threads, loop);
    for (uint32_t i = 0; i < count; i++)
        set_variable(threads, &builder, loop, i, digits.items[i]);
    inline_region(&builder, body, NO_TYPES, NULL);
    if (chunk)
        takers.index = emit_binary(&builder, OP_ARITH_ADDI, takers.index, takers.count);
    else
        add_digits(&builder, digits.items, stride, radices);
    Block *latch = builder.block;
    while_end(&builder, trips, carried);
    if (unrolls)
        latch->last->extra =
            dict_set(lowering->context, NULL, STR("loop_annotation"),
                     INTERN(lowering->context, .kind = KIND_OPAQUE,
                            .str = STR("#llvm.loop_annotation<unroll = <count = 4 : i32>>")));
    return true;
}
