/* Warns of gang loops that are sure to race with each other. What is in doubt gets no warning. */
#include <stdlib.h>

#include "core/device/schedule/analysis/dependence.h"
#include "core/device/schedule/scalars.h"
#include "core/dialect/acc/acc.h"
#include "core/pass/emit/scalar.h"

enum {
    MOST_COMPARED = 32 /* of the earlier accesses to one variable */
};

typedef struct GangAccess {
    const Access *access;
    const Op *loop;
    struct GangAccess *earlier;
} GangAccess;

/* The values that a subscript takes: one, or all from `low` to `high` with a DO variable. */
typedef struct Sweep {
    const Symbol *variable;
    bool rises;
    Linear low, high;
} Sweep;

static bool find_sweep(LoopView *view, const Linear *subscript, Sweep *sweep)
{
    *sweep = (Sweep){.low = linear_extreme(view, *subscript, false),
                     .high = linear_extreme(view, *subscript, true)};
    for (uint32_t i = 0; i < subscript->count; i++) {
        const Term *term = &subscript->terms[i];
        if (!term->symbol->varies)
            continue;
        int64_t step = term->symbol->loop ? variable_step(view, term->symbol) : 0;
        if (sweep->variable || term->factor || llabs(term->coefficient) != 1 || llabs(step) != 1)
            return false;
        sweep->variable = term->symbol;
        sweep->rises = step == term->coefficient;
    }
    return sweep->low.is_known && sweep->high.is_known;
}

static bool differ_by_constant(const Linear *a, const Linear *b, int64_t *difference)
{
    Linear rest = linear_add(*a, b, -1);
    *difference = rest.constant;
    return linear_is_constant(&rest);
}

static bool are_equal(const Linear *a, const Linear *b)
{
    int64_t difference;
    return differ_by_constant(a, b, &difference) && !difference;
}

/* Whether `a` ends no earlier than `b` starts. A sweep of unknown length is taken to be long. */
static bool reaches(const Sweep *a, const Sweep *b)
{
    int64_t distance;
    if (differ_by_constant(&a->high, &b->low, &distance))
        return distance >= 0;
    return (differ_by_constant(&a->low, &b->low, &distance) && distance > -FEW_TRIPS) ||
           (differ_by_constant(&a->high, &b->high, &distance) && distance > -FEW_TRIPS);
}

/* Whether the same iteration of both loops has the same value. */
static bool are_in_step(const Sweep *a, const Sweep *b, const Op *other_loop)
{
    if (!b->variable || b->variable->loop != other_loop || a->rises != b->rises ||
        a->variable->dimension != b->variable->dimension)
        return false;
    bool same_low = are_equal(&a->low, &b->low), same_high = are_equal(&a->high, &b->high);
    return a->variable->dimension ? same_low && same_high : a->rises ? same_low : same_high;
}

static bool are_dealt_alike(const Op *a, const Op *b)
{
    return loop_levels(a) == loop_levels(b) &&
           op_operands(a, SLOT_lower).count == op_operands(b, SLOT_lower).count;
}

/* Whether both name one array by their first `count` parts. */
static bool name_one_array(const Place *a, const Place *b, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (a->parts[i].kind != b->parts[i].kind ||
            a->parts[i].component != b->parts[i].component || a->parts[i].kind == PART_ELEMENTS ||
            a->parts[i].kind == PART_VIEW)
            return false;
    return places_share_frame(a, b);
}

/* Whether an element that one gang writes is one that another uses. */
static bool is_race(LoopView *view, const GangAccess *write, const GangAccess *other)
{
    const Place *written = &write->access->place, *used = &other->access->place;
    uint32_t last = written->count - 1;
    if (!write->access->writes || !written->count || written->parts[last].kind != PART_ELEMENTS ||
        used->count < last || !name_one_array(written, used, last))
        return false;
    if (used->count == last)
        return op_in_dialect(other->access->op, DIALECT_HLFIR) && !other->access->writes;
    if (used->count != written->count || used->parts[last].kind != PART_ELEMENTS)
        return false;

    Subscripts ours = subscripts_of(view, &written->parts[last]);
    Subscripts theirs = subscripts_of(view, &used->parts[last]);
    bool crosses_gangs = false;
    for (uint32_t i = 0; i < ours.count; i++) {
        Sweep a, b;
        if (ours.count != theirs.count || !find_sweep(view, &ours.items[i], &a) ||
            !find_sweep(view, &theirs.items[i], &b) || !reaches(&a, &b) || !reaches(&b, &a))
            return false;
        /* Loops over the edges of a grid may well store the same value in its corners. */
        if (other->access->writes && !a.variable != !b.variable)
            return false;
        if (a.variable && a.variable->loop == write->loop)
            crosses_gangs |=
                !are_in_step(&a, &b, other->loop) || !are_dealt_alike(write->loop, other->loop);
    }
    return crosses_gangs;
}

/* Gangs combine their results only as each ends the loop. */
static bool reads_too_early(const GangAccess *earlier, const GangAccess *later)
{
    return earlier->access->reduction && !later->access->writes &&
           place_is_scalar(&later->access->place);
}

static bool always_runs(const Op *op, const Op *construct)
{
    for (; op != construct; op = op_parent(op))
        if (op->block->prev || !(op_parent(op) == construct || op_has(op_parent(op), TRAIT_LOOP)))
            return false;
    return true;
}

/* Returns an access of the loop that races with one of an earlier loop, or NULL. */
static const Access *find_race(LoopView *view, Map *by_root, Op *loop)
{
    Analysis *analysis = view->analysis;
    Effects effects = effects_of(analysis, loop, true);
    VEC(GangAccess *) own = {0};
    const Access *found = NULL;
    VEC_FOR_EACH (access, &effects.accesses) {
        const Place *place = &access->place;
        if (access->atomic || place->origin == ORIGIN_COPY ||
            is_private_outside(analysis->context, view->loop, place) ||
            !always_runs(access->op, view->loop))
            continue;
        GangAccess *later = NEW(analysis->arena, GangAccess);
        *later = (GangAccess){access, loop, NULL};
        VEC_PUSH(analysis->arena, &own, later);
        const GangAccess *earlier = map_get(by_root, place->root);
        for (int i = 0; earlier && !found && i < MOST_COMPARED; i++, earlier = earlier->earlier)
            if (reads_too_early(earlier, later) || is_race(view, earlier, later) ||
                is_race(view, later, earlier))
                found = access;
    }
    VEC_FOR_EACH (access, &own) {
        void **latest = map_slot(by_root, (*access)->access->place.root);
        (*access)->earlier = *latest;
        *latest = *access;
    }
    return found;
}

static bool has_one_gang(const Op *construct)
{
    int64_t count;
    FOR_EACH_OPERAND (use, op_operands(construct, SLOT_num_gangs))
        if (!constant_int(use->value, &count) || count > 1)
            return false;
    return op_operands(construct, SLOT_num_gangs).count;
}

void warn_of_races(Scheduler *scheduler, Op *construct)
{
    Analysis analysis = begin_analysis(scheduler);
    OpList loops = {0};
    for (Op *op = op_walk_next(construct, construct); op;) {
        bool has_gangs = op_is(op, OP_ACC_LOOP) && loop_levels(op) & ON_ANY_GANG;
        if (has_gangs && !loop_gang_chunk(op))
            VEC_PUSH(analysis.arena, &loops, op);
        op = has_gangs ? op_walk_past(op, construct) : op_walk_next(op, construct);
    }
    if (loops.count < 2 || has_one_gang(construct))
        return;
    LoopView view = loop_view_of(&analysis, construct);
    /* Unlike a loop's, the copies of a construct last through all that is compared. */
    FOR_EACH_OPERAND (use, op_operands(construct, SLOT_firstprivates))
        map_put(&view.inside, use->value, NULL);
    Map by_root = {.arena = analysis.arena};
    VEC_FOR_EACH (loop, &loops) {
        const Access *access = find_race(&view, &by_root, *loop);
        if (access)
            report_at_op(
                analysis.context, SEVERITY_WARNING, *loop,
                "this loop races with an earlier one on %s, because gangs do not wait for "
                "each other between loops; give each loop a 'parallel' construct of its own",
                place_name(analysis.context, analysis.arena, &access->place));
    }
}
