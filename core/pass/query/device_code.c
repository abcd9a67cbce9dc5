#include "core/pass/query/device_code.h"

#include "core/dialect/acc/acc.h"
#include "core/ir/symbol.h"
#include "core/pass/query/bindings.h"
#include "core/pass/query/symbol_uses.h"

typedef struct Search {
    const Routines *routines;
    Arena *arena;
    Op *module;
    DeviceCode found;
    Map seen;
    Bindings bindings; /* once a type-bound call is met */
    OpList pending;    /* functions and recipes, whose uses are to be followed */
} Search;

OpList outer_compute_constructs(Arena *arena, Op *module)
{
    OpList constructs = {0};
    for (Op *op = op_walk_next(module, module); op;) {
        bool compute = op_has(op, TRAIT_ACC_COMPUTE);
        if (compute)
            VEC_PUSH(arena, &constructs, op);
        op = compute || op_is(op, OP_BUILTIN_MODULE) ? op_walk_past(op, module)
                                                     : op_walk_next(op, module);
    }
    return constructs;
}

static void add(Search *search, Op *op)
{
    if (!op || op_parent(op) != search->module || map_get(&search->seen, op))
        return;
    map_put(&search->seen, op, op);
    if (op_is_function(op))
        VEC_PUSH(search->arena, &search->found.functions, op);
    VEC_PUSH(search->arena, &search->pending, op);
}

/* The body of a routine that is bound to another does not reach the device. Returns whether this
 * one's does. */
static bool follow_bindings(Search *search, Op *function)
{
    OpList routines = function_routines(search->routines, function);
    bool runs = !routines.count;
    VEC_FOR_EACH (routine, &routines) {
        Attr *name = routine_bound_name(search->routines, *routine);
        Op *target = name ? symbol_find(search->routines->context, search->module, name) : function;
        runs |= target == function;
        if (op_is_function(target) && function_has_body(target))
            add(search, target);
    }
    return runs;
}

static void follow_dispatch(Search *search, const Op *dispatch)
{
    if (!search->bindings.module)
        search->bindings = bindings_of(search->routines->context, search->arena, search->module);
    BoundProcedures known = device_bindings(&search->bindings, dispatch);
    VEC_FOR_EACH (bound, &known)
        add(search, bound->function);
}

static void follow_uses(Search *search, Op *body)
{
    Context *context = search->routines->context;
    FOR_EACH_NESTED_OP (op, body) {
        Op *symbol = symbol_used_by(context, op);
        /* A call that has been redirected names the device's function already. */
        if (op_is_function(symbol) && !dict_get(op->extra, ACC_HOST_SYMBOL))
            add(search, symbol);
        else if (acc_is_private_entry(op))
            add(search, acc_entry_recipe(context, op));
        else if (op_is(op, OP_FIR_DISPATCH))
            follow_dispatch(search, op);
    }
    FOR_EACH_OPERAND (use, op_all_operands(body))
        if (acc_is_private_entry(use->value->def))
            add(search, acc_entry_recipe(context, use->value->def));
}

DeviceCode device_code_of(const Routines *routines, Arena *arena, Op *module)
{
    Search search = {routines, arena, module, .seen = {.arena = arena}};
    search.found.constructs = outer_compute_constructs(arena, module);
    VEC_FOR_EACH (construct, &search.found.constructs)
        follow_uses(&search, *construct);
    FOR_EACH_OP (op, op_region(module, 0)->first)
        if (op_is_function(op) &&
            (function_routines(routines, op).count || function_specialization(op)))
            add(&search, op);

    for (uint32_t i = 0; i < search.pending.count; i++) {
        Op *body = search.pending.items[i];
        if (follow_bindings(&search, body)) {
            follow_uses(&search, body);
            VEC_PUSH(arena, &search.found.bodies, body);
        }
    }
    return search.found;
}
