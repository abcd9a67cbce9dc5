/* A job from start to end: parse, verify, run the passes, verify, print. */
#include "core/compile.h"

#include "core/analysis/verify.h"
#include "core/device/manifest.h"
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

static CompileStatus emit_device_code(const CompileJob *job, Context *context, Arena *scratch,
                                      Op *module, const PrintOptions *options)
{
    const DeviceProgram *program =
        context->program ? context->program
                         : device_outline(&(Pass){context, scratch, NULL}, module, false);
    if (!program)
        return COMPILE_REJECTED;
    if (!verify_ir(context, scratch, program->module, VERIFY_AFTER_PASSES))
        return COMPILE_INTERNAL_ERROR;

    /* A caller that would build the kernels gets none if there is nothing to build. */
    bool prints_empty = job->emit == EMIT_KERNELS && !program->is_linked;
    if (job->emit != EMIT_MANIFEST && (program_has_code(program) || prints_empty)) {
        write_text(job, context,
                   arena_format(scratch, "// acckiln kernels: dialects=%s linkage=%s\n",
                                program->is_fortran ? "fir" : "memref",
                                program->is_relocatable ? "relocatable" : "whole"));
        print_module(context, scratch, program->module, options);
    }
    /* Even an empty result is written, so that there is one. */
    write_text(job, context, (Str){"", job->emit == EMIT_KERNELS_AND_MANIFEST});
    if (job->emit != EMIT_KERNELS)
        write_text(job, context, manifest_text(context, scratch, program));
    return COMPILE_OK;
}

static CompileStatus run_stages(const CompileJob *job, Context *context)
{
    context_init(context);
    Arena scratch = {.budget = &context->budget};
    Op *module = parse_module(context, &scratch, job->reject_empty);
    arena_reset(&scratch);
    if (!verify_ir(context, &scratch, module, VERIFY_PARSED))
        return COMPILE_REJECTED;

    if (job->pipeline && job->pipeline->count) {
        if (!pipeline_run(job->pipeline, context, &scratch, module))
            return COMPILE_REJECTED;
        if (job->emit == EMIT_MODULE && !verify_ir(context, &scratch, module, VERIFY_AFTER_PASSES))
            return COMPILE_INTERNAL_ERROR;
    }
    PrintOptions options = {job->print_generic, job->print_debuginfo, job->write, job->user};
    if (job->emit != EMIT_MODULE)
        return emit_device_code(job, context, &scratch, module, &options);
    print_module(context, &scratch, module, &options);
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
        .emit = job->emit,
        .images = job->images,
        .image_count = job->image_count,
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
