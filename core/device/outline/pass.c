/* Moves device code to a module of its own. Each compute construct gets a host version, and then
 * becomes a kernel there and a launch here. Routines and constants are copied after the kernels. */
#include "core/device/outline/outline.h"
#include "core/device/threads/levels.h"
#include "core/dialect/acc/acc.h"
#include "core/ir/symbol.h"
#include "core/pass/emit/call.h"
#include "core/pass/emit/if_clause.h"
#include "core/pass/if_clause_lowering.h"
#include "core/pass/passes.h"
#include "core/pass/query/device_code.h"
#include "core/pass/query/symbol_uses.h"

typedef struct Outliner {
    Pass *pass;
    Context *context;
    Arena *scratch;
    Op *host, *module;
    VEC(Outline) outlines;
} Outliner;

/* The scheduler has left at most an `if` clause. */
static bool add_host_versions(Outliner *outliner)
{
    bool succeeded = true;
    FOR_EACH_OP (function, op_region(outliner->host, 0)->first) {
        if (!op_is_function(function))
            continue;
        OpList constructs = outer_compute_constructs(outliner->scratch, function);
        VEC_FOR_EACH (construct, &constructs)
            if (!runs_only_with_device(*construct))
                ask_for_device(outliner->context, *construct);
        succeeded &= !constructs.count || lower_if_clauses(outliner->pass, function);
    }
    return succeeded;
}

/* Counts from 1 in each function, so that the name outlasts edits to the others. */
static Str kernel_name(Outliner *outliner, Map *counts, const Op *construct)
{
    const Op *function = op_enclosing(construct, TRAIT_SYMBOL);
    Str owner = plain_name(outliner->scratch,
                           symbol_name(function) ? symbol_name(function)->str : STR("module"));
    void **slot = map_str_slot(counts, owner);
    uint32_t *count = *slot = *slot ? *slot : NEW(outliner->scratch, uint32_t);
    Str name;
    do
        name = arena_format(outliner->scratch, "%.*s_kernel%u", STR_ARGS(owner), ++*count);
    while (symbol_find(outliner->context, outliner->host, attr_string(outliner->context, name)));
    return name;
}

static bool add_kernels(Outliner *outliner, OpList constructs)
{
    Context *context = outliner->context;
    Arena *scratch = outliner->scratch;
    Map empty = {.arena = scratch}, counts = empty, firsts = empty, compared = empty;
    Analysis analysis = analysis_in(context, scratch);
    bool succeeded = true;
    VEC_FOR_EACH (construct, &constructs) {
        const Op *function = op_enclosing(*construct, TRAIT_SYMBOL);
        if (op_is_function(function) && !map_get(&compared, function)) {
            find_equal_sizes(scratch, op_region(function, 0)->first, &firsts);
            map_put(&compared, function, *construct);
        }
        Outline outline = {.construct = *construct,
                           .name = kernel_name(outliner, &counts, *construct),
                           .effects = effects_of(&analysis, *construct, true),
                           .passed = empty,
                           .firsts = &firsts,
                           .newest = empty};
        succeeded &= confine_sections(context, scratch, *construct);
        prepare_clauses(context, scratch, &outline);
        outline.function = emit_kernel(context, scratch, outliner->module, &outline);
        if (!outline.function) {
            succeeded = false;
            continue;
        }
        parameters_write(context, scratch, outline.function, outline.parameters);
        VEC_PUSH(scratch, &outliner->outlines, outline);
    }
    return succeeded;
}

/* Another file may call any routine that has a directive, unless it is an internal procedure. */
static void add_exports(Outliner *outliner)
{
    Context *context = outliner->context;
    FOR_EACH_OP (op, op_region(outliner->host, 0)->first) {
        const Op *routine = op_is_function(op) ? routine_of_version(context, op) : NULL;
        if (!routine || op_attr(routine, SLOT_implicit) || !function_has_body(op) ||
            dict_get(op->extra, STR("llvm.linkage")))
            continue;
        Op *copy = copy_symbol(context, outliner->scratch, outliner->module, op);
        copy->extra = dict_set(context, copy->extra, ACCKILN_EXPORT, attr_unit(context));
    }
}

/* The linker refuses a kernel that has fewer registers than a routine that it calls. */
static void limit_registers(Outliner *outliner, const Outline *outline)
{
    Context *context = outliner->context;
    const Attr *limit = dict_get(outliner->host->extra, ACCKILN_MAX_REGISTERS);
    if (!limit || limit->kind != KIND_INTEGER || outline->kernel.calls_routines)
        return;
    Str count = arena_format(outliner->scratch, "%lld", (long long)limit->value);
    Attr *pair = attr_array(
        context, ATTRS(attr_string(context, STR("nvvm.maxnreg")), attr_string(context, count)));
    outline->function->extra = dict_set(context, outline->function->extra, STR("passthrough"),
                                        attr_array(context, ATTRS(pair)));
}

static void add_launches(Outliner *outliner)
{
    Map levels = {.arena = outliner->scratch};
    VEC_FOR_EACH (outline, &outliner->outlines) {
        choose_block(outline, function_levels(outliner->context, &levels, outline->function));
        kernel_write(outliner->context, outline->function, &outline->kernel);
        limit_registers(outliner, outline);
        add_launch(outliner->context, outliner->scratch, outline);
    }
    VEC_FOR_EACH (outline, &outliner->outlines)
        erase_construct(outliner->scratch, outline->construct);
}

static bool finish_routine(Outliner *outliner, Op *function)
{
    Context *context = outliner->context;
    if (op_is(function, OP_FUNC_FUNC) && function_has_body(function) &&
        !dict_get(function->extra, ACCKILN_EXPORT)) {
        op_set_attr(function, SLOT_sym_visibility, attr_string(context, STR("private")));
        function_set_linkage(context, function, LLVM_LINKAGE_INTERNAL);
    }
    /* A sequential routine keeps sections in place, as the host does. */
    if (!declared_levels(function))
        return true;
    /* Its barriers must stay where all threads reach them together. */
    function->extra = dict_set(context, function->extra, STR("convergent"), attr_unit(context));
    return confine_sections(context, outliner->scratch, function);
}

static Op *add_kernel_module(Context *context, Op *host)
{
    Builder builder = builder_at_end(context, op_region(host, 0)->first, host);
    Op *module = build_op(&builder, OP_BUILTIN_MODULE, NO_VALUES, NO_TYPES);
    op_set_attr(module, SLOT_sym_name, attr_string(context, KERNEL_MODULE_NAME));
    build_block(&builder, op_region(module, 0), NO_TYPES);
    symbol_insert(context, host, NULL, module);
    return module;
}

static bool can_outline(Context *context, Op *host, OpList constructs)
{
    const Op *clash = symbol_find(context, host, attr_string(context, KERNEL_MODULE_NAME));
    if (clash)
        return op_error(context, clash, "has the name that the module of kernels needs");
    if (dict_get(host->extra, ACCKILN_FOR_CORES))
        return op_error(context, host, "has been scheduled for the cores, and cannot be outlined");
    VEC_FOR_EACH (construct, &constructs)
        if (op_is(*construct, OP_ACC_KERNELS) || op_operand(*construct, SLOT_self_cond) ||
            op_attr(*construct, SLOT_selfAttr))
            return op_error(context, *construct,
                            "has not been scheduled, though its module says so");
    return true;
}

static bool run(Pass *pass, Op *host)
{
    Context *context = pass->context;
    OpList constructs = outer_compute_constructs(pass->scratch, host);
    if (op_parent(host))
        return !constructs.count || op_error(context, constructs.items[0],
                                             "cannot be offloaded from a module inside another");
    Outliner outliner = {.pass = pass, .context = context, .scratch = pass->scratch, .host = host};
    if (!can_outline(context, host, constructs) || !add_host_versions(&outliner))
        return false;
    outliner.module = add_kernel_module(context, host);
    if (!add_kernels(&outliner, constructs))
        return false;
    add_exports(&outliner);
    copy_symbols(context, pass->scratch, outliner.module, host);
    add_launches(&outliner);

    bool succeeded = true;
    FOR_EACH_OP (op, op_region(outliner.module, 0)->first)
        if (op_is_function(op) && !is_kernel(op))
            succeeded &= finish_routine(&outliner, op);
    return succeeded;
}

const PassInfo acc_outline_kernels = {
    .name = "acc-outline-kernels",
    .summary = "Turn each compute construct into a kernel, its launch and a host version",
    .scope = PASS_ON_MODULE,
    .run = run,
    .needs = "acc-schedule-loops",
    .is_stage = true,
};
