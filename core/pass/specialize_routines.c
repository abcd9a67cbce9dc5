/* Makes a device version of each routine, and makes device code call it or the name that it is
 * bound to.
 *
 * A version's name is the function's and its level, so that files compiled apart agree on it. A
 * redirected call keeps the function that it named, for whatever turns it back into host code. */
#include "core/dialect/acc/acc.h"
#include "core/dialect/acc/clauses.h"
#include "core/ir/symbol.h"
#include "core/pass/emit/region.h"
#include "core/pass/passes.h"
#include "core/pass/query/device_code.h"
#include "core/pass/query/library_names.h"
#include "core/pass/query/symbol_uses.h"
#include "core/text/printer.h"

enum {
    OPTION_DEVICE_TYPE
};

typedef struct Specializer {
    Pass *pass;
    Op *module;
    Routines routines;
    Map versions;   /* an acc.routine, to its specialized function */
    OpList pending; /* device code whose calls are yet to be redirected */
} Specializer;

/* Making versions */

static void set_visibility(Context *context, Op *function, Str visibility)
{
    if (op_is(function, OP_FUNC_FUNC))
        op_set_attr(function, SLOT_sym_visibility, attr_string(context, visibility));
}

/* A function like the routine's, with no body yet. */
static Op *add_version(Specializer *specializer, Op *routine, Attr *name)
{
    Context *context = specializer->pass->context;
    Op *function = routine_function(context, routine);
    Builder builder = builder_after(context, function);
    Region *body = op_region(function, 0), saved = *body;
    body->first = body->last = NULL;
    Op *version = build_clone(&builder, function, &(Map){.arena = specializer->pass->scratch});
    *body = saved;
    op_set_attr(version, SLOT_sym_name, name);
    symbol_insert(context, specializer->module, builder.before, version);

    Attr *items[] = {attr_symbol(context, symbol_name(routine)), symbol_name(function)};
    version->extra = dict_set(
        context, dict_set(context, version->extra, ACC_ROUTINE_INFO, NULL), ACC_SPECIALIZED_ROUTINE,
        INTERN(context, .kind = KIND_ACC_SPECIALIZED_ROUTINE, .items = items,
               .count = COUNT_OF(items), .value = routine_level(&specializer->routines, routine)));
    return version;
}

/* The globals behind these are not on the device. */
static void erase_idle_addresses(Pass *pass, Op *function)
{
    OpList idle = {0};
    FOR_EACH_NESTED_OP (op, function)
        if (op_is_global(symbol_used_by(pass->context, op)) && is_idle_address(op))
            VEC_PUSH(pass->scratch, &idle, op);
    /* Each is followed by its users, and those go first. */
    for (uint32_t i = 0; i < idle.count; i++)
        FOR_EACH_USE (use, op_result(idle.items[i], 0))
            VEC_PUSH(pass->scratch, &idle, use->op);
    while (idle.count)
        if (idle.items[--idle.count]->block)
            erase_with_dead_operands(pass->scratch, idle.items[idle.count]);
}

static Op *version_of(Specializer *specializer, Op *function, Op *routine)
{
    Pass *pass = specializer->pass;
    Context *context = pass->context;
    Op *version = map_get(&specializer->versions, routine);
    if (version)
        return version;
    int64_t level = routine_level(&specializer->routines, routine);
    Str name = arena_format(pass->scratch, "%.*s_acc_%s", STR_ARGS(symbol_name(function)->str),
                            enum_case_name(kind_info(KIND_ACC_PAR_LEVEL)->cases, level));
    version =
        add_version(specializer, routine, symbol_fresh_name(context, specializer->module, name));
    region_clone(context, op_region(version, 0), op_region(function, 0),
                 &(Map){.arena = pass->scratch});
    erase_idle_addresses(pass, version);
    map_put(&specializer->versions, routine, version);
    VEC_PUSH(pass->scratch, &specializer->pending, version);
    return version;
}

/* Redirecting calls */

/* A routine of a greater width may call one of a smaller. */
static const int level_widths[] = {
    [ACC_PAR_LEVEL_SEQ] = 0,       [ACC_PAR_LEVEL_VECTOR] = 1,    [ACC_PAR_LEVEL_WORKER] = 2,
    [ACC_PAR_LEVEL_GANG_DIM1] = 3, [ACC_PAR_LEVEL_GANG_DIM2] = 4, [ACC_PAR_LEVEL_GANG_DIM3] = 5};

/* The widest level that the loops and the routine around a call leave to it. */
static int width_left(const Op *call)
{
    static const SlotName narrowest_first[] = {SLOT_vector_values, SLOT_worker_values,
                                               SLOT_gang_values};
    int width = level_widths[ACC_PAR_LEVEL_GANG_DIM3];
    for (const Op *op = op_parent(call); op; op = op_parent(op)) {
        const Attr *specialization = function_specialization(op);
        if (specialization && level_widths[specialization->value] < width)
            width = level_widths[specialization->value];
        for (int i = 0; op_is(op, OP_ACC_LOOP) && i < (int)COUNT_OF(narrowest_first); i++)
            if (i < width && clause_devices(op, device_clause_of(narrowest_first[i])))
                width = i;
    }
    return width;
}

/* The function's widest routine that the call may use, or else its first; NULL if it has none. */
static Op *choose_routine(const Specializer *specializer, const Op *function, const Op *call)
{
    OpList routines = function_routines(&specializer->routines, function);
    if (routines.count < 2)
        return routines.count ? routines.items[0] : NULL;
    Op *best = routines.items[0];
    int left = width_left(call), best_width = -1;
    VEC_FOR_EACH (routine, &routines) {
        int width = level_widths[routine_level(&specializer->routines, *routine)];
        if (width <= left && width > best_width) {
            best = *routine;
            best_width = width;
        }
    }
    return best;
}

/* Returns NULL after an error. */
static Op *bound_function(Specializer *specializer, Op *bound, Attr *name, const Op *call)
{
    Context *context = specializer->pass->context;
    const Op *function = routine_function(context, bound);
    Op *target = symbol_find(context, specializer->module, name);
    if (!target) {
        target = add_version(specializer, bound, name);
        /* The name is not the function's, nor is how it links. */
        target->extra = dict_set(context, NULL, ACC_SPECIALIZED_ROUTINE,
                                 dict_get(target->extra, ACC_SPECIALIZED_ROUTINE));
        set_visibility(context, target, STR("private"));
        if (op_is(target, OP_LLVM_FUNC))
            op_set_attr(target, SLOT_linkage, INTERN(context, .kind = KIND_LLVM_LINKAGE));
    }
    if (target->info != function->info ||
        op_attr(target, SLOT_function_type) != op_attr(function, SLOT_function_type)) {
        error_at_op(context, call, "routine %s is bound to %s, which is not a function of its type",
                    attr_text(context, attr_symbol(context, symbol_name(function))),
                    attr_text(context, attr_symbol(context, name)));
        return NULL;
    }
    Op *routine = choose_routine(specializer, target, call);
    Attr *further = routine ? routine_bound_name(&specializer->routines, routine) : NULL;
    return routine && (!further || further == name) ? version_of(specializer, target, routine)
                                                    : target;
}

static bool redirect(Specializer *specializer, Op *call)
{
    Context *context = specializer->pass->context;
    Op *function = dict_get(call->extra, ACC_HOST_SYMBOL) ? NULL : symbol_used_by(context, call);
    Op *routine = op_is_function(function) ? choose_routine(specializer, function, call) : NULL;
    if (!routine || function_specialization(function) || op_parent(function) != specializer->module)
        return true;
    Attr *name = routine_bound_name(&specializer->routines, routine);
    if (!name && !function_has_body(function) && is_library_function(symbol_name(function)->str))
        return true;
    const Op *target = name ? bound_function(specializer, routine, name, call)
                            : version_of(specializer, function, routine);
    if (!target)
        return false;
    SlotName slot = symbol_use_slot(call);
    call->extra = dict_set(context, call->extra, ACC_HOST_SYMBOL, op_attr(call, slot));
    op_set_attr(call, slot, attr_symbol(context, symbol_name(target)));
    return true;
}

/* nohost */

static bool is_for_device_only(const Specializer *specializer, const Op *function)
{
    OpList routines = function_routines(&specializer->routines, function);
    VEC_FOR_EACH (routine, &routines) {
        const Op *version = map_get(&specializer->versions, *routine);
        if (op_attr(*routine, SLOT_nohost) && version && function_has_body(version))
            return op_is(function, OP_FUNC_FUNC) && function_has_body(function);
    }
    return false;
}

/* With `if` or `self`, the host may run a compute construct's calls too. */
static Op *used_on_host(Context *context, Op *op)
{
    const Attr *original = dict_get(op->extra, ACC_HOST_SYMBOL);
    if (!original || original->kind != KIND_SYMBOL)
        return symbol_used_by(context, op);
    const Op *construct = op_enclosing(op, TRAIT_ACC_COMPUTE);
    return construct && (op_operand(construct, SLOT_if_cond) ||
                         op_operand(construct, SLOT_self_cond) || op_attr(construct, SLOT_selfAttr))
               ? symbol_resolve(context, op, original)
               : NULL;
}

/* Leaves only a declaration of each `nohost` routine that no host code of the module uses. */
static void drop_host_bodies(Specializer *specializer)
{
    Pass *pass = specializer->pass;
    Map unused = {.arena = pass->scratch};
    OpList host = {0};
    FOR_EACH_OP (op, op_region(specializer->module, 0)->first) {
        if (is_for_device_only(specializer, op))
            map_put(&unused, op, op);
        else
            VEC_PUSH(pass->scratch, &host, op);
    }
    while (unused.count && host.count) {
        Op *root = host.items[--host.count];
        for (Op *op = root; op; op = op_walk_next(op, root)) {
            Op *function = used_on_host(pass->context, op);
            if (function && map_get(&unused, function)) {
                map_put(&unused, function, NULL);
                VEC_PUSH(pass->scratch, &host, function);
            }
        }
    }
    FOR_EACH_OP (op, op_region(specializer->module, 0)->first) {
        if (!map_get(&unused, op))
            continue;
        *op_region(op, 0) = (Region){.op = op};
        set_visibility(pass->context, op, STR("private"));
    }
}

static bool run(Pass *pass, Op *module)
{
    Context *context = pass->context;
    Specializer specializer = {
        pass, module,
        routines_of(context, pass->scratch, module, pass->options[OPTION_DEVICE_TYPE]),
        .versions = {.arena = pass->scratch}};
    if (!specializer.routines.by_function.count)
        return true;
    specializer.pending = outer_compute_constructs(pass->scratch, module);
    FOR_EACH_OP (op, op_region(module, 0)->first) {
        if (!op_is_function(op) || !function_specialization(op))
            continue;
        VEC_PUSH(pass->scratch, &specializer.pending, op);
        Op *routine = routine_of_version(context, op);
        if (routine)
            map_put(&specializer.versions, routine, op);
    }
    /* Other files may call any routine that is defined here. */
    FOR_EACH_OP (op, op_region(module, 0)->first) {
        OpList routines = function_routines(&specializer.routines, op);
        if (!op_is_function(op) || !function_has_body(op) || function_specialization(op))
            continue;
        VEC_FOR_EACH (routine, &routines)
            if (!routine_bound_name(&specializer.routines, *routine))
                version_of(&specializer, op, *routine);
    }

    bool succeeded = true;
    for (uint32_t i = 0; i < specializer.pending.count; i++) {
        Op *code = specializer.pending.items[i];
        FOR_EACH_NESTED_OP (op, code)
            succeeded &= redirect(&specializer, op);
    }
    drop_host_bodies(&specializer);
    return succeeded;
}

const PassInfo acc_specialize_routines = {
    .name = "acc-specialize-routines",
    .summary = "Make a device version of each routine, and call it from device code",
    .scope = PASS_ON_MODULE,
    .run = run,
    .options = {{"device-type", "The device type whose levels and bind clauses apply",
                 device_type_names, ACC_DEVICE_TYPE_NONE}},
};
