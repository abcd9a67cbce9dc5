#include "core/pass/query/routines.h"

#include "core/dialect/acc/acc.h"
#include "core/dialect/acc/clauses.h"
#include "core/ir/symbol.h"
#include "core/pass/query/symbol_uses.h"

static bool has_level(const Routines *routines, const OpList *list, int64_t level)
{
    VEC_FOR_EACH (routine, list)
        if (routine_level(routines, *routine) == level)
            return true;
    return false;
}

Routines routines_of(Context *context, Arena *arena, Op *module, int64_t device)
{
    Routines routines = {context, device, {.arena = arena}};
    FOR_EACH_OP (op, op_region(module, 0)->first) {
        if (!op_is(op, OP_ACC_ROUTINE))
            continue;
        void **list = map_slot(&routines.by_function, routine_function(context, op));
        if (!*list)
            *list = NEW(arena, OpList);
        if (!has_level(&routines, *list, routine_level(&routines, op)))
            VEC_PUSH(arena, (OpList *)*list, op);
    }
    return routines;
}

OpList function_routines(const Routines *routines, const Op *function)
{
    const OpList *list = map_get(&routines->by_function, function);
    return list ? *list : (OpList){0};
}

/* The device type whose clauses come before the default ones. */
static int64_t chosen_device(const Routines *routines, const Op *routine)
{
    static const SlotName lists[] = {SLOT_bindIdNameDeviceType,
                                     SLOT_bindStrNameDeviceType,
                                     SLOT_gangDimDeviceType,
                                     SLOT_gang,
                                     SLOT_worker,
                                     SLOT_vector,
                                     SLOT_seq};
    unsigned named = 1U << ACC_DEVICE_TYPE_NONE;
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        named |= device_set(op_attr(routine, lists[i]));
    return named >> routines->device & 1 ? routines->device : ACC_DEVICE_TYPE_STAR;
}

static Attr *clause_value(const Op *routine, SlotName slot, int64_t device)
{
    Attrs groups = clause_groups(routine, device_clause_of(slot));
    for (uint32_t i = 0; i < groups.count; i++)
        if (groups.items[i]->value == device)
            return op_attr(routine, slot)->items[i];
    return NULL;
}

/* -1 if the routine has no level for this very device type. */
static int64_t level_for(const Op *routine, int64_t device)
{
    static const SlotName keywords[] = {[ACC_PAR_LEVEL_SEQ] = SLOT_seq,
                                        [ACC_PAR_LEVEL_GANG_DIM1] = SLOT_gang,
                                        [ACC_PAR_LEVEL_WORKER] = SLOT_worker,
                                        [ACC_PAR_LEVEL_VECTOR] = SLOT_vector};
    const Attr *dimension = clause_value(routine, SLOT_gangDim, device);
    if (dimension)
        return dimension->value >= 3   ? ACC_PAR_LEVEL_GANG_DIM3
               : dimension->value == 2 ? ACC_PAR_LEVEL_GANG_DIM2
                                       : ACC_PAR_LEVEL_GANG_DIM1;
    for (size_t level = 0; level < COUNT_OF(keywords); level++)
        if (device_set(op_attr(routine, keywords[level])) >> device & 1)
            return (int64_t)level;
    return -1;
}

int64_t routine_level(const Routines *routines, const Op *routine)
{
    int64_t level = level_for(routine, chosen_device(routines, routine));
    if (level < 0)
        level = level_for(routine, ACC_DEVICE_TYPE_NONE);
    return level < 0 ? ACC_PAR_LEVEL_SEQ : level;
}

static Attr *bound_name_for(const Op *routine, int64_t device)
{
    const Attr *symbol = clause_value(routine, SLOT_bindIdName, device);
    return symbol ? symbol_leaf(symbol) : clause_value(routine, SLOT_bindStrName, device);
}

Attr *routine_bound_name(const Routines *routines, const Op *routine)
{
    const Attr *name = bound_name_for(routine, chosen_device(routines, routine));
    if (!name)
        name = bound_name_for(routine, ACC_DEVICE_TYPE_NONE);
    return name ? attr_string(routines->context, name->str) : NULL;
}

const Attr *function_specialization(const Op *function)
{
    const Attr *attr = dict_get(function->extra, ACC_SPECIALIZED_ROUTINE);
    return attr && attr->kind == KIND_ACC_SPECIALIZED_ROUTINE ? attr : NULL;
}

Op *routine_function(Context *context, Op *routine)
{
    return symbol_resolve(context, routine, op_attr(routine, SLOT_func_name));
}

Op *routine_of_version(Context *context, Op *version)
{
    const Attr *specialization = function_specialization(version);
    Op *routine = specialization
                      ? symbol_resolve(context, op_parent(version), specialization->items[0])
                      : NULL;
    const Op *function = op_is(routine, OP_ACC_ROUTINE) ? routine_function(context, routine) : NULL;
    return function && function != version && function->info == version->info &&
                   op_is_function(function) &&
                   op_attr(function, SLOT_function_type) == op_attr(version, SLOT_function_type)
               ? routine
               : NULL;
}
