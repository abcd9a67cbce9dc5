/* acckiln-offload [--remarks] PIPELINE ARCH[,ARCH]...: runs a pipeline that embeds device code over
 * the IR in the standard input, with this machine's tools, and writes the result to the standard
 * output. It is what the service does for such a request.
 *
 * This is a program of its own because acckiln-opt links no library, and so starts quickly. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "client/flang/support.h"
#include "client/opt/input.h"
#include "client/show_diagnostic.h"
#include "core/compile.h"
#include "toolchain/remarks.h"
#include "toolchain/target_list.h"
#include "toolchain/toolchain.h"

typedef struct Run {
    Blob *output;
    bool shows_remarks, shows_warnings;
    bool is_showing; /* the diagnostic that a note would add to */
} Run;

static bool keep_output(void *user, Str bytes)
{
    Run *run = user;
    return blob_append(run->output, bytes);
}

static bool print_output(void *user, Str bytes)
{
    (void)user;
    return fwrite(bytes.data, 1, bytes.size, stdout) == bytes.size;
}

/* Only errors get notes, which quote the IR. */
static void report(void *user, const Diagnostic *diagnostic)
{
    Run *run = user;
    Severity severity = diagnostic->severity;
    if (severity != SEVERITY_NOTE)
        run->is_showing = severity == SEVERITY_ERROR;
    if (run->is_showing || (severity == SEVERITY_WARNING && run->shows_warnings) ||
        (severity == SEVERITY_REMARK && run->shows_remarks))
        show_diagnostic(diagnostic);
}

static bool run_job(const CompileJob *job)
{
    CompileStatus status = compile(job);
    if (status == COMPILE_OUT_OF_MEMORY)
        die("out of memory");
    if (status == COMPILE_INTERNAL_ERROR)
        die("a pass left invalid IR; this is a fault in acckiln");
    if (status == COMPILE_WRITE_FAILED || fflush(stdout) != 0)
        die("cannot write the IR: %s", strerror(errno));
    return status == COMPILE_OK;
}

static BuildResult build(Str kernels, const Str *targets, size_t count)
{
    Toolchain *toolchain = toolchain_open(&(ToolchainOptions){.support = beside_program(".")});
    if (!toolchain)
        die("out of memory");
    BuildResult result =
        toolchain_build(toolchain, &(BuildRequest){kernels, targets, count, .cancel = -1});
    toolchain_close(toolchain);
    if (result.status != BUILD_OK)
        die("cannot build the device code: %s", result.message);
    return result;
}

/* Takes the job that has given the kernels and their manifest. */
static bool build_and_embed(CompileJob job, const TargetList *list, bool shows_remarks)
{
    Run *run = job.user;
    Str both = blob_str(run->output), kernels = {both.data, strnlen(both.data, both.size)};
    Str targets[BUILD_MAX_TARGETS];
    target_list_names(list, targets);
    BuildResult built = kernels.size ? build(kernels, targets, list->count) : (BuildResult){0};
    DeviceImage images[BUILD_MAX_TARGETS];
    for (size_t i = 0; i < list->count; i++)
        images[i] =
            (DeviceImage){targets[i], kernels.size ? blob_str(built.images[i].bytes) : STR("")};

    job.emit = EMIT_MODULE;
    job.images = images;
    job.image_count = list->count;
    job.print_generic = job.print_debuginfo = true;
    job.write = print_output;
    run->shows_warnings = true;
    run->shows_remarks = shows_remarks;
    bool succeeded = run_job(&job);
    if (succeeded && shows_remarks && kernels.size) {
        cJSON *manifest =
            cJSON_ParseWithLength(both.data + kernels.size + 1, both.size - kernels.size - 1);
        for (size_t i = 0; i < list->count; i++)
            remarks_report(manifest, targets[i], &built.images[i], report, run);
        cJSON_Delete(manifest);
    }
    build_result_release(&built);
    return succeeded;
}

int main(int argc, char **argv)
{
    bool shows_remarks = argc > 1 && strcmp(argv[1], "--remarks") == 0;
    if (argc != 3 + shows_remarks)
        die("usage: acckiln-offload [--remarks] PIPELINE ARCH[,ARCH]... <FILE");
    static Pipeline pipeline;
    TargetList targets = {0};
    char error[PIPELINE_MAX_ERROR + TARGET_LIST_MAX_ERROR];
    if (!pipeline_append(&pipeline, str_from(argv[argc - 2]), error) ||
        !target_list_parse(&targets, str_from(argv[argc - 1]), error))
        die("%s", error);
    if (!pipeline_embeds_images(&pipeline))
        die("with --offload-arch, ACCKILN_PIPELINE must end in the offload preset");
    target_list_add_ptx(&targets);

    Run run = {.output = blob_new(0)};
    CompileJob job = {.file_name = STR("<stdin>"),
                      .pipeline = &pipeline,
                      .emit = EMIT_KERNELS_AND_MANIFEST,
                      .write = keep_output,
                      .report = report,
                      .user = &run};
    if (!run.output || !input_read("-", "-", &job.source))
        die("cannot read the IR: %s", strerror(errno));
    bool succeeded = run_job(&job) && build_and_embed(job, &targets, shows_remarks);
    blob_release(run.output);
    return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
