#include "core/memory/effects.h"

#include "core/dialect/acc/acc.h"
#include "core/dialect/fir/types.h"
#include "core/memory/calls.h"
#include "core/pass/query/acc_loops.h"
#include "core/pass/query/fortran.h"
#include "core/pass/query/symbol_uses.h"

enum {
    MOST_READER_OPS = 256
};

Analysis analysis_in(Context *context, Arena *arena)
{
    return (Analysis){context, arena, arena_copy(arena, &(Map){.arena = arena}, sizeof(Map)), 0};
}

/* One op */

bool op_only_computes(const Op *op)
{
    return (op_has(op, TRAIT_PURE) || op_has(op, TRAIT_COMPUTES)) && !op->region_count &&
           !op_has(op, TRAIT_TERMINATOR);
}

bool op_is_load(const Op *op)
{
    return (op_is(op, OP_FIR_LOAD) || op_is(op, OP_MEMREF_LOAD)) &&
           !fir_is_volatile(op->operands[0].value->type);
}

Value *stored_scalar(const Op *op)
{
    bool stores = op_has(op, TRAIT_STORES) || op_is(op, OP_HLFIR_ASSIGN);
    Value *value = stores ? op->operands[0].value : NULL;
    return value && is_fortran_scalar(value->type) &&
                   op->operands[1].value->type->type == value->type
               ? value
               : NULL;
}

unsigned use_effect(Analysis *analysis, const Use *use)
{
    if (op_is_call(use->op))
        return argument_effect(analysis, callee_of(analysis, use->op), use);
    return listed_effect(use);
}

/* Its accesses */

static Access *add_access(Analysis *analysis, AccessList *list, Op *op, Place place,
                          unsigned effect)
{
    VEC_PUSH(analysis->arena, list,
             (Access){op, place, .reads = effect & EFFECT_READ, .writes = effect & EFFECT_WRITE,
                      .defines = effect & EFFECT_DEFINE, .atomic = effect & EFFECT_ATOMIC});
    return &list->items[list->count - 1];
}

/* A type of a dialect that we do not know may be an address too. */
static Access *add_operand(Analysis *analysis, AccessList *list, Op *op, Value *address,
                           unsigned effect)
{
    if (!effect || !(is_address_type(address->type) || address->type->kind == KIND_OPAQUE_TYPE))
        return NULL;
    bool is_element = op_has(op, TRAIT_LOADS) || op_has(op, TRAIT_STORES);
    Context *context = analysis->context;
    Access *access =
        add_access(analysis, list, op,
                   is_element ? loaded_place(context, op) : place_of(context, address), effect);
    access->address = address;
    access->ordered = fir_is_volatile(address->type);
    return access;
}

static void add_clauses(Analysis *analysis, AccessList *list, Op *op)
{
    FOR_EACH_OPERAND (use, op_operands(op, SLOT_firstprivates))
        add_operand(analysis, list, op, acc_entry_var(use->value->def), EFFECT_READ);
    FOR_EACH_OPERAND (use, op_operands(op, SLOT_reductions)) {
        Op *entry = use->value->def;
        Access *access = add_operand(analysis, list, op, acc_entry_var(entry), EFFECT_ANY);
        if (access)
            access->reduction = entry;
    }
}

static void add_call(Analysis *analysis, AccessList *list, Op *call)
{
    const Callee *callee = callee_of(analysis, call);
    FOR_EACH_OPERAND (use, op_all_operands(call))
        if (!is_fortran_scalar(use->value->type))
            add_operand(analysis, list, call, use->value, argument_effect(analysis, callee, use));
    Place outside = {call, .origin = callee->reaches_anything ? ORIGIN_UNKNOWN : ORIGIN_OUTSIDE};
    if (callee->outside || callee->ordered)
        add_access(analysis, list, call, outside, callee->outside)->ordered = callee->ordered;
    if (callee->pointed & ~callee->outside)
        add_access(analysis, list, call, place_behind(outside), callee->pointed);
}

/* An address that is stored or made a number can come back under any name. Fortran's rules cover
 * that for a target, and for what a host hands its internal procedures; to any other variable,
 * anything may happen from here on. */
static void add_hiding(Analysis *analysis, AccessList *list, Op *op)
{
    Value *address = op->operands[0].value;
    const Op *slot = op_has(op, TRAIT_STORES) ? op->operands[1].value->def : NULL;
    if (!is_address_type(address->type) || op_is_call(address->def) ||
        (op_is(slot, OP_FIR_COORDINATE_OF) && is_host_link(slot->operands[0].value->type)))
        return;
    Place place = place_of(analysis->context, address);
    if (place.origin > ORIGIN_ARGUMENT && !place_is_target(&place) && !place.is_constant)
        add_access(analysis, list, op, place, EFFECT_ANY)->address = address;
}

void op_accesses(Analysis *analysis, Op *op, AccessList *list)
{
    if (op_is_call(op)) {
        add_call(analysis, list, op);
        return;
    }
    if (op_is(op, OP_ACC_LOOP) || op_has(op, TRAIT_ACC_COMPUTE))
        add_clauses(analysis, list, op);
    FOR_EACH_OPERAND (use, op_all_operands(op))
        add_operand(analysis, list, op, use->value, listed_effect(use));
    if (op_has(op, TRAIT_STORES) || loses_address(op))
        add_hiding(analysis, list, op);
    if (!op_has_listed_effects(op))
        add_access(analysis, list, op, (Place){op, .origin = ORIGIN_OUTSIDE}, EFFECT_ANY)->ordered =
            true;
}

/* Many ops */

bool op_only_reads(Analysis *analysis, Op *op)
{
    AccessList list = {0};
    int budget = MOST_READER_OPS;
    for (Op *nested = op; nested; nested = op_walk_next(nested, op)) {
        if (op_is_load(nested))
            continue;
        list.count = 0;
        op_accesses(analysis, nested, &list);
        VEC_FOR_EACH (access, &list)
            if (access->writes || access->ordered)
                return false;
        if (!--budget)
            return false;
    }
    return true;
}

Effects effects_of(Analysis *analysis, Op *root, bool with_root)
{
    Arena *arena = analysis->arena;
    Effects effects = {.written = {.by_root = {.arena = arena}}};
    for (Op *op = with_root ? root : op_walk_next(root, root); op; op = op_walk_next(op, root)) {
        op_accesses(analysis, op, &effects.accesses);
        /* A DO with no directive leaves its last value in the variable that flang calls private.
         * Iterations do not depend on each other through that, so it is no access. */
        FOR_EACH_OPERAND (use, op_operands(op, SLOT_privates)) {
            if (!op_is(op, OP_ACC_LOOP) || !is_plain_do_variable(op, use->value->def))
                continue;
            Place *variable = NEW(arena, Place);
            *variable = place_of(analysis->context, acc_entry_var(use->value->def));
            place_set_add(&effects.written, variable);
        }
    }
    VEC_FOR_EACH (access, &effects.accesses)
        if (access->writes)
            place_set_add(&effects.written, &access->place);
    return effects;
}

bool effects_may_change(Context *context, const Effects *effects, Value *address)
{
    Place place = place_of(context, address), targets = place_behind(place);
    return effects_may_write(effects, &place) ||
           (may_hold_pointer(address->type) && effects_may_write(effects, &targets));
}

/* The places that the code reaches by other ways than the variables from outside. */
static PlaceSet indirect_places(Arena *arena, const Effects *effects, const Op *root)
{
    PlaceSet set = {.by_root = {.arena = arena}};
    VEC_FOR_EACH (access, &effects->accesses) {
        const Place *place = &access->place;
        if ((access->reads || access->writes) &&
            (place->origin <= ORIGIN_OUTSIDE || place_has_part(place, PART_POINTED) ||
             (place->origin == ORIGIN_GLOBAL && op_contains(root, place->variable->def))))
            place_set_add(&set, place);
    }
    return set;
}

bool *distinct_variables(Context *context, Arena *arena, const Effects *effects, const Op *root,
                         Values variables)
{
    PlaceSet indirect = indirect_places(arena, effects, root);
    Place *places = NEW_ARRAY(arena, Place, variables.count);
    bool *distinct = NEW_ARRAY(arena, bool, variables.count);
    for (uint32_t i = 0; i < variables.count; i++) {
        places[i] = data_place(context, variables.items[i]);
        places[i].element = NULL; /* programs do view one array as two types */
    }
    for (uint32_t i = 0; i < variables.count; i++) {
        bool changes = effects_may_write(effects, &places[i]);
        distinct[i] = !fir_is_volatile(variables.items[i]->type) &&
                      !(changes && place_set_overlaps(&indirect, &places[i]));
        for (uint32_t k = 0; changes && distinct[i] && k < variables.count; k++)
            distinct[i] = k == i || !places_may_overlap(&places[i], &places[k]);
    }
    return distinct;
}
