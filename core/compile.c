/* A job from start to end: parse, verify, run the passes, verify, print. */
#include "core/compile.h"

#include "core/analysis/verify.h"
#include "core/device/manifest.h"
#include "core/ir/symbol.h"
#include "core/pass/pass.h"
#include "core/pass/query/fortran.h"
#include "core/text/parser.h"
#include "core/text/printer.h"

_Static_assert(COMPILE_MAX_NESTING == MAX_NESTING, "the limit that users are told is the real one");

enum {
    MAX_ERRORS = 20
};

static void write_text(const CompileJob *job, Context *context, Str text)
{
    if (!job->write(job->user, text))
        longjmp(context->budget.escape, ESCAPE_WRITE_FAILED);
}

/* What a job works on. */
typedef struct Work {
    const CompileJob *job;
    Context *context;
    Arena scratch;
    Op *module;
} Work;

static PrintOptions print_options(const CompileJob *job)
{
    return (PrintOptions){job->print_generic, job->print_debuginfo, job->write, job->user, NULL};
}

static void write_dump(Work *work, const char *pass)
{
    PrintOptions options = print_options(work->job);
    options.write = work->job->write_dump;
    options.write(options.user,
                  arena_format(&work->scratch, "// -----// IR Dump After %s //----- //\n", pass));
    print_module(work->context, &work->scratch, work->module, &options);
    printer_forget(work->context);
}

static CompileStatus run_pipeline(Work *work, const Pipeline *pipeline)
{
    const CompileJob *job = work->job;
    bool watches = job->verify_each || job->write_dump;
    size_t stride = watches ? 1 : pipeline->count;
    for (size_t i = 0; i < pipeline->count; i += stride) {
        if (!run_passes(pipeline->steps + i, stride, work->context, &work->scratch, work->module))
            return COMPILE_REJECTED;
        const char *pass = pipeline->steps[i].pass->name;
        if (watches && !verify_ir(work->context, &work->scratch, work->module)) {
            report_at_op(work->context, SEVERITY_NOTE, work->module, "after %s", pass);
            return COMPILE_INTERNAL_ERROR;
        }
        if (job->write_dump)
            write_dump(work, pass);
        arena_reset(&work->scratch);
    }
    return COMPILE_OK;
}

/* For device code alone, a pipeline ends where that is finished. */
static bool end_at_kernels(Work *work, Pipeline *pipeline)
{
    char error[PIPELINE_MAX_ERROR];
    if (!pipeline_find(pipeline, PASS_LEGALIZE_DEVICE) &&
        !pipeline_append(pipeline, STR(PASS_LEGALIZE_DEVICE), error))
        return error_at_op(work->context, work->module, "%s", error);
    pipeline->count = pipeline_find(pipeline, PASS_LEGALIZE_DEVICE);
    return true;
}

/* Returns an empty one if the host has none. */
static Op *take_kernel_module(Context *context, Op *host)
{
    Op *kernels = kernel_module_of(context, host);
    if (kernels) {
        op_detach(kernels);
        op_set_attr(kernels, SLOT_sym_name, NULL);
    } else {
        OpDraft draft = op_draft(OP_BUILTIN_MODULE);
        kernels = op_create(context, &draft);
        region_insert(op_region(kernels, 0), NULL, block_create(context));
    }
    host->extra = dict_set(context, host->extra, ACCKILN_STAGE, NULL);
    return kernels;
}

static void write_device_code(Work *work, Op *kernels, bool is_embedded)
{
    const CompileJob *job = work->job;
    Context *context = work->context;
    DeviceSymbols symbols = device_symbols(&work->scratch, kernels);
    Str manifest = manifest_text(context, &work->scratch, &symbols, is_embedded);
    /* A caller that would build the kernels gets none if there is nothing to build. */
    bool prints_empty = job->emit == EMIT_KERNELS && !is_embedded;
    if (job->emit != EMIT_MANIFEST && (has_device_code(&symbols) || prints_empty)) {
        write_text(job, context,
                   arena_format(&work->scratch, "// acckiln kernels: dialects=%s linkage=%s\n",
                                has_fir(kernels) ? "fir" : "memref",
                                is_relocatable(&symbols, is_embedded) ? "relocatable" : "whole"));
        PrintOptions options = print_options(job);
        options.generic &= job->emit != EMIT_OFFLOAD;
        options.debuginfo &= job->emit != EMIT_OFFLOAD;
        strip_kernel_attrs(context, kernels);
        print_module(context, &work->scratch, kernels, &options);
    }
    /* Even an empty result is written, so that there is one. */
    write_text(job, context, (Str){"", job->emit != EMIT_KERNELS && job->emit != EMIT_MANIFEST});
    if (job->emit != EMIT_KERNELS)
        write_text(job, context, manifest);
}

static void write_host_module(Work *work)
{
    Context *context = work->context;
    PrintOptions options = print_options(work->job);
    options.gap = symbol_find(context, work->module, attr_string(context, IMAGE_TABLE_NAME));
    printer_forget(context);
    write_text(work->job, context, STR("\0"));
    print_module(context, &work->scratch, work->module, &options);
}

static CompileStatus run_stages(const CompileJob *job, Context *context)
{
    context_init(context);
    Work work = {job, context, {.budget = &context->budget}, NULL};
    work.module = parse_module(context, &work.scratch, job->reject_empty);
    arena_reset(&work.scratch);
    if (!verify_ir(context, &work.scratch, work.module))
        return COMPILE_REJECTED;

    Pipeline pipeline = job->pipeline ? *job->pipeline : (Pipeline){0};
    bool is_embedded = pipeline_embeds_images(&pipeline) ||
                       str_is(module_stage(work.module), PASS_LOWER_TO_RUNTIME);
    bool wants_host = job->emit == EMIT_MODULE || job->emit == EMIT_OFFLOAD;
    if (!wants_host && !end_at_kernels(&work, &pipeline))
        return COMPILE_REJECTED;
    CompileStatus status = run_pipeline(&work, &pipeline);
    if (status != COMPILE_OK)
        return status;

    Op *result = wants_host ? work.module : take_kernel_module(context, work.module);
    if (pipeline.count && !verify_ir(context, &work.scratch, result))
        return COMPILE_INTERNAL_ERROR;
    if (job->emit == EMIT_MODULE) {
        PrintOptions options = print_options(job);
        print_module(context, &work.scratch, result, &options);
        return COMPILE_OK;
    }
    write_device_code(&work, wants_host ? take_kernel_module(context, result) : result,
                      is_embedded);
    if (wants_host)
        write_host_module(&work);
    return COMPILE_OK;
}

/* On its own, so that no local variable lives across the jump. */
static CompileStatus run_until_escape(const CompileJob *job, Context *context)
{
    switch (setjmp(context->budget.escape)) {
    case 0:
        return run_stages(job, context);
    case ESCAPE_REJECTED:
        return COMPILE_REJECTED;
    case ESCAPE_WRITE_FAILED:
        return COMPILE_WRITE_FAILED;
    default:
        return COMPILE_OUT_OF_MEMORY;
    }
}

CompileStatus compile(const CompileJob *job)
{
    if (job->source.size > COMPILE_MAX_SOURCE)
        return COMPILE_OUT_OF_MEMORY;
    Context context = {
        .budget = {.left = job->memory_limit ? job->memory_limit : SIZE_MAX},
        .source = str_after_byte_order_mark(job->source),
        .file_name = job->file_name,
        .first_line = job->first_line,
        .report = job->report,
        .user = job->user,
        .error_limit = job->first_error_only ? 1 : MAX_ERRORS,
    };
    CompileStatus status = run_until_escape(job, &context);
    budget_release(&context.budget);
    return status;
}
