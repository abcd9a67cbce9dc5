/* A variable's device copy is wherever the runtime has put it, so routines reach it through a
 * pointer. Then `declare`, `declare link` and a variable with no directive are all one case, and
 * files that share a variable need no linking. */
#include "core/device/call_graph.h"
#include "core/device/kernel.h"
#include "core/device/legalize/legalizer.h"
#include "core/device/parts.h"
#include "core/ir/symbol.h"
#include "core/memory/effects.h"
#include "core/pass/emit/data_clause.h"
#include "core/pass/emit/llvm.h"
#include "core/pass/emit/pointer.h"
#include "core/pass/query/routines.h"
#include "core/pass/query/symbol_uses.h"
#include "core/pass/query/used_components.h"

typedef struct Linked {
    Op *pointer;
    Op *address; /* one of the ops that took it, as a model for the host's */
    bool is_written;
    const Op *mapped_by; /* an acc.kernel_environment */
} Linked;

typedef VEC(Linked *) LinkedList;

typedef struct Linker {
    Context *context;
    Arena *scratch;
    Op *module, *host;
    Map by_global;   /* of the device's module */
    Map written;     /* those globals, if device code may change them */
    Map by_function; /* what each names itself */
} Linker;

static bool is_only_declared(const Op *global)
{
    return op_is_global(global) && !global_has_value(global);
}

static Linked *link_of(Linker *linker, Op *global, Op *address)
{
    Context *context = linker->context;
    Linked *linked = map_get(&linker->by_global, global);
    if (linked)
        return linked;
    Attr *name = symbol_name(global);
    Str pointer = arena_format(&context->arena, "acckiln_link_%.*s",
                               STR_ARGS(plain_name(linker->scratch, name->str)));
    linked = NEW(linker->scratch, Linked);
    linked->address = address;
    linked->is_written = map_get(&linker->written, global);
    linked->pointer = emit_llvm_global(context, linker->module,
                                       symbol_fresh_name(context, linker->module, pointer),
                                       llvm_pointer(context), OP_LLVM_MLIR_ZERO, global);
    llvm_set_linkage(context, linked->pointer, LLVM_LINKAGE_WEAK);
    map_put(&linker->by_global, global, linked);
    linked->pointer->extra = dict_set(context, NULL, ACCKILN_POINTS_AT, name);
    return linked;
}

static OpList addresses_in(const Linker *linker, Op *user)
{
    OpList addresses = {0};
    FOR_EACH_NESTED_OP (op, user)
        if (is_only_declared(symbol_used_by(linker->context, op)))
            VEC_PUSH(linker->scratch, &addresses, op);
    return addresses;
}

/* This comes first, since a link hides which variable an address is in. */
static void find_written(Linker *linker, Analysis *analysis, Op *user)
{
    OpList addresses = addresses_in(linker, user);
    Effects effects = addresses.count ? effects_of(analysis, user, false) : (Effects){0};
    VEC_FOR_EACH (address, &addresses) {
        Place place = data_place(linker->context, op_result(*address, 0));
        place.is_reachable = false; /* a callee that names it is asked in its turn */
        if (!effects_may_write(&effects, &place))
            continue;
        map_put(&linker->written, symbol_used_by(linker->context, *address), user);
        user->extra = dict_set(linker->context, user->extra, ACCKILN_WRITES_GLOBALS,
                               attr_unit(linker->context));
    }
}

static bool link_uses(Linker *linker, Op *user)
{
    Context *context = linker->context;
    OpList addresses = addresses_in(linker, user);
    LinkedList *list = NEW(linker->scratch, LinkedList);
    map_put(&linker->by_function, user, list);
    VEC_FOR_EACH (at, &addresses) {
        Op *address = *at, *global = symbol_used_by(context, address);
        Value *result = op_result(address, 0);
        if (!op_is_function(user) || !has_parts(result->type))
            return error_at_op(context, address,
                               "device code cannot take the address of '%.*s' here",
                               STR_ARGS(symbol_name(global)->str));
        Linked *linked = link_of(linker, global, address);
        VEC_PUSH(linker->scratch, list, linked);
        Builder builder = builder_before(context, address);
        Value *pointer = emit_load(&builder, emit_llvm_address(&builder, linked->pointer),
                                   llvm_pointer(context));
        op_set_attr(pointer->def, SLOT_invariant, attr_unit(context));
        value_replace_uses(result, emit_join(&builder, result->type, &pointer));
        op_erase(address);
    }
    return true;
}

static void map_for_launch(Linker *linker, Op *environment, Linked *linked)
{
    Context *context = linker->context;
    Builder builder = builder_before(context, environment);
    Op *model = linked->address;
    const Op *global =
        symbol_find(context, linker->host, symbol_leaf(op_attr(model, symbol_use_slot(model))));
    if (linked->mapped_by == environment || !global || explicit_declare(global) ||
        op_attr(global, SLOT_constant))
        return;
    linked->mapped_by = environment;
    Value *variable = op_result(build_clone(&builder, model, &(Map){.arena = linker->scratch}), 0);
    Op *entry = add_data_clause(context, environment, OP_ACC_COPYIN,
                                linked->is_written ? ACC_DATA_CLAUSE_COPY : 0, variable, NO_VALUES)
                    ->def;
    entry->extra = dict_set(context, entry->extra, ACC_COMPONENTS,
                            attachable_components(context, linker->scratch, variable->type));
}

static void map_for_launches(Linker *linker)
{
    Op *module = linker->module;
    CallGraph *graph = call_graph_of(linker->context, linker->scratch, module);
    FOR_EACH_OP (op, op_region(module, 0)->first) {
        const LinkedList *list = map_get(&linker->by_function, op);
        if (list && list->count)
            call_graph_mark(graph, op);
    }
    FOR_EACH_NESTED_OP (op, linker->host) {
        if (!op_is(op, OP_ACCKILN_LAUNCH))
            continue;
        OpList functions =
            call_graph_reach(graph, symbol_resolve(linker->context, op, op_attr(op, SLOT_kernel)));
        VEC_FOR_EACH (function, &functions)
            VEC_FOR_EACH (linked, (LinkedList *)map_get(&linker->by_function, *function))
                map_for_launch(linker, op_parent(op), *linked);
    }
}

bool link_globals(const Legalizer *legalizer)
{
    Map empty = {.arena = legalizer->scratch};
    Linker linker = {.context = legalizer->context,
                     .scratch = legalizer->scratch,
                     .written = empty,
                     .module = legalizer->module,
                     .host = legalizer->host,
                     .by_global = empty,
                     .by_function = empty};
    Block *top = op_region(linker.module, 0)->first;
    Analysis analysis = analysis_in(linker.context, linker.scratch);
    FOR_EACH_OP (op, top)
        find_written(&linker, &analysis, op);
    FOR_EACH_OP (op, top)
        if (!link_uses(&linker, op))
            return false;
    FOR_EACH_OP (op, top)
        if (is_only_declared(op))
            op_erase(op);
    if (linker.by_global.count)
        map_for_launches(&linker);
    return true;
}
