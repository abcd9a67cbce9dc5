/* A gang routine gets a version for the cores, made from the one that the scheduler has seen. Any
 * other routine runs within one thread, so a gang calls the host's function. */
#include "core/pass/query/routines.h"
#include "core/device/cores/cores.h"
#include "core/device/threads/levels.h"
#include "core/ir/symbol.h"
#include "core/pass/query/symbol_uses.h"

static Op *cores_version(Cores *cores, Op *version)
{
    Context *context = cores->pass->context;
    Arena *scratch = cores->pass->scratch;
    /* The linker shows the name if the routine's file was compiled for another target. */
    Attr *name = attr_string(context, arena_format(scratch, "%.*s for --offload-arch=multicore",
                                                   STR_ARGS(symbol_name(version)->str)));
    Op *copy = symbol_find(context, cores->offload.module, name);
    if (copy)
        return copy;
    Builder builder = builder_after(context, version);
    copy = build_clone(&builder, version, &(Map){.arena = scratch});
    op_set_attr(copy, SLOT_sym_name, name);
    copy->extra = dict_set(context, copy->extra, ACC_SPECIALIZED_ROUTINE, NULL);
    symbol_insert(context, cores->offload.module, builder.before, copy);
    if (function_has_body(copy))
        VEC_PUSH(scratch, &cores->unfinished, copy);
    return copy;
}

/* As on the host, `bind` has no effect. */
static Op *unbound_version(Context *context, Op *call)
{
    Op *version = symbol_used_by(context, call);
    const Op *routine = routine_of_version(context, version);
    const Attr *host = dict_get(call->extra, ACC_HOST_SYMBOL);
    return routine && (!host || host == op_attr(routine, SLOT_func_name)) &&
                   !op_attr(routine, SLOT_bindIdName) && !op_attr(routine, SLOT_bindStrName)
               ? version
               : NULL;
}

bool calls_bound_gang_routine(Context *context, Op *op)
{
    return call_levels(context, op) & ON_ANY_GANG && !unbound_version(context, op);
}

void call_on_cores(Cores *cores, Op *op)
{
    Context *context = cores->pass->context;
    if (!(call_levels(context, op) & ON_ANY_GANG))
        return;
    const Op *callee = cores_version(cores, symbol_used_by(context, op));
    op_set_attr(op, symbol_use_slot(op), attr_symbol(context, symbol_name(callee)));
    op->extra = dict_set(context, op->extra, ACC_HOST_SYMBOL, NULL);
}

bool lower_gang_routines(Cores *cores)
{
    FOR_EACH_OP (op, op_region(cores->offload.module, 0)->first)
        if (op_is_function(op) && function_has_body(op) && declared_levels(op) & ON_ANY_GANG)
            cores_version(cores, op);
    bool succeeded = true;
    for (uint32_t i = 0; i < cores->unfinished.count; i++) {
        Op *function = cores->unfinished.items[i];
        succeeded &= prepare_gang_code(cores, function) &&
                     acc_fall_back_in_threads(cores->pass, function, NULL, &cores->hooks);
        simplify_strides(cores->pass->context, cores->pass->scratch, function);
    }
    return succeeded;
}
