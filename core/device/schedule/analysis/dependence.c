/* Two accesses are independent if one subscript never has the same value in both, or if for each
 * induction variable some subscript is equal only where that variable is. */
#include "core/device/schedule/analysis/dependence.h"

#include "core/dialect/acc/acc.h"
#include "core/pass/flow/accumulation.h"
#include "core/pass/query/fortran.h"

enum {
    COMPARISONS_FOR_EACH_ACCESS = 256,
    MOST_DIMENSIONS = 32,
    INNER_LOOP_SHIFT = 3,
    MOST_WEIGHT_SHIFT = 30,
};

Subscripts subscripts_of(LoopView *view, const PlacePart *part)
{
    const Attr *triplets = op_attr(part->subscripts, SLOT_is_triplet);
    Uses indices = op_operands(part->subscripts, SLOT_indices);
    Uses picked = part->picks ? op_operands(part->picks, SLOT_indices) : (Uses){0};
    uint32_t count = triplets ? triplets->int_count : indices.count;
    Subscripts subscripts = {count, NEW_ARRAY(view->analysis->arena, Linear, count)};
    for (uint32_t i = 0, next = 0, next_picked = 0; i < count; i++) {
        Linear first = linear_of(view, indices.items[next++].value);
        if (triplets && triplets->ints[i]) {
            Linear stride = linear_of(view, indices.items[next + 1].value), offset = {0};
            next += 2;
            if (next_picked < picked.count) {
                Linear position = linear_of(view, picked.items[next_picked++].value);
                offset = linear_add(linear_multiply(&position, &stride), &stride, -1);
            }
            first = linear_add(first, &offset, 1);
        }
        subscripts.items[i] = first;
    }
    return subscripts;
}

static const Symbol *own_variable(LoopView *view, uint32_t dimension)
{
    return symbol_of(view, block_arg(op_region(view->loop, 0)->first, dimension));
}

/* One subscript */

/* Whether `greater` - `less` is a constant above zero. */
static bool exceeds(Linear greater, const Linear *less)
{
    greater = linear_add(greater, less, -1);
    return linear_is_constant(&greater) && greater.constant > 0;
}

static uint64_t common_divisor(uint64_t a, int64_t signed_b)
{
    for (uint64_t b = signed_b < 0 ? -(uint64_t)signed_b : (uint64_t)signed_b, rest; b;
         a = b, b = rest)
        rest = a % b;
    return a;
}

/* Replaces a variable of the loop itself with its first value plus a multiple of its step. */
static Linear without_varying(LoopView *view, const Linear *linear, uint64_t *divisor)
{
    Linear steady = linear_constant(linear->constant);
    steady.is_known = linear->is_known;
    for (uint32_t i = 0; i < linear->count; i++) {
        Term term = linear->terms[i];
        Linear part = {true, 1, 0, {{term.symbol, term.factor, 1}}};
        if (term.symbol->varies) {
            bool is_own = term.symbol->loop == view->loop && !term.factor;
            int64_t step = is_own ? variable_step(view, term.symbol) : 0, stride;
            bool is_strided = step && !__builtin_mul_overflow(step, term.coefficient, &stride);
            *divisor = common_divisor(*divisor, is_strided ? stride : term.coefficient);
            part =
                is_strided
                    ? linear_of(
                          view,
                          op_operands(view->loop, SLOT_lower).items[term.symbol->dimension].value)
                    : linear_constant(0);
        }
        steady = linear_add(steady, &part, term.coefficient);
    }
    return steady;
}

static bool never_equal(LoopView *view, const Linear *a, const Linear *b)
{
    uint64_t divisor = 0;
    Linear left = without_varying(view, a, &divisor), right = without_varying(view, b, &divisor);
    Linear distance = linear_add(left, &right, -1);
    if (linear_is_constant(&distance) && common_divisor(divisor, distance.constant) != divisor)
        return true;
    Linear most_a = linear_extreme(view, *a, true), most_b = linear_extreme(view, *b, true);
    return exceeds(linear_extreme(view, *a, false), &most_b) ||
           exceeds(linear_extreme(view, *b, false), &most_a);
}

/* Whether both are `scale * variable + rest`, and the rests differ by less than one step makes. */
static bool equal_only_with(LoopView *view, Linear a, Linear b, const Symbol *variable)
{
    Linear scale = linear_extract(&a, variable), other = linear_extract(&b, variable);
    other = linear_add(other, &scale, -1);
    if (!linear_is_constant(&other) || other.constant)
        return false;
    Linear least_a = linear_extreme(view, a, false), least_b = linear_extreme(view, b, false);
    Linear above = linear_add(linear_extreme(view, a, true), &least_b, -1);
    Linear below = linear_add(linear_extreme(view, b, true), &least_a, -1);
    int64_t step = variable_step(view, variable);
    int64_t times = !step ? 1 : step < 0 ? -step : step;
    Linear gap =
        linear_add(linear_constant(0), &scale, scale.count || scale.constant > 0 ? times : -times);
    return exceeds(gap, &above) && exceeds(gap, &below);
}

/* Two accesses */

typedef struct Comparison {
    LoopView *view;
    Map subscripts; /* of each part */
    uint32_t dimensions;
} Comparison;

static const Subscripts *known_subscripts(Comparison *comparison, const PlacePart *part)
{
    Subscripts *subscripts = map_get(&comparison->subscripts, part);
    if (!subscripts) {
        subscripts = NEW(comparison->view->analysis->arena, Subscripts);
        *subscripts = subscripts_of(comparison->view, part);
        map_put(&comparison->subscripts, part, subscripts);
    }
    return subscripts;
}

/* Sets a bit of `equal` for each variable that the subscripts tell apart, and all if they always
 * differ. */
static void compare_elements(Comparison *comparison, const PlacePart *a, const PlacePart *b,
                             uint64_t *equal)
{
    LoopView *view = comparison->view;
    const Subscripts *left = known_subscripts(comparison, a),
                     *right = known_subscripts(comparison, b);
    if (left->count != right->count)
        return;
    for (uint32_t i = 0; i < left->count; i++)
        for (uint32_t dimension = 0; dimension < comparison->dimensions; dimension++)
            if (equal_only_with(view, left->items[i], right->items[i],
                                own_variable(view, dimension)))
                *equal |= (uint64_t)1 << dimension;
    for (uint32_t i = 0; i < left->count && ~*equal; i++)
        if (never_equal(view, &left->items[i], &right->items[i]))
            *equal = UINT64_MAX;
}

static void compare_paths(Comparison *comparison, const Place *a, uint32_t i, const Place *b,
                          uint32_t j, uint64_t *equal)
{
    for (; i < a->count && j < b->count; i++, j++) {
        const PlacePart *left = &a->parts[i], *right = &b->parts[j];
        if (left->kind != right->kind || left->kind == PART_VIEW)
            return;
        if (left->component != right->component) {
            *equal |= components_may_overlap(left, right) ? 0 : UINT64_MAX;
            return;
        }
        if (left->kind == PART_ELEMENTS)
            compare_elements(comparison, left, right, equal);
    }
}

/* The count of parts up to the last that starts an array of its own. */
static uint32_t anchor_of(const Place *place)
{
    uint32_t count = place->count;
    while (count && place->parts[count - 1].kind != PART_POINTED &&
           place->parts[count - 1].kind != PART_VIEW)
        count--;
    return count;
}

static bool are_independent(Comparison *comparison, const Access *write, const Access *other)
{
    LoopView *view = comparison->view;
    const Place *a = &write->place, *b = &other->place;
    if (!places_may_overlap(a, b))
        return true;
    if (write == other && write->atomic && atomic_update_commutes(write->op))
        return true;
    uint64_t equal = UINT64_MAX << comparison->dimensions;
    uint32_t i = anchor_of(a), j = anchor_of(b);
    if (a->origin <= ORIGIN_OUTSIDE || b->origin <= ORIGIN_OUTSIDE)
        return false;
    if (places_share_frame(a, b) && !place_has_part(a, PART_POINTED) &&
        !place_has_part(b, PART_POINTED))
        compare_paths(comparison, a, 0, b, 0, &equal);
    if (i && j) {
        const Symbol *anchor = symbol_of(view, a->parts[i - 1].value);
        if (!anchor->varies && anchor == symbol_of(view, b->parts[j - 1].value))
            compare_paths(comparison, a, i, b, j, &equal);
    }
    return !~equal;
}

bool is_iteration_private(const LoopView *view, const Place *place)
{
    if (place->origin < ORIGIN_LOCAL || place->storage || place_has_part(place, PART_POINTED))
        return false;
    const Value *root = place->root;
    return is_defined_inside(view, root) || map_get(&view->inside, root);
}

typedef VEC(const Access *) Group;

typedef struct Groups {
    Group all, aliased, unknown;
    Map by_root;
} Groups;

static Groups group_accesses(const LoopView *view)
{
    Arena *arena = view->analysis->arena;
    Groups groups = {.by_root = {.arena = arena}};
    VEC_FOR_EACH (access, &view->effects.accesses) {
        if (is_iteration_private(view, &access->place))
            continue;
        void **group = map_slot(&groups.by_root, access->place.root);
        if (!*group)
            *group = NEW(arena, Group);
        VEC_PUSH(arena, &groups.all, access);
        if (access->ordered && !access->reads && !access->writes)
            continue;
        VEC_PUSH(arena, (Group *)*group, access);
        if (place_has_aliases(&access->place))
            VEC_PUSH(arena, &groups.aliased, access);
        if (access->place.origin == ORIGIN_UNKNOWN)
            VEC_PUSH(arena, &groups.unknown, access);
    }
    return groups;
}

Dependence find_dependence(LoopView *view, bool (*matters)(const Access *write, void *user),
                           void *user)
{
    Groups groups = group_accesses(view);
    Comparison comparison = {
        view, {.arena = view->analysis->arena}, op_operands(view->loop, SLOT_lower).count};
    int64_t budget = (int64_t)groups.all.count * COMPARISONS_FOR_EACH_ACCESS;
    VEC_FOR_EACH (item, &groups.all) {
        const Access *write = *item;
        if (!(write->writes || write->ordered) || !matters(write, user))
            continue;
        if (write->ordered)
            return (Dependence){write, write};
        const Group *rivals[] = {map_get(&groups.by_root, write->place.root),
                                 place_has_aliases(&write->place) ? &groups.aliased
                                                                  : &groups.unknown};
        for (size_t i = 0; i < COUNT_OF(rivals); i++) {
            if ((budget -= rivals[i]->count) < 0 || comparison.dimensions > MOST_DIMENSIONS)
                return (Dependence){write, NULL};
            VEC_FOR_EACH (other, rivals[i])
                if (!(i && (*other)->place.root == write->place.root) &&
                    !are_independent(&comparison, write, *other))
                    return (Dependence){write, *other};
        }
    }
    return (Dependence){0};
}

/* Strides */

static bool has_unit_stride(LoopView *view, const Place *place, const Symbol *variable)
{
    /* Only the last array on the path can be, and then only its fastest subscript. */
    uint32_t count = place->count;
    while (count && place->parts[count - 1].kind == PART_COMPONENT)
        count--;
    const PlacePart *part = count ? &place->parts[count - 1] : NULL;
    if (!part || part->kind != PART_ELEMENTS)
        return false;
    Subscripts subscripts = subscripts_of(view, part);
    bool is_row_major = op_in_dialect(part->subscripts, DIALECT_MEMREF);
    Linear scale =
        linear_extract(&subscripts.items[is_row_major ? subscripts.count - 1 : 0], variable);
    return linear_is_constant(&scale) && scale.constant && scale.constant >= -2 &&
           scale.constant <= 2;
}

uint64_t unit_stride_weight(LoopView *view, uint32_t dimension)
{
    const Symbol *variable = own_variable(view, dimension);
    uint64_t weight = 0;
    VEC_FOR_EACH (access, &view->effects.accesses) {
        if (is_iteration_private(view, &access->place) ||
            !has_unit_stride(view, &access->place, variable))
            continue;
        unsigned shift = 0;
        for (const Op *loop = op_enclosing(access->op, TRAIT_LOOP);
             loop && shift < MOST_WEIGHT_SHIFT; loop = op_enclosing(loop, TRAIT_LOOP))
            shift += INNER_LOOP_SHIFT;
        /* A scattered write costs more than a scattered read. */
        weight += (uint64_t)(access->writes ? 3 : 2) << shift;
    }
    return weight;
}
