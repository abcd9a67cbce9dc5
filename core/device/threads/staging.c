/* Stages arrays in shared memory. Before a vector loop, the gang copies a window of an array to
 * storage of its own, and the loop reads that. It is done for the arrays of `cache` directives, and
 * for any that a tile reads across its rows, whose loads would not be coalesced.
 *
 * The window comes from the loop's subscripts and not from the directive's bounds, so a wrong
 * directive gives no wrong result. A loop whose window has no bound is tiled first. What is built
 * is OpenACC, to which the rest of the pass gives barriers and shared memory. */
#include <stdlib.h>

#include "core/device/schedule/build.h"
#include "core/device/threads/memory.h"
#include "core/device/threads/steady.h"
#include "core/device/threads/windows.h"
#include "core/dialect/acc/clauses.h"
#include "core/pass/emit/fir.h"
#include "core/pass/emit/pointer.h"
#include "core/pass/emit/region.h"
#include "core/pass/emit/scalar.h"
#include "core/pass/emit/section.h"
#include "core/pass/loop_tiling.h"
#include "core/pass/query/sizes.h"

enum {
    MOST_DIRECTIVES = 64, /* that apply to one loop */
    MOST_VARIABLES = 8,   /* of a loop */
    LEAST_REUSE = 2,      /* of each element, to pay for the copy */
    LEAST_ROWS = 8,       /* of a tile that is worth turning */
    TILE_ROW = 32,
    TILE_ITERATIONS = 512,
    SLACK = 1024, /* of shared memory, for scalars */
};

/* Of a `cache` directive. The last that any loop comes to is reported. */
typedef enum Outcome {
    NO_LOOP,
    NO_WINDOW,
    WRITTEN,
    NO_BOUND,
    NO_REUSE,
    NO_ROOM,
    PRIVATE,
    STAGED,
} Outcome;

static const char *const reasons[] = {
    [NO_LOOP] = "no vector loop of a whole gang in a construct reads it",
    [NO_WINDOW] = "its reads are conditional, or not elements at fixed distances",
    [WRITTEN] = "the loop may write it",
    [NO_BOUND] = "the loop cannot be tiled",
    [NO_REUSE] = "the gang reads its elements less than twice",
    [NO_ROOM] = "shared memory has no room for it",
};

typedef struct CacheDirective {
    Op *op;
    const Op *holder;
    Place place;
    Outcome outcome;
    int64_t bytes;
} CacheDirective;

typedef VEC(CacheDirective *) CacheDirectives;

typedef struct Stager {
    Pass *pass;
    Analysis *analysis;
    Op *function;
    Map held; /* a loop or construct, to the CacheDirectives in it and in no inner parallel one */
    int64_t room; /* in shared memory */
} Stager;

typedef struct Stage {
    const Window *window;
    int64_t extents[MAX_RANK];
    int64_t pitch, count; /* of elements: in the first dimension, and in all */
    int64_t bytes;
    bool is_turned;
    Outcome outcome;
} Stage;

typedef VEC(Stage) Stages;

/* Planning */

static uint32_t variable_count(const Op *loop)
{
    return op_operands(loop, SLOT_lower).count;
}

static Type *element_of(const Window *window)
{
    return window->elements.items[0]->results[0].type->type;
}

static bool is_named(const CacheDirective *directive, const Place *place)
{
    return directive->place.root == place->root && places_may_overlap(&directive->place, place);
}

static bool is_private(const Place *place)
{
    return (place->origin == ORIGIN_COPY || place->origin == ORIGIN_LOCAL) &&
           !place_has_part(place, PART_POINTED);
}

/* Whether neighbouring lanes read different columns, and another variable runs along those. */
static bool is_turned(LoopView *view, const Window *window, const int64_t *trips)
{
    uint32_t last = variable_count(view->loop) - 1;
    bool runs_along = false, runs_across = false;
    for (uint32_t i = 0; i < last; i++)
        runs_along |= llabs(window_slope(view, window, 0, i)) == 1 && trips[i] >= LEAST_ROWS;
    for (uint32_t i = 1; i < window->rank; i++)
        runs_across |= window_slope(view, window, i, last) != 0;
    return runs_along && runs_across && trips[last] >= LEAST_ROWS &&
           !window_slope(view, window, 0, last);
}

/* `trips` are the most that a gang makes of each variable, or 0 for any number. */
static Stage plan_stage(LoopView *view, const Window *window, const int64_t *trips, int64_t room)
{
    Stage stage = {window, .count = 1, .is_turned = is_turned(view, window, trips)};
    int64_t reads = window->reads;
    for (uint32_t i = 0; i < window->rank; i++) {
        stage.extents[i] = window->most[i] - window->least[i] + 1;
        for (uint32_t k = 0; k < variable_count(view->loop); k++) {
            int64_t slope = llabs(window_slope(view, window, i, k));
            if (slope && !trips[k])
                return (Stage){window, .outcome = NO_BOUND};
            stage.extents[i] += slope * (trips[k] - 1);
        }
        /* With an odd pitch, the elements of a row lie in different banks. */
        stage.pitch = stage.extents[0] | stage.is_turned;
        stage.count *= i ? stage.extents[i] : stage.pitch;
        stage.bytes = stage.count * storage_bytes(element_of(window), INT16_MAX);
        if (stage.bytes > room)
            return (Stage){window, .outcome = NO_ROOM};
    }
    for (uint32_t k = 0; k < variable_count(view->loop) && reads < INT32_MAX; k++)
        reads *= trips[k] ? trips[k] : TILE_ITERATIONS;
    stage.outcome = stage.is_turned || reads >= LEAST_REUSE * stage.count ? STAGED : NO_REUSE;
    return stage;
}

static void note(CacheDirective *directive, Outcome outcome)
{
    directive->outcome = outcome > directive->outcome ? outcome : directive->outcome;
}

static Stages plan_stages(const Stager *stager, LoopView *view, const Windows *windows,
                          const CacheDirectives *directives, const int64_t *trips)
{
    Stages stages = {0};
    int64_t room = stager->room;
    VEC_FOR_EACH (window, windows) {
        if (is_private(&window->place))
            continue;
        Stage stage = plan_stage(view, window, trips, room);
        bool is_wanted = stage.is_turned;
        VEC_FOR_EACH (directive, directives) {
            if (!is_named(*directive, &window->place))
                continue;
            is_wanted = true;
            if (stage.outcome != STAGED)
                note(*directive, stage.outcome);
        }
        if (!is_wanted || stage.outcome != STAGED)
            continue;
        room -= stage.bytes;
        VEC_PUSH(stager->pass->scratch, &stages, stage);
    }
    return stages;
}

/* Building */

static Value *emit_term(Builder *builder, Value *sum, Value *value, int64_t times)
{
    value = emit_exact(builder, OP_ARITH_MULI, emit_to_index(builder, value),
                       emit_index(builder, times));
    return emit_exact(builder, OP_ARITH_ADDI, sum, value);
}

/* The least subscript of the window over all of the loop's iterations, or the greatest. */
static Value *emit_edge(LoopView *view, Builder *builder, const Window *window, uint32_t dimension,
                        bool is_greatest, Map *copies)
{
    const Linear *origin = &window->origin[dimension];
    Value *sum = emit_offset(builder, emit_index(builder, origin->constant),
                             (is_greatest ? window->most : window->least)[dimension]);
    for (uint32_t i = 0; i < origin->count; i++) {
        Term term = origin->terms[i];
        Value *value;
        if (term.symbol->varies) {
            Range range = loop_range(view->loop, term.symbol->dimension);
            value = is_greatest == (term.coefficient > 0) ? range.upper : range.lower;
        } else {
            value = emit_steady(view, builder, term.symbol->value, copies);
        }
        if (term.factor)
            value = emit_exact(
                builder, OP_ARITH_MULI, emit_to_index(builder, value),
                emit_to_index(builder, emit_steady(view, builder, term.factor->value, copies)));
        sum = emit_term(builder, sum, value, term.coefficient);
    }
    return sum;
}

/* `offsets` count from the window's first element. */
static Value *emit_staged_address(Builder *builder, const Stage *stage, Value *storage,
                                  Value *const *offsets)
{
    Value *place = emit_index(builder, 0);
    int64_t stride = 1;
    for (uint32_t i = 0; i < stage->window->rank; i++) {
        place = emit_term(builder, place, offsets[i], stride);
        stride *= i ? stage->extents[i] : stage->pitch;
    }
    ClauseSection row = {.element = element_of(stage->window), .rank = 1};
    return emit_element_address(builder, &row, storage, &place);
}

/* Where the window is smaller than the stage, its last elements fill the rest. With constant trips
 * and no branch, a lane has several loads in flight. */
static void emit_fill(LoopView *view, Builder builder, const Stage *stage, Value *storage,
                      Value **firsts)
{
    Context *context = builder.context;
    const Window *window = stage->window;
    Op *model = window->elements.items[0];
    Map copies = {.arena = view->analysis->arena};
    Value *lasts[MAX_RANK], *offsets[MAX_RANK], *subscripts[MAX_RANK];
    for (uint32_t i = 0; i < window->rank; i++) {
        firsts[i] = emit_edge(view, &builder, window, i, false, &copies);
        lasts[i] = emit_edge(view, &builder, window, i, true, &copies);
    }
    FOR_EACH_OPERAND (use, op_all_operands(model))
        if (use_slot(use) != SLOT_indices)
            emit_steady(view, &builder, use->value, &copies);

    Op *loop = build_empty_loop(&builder, SLOT_independent);
    loop_set_levels(context, loop, ON_VECTOR);
    Builder outside = builder_before(context, loop);
    builder = builder_before(context, op_region(loop, 0)->first->last);
    Type *counter = context->types[TYPE_I32];
    int64_t count = stage->count / stage->pitch * stage->extents[0];
    Range range = {emit_int(&outside, counter, 0), emit_int(&outside, counter, count - 1),
                   emit_int(&outside, counter, 1), true};
    Value *number = loop_add_dimension(context, loop, range, counter);
    for (uint32_t i = 0; i < window->rank; i++) {
        Value *extent = emit_int(&builder, counter, stage->extents[i]);
        offsets[i] =
            i + 1 < window->rank ? emit_binary(&builder, OP_ARITH_REMUI, number, extent) : number;
        number = emit_binary(&builder, OP_ARITH_DIVUI, number, extent);
        subscripts[i] = emit_binary(&builder, OP_ARITH_MINSI,
                                    emit_term(&builder, firsts[i], offsets[i], 1), lasts[i]);
    }
    Op *element = build_clone(&builder, model, &copies);
    op_set_operands(context, element, SLOT_indices, (Values){subscripts, window->rank});
    Value *value = emit_load(&builder, op_result(element, 0), element_of(window));
    emit_store(&builder, value, emit_staged_address(&builder, stage, storage, offsets));
}

static void emit_stage(LoopView *view, const Stage *stage)
{
    Context *context = view->analysis->context;
    const Window *window = stage->window;
    Builder builder = builder_before(context, view->loop);
    Value *storage = emit_stack_slot(
        &builder, INTERN(context, .kind = KIND_FIR_ARRAY, .type = element_of(window),
                         .ints = (int64_t[]){stage->count}, .int_count = 1));
    Value *firsts[MAX_RANK], *offsets[MAX_RANK];
    for (uint32_t i = 0; i < window->rank; i++)
        firsts[i] = emit_index(&builder, 0);
    Values results = {firsts, window->rank};
    Guard guard = guard_begin(&builder, emit_has_trips(&builder, view->loop), results);
    emit_fill(view, builder, stage, storage, firsts);
    guard_end(&builder, guard, results);

    VEC_FOR_EACH (element, &window->elements) {
        builder = builder_before(context, *element);
        Uses indices = op_operands(*element, SLOT_indices);
        for (uint32_t i = 0; i < window->rank; i++)
            offsets[i] = emit_exact(&builder, OP_ARITH_SUBI,
                                    emit_to_index(&builder, indices.items[i].value), firsts[i]);
        value_replace_uses(op_result(*element, 0),
                           emit_staged_address(&builder, stage, storage, offsets));
    }
}

/* Loops */

static void choose_tile(const Op *loop, const int64_t *trips, int64_t *sizes)
{
    int64_t left = TILE_ITERATIONS;
    for (uint32_t i = variable_count(loop); i--;) {
        int64_t size = !i ? left : i + 1 == variable_count(loop) ? TILE_ROW : 4;
        size = size < left ? size : left;
        sizes[i] = trips[i] && trips[i] < size ? trips[i] : size;
        left /= sizes[i];
    }
}

static void tile(Pass *pass, Op *loop, const int64_t *sizes)
{
    Context *context = pass->context;
    Builder builder = builder_before(context, loop);
    Value *values[MOST_VARIABLES];
    uint32_t count = variable_count(loop);
    for (uint32_t i = 0; i < count; i++)
        values[count - 1 - i] = emit_index(&builder, sizes[i]);
    op_set_operands(context, loop, SLOT_tile_values, (Values){values, count});
    op_set_attr(loop, SLOT_tileOperandsDeviceType, default_device_only(context));
    op_set_attr(loop, SLOT_tileOperandsSegments,
                attr_dense_array(context, context->types[TYPE_I32], (int64_t[]){count}, 1));
    Levels levels = loop_levels(loop);
    loop_tile(pass, loop, DEFAULT_TILE_SIZE);
    loop_set_levels(context, op_parent(loop), levels & ON_ANY_GANG);
    loop_set_levels(context, loop, levels & ~ON_ANY_GANG);
}

static void stage_loop(Stager *stager, Op *loop, const CacheDirectives *directives, bool may_tile)
{
    LoopView view = loop_view_of(stager->analysis, loop);
    Windows windows = find_windows(&view);
    VEC_FOR_EACH (directive, directives)
        note(*directive,
             effects_may_write(&view.effects, &(*directive)->place) ? WRITTEN : NO_WINDOW);
    int64_t trips[MOST_VARIABLES], sizes[MOST_VARIABLES];
    for (uint32_t i = 0; i < variable_count(loop); i++)
        trips[i] = most_trips(&view, i);
    choose_tile(loop, trips, sizes);
    if (loop_levels(loop) & ON_ANY_GANG)
        memset(trips, 0, sizeof trips);
    Stages stages = plan_stages(stager, &view, &windows, directives, trips);
    if (may_tile && plan_stages(stager, &view, &windows, directives, sizes).count > stages.count) {
        tile(stager->pass, loop, sizes);
        stage_loop(stager, loop, directives, false);
        return;
    }
    VEC_FOR_EACH (stage, &stages) {
        const Place *place = &stage->window->place;
        bool is_directed = false;
        VEC_FOR_EACH (directive, directives) {
            if (!is_named(*directive, place))
                continue;
            is_directed = true;
            (*directive)->outcome = STAGED;
            (*directive)->bytes += stage->bytes;
        }
        if (!is_directed)
            report_at_op(stager->pass->context, SEVERITY_REMARK, loop,
                         "%s is read across its rows, so it is staged in shared memory",
                         place_name(stager->pass->context, stager->pass->scratch, place));
        stager->room -= stage->bytes;
        emit_stage(&view, stage);
    }
}

/* Where a tile's lanes would store across rows, they run along them instead. */
static void coalesce_stores(Stager *stager, Op *loop)
{
    LoopView view = loop_view_of(stager->analysis, loop);
    uint32_t count = variable_count(loop), chosen = count;
    VEC_FOR_EACH (access, &view.effects.accesses) {
        const Op *element = access->writes && access->address ? access->address->def : NULL;
        Uses indices = element ? op_operands(element, SLOT_indices) : (Uses){0};
        if (!op_is(element, OP_HLFIR_DESIGNATE) || !indices.count || is_private(&access->place))
            continue;
        Linear first = linear_of(&view, indices.items[0].value);
        for (uint32_t i = 0; i < count; i++) {
            Value *variable = block_arg(op_region(loop, 0)->first, i);
            if (!linear_extract(&first, symbol_of(&view, variable)).constant)
                continue;
            if (chosen != count && chosen != i)
                return;
            chosen = i;
        }
    }
    if (chosen + 1 < count && most_trips(&view, chosen) >= LEAST_ROWS &&
        most_trips(&view, count - 1) >= LEAST_ROWS)
        loop_move_dimension_last(stager->pass->context, loop, chosen);
}

/* `directives` are those of the loops around `parent`. */
static void stage_inside(Stager *stager, Op *parent, CacheDirectives *directives, const Op *sole)
{
    uint32_t outer = directives->count;
    const CacheDirectives *own = map_get(&stager->held, parent);
    for (uint32_t i = 0; own && i < own->count && directives->count < MOST_DIRECTIVES; i++)
        VEC_PUSH(stager->pass->scratch, directives, own->items[i]);
    Levels levels = op_is(parent, OP_ACC_LOOP) ? loop_levels(parent) : 0;
    uint32_t count = variable_count(parent);
    bool is_tile = !(levels & ON_ANY_GANG) && count > 1;
    if (levels & ON_VECTOR && count && count <= MOST_VARIABLES && (directives->count || is_tile)) {
        if (is_tile)
            coalesce_stores(stager, parent);
        bool may_tile = !(levels & ON_ANY_GANG) || (parent == sole && !loop_gang_chunk(parent));
        stage_loop(stager, parent, directives, may_tile && directives->count);
    } else if (!(levels & (ON_WORKER | ON_VECTOR))) {
        FOR_EACH_REGION (region, parent)
            FOR_EACH_BLOCK (block, region)
                FOR_EACH_OP (op, block)
                    if (op->region_count)
                        stage_inside(stager, op, directives, sole);
    }
    directives->count = outer;
}

/* The gang's private arrays come first. */
static int64_t room_for_stages(Context *context, Op *function)
{
    int64_t room = shared_room_of_kernel(context, function) - SLACK;
    for (Op *op = function; op;) {
        if (is_vector_loop(op)) {
            op = op_walk_past(op, function);
            continue;
        }
        int64_t copies =
            op_is(op, OP_ACC_LOOP) && loop_levels(op) & ON_WORKER ? MOST_WITH_BOTH_LEVELS : 1;
        FOR_EACH_OPERAND (use, op_all_operands(op)) {
            Variable variable;
            if (!op_is_acc(op) || !acc_is_private_entry(use->value->def) ||
                !variable_of(use->value, &variable))
                continue;
            int64_t bytes = storage_bytes(variable.stored, MOST_STACK_BYTES);
            room -= bytes <= MOST_STACK_BYTES ? copies * bytes : 0;
        }
        op = op_walk_next(op, function);
    }
    return room;
}

static CacheDirectives take_directives(Stager *stager)
{
    Arena *scratch = stager->pass->scratch;
    CacheDirectives all = {0};
    FOR_EACH_NESTED_OP (op, stager->function) {
        if (!op_is(op, OP_ACC_CACHE))
            continue;
        CacheDirective *directive = NEW(scratch, CacheDirective);
        *directive = (CacheDirective){
            op, op_parent(op), .place = data_place(stager->pass->context, acc_entry_var(op))};
        directive->outcome = is_private(&directive->place) ? PRIVATE : NO_LOOP;
        for (const Op *around = op; around != stager->function; around = op_parent(around))
            directive->holder = is_vector_loop(around) ? around : directive->holder;
        void **held = map_slot(&stager->held, directive->holder);
        *held = *held ? *held : NEW(scratch, CacheDirectives);
        VEC_PUSH(scratch, (CacheDirectives *)*held, directive);
        VEC_PUSH(scratch, &all, directive);
    }
    return all;
}

static void report(Pass *pass, const CacheDirective *directive)
{
    const char *name = place_name(pass->context, pass->scratch, &directive->place);
    if (directive->outcome == STAGED)
        report_at_op(pass->context, SEVERITY_REMARK, directive->op,
                     "cache: %s is staged in %lld bytes of shared memory", name,
                     (long long)directive->bytes);
    else if (directive->outcome == PRIVATE)
        report_at_op(pass->context, SEVERITY_REMARK, directive->op,
                     "cache: %s is private, so it is in registers or shared memory if it fits",
                     name);
    else
        report_at_op(pass->context, SEVERITY_REMARK, directive->op,
                     "cache: %s is left to the GPU's own cache, because %s", name,
                     reasons[directive->outcome]);
}

bool stage_arrays(Pass *pass, Analysis *analysis, Op *function)
{
    Stager stager = {pass, analysis, function, .held = {.arena = pass->scratch}};
    CacheDirectives all = take_directives(&stager);
    Map chosen = {.arena = pass->scratch};
    VEC_FOR_EACH (directive, &all)
        map_put(&chosen, (*directive)->op, *directive);
    /* That gives the array one name throughout the loop. */
    if (all.count && !acc_fall_back_chosen(pass, function, &chosen))
        return false;
    if (is_kernel(function) && kernel_read(function).levels & ON_VECTOR) {
        Kernel kernel = kernel_read(function);
        stager.room = room_for_stages(pass->context, function);
        stage_inside(&stager, function, &(CacheDirectives){0},
                     find_sole_gang_loop(pass->context, function, &kernel));
    }
    VEC_FOR_EACH (directive, &all)
        report(pass, *directive);
    return true;
}
