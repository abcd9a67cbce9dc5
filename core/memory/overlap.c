/* Fortran's rules for which variables may share memory. */
#include "core/dialect/fir/types.h"
#include "core/memory/place.h"
#include "core/pass/query/fortran.h"

enum {
    MOST_DISTINCT_PLACES = 256 /* in a list, beyond which it may hold any */
};

bool place_has_aliases(const Place *place)
{
    return place->origin <= ORIGIN_ARGUMENT || place->is_reachable || place->storage ||
           place_is_target(place);
}

bool places_share_frame(const Place *a, const Place *b)
{
    return a->root == b->root && a->origin != ORIGIN_OUTSIDE &&
           (a->declare == b->declare || declares_same_variable(a->declare ? a->declare : b->declare,
                                                               a->declare ? b->declare : NULL));
}

static bool is_intrinsic(const Type *type)
{
    return type && (is_fortran_scalar(type) || fir_is_box(type));
}

/* A pointer and its target have one type, but either may be a part of something larger. */
static bool types_may_overlap(const Type *a, const Type *b)
{
    if (!is_intrinsic(a) || !is_intrinsic(b))
        return true;
    return (a->kind == KIND_COMPLEX_TYPE ? a->type : a) ==
               (b->kind == KIND_COMPLEX_TYPE ? b->type : b) ||
           (fir_is_box(a) && fir_is_box(b));
}

static bool ends_before_descriptor(const Place *shorter, const Place *longer)
{
    for (uint32_t i = shorter->count; shorter->shallow && i < longer->count; i++)
        if (longer->parts[i].kind == PART_ALLOCATED)
            return true;
    return false;
}

/* A type's parent is a component too, and may overlap those that the type inherits. */
static bool is_parent_of(const PlacePart *parent, const PlacePart *other)
{
    const Type *type = fir_object_type(parent->value->type);
    return type->kind == KIND_FIR_TYPE && type != fir_object_type(other->value->type) &&
           fir_find_field(type, other->component->str) >= 0;
}

bool components_may_overlap(const PlacePart *a, const PlacePart *b)
{
    return is_parent_of(a, b) || is_parent_of(b, a);
}

/* Two views may divide the same memory up differently. */
static bool run_alike(const PlacePart *a, const PlacePart *b)
{
    return a->kind == b->kind && (a->kind != PART_VIEW || a->value == b->value);
}

static bool paths_may_overlap(const Place *a, const Place *b)
{
    for (uint32_t i = 0; i < a->count && i < b->count; i++) {
        const PlacePart *left = &a->parts[i], *right = &b->parts[i];
        if (!run_alike(left, right))
            return true;
        if (left->component != right->component)
            return components_may_overlap(left, right);
    }
    return !ends_before_descriptor(a, b) && !ends_before_descriptor(b, a);
}

/* What flang puts before a variable's own name: its module and procedure. */
static Str scope_of(const Place *place)
{
    Str name = op_attr(place->declare, SLOT_uniq_name)->str;
    return (Str){name.data, name.size - unmangle(name).size};
}

/* The members of a common block lie side by side, but each scope may divide it up differently. */
static bool overlays(const Place *a, const Place *b)
{
    return a->storage && (a->storage == b->root ||
                          (a->storage == b->storage &&
                           (a->is_equivalenced || !str_equal(scope_of(a), scope_of(b)))));
}

/* Whether `a` can stand for memory that is `b`'s, which has another root. */
static bool may_stand_for(const Place *a, const Place *b)
{
    if (a->origin == ORIGIN_UNKNOWN)
        return true;
    if (a->origin == ORIGIN_ARGUMENT)
        return b->origin <= ORIGIN_GLOBAL || place_has_part(b, PART_POINTED);
    if (place_has_part(a, PART_POINTED))
        return place_is_target(b) && types_may_overlap(a->element, b->element);
    if (a->origin == ORIGIN_OUTSIDE)
        return place_has_aliases(b);
    return overlays(a, b) ||
           (a->origin == ORIGIN_DUMMY && a->is_target && b->is_target &&
            b->origin <= ORIGIN_GLOBAL && types_may_overlap(a->element, b->element));
}

bool places_may_overlap(const Place *a, const Place *b)
{
    if (a->is_constant || b->is_constant)
        return false;
    if (a->root != b->root || place_has_part(a, PART_POINTED) || place_has_part(b, PART_POINTED))
        return may_stand_for(a, b) || may_stand_for(b, a);
    return !places_share_frame(a, b) || paths_may_overlap(a, b);
}

/* Sets */

/* Whether they overlap the same places. */
static bool are_alike(const Place *a, const Place *b)
{
    if (a->origin != b->origin || a->count != b->count || a->element != b->element ||
        a->shallow != b->shallow || a->declare != b->declare || a->is_target != b->is_target ||
        (a->root != b->root && a->origin > ORIGIN_OUTSIDE))
        return false;
    for (uint32_t i = 0; i < a->count; i++)
        if (!run_alike(&a->parts[i], &b->parts[i]) ||
            a->parts[i].component != b->parts[i].component)
            return false;
    return true;
}

static void add_to(Arena *arena, struct Places *places, const Place *place)
{
    if (places->overflowed)
        return;
    VEC_FOR_EACH (known, &places->distinct)
        if (are_alike(*known, place))
            return;
    VEC_PUSH(arena, &places->distinct, place);
    places->overflowed = places->distinct.count > MOST_DISTINCT_PLACES;
}

static bool overlaps_any(const struct Places *places, const Place *place)
{
    if (!places || places->overflowed)
        return places;
    VEC_FOR_EACH (known, &places->distinct)
        if (places_may_overlap(*known, place))
            return true;
    return false;
}

void place_set_add(PlaceSet *set, const Place *place)
{
    Arena *arena = set->by_root.arena;
    void **own = map_slot(&set->by_root, place->storage ? place->storage : place->root);
    if (!*own)
        *own = NEW(arena, struct Places);
    add_to(arena, *own, place);
    add_to(arena, &set->all, place);
    if (place->origin <= ORIGIN_ARGUMENT)
        add_to(arena, &set->vague, place);
    else if (place_is_target(place))
        add_to(arena, &set->targets, place);
}

bool place_set_overlaps(const PlaceSet *set, const Place *place)
{
    if (place->is_constant || place->origin <= ORIGIN_ARGUMENT)
        return !place->is_constant && overlaps_any(&set->all, place);
    return overlaps_any(map_get(&set->by_root, place->storage ? place->storage : place->root),
                        place) ||
           overlaps_any(&set->vague, place) ||
           (place_is_target(place) && overlaps_any(&set->targets, place));
}
