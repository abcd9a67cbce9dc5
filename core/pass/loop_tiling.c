/* Splits a loop with a `tile` clause into a loop over tiles and, inside it, a loop over the
 * elements of one. Each has an induction variable for every tiled dimension.
 *
 * The tile loop counts the original's trips, so no step is multiplied and no bound is passed: it
 * does not matter which way the loop runs, or how near it comes to the end of its type. The
 * original op, with its body as it is, becomes the element loop. */
#include "core/pass/loop_tiling.h"

#include "core/dialect/acc/acc.h"
#include "core/dialect/acc/clauses.h"
#include "core/pass/emit/loop_control.h"
#include "core/pass/emit/recast.h"
#include "core/pass/emit/region.h"
#include "core/pass/emit/scalar.h"
#include "core/pass/passes.h"

enum {
    OPTION_DEFAULT_SIZE
};

/* Keeps a tile loop's step far from overflow. */
static const int64_t largest_size = INT32_MAX;

typedef struct Tiling {
    Pass *pass;
    int64_t default_size;
    Op *tiles, *elements;
    Builder outside, between;
} Tiling;

/* An index. `*` is -1, and any other size below one is taken for it. */
static Value *emit_size(Tiling *tiling, Value *given)
{
    Builder *builder = &tiling->outside;
    int64_t standard = tiling->default_size, known;
    standard = standard ? standard : 1;
    if (constant_int(given, &known))
        return emit_index(builder, known < 1              ? standard
                                   : known < largest_size ? known
                                                          : largest_size);
    Value *size = emit_to_index(builder, given);
    Value *chosen = emit_compare(builder, ARITH_CMPI_PREDICATE_SGT, size, emit_index(builder, 0));
    size = emit_binary(builder, OP_ARITH_MINSI, size, emit_index(builder, largest_size));
    return emit_select(builder, chosen, size, emit_index(builder, standard));
}

/* The value of the range's variable after so many trips. */
static Value *emit_value_at(Builder *builder, Range range, Value *trips)
{
    Value *count = emit_int_cast(builder, trips, range.step->type, UNSIGNED);
    return emit_binary(builder, OP_ARITH_ADDI,
                       emit_binary(builder, OP_ARITH_MULI, count, range.step), range.lower);
}

static void set_range(Op *loop, uint32_t dimension, Range range)
{
    use_set(&op_operands(loop, SLOT_lower).items[dimension], range.lower);
    use_set(&op_operands(loop, SLOT_upper).items[dimension], range.upper);
    use_set(&op_operands(loop, SLOT_steps).items[dimension], range.step);
}

static void split_dimension(Tiling *tiling, uint32_t dimension, Value *given_size)
{
    Builder *outside = &tiling->outside, *between = &tiling->between;
    Range range = emit_common_type(outside, loop_range(tiling->elements, dimension));
    Value *size = emit_size(tiling, given_size), *trips = emit_trip_count(outside, range);
    set_range(tiling->tiles, dimension, (Range){emit_index(outside, 0), trips, size, false});

    Value *first = block_add_arg(between->context, between->block, size->type, tiling->tiles);
    Value *end = emit_binary(between, OP_ARITH_MINUI,
                             emit_binary(between, OP_ARITH_ADDI, first, size), trips);
    Value *lower = emit_value_at(between, range, first);
    Value *upper = emit_value_at(between, range, emit_offset(between, end, -1));
    set_range(tiling->elements, dimension, (Range){lower, upper, range.step, true});
}

/* The last size is the outermost loop's. Dimensions that have none stay whole, and innermost. */
static void split_control(Tiling *tiling, Values sizes)
{
    static const SlotName control[] = {SLOT_lower, SLOT_upper, SLOT_steps};
    Context *context = tiling->pass->context;
    Arena *scratch = tiling->pass->scratch;
    uint32_t all = op_operands(tiling->elements, SLOT_lower).count;
    uint32_t tiled = sizes.count < all ? sizes.count : all;
    for (size_t i = 0; i < COUNT_OF(control); i++)
        op_set_operands(
            context, tiling->tiles, control[i],
            values_of(scratch, (Uses){op_operands(tiling->elements, control[i]).items, tiled}));

    int64_t *inclusive = NEW_ARRAY(scratch, int64_t, all);
    for (uint32_t i = 0; i < all; i++) {
        inclusive[i] = i < tiled || loop_range(tiling->elements, i).inclusive;
        if (i < tiled)
            split_dimension(tiling, i, sizes.items[sizes.count - 1 - i]);
    }
    op_set_attr(tiling->tiles, SLOT_inclusiveUpperbound, NULL);
    op_set_attr(tiling->elements, SLOT_inclusiveUpperbound,
                attr_dense_array(context, context->types[TYPE_I1], inclusive, all));
    loop_mark_collapsed(context, tiling->tiles);
    loop_mark_collapsed(context, tiling->elements);
}

static unsigned devices_with(const Op *loop, SlotName values)
{
    return clause_devices(loop, device_clause_of(values));
}

/* Gangs share tiles and lanes share elements. Workers share elements if lanes do not. */
static void split_levels(const Tiling *tiling)
{
    Context *context = tiling->pass->context;
    bool has_lanes = devices_with(tiling->elements, SLOT_vector_values);
    loop_remove_clause(context, tiling->elements, SLOT_gang_values);
    loop_remove_clause(context, has_lanes ? tiling->elements : tiling->tiles, SLOT_worker_values);
    loop_remove_clause(context, tiling->tiles, SLOT_vector_values);
}

/* Gives the element loop reductions of its own, whose results the tile loop reduces in turn. Each
 * names what the body calls the variable: the original, or the result of the tile loop's clause. */
static void nest_reductions(Tiling *tiling)
{
    Map copies = {.arena = tiling->pass->scratch}, used = copies;
    Uses reductions = op_operands(tiling->elements, SLOT_reductions);
    if (!reductions.count)
        return;
    FOR_EACH_OPERAND (use, reductions)
        build_clone(&tiling->between, use->value->def, &copies);
    FOR_EACH_NESTED_OP (op, tiling->elements) {
        FOR_EACH_OPERAND (use, op_all_operands(op)) {
            map_put(&used, use->value, op);
            use_set(use, value_copy(&copies, use->value));
        }
    }
    FOR_EACH_OPERAND (use, reductions) {
        Value *outer = use->value, *inner = value_copy(&copies, outer);
        Value *variable = acc_entry_var(outer->def);
        bool names_original = map_get(&used, variable) || variable->type != outer->type;
        use_set(&inner->def->operands[0], names_original ? variable : outer);
        use_set(use, inner);
    }
}

/* One thread runs a sequential loop, and its copies last through all tiles. */
static void split_variables(Tiling *tiling)
{
    Context *context = tiling->pass->context;
    const Op *loop = tiling->elements;
    bool shares_elements = op_attr(loop, SLOT_independent) || op_attr(loop, SLOT_auto_) ||
                           devices_with(loop, SLOT_worker_values) ||
                           devices_with(loop, SLOT_vector_values);
    Op *without = shares_elements ? tiling->tiles : tiling->elements;
    op_set_operands(context, without, SLOT_privates, NO_VALUES);
    op_set_operands(context, without, SLOT_firstprivates, NO_VALUES);
    op_set_operands(context, tiling->tiles, SLOT_cached, NO_VALUES);
    if (shares_elements)
        nest_reductions(tiling);
    else
        op_set_operands(context, tiling->elements, SLOT_reductions, NO_VALUES);
}

static void tile(Pass *pass, Op *loop, int64_t default_size)
{
    Context *context = pass->context;
    Values sizes = values_of(pass->scratch, op_operands(loop, SLOT_tile_values));
    loop_drop_repeated_dimensions(context, pass->scratch, loop);
    loop_remove_clause(context, loop, SLOT_tile_values);

    Builder builder = builder_before(context, loop);
    Op *tiles = build_like(&builder, OP_ACC_LOOP, loop, NO_TYPES);
    builder = builder_at_end(context, build_block(&builder, op_region(tiles, 0), NO_TYPES), loop);
    block_insert(builder.block, NULL, loop);
    build_op(&builder, OP_ACC_YIELD, NO_VALUES, NO_TYPES);
    op_set_attr(loop, SLOT_combined, NULL);

    Tiling tiling = {pass,
                     default_size,
                     tiles,
                     loop,
                     builder_before(context, tiles),
                     builder_before(context, loop)};
    split_control(&tiling, sizes);
    split_levels(&tiling);
    split_variables(&tiling);
    for (uint32_t i = 0; i < sizes.count; i++)
        erase_if_dead(pass->scratch, sizes.items[i]);
}

/* A loop means the same untiled, so one that cannot be tiled is no error. */
static const char *obstacle(const Op *loop)
{
    if (!op_operands(loop, SLOT_lower).count)
        return "it has no induction variable";
    if (devices_with(loop, SLOT_tile_values) != 1U << ACC_DEVICE_TYPE_NONE)
        return "its sizes depend on the device type; run acc-resolve-device-type first";
    FOR_EACH_OPERAND (use, op_operands(loop, SLOT_tile_values))
        if (!has_no_sign(use->value->type))
            return "a size is neither an index nor a signless integer";
    return NULL;
}

bool loop_tile(Pass *pass, Op *loop, int64_t default_size)
{
    const char *reason = obstacle(loop);
    if (reason)
        report_at_op(pass->context, SEVERITY_WARNING, loop, "the loop is not tiled: %s", reason);
    else if (loop_check_control(pass->context, loop))
        tile(pass, loop, default_size);
    else
        return false;
    return true;
}

static bool run(Pass *pass, Op *function)
{
    bool succeeded = true;
    FOR_EACH_NESTED_OP (op, function)
        if (op_is(op, OP_ACC_LOOP) && op_operands(op, SLOT_tile_values).count)
            succeeded &= loop_tile(pass, op, pass->options[OPTION_DEFAULT_SIZE]);
    return succeeded;
}

const PassInfo acc_loop_tiling = {
    .name = "acc-loop-tiling",
    .summary = "Split loops with a tile clause into tile loops and element loops",
    .scope = PASS_ON_FUNCTION,
    .run = run,
    .options = {{"default-tile-size", "The size that `*` stands for", NULL, DEFAULT_TILE_SIZE}},
};
