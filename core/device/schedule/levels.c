/* Gives each parallel loop its levels, from the outermost inward. A loop keeps those that it names.
 * Gangs go to the outermost loop that may have them, and lanes to the one that moves through memory
 * an element at a time, so that a warp's accesses are coalesced. */
#include "core/device/kernel.h"
#include "core/device/schedule/build.h"
#include "core/device/schedule/host_values.h"
#include "core/device/schedule/scalars.h"
#include "core/dialect/acc/acc.h"
#include "core/pass/emit/scalar.h"

typedef struct Leveler {
    Scheduler *scheduler;
    Op *root;
    GangUse gangs;
    bool has_gangs;      /* a loop has been given them */
    bool needs_one_gang; /* or each would do work that they were to share */
    HostView host;
} Leveler;

/* What lies inside a loop. */
typedef struct Contents {
    Levels called, named;
    bool shares_work, wants_lanes, lanes_by_directive;
    uint64_t weight; /* the greatest of the loops that want lanes */
} Contents;

static uint32_t heaviest_dimension(const LoopNote *note)
{
    uint32_t best = 0;
    for (uint32_t i = 1; i < note->dimensions.count; i++)
        if (note->dimensions.items[i].weight >= note->dimensions.items[best].weight)
            best = i;
    return best;
}

static uint64_t weight_of(const LoopNote *note)
{
    return note->dimensions.items[heaviest_dimension(note)].weight;
}

static bool follows_directives(const Leveler *leveler)
{
    return leveler->gangs < GANGS_FOR_NEST;
}

static Contents contents_of(const Leveler *leveler, Op *loop)
{
    Contents contents = {0};
    FOR_EACH_NESTED_OP (op, loop) {
        contents.called |= called_levels(leveler->scheduler, op);
        if (!loop_is_parallel(op))
            continue;
        const LoopNote *note = loop_note(leveler->scheduler, op);
        contents.named |=
            loop_levels(op) & (follows_directives(leveler) ? ON_ANY_LEVEL : ~ON_ANY_GANG);
        contents.shares_work |= note->shares_work;
        if (note->reuses_private_memory || note->trips < FEW_TRIPS)
            continue;
        contents.wants_lanes = true;
        contents.lanes_by_directive |= note->shares_work;
        contents.weight = weight_of(note) > contents.weight ? weight_of(note) : contents.weight;
    }
    return contents;
}

/* For a loop that does not name `gang`. */
static bool may_take_gangs(const Leveler *leveler, const LoopNote *note, Levels named)
{
    if (!follows_directives(leveler))
        return true;
    /* Each gang has its own copy of a private variable, and would get only a part of the result. */
    if (note->leaves_private_scalar ||
        (note->writes_private_array && (named || !note->writes_shared)))
        return false;
    bool is_sized = op_operands(leveler->root, SLOT_num_gangs).count;
    if (!note->shares_work)
        return leveler->gangs == GANGS_FOR_SOLE_LOOP && !note->writes_private_array &&
               (!is_sized || note->stores_shared);
    return !named || is_sized || leveler->gangs != GANGS_AS_WRITTEN;
}

/* For a loop that names neither `worker` nor `vector`. */
static bool may_take_lanes(const Leveler *leveler, const Op *loop, const LoopNote *note,
                           Levels named)
{
    if (!named)
        return !note->reuses_private_memory;
    return !note->writes_private_array && !note->carries_private_scalar &&
           leveler->gangs != GANGS_AS_WRITTEN && !loop_gang_chunk(loop);
}

static bool deserves_lanes(const LoopNote *note, const Contents *contents)
{
    if (note->counts_tiles || !contents->wants_lanes)
        return !note->counts_tiles;
    return weight_of(note) > contents->weight ||
           (weight_of(note) == contents->weight && !contents->lanes_by_directive);
}

static Levels choose_levels(const Leveler *leveler, Op *loop, LoopNote *note, Levels open)
{
    Contents contents = contents_of(leveler, loop);
    Levels room = open & levels_around(contents.called | contents.named);
    Levels named = loop_levels(loop);
    if (!follows_directives(leveler) && named & ON_ANY_GANG)
        named = (named & ~ON_ANY_GANG) | ON_GANG;
    Levels levels = named &= open & levels_around(contents.called);
    if (room & ON_GANG && !(named & ON_ANY_GANG)) {
        if (may_take_gangs(leveler, note, named))
            levels |= ON_GANG;
        else if (!note->shares_work && contents.shares_work)
            room = 0;
    }
    if (room & ON_VECTOR && !(named & (ON_WORKER | ON_VECTOR)) &&
        may_take_lanes(leveler, loop, note, named) && deserves_lanes(note, &contents))
        levels |= ON_VECTOR;
    note->reason = !open                         ? "no level is left for it"
                   : contents.called & open      ? "a routine that it calls takes the levels"
                   : note->reuses_private_memory ? "its iterations may share private memory"
                                                 : "loops inside it take the levels";
    return levels;
}

static void put_heaviest_last(Context *context, Op *loop, LoopNote *note)
{
    uint32_t best = heaviest_dimension(note), last = note->dimensions.count - 1;
    LoopDimension moved = note->dimensions.items[best];
    if (best == last)
        return;
    loop_move_dimension_last(context, loop, best);
    memmove(&note->dimensions.items[best], &note->dimensions.items[best + 1],
            (last - best) * sizeof moved);
    note->dimensions.items[last] = moved;
}

/* A construct has one size for each level, which is the first that it or a loop gives. */
static void lift_sizes(Leveler *leveler, Op *loop, Levels levels)
{
    static const SlotName slots[] = {SLOT_vector_length, SLOT_num_workers, SLOT_num_gangs};
    Op *root = leveler->root;
    for (size_t i = 0; op_is(root, OP_ACC_PARALLEL) && i < COUNT_OF(slots); i++) {
        Value *size = levels >> i & 1 ? loop_level_size(loop, 1U << i) : NULL;
        if (!size || op_operands(root, slots[i]).count || !host_can_compute(&leveler->host, size))
            continue;
        Builder builder = builder_before(leveler->scheduler->context, root);
        construct_set_size(builder.context, root, slots[i],
                           emit_on_host(&leveler->host, &builder, size));
    }
}

/* Whether the loop's own storage is all scalars, and the parallel loops in it are array statements
 * of which the host can tell the size, and the compiler cannot. */
static bool holds_only_statements(Leveler *leveler, Op *loop, OpList *statements)
{
    Scheduler *scheduler = leveler->scheduler;
    FOR_EACH_OPERAND (use, op_all_operands(loop))
        if (acc_is_private_entry(use->value->def) && !is_scalar_address(use->value->type))
            return false;
    FOR_EACH_NESTED_OP (op, loop) {
        if (called_levels(scheduler, op))
            return false;
        if (!loop_is_parallel(op) || loop_note(scheduler, op)->trips < FEW_TRIPS)
            continue;
        if (!loop_note(scheduler, op)->statement || loop_note(scheduler, op)->counts_tiles ||
            loop_levels(op))
            return false;
        bool is_known = true;
        FOR_EACH_OPERAND (use, op_operands(op, SLOT_upper)) {
            if (!host_can_compute(&leveler->host, use->value))
                return false;
            is_known &= op_has(use->value->def, TRAIT_CONSTANT);
        }
        if (is_known)
            return false;
        VEC_PUSH(scheduler->arena, statements, op);
    }
    return statements->count;
}

static bool is_only_parallel_code(const Leveler *leveler, Op *loop)
{
    Op *root = leveler->root;
    for (Op *op = op_walk_next(root, root); op;
         op = op == loop ? op_walk_past(op, root) : op_walk_next(op, root))
        if (op != loop && (loop_is_parallel(op) || called_levels(leveler->scheduler, op)))
            return false;
    return op_parent(loop) == root;
}

/* An array statement in a gang loop may have two elements or thousands. So the loop gets workers
 * too, and the launch as many lanes as the longest statement can use, with workers for the rest. */
static bool fit_lanes_to_statements(Leveler *leveler, Op *loop, const LoopNote *note)
{
    Op *root = leveler->root;
    OpList statements = {0};
    if (leveler->scheduler->is_for_cores || !op_is(root, OP_ACC_PARALLEL) ||
        !is_only_parallel_code(leveler, loop) || op_operands(root, SLOT_vector_length).count ||
        op_operands(root, SLOT_num_workers).count || note->counts_tiles ||
        !may_take_lanes(leveler, loop, note, ON_GANG) ||
        !holds_only_statements(leveler, loop, &statements))
        return false;
    Builder builder = builder_before(leveler->scheduler->context, root);
    Value *one = emit_index(&builder, 1), *longest = one;
    VEC_FOR_EACH (statement, &statements) {
        Value *size = one;
        FOR_EACH_OPERAND (use, op_operands(*statement, SLOT_upper))
            size = emit_binary(
                &builder, OP_ARITH_MULI,
                emit_to_index(&builder, emit_on_host(&leveler->host, &builder, use->value)), size);
        longest = emit_binary(&builder, OP_ARITH_MAXSI, longest, size);
    }
    /* A launch rounds both down to powers of two. */
    Value *lanes =
        emit_offset(&builder, emit_binary(&builder, OP_ARITH_ADDI, longest, longest), -1);
    Value *is_long = emit_compare(&builder, ARITH_CMPI_PREDICATE_SGT, longest,
                                  emit_index(&builder, MOST_WITH_BOTH_LEVELS));
    lanes = emit_select(&builder, is_long, emit_index(&builder, DEFAULT_THREADS), lanes);
    Value *workers =
        emit_binary(&builder, OP_ARITH_DIVUI, emit_index(&builder, 2 * DEFAULT_THREADS - 1), lanes);
    construct_set_size(builder.context, root, SLOT_vector_length, lanes);
    construct_set_size(builder.context, root, SLOT_num_workers, workers);
    return true;
}

static void report(const Leveler *leveler, Op *loop, const LoopNote *note, Levels levels)
{
    Scheduler *scheduler = leveler->scheduler;
    const char *subject = loop_subject(scheduler, loop), *reason = note->reason ? note->reason : "";
    bool is_alone = leveler->gangs == GANGS_UNUSED;
    if (levels)
        remark(scheduler, loop, "%s: %s%s%s", subject, levels_text(scheduler->arena, levels),
               is_alone ? " in one gang" : "", note->clauses ? note->clauses : "");
    else
        remark(scheduler, loop, "%s: seq%s%s", subject, *reason ? ", because " : "", reason);
    VEC_FOR_EACH (inner, &note->absorbed)
        remark(scheduler, *inner, "%s: collapsed with the loop around it",
               loop_subject(scheduler, *inner));
}

/* A routine cannot choose how many gangs there are, but a gang loop of one trip runs in only one.
 */
static void run_once(Leveler *leveler, Op *loop)
{
    leveler->needs_one_gang = true;
    if (op_has(leveler->root, TRAIT_ACC_COMPUTE) || loop->result_count)
        return;
    Context *context = leveler->scheduler->context;
    Builder builder = builder_before(context, loop);
    Range one = {emit_index(&builder, 0), emit_index(&builder, 1), emit_index(&builder, 1), false};
    Op *outer = build_empty_loop(&builder, SLOT_independent);
    loop_add_dimension(context, outer, one, one.step->type);
    loop_set_levels(context, outer, ON_GANG);
    block_insert(op_region(outer, 0)->first, op_region(outer, 0)->first->last, loop);
}

/* Whether gangs would each do what they are to share. A DO with no directive looks just like `loop
 * auto`, and if it stores to shared memory it is no worse for a construct of one gang. In a routine
 * the other gangs go on, and an argument may be private to each. */
static bool is_left_to_all_gangs(Leveler *leveler, Op *loop, const LoopNote *note,
                                 bool was_parallel)
{
    bool is_shared = note->shares_work
                         ? !was_parallel || note->writes_shared
                         : note->stores_shared && op_has(leveler->root, TRAIT_ACC_COMPUTE);
    if (!is_shared || !follows_directives(leveler))
        return false;
    Contents contents = contents_of(leveler, loop);
    return !((contents.called | contents.named) & ON_ANY_GANG) &&
           (note->shares_work || !contents.shares_work);
}

static void assign_inside(Leveler *leveler, Op *parent, Levels open);

static void assign_loop(Leveler *leveler, Op *loop, Levels open)
{
    Scheduler *scheduler = leveler->scheduler;
    LoopNote *note = loop_note(scheduler, loop);
    bool is_parallel = loop_is_parallel(loop);
    Levels levels = 0;
    if (is_parallel) {
        while (open & ON_VECTOR && merge_inner_loop(scheduler, loop, !follows_directives(leveler)))
            ;
        levels = choose_levels(leveler, loop, note, open);
        if (levels & ON_VECTOR && leveler->gangs != GANGS_AS_WRITTEN && !loop_gang_chunk(loop))
            put_heaviest_last(scheduler->context, loop, note);
        lift_sizes(leveler, loop, levels);
        if (levels == ON_GANG && open & ON_WORKER && fit_lanes_to_statements(leveler, loop, note))
            levels |= ON_WORKER;
        loop_set_levels(scheduler->context, loop, levels);
    }
    if (levels & (ON_WORKER | ON_VECTOR))
        inherit_reductions(scheduler, leveler->root, loop);
    report(leveler, loop, note, levels);
    leveler->has_gangs |= levels & ON_ANY_GANG;
    Levels inside = open & levels_inside(levels);
    if (open & ON_GANG && !(levels & ON_ANY_GANG)) {
        if (is_left_to_all_gangs(leveler, loop, note, is_parallel)) {
            run_once(leveler, loop);
            inside &= ~ON_ANY_GANG;
        } else if (!follows_directives(leveler)) {
            inside &= ~ON_ANY_GANG;
        }
    }
    assign_inside(leveler, loop, inside);
}

static void assign_inside(Leveler *leveler, Op *parent, Levels open)
{
    FOR_EACH_REGION (region, parent)
        FOR_EACH_BLOCK (block, region)
            FOR_EACH_OP (op, block)
                (op_is(op, OP_ACC_LOOP) ? assign_loop : assign_inside)(leveler, op, open);
}

void assign_levels(Scheduler *scheduler, Op *root, Levels open, GangUse gangs)
{
    Leveler leveler = {scheduler, root, gangs, .host = host_view_of(scheduler, root)};
    leveler.host.is_estimate = true;
    assign_inside(&leveler, root, gangs == GANGS_UNUSED ? open & ~ON_ANY_GANG : open);
    if (!op_is(root, OP_ACC_PARALLEL) ||
        !(follows_directives(&leveler) ? leveler.needs_one_gang : !leveler.has_gangs))
        return;
    Builder builder = builder_before(scheduler->context, root);
    construct_set_size(scheduler->context, root, SLOT_num_gangs,
                       emit_int(&builder, scheduler->context->types[TYPE_I32], 1));
}
