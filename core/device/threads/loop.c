/* Deals out a loop's iterations in turn: of n takers, taker t runs t, t + n, and so on. That is
 * right for any number of gangs, and neighbouring threads get neighbouring iterations.
 *
 * Where there are more gangs than run at once, a gang's turns lie far apart, and what they share
 * with other gangs' leaves the cache before those start. So in a kernel's only gang
 * loop, a gang takes several turns in one stretch, and the stretches are dealt out in turn.
 *
 * In a collapsed nest an iteration's number has a digit for each loop. The start and the stride are
 * taken apart into digits once, and then added with carries, so the loop itself never divides.
 *
 * Under `gang(static:)` the gangs take whole chunks in turn, and the threads of a gang take the
 * iterations of its chunks in turn. */
#include "core/device/legalize/addresses.h"
#include "core/device/threads/internal.h"
#include "core/dialect/hlfir/types.h"
#include "core/pass/emit/call.h"
#include "core/pass/emit/control.h"
#include "core/pass/emit/fir.h"
#include "core/pass/emit/induction.h"
#include "core/pass/emit/loop_control.h"
#include "core/pass/emit/region.h"
#include "core/pass/emit/scalar.h"
#include "core/pass/query/acc_loops.h"
#include "core/pass/query/fortran.h"
#include "core/pass/query/sizes.h"
#include "core/pass/query/symbol_uses.h"

enum {
    MOST_UNROLLED_ACCESSES = 24, /* most of which are to scalars, and vanish */
    MOST_STRETCH_TURNS = 16,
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

static Value *emit_narrow_quotient(Builder *builder, Value *number, Value *divisor)
{
    Type *i32 = builder->context->types[TYPE_I32];
    return widen(builder,
                 emit_binary(builder, OP_ARITH_DIVUI, emit_int_cast(builder, number, i32, UNSIGNED),
                             emit_int_cast(builder, divisor, i32, UNSIGNED)));
}

static Value *emit_quotient(Builder *builder, Value *number, Value *divisor, bool is_narrow)
{
    int64_t known;
    if (constant_int(divisor, &known))
        return emit_binary(builder, OP_ARITH_DIVUI, number, divisor);
    if (is_narrow)
        return emit_narrow_quotient(
            builder, number,
            emit_binary(builder, OP_ARITH_MINUI, divisor, emit_index(builder, INT32_MAX)));
    Type *word = builder->context->types[TYPE_I64];
    Values operands = VALUES(emit_int_cast(builder, number, word, UNSIGNED),
                             emit_int_cast(builder, divisor, word, UNSIGNED));
    return widen(builder, emit_call(builder, STR("acckiln_divide"), operands, word));
}

/* `*` is -1, and gives each gang one chunk. A larger chunk than the loop could overflow. */
static Value *emit_chunk_size(Builder *builder, Value *given, Share gangs, Value *trips)
{
    Value *one = emit_index(builder, 1);
    int64_t known;
    if (constant_int(given, &known) && known > 0 && known <= INT32_MAX)
        return emit_index(builder, known);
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

/* The numbers of a thread's iterations. */
typedef struct Turns {
    Value *first, *stride, *end;
    Value *start; /* of the gang's stretch, if they lie in one */
} Turns;

/* Inner loops may make some iterations far longer than others, and a stretch of those would leave
 * its gang running alone. Under a nest of parallel loops they seldom do. An inner nest, such as a
 * tile, is a stretch already. */
static bool suits_stretches(const Op *loop, const Kernel *kernel)
{
    bool is_nest = op_operands(loop, SLOT_lower).count > 1;
    FOR_EACH_NESTED_OP (op, loop) {
        bool repeats = op_has(op, TRAIT_LOOP) || (op_is_call(op) && kernel->calls_routines);
        if (repeats && (!is_nest || (op_is(op, OP_ACC_LOOP) && loop_levels(op) &&
                                     op_operands(op, SLOT_lower).count > 1)))
            return false;
    }
    return true;
}

/* A second gang loop, or `num_gangs`, might rely on which gang runs an iteration. */
const Op *find_sole_gang_loop(Context *context, Op *function, const Kernel *kernel)
{
    const Op *found = NULL;
    FOR_EACH_NESTED_OP (op, function) {
        Levels levels = op_is(op, OP_ACC_LOOP) ? loop_levels(op) : call_levels(context, op);
        if (!(levels & ON_ANY_GANG))
            continue;
        if (found || !op_is(op_parent(op), OP_ACC_PARALLEL) ||
            !region_has_one_block(op->block->region))
            return NULL;
        found = op;
    }
    return kernel->gangs[0] == GANGS_ANY ? found : NULL;
}

const Op *find_stretched_loop(Context *context, Op *function, const Kernel *kernel)
{
    const Op *loop = find_sole_gang_loop(context, function, kernel);
    return loop && suits_stretches(loop, kernel) ? loop : NULL;
}

/* A kernel that combines has one wave of gangs, which in turn sweeps a nest's rows best. */
static bool takes_stretches(const Threads *threads, const Op *loop, const Value *trips)
{
    int64_t known;
    return loop == threads->stretched && !(constant_int(trips, &known) && known < MOST_THREADS) &&
           !(threads->kernel->combines && op_operands(loop, SLOT_lower).count > 1);
}

/* Builds the loop over a gang's stretches, and narrows `turns` to one of them. `done` counts the
 * iterations that all gangs have had, and is set to its next value. */
static While enter_stretches(Builder *builder, Turns *turns, Share gangs, Share threads,
                             Value **done)
{
    *done = emit_index(builder, 0);
    While stretches = while_begin(builder, (Values){done, 1});
    while_test(builder, stretches,
               emit_compare(builder, ARITH_CMPI_PREDICATE_ULT, *done, turns->end));
    /* The last stretches are as short as can be, unless that would take a wide division. */
    Value *most = emit_index(builder, MOST_STRETCH_TURNS);
    Value *last = emit_offset(builder, emit_binary(builder, OP_ARITH_SUBI, turns->end, *done), -1);
    Value *divisor = emit_binary(builder, OP_ARITH_MINUI, turns->stride,
                                 emit_index(builder, UINT32_MAX / MOST_STRETCH_TURNS));
    last = emit_binary(builder, OP_ARITH_MINUI, last, emit_index(builder, UINT32_MAX));
    Value *count = emit_offset(builder, emit_narrow_quotient(builder, last, divisor), 1);
    count = emit_binary(builder, OP_ARITH_MINUI, count, most);
    Value *round = emit_binary(builder, OP_ARITH_MULI, turns->stride, most);
    Value *size = emit_binary(builder, OP_ARITH_MULI, count, threads.count);
    Value *start = emit_binary(builder, OP_ARITH_ADDI, *done,
                               emit_binary(builder, OP_ARITH_MULI, gangs.index, size));
    Value *end = emit_binary(builder, OP_ARITH_ADDI, start, size);
    *turns = (Turns){emit_binary(builder, OP_ARITH_ADDI, start, threads.index), threads.count,
                     emit_binary(builder, OP_ARITH_MINUI, end, turns->end), start};
    *done = emit_binary(builder, OP_ARITH_ADDI, *done, round);
    return stretches;
}

/* The same turns of a stretch, counted from its start in 32 bits. */
static Turns emit_short_turns(Builder *builder, Turns turns, Share threads)
{
    Type *i32 = builder->context->types[TYPE_I32];
    Value *end = emit_binary(builder, OP_ARITH_MAXUI, turns.end, turns.start);
    end = emit_binary(builder, OP_ARITH_SUBI, end, turns.start);
    return (Turns){emit_int_cast(builder, threads.index, i32, UNSIGNED),
                   emit_int_cast(builder, turns.stride, i32, UNSIGNED),
                   emit_int_cast(builder, end, i32, UNSIGNED), NULL};
}

/* The iterations of a nest. */
typedef struct Space {
    Values radices; /* the trip counts, but 1 for none */
    Value *trips;
    Type *digit; /* 32 bits if they will do, since a GPU adds 64 in two steps */
} Space;

static Space emit_space(Builder *builder, Arena *scratch, const Op *loop, uint32_t count)
{
    Type **types = builder->context->types;
    Value *one = emit_index(builder, 1);
    Space space = {{NEW_ARRAY(scratch, Value *, count), count}, one, types[TYPE_I32]};
    for (uint32_t i = 0; i < count; i++) {
        Range range = loop_range(loop, i);
        int64_t known;
        Value *trips = emit_trip_count(builder, range);
        space.trips = emit_binary(builder, OP_ARITH_MULI, trips, space.trips);
        space.radices.items[i] = constant_int(trips, &known) && known
                                     ? trips
                                     : emit_binary(builder, OP_ARITH_MAXUI, trips, one);
        if (count == 1 || type_bit_width(range.lower->type) > 32 ||
            type_bit_width(range.upper->type) > 32)
            space.digit = types[TYPE_INDEX];
    }
    return space;
}

static Value *as_digit(Builder *builder, const Space *space, Value *number)
{
    return emit_int_cast(builder, number, space->digit, UNSIGNED);
}

/* The first digit takes all that is left, and means nothing past the last iteration. A narrow
 * number counts threads of one gang. */
static void split_number(Builder *builder, const Space *space, Value *number, bool is_narrow,
                         Value **digits)
{
    for (uint32_t i = space->radices.count; --i;) {
        Value *radix = space->radices.items[i];
        Value *rest = emit_quotient(builder, number, radix, is_narrow);
        digits[i] = emit_binary(builder, OP_ARITH_SUBI, number,
                                emit_binary(builder, OP_ARITH_MULI, rest, radix));
        digits[i] = as_digit(builder, space, digits[i]);
        number = rest;
    }
    digits[0] = as_digit(builder, space, number);
}

/* A sum may overflow, so a digit is compared with the room that the stride leaves it. */
static void add_digits(Builder *builder, const Space *space, Value **digits, Value *const *stride)
{
    Value *carry = NULL;
    for (uint32_t i = space->radices.count; i--;) {
        Value *digit = digits[i];
        digits[i] = emit_binary(builder, OP_ARITH_ADDI, digit, stride[i]);
        if (carry)
            digits[i] =
                emit_binary(builder, OP_ARITH_ADDI, digits[i], as_digit(builder, space, carry));
        if (!i)
            return;
        Value *radix = as_digit(builder, space, space->radices.items[i]);
        Value *room =
            emit_binary(builder, OP_ARITH_SUBI, emit_offset(builder, radix, -1), stride[i]);
        Value *wraps = emit_compare(builder, ARITH_CMPI_PREDICATE_UGT, digit, room);
        if (carry) {
            Value *is_full = emit_compare(builder, ARITH_CMPI_PREDICATE_EQ, digit, room);
            wraps = emit_binary(builder, OP_ARITH_ORI, wraps,
                                emit_binary(builder, OP_ARITH_ANDI, is_full, carry));
        }
        digits[i] = emit_select(builder, wraps,
                                emit_binary(builder, OP_ARITH_SUBI, digits[i], radix), digits[i]);
        carry = wraps;
    }
}

static bool is_small(const Region *body)
{
    int size = 0;
    if (!region_has_one_block(body))
        return false;
    FOR_EACH_OP (op, body->first)
        if (op->region_count || op_is_call(op) || op_in_dialect(op, DIALECT_MATH) ||
            (op_is(op, OP_HLFIR_ASSIGN) && hlfir_is_array(op_operand(op, SLOT_lhs)->type)) ||
            (!op_has(op, TRAIT_PURE) && ++size > MOST_UNROLLED_ACCESSES))
            return false;
    return true;
}

typedef enum Unrolling {
    UNROLL_BY_FOUR,
    UNROLL_IF_CONSTANT, /* LLVM may yet find that its trips are */
    UNROLL_NEVER,       /* nor does ptxas */
} Unrolling;

static Attr *unrolling(Context *context, Unrolling how)
{
    static const char *const texts[] = {
        [UNROLL_BY_FOUR] = "#llvm.loop_annotation<unroll = <count = 4 : i32>>",
        [UNROLL_IF_CONSTANT] = "#llvm.loop_annotation<unroll = <runtimeDisable = true>>",
        [UNROLL_NEVER] = "#llvm.loop_annotation<unroll = <disable = true>>",
    };
    return INTERN(context, .kind = KIND_OPAQUE, .str = str_from(texts[how]));
}

/* A gang's own loop has few threads in flight, and needs several loads of each to fill the bus.
 * There and in a stretch the stride is constant, so that the copies share the work on their
 * addresses. */
static bool is_worth_unrolling(const Threads *threads, const Op *loop, bool is_stretched)
{
    return (is_stretched || !(threads->frame->levels & ON_ANY_GANG)) && threads->kernel &&
           kernel_has_fixed_block(threads->kernel) && op_region(loop, 0)->first->args.count == 1 &&
           is_small(op_region(loop, 0));
}

/* Whether the elements of the loop's assumed-shape arrays lie side by side; NULL if it has none. */
static Value *emit_has_unit_strides(Builder *builder, Arena *scratch, const Op *loop)
{
    Value *all = NULL;
    Map seen = {.arena = scratch};
    FOR_EACH_OP (op, op_region(loop, 0)->first) {
        Value *array = addressed_array(op);
        Variable variable;
        if (!array || !op_is_declare(array->def) || op_contains(loop, array->def) ||
            is_contiguous_array(array) || map_get(&seen, array) || !variable_of(array, &variable) ||
            variable.optional)
            continue;
        map_put(&seen, array, array);
        Value *is_unit = emit_compare(
            builder, ARITH_CMPI_PREDICATE_EQ, op_result(emit_box_dimension(builder, array, 0), 2),
            emit_index(builder, storage_bytes(variable.element, INT32_MAX)));
        all = all ? emit_binary(builder, OP_ARITH_ANDI, all, is_unit) : is_unit;
    }
    return all;
}

static void set_unrolling(Context *context, Op *latch, Unrolling how)
{
    latch->extra = dict_set(context, NULL, STR("loop_annotation"), unrolling(context, how));
}

/* Gives the loop a twin for when the condition is false. In the first, LLVM knows that it holds. */
static void add_twin(Threads *threads, Op *loop, Value *condition)
{
    Builder builder = builder_before(threads->context, loop);
    Op *branch = if_begin(&builder, condition, NO_VALUES);
    Op *twin = build_clone(&builder, loop, &(Map){.arena = threads->scratch});
    block_insert(builder.block, twin, loop);
    if_else(&builder, branch);
    block_insert(builder.block, builder.before, twin);
    if_end(&builder, branch, NO_VALUES);
    map_put(&threads->partitioned, twin, twin);
}

void limit_unrolling(Context *context, Op *kernel)
{
    for (Op *op = kernel; op;) {
        bool is_loop = op_is(op, OP_FIR_DO_LOOP);
        /* LLVM may unroll all of such a nest, and then keep its arrays in registers. */
        if (is_loop && op_has(op->operands[1].value->def, TRAIT_CONSTANT)) {
            op = op_walk_past(op, kernel);
            continue;
        }
        if (is_loop && !op_attr(op, SLOT_loopAnnotation))
            op_set_attr(op, SLOT_loopAnnotation,
                        unrolling(context, is_small(op_region(op, 0)) ? UNROLL_BY_FOUR
                                                                      : UNROLL_IF_CONSTANT));
        op = op_walk_next(op, kernel);
    }
}

/* Whether the loop's trips are unknown, and sure to be fewer than 2^32. A small loop is unrolled,
 * so its counter matters little. */
static bool suits_narrow_counter(const Op *loop)
{
    if (op_operands(loop, SLOT_lower).count != 1 || is_small(op_region(loop, 0)))
        return false;
    Range range = loop_range(loop, 0);
    const Op *store = loop_may_be_plain_do(loop) ? loop_variable_store(loop, 0) : NULL;
    Type *type = block_arg(op_region(loop, 0)->first, 0)->type;
    int64_t first, last;
    return type_bit_width(type) == 32 && range.lower->type == type && range.upper->type == type &&
           range.step->type == type && !loop->result_count &&
           (!store || op_contains(loop, op_operand(store, SLOT_memref)->def)) &&
           constant_int(range.lower, &first) && first > INT32_MIN && first < INT32_MAX &&
           !constant_int(range.upper, &last);
}

/* flang counts a loop's trips in 64 bits, which takes a GPU four instructions in each. */
static bool replace_with_narrow_counter(Lowering *lowering, Op *loop)
{
    Builder builder = builder_before(lowering->context, loop);
    Range range = loop_range(loop, 0);
    Value *trips =
        emit_int_cast(&builder, emit_trip_count(&builder, range), range.lower->type, UNSIGNED);
    Value *state[] = {range.lower, trips};
    While steps = while_begin(&builder, (Values){state, 2});
    while_test(&builder, steps,
               emit_compare(&builder, ARITH_CMPI_PREDICATE_NE, state[1],
                            emit_int(&builder, trips->type, 0)));
    value_replace_uses(block_arg(op_region(loop, 0)->first, 0), state[0]);
    inline_region(&builder, op_region(loop, 0), NO_TYPES, NULL);
    state[0] = emit_exact(&builder, OP_ARITH_ADDI, state[0], range.step);
    state[1] = emit_offset(&builder, state[1], -1);
    Block *latch = builder.block;
    while_end(&builder, steps, (Values){state, 2});
    set_unrolling(lowering->context, latch->last, UNROLL_NEVER);
    return true;
}

bool partition_loop(Lowering *lowering, Op *loop)
{
    Threads *threads = threads_of(lowering);
    if (!loop_check_control(lowering->context, loop))
        return false;
    if (!threads->frame->levels)
        return threads->kernel && suits_narrow_counter(loop)
                   ? replace_with_narrow_counter(lowering, loop)
                   : replace_loop(lowering, loop);

    Region *body = op_region(loop, 0);
    uint32_t count = body->first->args.count;
    Builder builder = builder_before(lowering->context, loop);
    Space space = emit_space(&builder, lowering->scratch, loop, count);
    /* An iteration's number, and then its digits if the loop carries those too. */
    Value **state = NEW_ARRAY(lowering->scratch, Value *, 1 + count), **digits = state + 1;
    Value **stride = NEW_ARRAY(lowering->scratch, Value *, count);
    const Frame *frame = threads->frame;
    Share takers = emit_share(threads, &builder, frame->outer->scope->group, frame->scope->group);
    takers = (Share){widen(&builder, takers.index), widen(&builder, takers.count)};
    Share gangs = emit_gangs(&builder, frame->levels);
    Value *chunk = frame->levels & ON_ANY_GANG ? loop_gang_chunk(loop) : NULL;
    Share all = chunk ? takers : emit_within(&builder, gangs, takers);
    Turns turns = {all.index, all.count, space.trips, NULL};
    While stretches = {0};
    Value *turns_done = NULL;
    if (chunk) {
        chunk = emit_chunk_size(&builder, chunk, gangs, space.trips);
    } else if (takes_stretches(threads, loop, space.trips)) {
        stretches = enter_stretches(&builder, &turns, gangs, takers, &turns_done);
        map_put(&threads->partitioned, stretches.op, stretches.op);
    }
    bool carries_digits = !chunk && count > 1;
    if (carries_digits) {
        bool has_gangs = frame->levels & ON_ANY_GANG;
        split_number(&builder, &space, turns.first, !has_gangs, digits);
        split_number(&builder, &space, turns.stride, !has_gangs || stretches.op, stride);
        if (stretches.op)
            turns = emit_short_turns(&builder, turns, takers);
    }

    state[0] = turns.first;
    Values carried = {state, carries_digits ? 1 + count : 1};
    While trips = while_begin(&builder, carried);
    map_put(&threads->partitioned, trips.op, trips.op);
    Value *number = chunk ? emit_chunked(&builder, state[0], chunk, gangs) : state[0];
    while_test(&builder, trips,
               emit_compare(&builder, ARITH_CMPI_PREDICATE_ULT, number, turns.end));
    if (!carries_digits)
        split_number(&builder, &space, number, false, digits);
    bool unrolls = is_worth_unrolling(threads, loop, stretches.op);
    Builder outside = builder_before(lowering->context, trips.op);
    Value *has_unit_strides =
        unrolls ? emit_has_unit_strides(&outside, lowering->scratch, loop) : NULL;
    for (uint32_t i = 0; i < count; i++)
        set_induction_variable(&outside, &builder, threads->scratch, loop, i, digits[i]);
    inline_region(&builder, body, NO_TYPES, NULL);
    state[0] = emit_exact(&builder, OP_ARITH_ADDI, state[0], turns.stride);
    if (carries_digits)
        add_digits(&builder, &space, digits, stride);
    Block *latch = builder.block;
    while_end(&builder, trips, carried);
    if (stretches.op)
        while_end(&builder, stretches, (Values){&turns_done, 1});
    if (has_unit_strides) {
        set_unrolling(lowering->context, latch->last, UNROLL_NEVER);
        add_twin(threads, trips.op, has_unit_strides);
    }
    if (unrolls)
        set_unrolling(lowering->context, latch->last, UNROLL_BY_FOUR);
    return true;
}
