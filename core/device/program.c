/* The device path, from the host's module to one that the tools can build. */
#include "core/device/program.h"

#include "core/device/call_graph.h"
#include "core/device/legalize/legalize.h"
#include "core/device/outline/outline.h"
#include "core/device/threads/threads.h"
#include "core/dialect/acc/acc.h"
#include "core/ir/symbol.h"
#include "core/pass/emit/call.h"
#include "core/pass/passes.h"
#include "core/pass/query/device_code.h"
#include "core/pass/query/symbol_uses.h"

typedef struct Outliner {
    Pass *pass;
    Context *context;
    Op *host;
    DeviceProgram *program;
    Map kernels;  /* by their functions */
    Map exported; /* by name */
} Outliner;

/* Counts from 1 in each function, so that the name outlasts edits to the others. */
static Str kernel_name(Outliner *outliner, Map *counts, const Op *construct)
{
    Context *context = outliner->context;
    const Op *function = op_enclosing(construct, TRAIT_SYMBOL);
    Str owner = plain_name(&context->arena,
                           symbol_name(function) ? symbol_name(function)->str : STR("module"));
    void **slot = map_str_slot(counts, owner);
    uint32_t *count = *slot = *slot ? *slot : NEW(counts->arena, uint32_t);
    Str name;
    do
        name = arena_format(&context->arena, "%.*s_kernel%u", STR_ARGS(owner), ++*count);
    while (symbol_find(context, outliner->host, attr_string(context, name)));
    return name;
}

static bool add_kernels(Outliner *outliner)
{
    Context *context = outliner->context;
    Arena *scratch = outliner->pass->scratch;
    DeviceProgram *program = outliner->program;
    Map counts = {.arena = scratch}, lasting = {.arena = &context->arena};
    OpList constructs = outer_compute_constructs(scratch, outliner->host);
    VEC_FOR_EACH (construct, &constructs) {
        struct Inputs *inputs = NEW(&context->arena, struct Inputs);
        inputs->passed = inputs->newest = lasting;
        VEC_PUSH(
            &context->arena, &program->kernels,
            (Kernel){*construct, kernel_name(outliner, &counts, *construct), .inputs = inputs});
    }
    Accesses accesses = {context, .known = {.arena = scratch}};
    bool succeeded = true;
    VEC_FOR_EACH (kernel, &program->kernels) {
        succeeded &= confine_sections(context, scratch, kernel->construct);
        prepare_clauses(&accesses, scratch, kernel);
        kernel->function = emit_kernel(&accesses, scratch, program->module, kernel);
        if (!kernel->function) {
            succeeded = false;
            continue;
        }
        find_distinct_parameters(context, scratch, kernel);
        map_put(&outliner->kernels, kernel->function, kernel);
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
        copy_symbol(context, outliner->pass->scratch, outliner->program->module, op);
        map_put(&outliner->exported, symbol_name(op), op);
        VEC_PUSH(&context->arena, &outliner->program->exports, symbol_name(op)->str);
    }
}

static bool lower_functions(Outliner *outliner)
{
    Arena *scratch = outliner->pass->scratch;
    ThreadedModule threaded = threaded_module(outliner->pass);
    VEC_FOR_EACH (kernel, &outliner->program->kernels)
        choose_block(kernel, function_levels(&threaded, kernel->function));
    VEC(struct Threads *) all = {0};
    bool succeeded = true;
    FOR_EACH_OP (op, op_region(outliner->program->module, 0)->first) {
        if (!op_is_function(op) || !function_has_body(op))
            continue;
        Kernel *kernel = map_get(&outliner->kernels, op);
        /* A sequential routine keeps sections in place, as the host does. */
        if (!kernel && declared_levels(op))
            succeeded &= confine_sections(outliner->context, scratch, op);
        struct Threads *threads = threads_partition(&threaded, op, kernel);
        succeeded &= threads != NULL;
        VEC_PUSH(scratch, &all, threads);
    }
    VEC_FOR_EACH (threads, &all)
        succeeded = succeeded && threads_analyze(*threads);
    VEC_FOR_EACH (threads, &all)
        succeeded = succeeded && threads_finish(*threads);
    return succeeded;
}

static void set_linkage(Outliner *outliner, Op *function)
{
    Context *context = outliner->context;

    /* Its barriers must stay where all threads reach them together. */
    if (declared_levels(function))
        function->extra = dict_set(context, function->extra, STR("convergent"), attr_unit(context));
    if (!op_is(function, OP_FUNC_FUNC) || !function_has_body(function) ||
        map_get(&outliner->kernels, function) ||
        map_get(&outliner->exported, symbol_name(function)))
        return;
    op_set_attr(function, SLOT_sym_visibility, attr_string(context, STR("private")));
    function_set_linkage(context, function, LLVM_LINKAGE_INTERNAL);
}

static void find_heap_users(Outliner *outliner)
{
    Op *module = outliner->program->module;
    CallGraph *graph = NULL;
    FOR_EACH_OP (function, op_region(module, 0)->first)
        FOR_EACH_NESTED_OP (op, function) {
            if (!device_uses_heap(op))
                continue;
            graph =
                graph ? graph : call_graph_of(outliner->context, outliner->pass->scratch, module);
            call_graph_mark(graph, function);
        }
    VEC_FOR_EACH (kernel, &outliner->program->kernels)
        kernel->uses_heap |= graph && call_graph_is_marked(graph, kernel->function);
}

/* No one tool lowers both FIR and memrefs. */
static bool choose_tools(Outliner *outliner)
{
    const Op *memref = NULL;
    FOR_EACH_NESTED_OP (op, outliner->program->module) {
        outliner->program->is_fortran |=
            op_in_dialect(op, DIALECT_FIR) || op_in_dialect(op, DIALECT_HLFIR);
        if (!memref && op_in_dialect(op, DIALECT_MEMREF))
            memref = op;
    }
    return !memref || !outliner->program->is_fortran ||
           error_at_op(outliner->context, memref, "device code cannot use both memrefs and FIR");
}

static void find_imports(Outliner *outliner)
{
    Context *context = outliner->context;
    FOR_EACH_OP (op, op_region(outliner->program->module, 0)->first)
        if (op_is_function(op) && !function_has_body(op) && !is_supplied_function(op) &&
            symbol_find(context, outliner->host, symbol_name(op)))
            VEC_PUSH(&context->arena, &outliner->program->imports, symbol_name(op)->str);
}

DeviceProgram *device_outline(Pass *pass, Op *module, bool is_linked)
{
    Context *context = pass->context;
    if (!acc_schedule_loops.run(pass, module))
        return NULL;
    DeviceProgram *program = NEW(&context->arena, DeviceProgram);
    OpDraft draft = op_draft(OP_BUILTIN_MODULE);
    program->module = op_create(context, &draft);
    region_insert(op_region(program->module, 0), NULL, block_create(context));
    Map empty = {.arena = pass->scratch};
    Outliner outliner = {pass, context, module, program, empty, empty};

    if (!add_kernels(&outliner))
        return NULL;
    add_exports(&outliner);
    copy_symbols(context, pass->scratch, program->module, module);
    if (!expose_call_storage(context, pass->scratch, program->module) ||
        !lower_functions(&outliner))
        return NULL;
    FOR_EACH_OP (op, op_region(program->module, 0)->first)
        if (op_is_function(op))
            set_linkage(&outliner, op);
    if (!acc_erase_declarations.run(pass, program->module))
        return NULL;
    find_heap_users(&outliner);
    if (!device_legalize(pass, program->module, module) ||
        !link_globals(context, pass->scratch, program, module) || !choose_tools(&outliner))
        return NULL;
    find_imports(&outliner);
    program->is_linked = is_linked;
    program->is_relocatable = program->imports.count || (is_linked && program->exports.count);
    return context->program = program;
}
