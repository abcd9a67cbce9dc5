#include "core/device/threads/levels.h"

#include "core/memory/calls.h"
#include "core/pass/query/routines.h"
#include "core/pass/query/symbol_uses.h"

enum {
    MOST_CALL_DEPTH = 64
};

Levels declared_levels(const Op *function)
{
    const Attr *specialization = function ? function_specialization(function) : NULL;
    return specialization ? routine_levels(specialization->value) : 0;
}

Levels call_levels(Context *context, Op *op)
{
    return op_is_call(op) ? declared_levels(symbol_used_by(context, op)) : 0;
}

OpList vector_loops_of(Arena *arena, Op *function)
{
    OpList loops = {0};
    for (Op *op = function; op;) {
        if (is_vector_loop(op))
            VEC_PUSH(arena, &loops, op);
        op = is_vector_loop(op) ? op_walk_past(op, function) : op_walk_next(op, function);
    }
    return loops;
}

/* For a routine that is out of sight. It is right with one worker, and one gang in each further
 * dimension, so those need not be paid for. */
static Levels likely_levels(Levels declared)
{
    return declared & ON_GANG ? ON_GANG | ON_VECTOR : declared;
}

static Levels find_levels(Context *context, Map *found, Op *function, int depth)
{
    Levels *known = map_get(found, function);
    if (known)
        return *known;
    known = NEW(found->arena, Levels);
    *known = likely_levels(declared_levels(function));
    map_put(found, function, known);
    if (!function_has_body(function) || depth == MOST_CALL_DEPTH)
        return *known;

    Levels levels = 0;
    FOR_EACH_NESTED_OP (op, function) {
        if (op_is(op, OP_ACC_LOOP))
            levels |= loop_levels(op);
        else if (call_levels(context, op))
            levels |=
                ON_VECTOR | find_levels(context, found, symbol_used_by(context, op), depth + 1);
    }
    return *known = levels;
}

Levels function_levels(Context *context, Map *known, Op *function)
{
    return find_levels(context, known, function, 0);
}
