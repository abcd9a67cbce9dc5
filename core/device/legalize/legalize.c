/* Leaves device code only what flang or mlir-opt, the device library and libdevice can supply. What
 * no device can run, such as input, gets an error. */
#include "core/device/call_graph.h"
#include "core/device/kernel.h"
#include "core/device/legalize/legalizer.h"
#include "core/ir/symbol.h"
#include "core/memory/calls.h"
#include "core/pass/passes.h"
#include "core/pass/query/fortran.h"
#include "core/pass/query/routines.h"
#include "core/pass/query/symbol_uses.h"
#include "runtime/kernel/output.h"

enum {
    AHEAD = 16
};

/* Visits the ops that the module has now, in the order of the text or against it. */
static bool rewrite_all(Legalizer *legalizer, Rewrite *rewrite, bool backwards)
{
    OpList *ops = &legalizer->ops;
    /* A large module outgrows the processor's caches, where a walk waits for each op in turn and a
     * list need not. That holds all ops until the arena gives memory for a new one. */
    const char *arena_mark = legalizer->context->arena.next;
    if (legalizer->listed_at != arena_mark) {
        legalizer->listed_at = arena_mark;
        ops->count = 0;
        FOR_EACH_NESTED_OP (op, legalizer->module)
            VEC_PUSH(legalizer->scratch, ops, op);
    }
    for (uint32_t i = 0; i < ops->count; i++) {
        if (i + AHEAD < ops->count)
            __builtin_prefetch(ops->items[backwards ? ops->count - 1 - i - AHEAD : i + AHEAD]);
        Op *op = ops->items[backwards ? ops->count - 1 - i : i];
        if (op->block)
            rewrite(legalizer, op);
    }
    return !legalizer->failed;
}

/* Math comes late, because an op with no effect says more about overlap than a call does. */
static const struct {
    Rewrite *rewrite;
    bool backwards;
} stages[] = {
    {erase_unused, true},       {refuse_unsupported, false}, {move_temporary_to_stack, false},
    {expand_fortran, false},    {expand_statement, false},   {expand_elemental, true},
    {erase_unused, true},       {refuse_leftovers, false},   {legalize_polymorphism, false},
    {place_storage, false},     {legalize_math, false},      {legalize_complex, false},
    {interleave_copies, false}, {expand_address, false},
};

/* What place_storage has not given a fixed place on the stack. */
static bool reserves_memory(Op *op)
{
    const Attr *callee = op_attr(op, SLOT_callee);
    return callee && str_is(symbol_leaf(callee)->str, "acckiln_reserve");
}

static void find_heap_users(const Legalizer *legalizer, bool (*uses_heap)(Op *))
{
    Block *top = op_region(legalizer->module, 0)->first;
    CallGraph *graph = NULL;
    FOR_EACH_OP (function, top)
        FOR_EACH_NESTED_OP (op, function) {
            if (!uses_heap(op))
                continue;
            if (!graph)
                graph = call_graph_of(legalizer->context, legalizer->scratch, legalizer->module);
            call_graph_mark(graph, function);
        }
    FOR_EACH_OP (function, top)
        if (graph && (is_kernel(function) || dict_get(function->extra, ACCKILN_EXPORT)) &&
            call_graph_is_marked(graph, function))
            function->extra = dict_set(legalizer->context, function->extra, ACCKILN_USES_HEAP,
                                       attr_unit(legalizer->context));
}

static void mark_imports(const Legalizer *legalizer)
{
    Context *context = legalizer->context;
    FOR_EACH_OP (op, op_region(legalizer->module, 0)->first)
        if (op_is_function(op) && !function_has_body(op) && !is_supplied_function(op) &&
            symbol_find(context, legalizer->host, symbol_name(op)))
            op->extra = dict_set(context, op->extra, ACCKILN_IMPORT, attr_unit(context));
}

static void add_output_log(const Legalizer *legalizer)
{
    Context *context = legalizer->context;
    const Op *end = symbol_find(context, legalizer->module,
                                attr_string(context, STR("_FortranAioEndIoStatement")));
    if (end)
        runtime_pointer(legalizer, attr_string(context, STR(OUTPUT_LOG_NAME)), end);
}

/* No one tool lowers both FIR and memrefs. */
static bool check_dialects(const Legalizer *legalizer)
{
    if (!has_fir(legalizer->module))
        return true;
    FOR_EACH_NESTED_OP (op, legalizer->module)
        if (op_in_dialect(op, DIALECT_MEMREF))
            return error_at_op(legalizer->context, op,
                               "device code cannot use both memrefs and FIR");
    return true;
}

static bool run(Pass *pass, Op *host)
{
    Op *kernels = kernel_module_of(pass->context, host);
    if (!kernels)
        return true;
    Arena *scratch = pass->scratch;
    Legalizer legalizer = {.context = pass->context,
                           .scratch = scratch,
                           .module = kernels,
                           .host = host,
                           .expander =
                               expander_for(analysis_in(pass->context, scratch), kernels, host),
                           .frames = {.arena = scratch},
                           .interleaved = {.arena = scratch},
                           .keeps_components = {.arena = scratch},
                           .messages = {.arena = scratch}};
    find_heap_users(&legalizer, device_uses_heap);
    prune_symbols(&legalizer);
    for (size_t i = 0; i < COUNT_OF(stages); i++)
        if (!rewrite_all(&legalizer, stages[i].rewrite, stages[i].backwards))
            return false;
    prune_symbols(&legalizer);
    find_heap_users(&legalizer, reserves_memory);
    mark_imports(&legalizer);
    add_output_log(&legalizer);
    if (!link_globals(&legalizer))
        return false;
    export_bindings(&legalizer);
    remark_on_launches(&legalizer);
    return check_dialects(&legalizer);
}

const PassInfo acc_legalize_device = {
    .name = PASS_LEGALIZE_DEVICE,
    .summary = "Leave device code only what a device can run, and link its global variables",
    .scope = PASS_ON_MODULE,
    .run = run,
    .needs = "acc-lower-threads",
    .is_stage = true,
};
