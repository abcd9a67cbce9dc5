/* acckiln-kernels: builds device code with this machine's tools, as the service and a node would.
 * It is apart from acckiln-opt because that links no library, and so starts quickly. */
#include <errno.h>
#include <getopt.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "client/opt/input.h"
#include "client/show_diagnostic.h"
#include "core/compile.h"
#include "toolchain/offload.h"
#include "toolchain/toolchain.h"
#include "toolchain/usage.h"

static const char usage[] =
    "usage: acckiln-kernels --target=TARGET [-v] [-o FILE] [KERNELS]\n"
    "       acckiln-kernels --arch=ARCH[,ARCH]... [--pipeline=TEXT] [-v] [-o FILE] [MODULE]\n"
    "       acckiln-kernels --describe\n"
    "  --target=TARGET  build what `acckiln-opt --emit=kernels` prints: sm_N for a cubin,\n"
    "                   compute_N for PTX, or emu\n"
    "  --arch=ARCH      offload a module: print it in generic form, with its images embedded\n"
    "  --pipeline=TEXT  the passes for that, which end in the default, offload\n"
    "  --images-last    print the module at once, with no images; then a NUL and their global\n"
    "  -v, --verbose    print each kernel's registers, memory and spills; with --arch, also how\n"
    "                   each loop is mapped\n"
    "  -o FILE          write to FILE, not to standard output\n"
    "  --describe       print the tools' versions, architectures and identity\n";

typedef struct Options {
    const char *target, *architectures, *pipeline;
    const char *input, *output;
    bool is_verbose;
    bool has_images_last;
    bool only_describe;
} Options;

typedef struct Run {
    Options options;
    Toolchain *toolchain;
    Blob *compiled;
} Run;

static bool is_file(const char *path)
{
    return strcmp(path, "-") != 0;
}

static Options read_options(int argc, char **argv)
{
    static const struct option known[] = {
        {"target", required_argument, NULL, 't'},   {"arch", required_argument, NULL, 'a'},
        {"pipeline", required_argument, NULL, 'p'}, {"images-last", no_argument, NULL, 'l'},
        {"verbose", no_argument, NULL, 'v'},        {"describe", no_argument, NULL, 'd'},
        {"help", no_argument, NULL, 'h'},           {0}};
    Options options = {.output = "-"};
    int flag;
    while ((flag = getopt_long(argc, argv, "vho:", known, NULL)) != -1 && strchr("tapolvd", flag)) {
        options.target = flag == 't' ? optarg : options.target;
        options.architectures = flag == 'a' ? optarg : options.architectures;
        options.pipeline = flag == 'p' ? optarg : options.pipeline;
        options.output = flag == 'o' ? optarg : options.output;
        options.has_images_last |= flag == 'l';
        options.is_verbose |= flag == 'v';
        options.only_describe |= flag == 'd';
    }
    int tasks = options.only_describe + !!options.target + !!options.architectures;
    if (flag != -1 || argc - optind > 1 || tasks != 1 ||
        ((options.pipeline || options.has_images_last) && !options.architectures) ||
        (options.has_images_last && is_file(options.output))) {
        fputs(usage, flag == 'h' ? stdout : stderr);
        exit(flag == 'h' ? 0 : 2);
    }
    options.input = optind < argc ? argv[optind] : "-";
    return options;
}

__attribute__((format(printf, 1, 2))) static bool complain(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    fputs("acckiln-kernels: error: ", stderr);
    vfprintf(stderr, format, args);
    fputc('\n', stderr);
    va_end(args);
    return false;
}

static bool write_result(const Run *run, const Blob *result)
{
    const char *path = run->options.output;
    if (!result)
        return complain("out of memory");
    return ((!is_file(path) || freopen(path, "wb", stdout)) &&
            fwrite(result->data, 1, result->size, stdout) == result->size && fflush(stdout) == 0) ||
           complain("%s: %s", is_file(path) ? path : "standard output", strerror(errno));
}

static bool build(const Run *run, Str kernels, const Str *targets, size_t count, BuildResult *built)
{
    *built = toolchain_build(run->toolchain, &(BuildRequest){kernels, targets, count, 0, -1, 0});
    return built->status == BUILD_OK || complain("%s", built->message);
}

static bool build_image(const Run *run, Str kernels)
{
    Str target = str_from(run->options.target);
    BuildResult built;
    bool succeeded = build(run, kernels, &target, 1, &built);
    for (size_t i = 0; run->options.is_verbose && i < built.images[0].kernel_count; i++) {
        const KernelUsage *kernel = &built.images[0].kernels[i];
        fprintf(stderr,
                "%s: %u registers, %u bytes shared, %u bytes stack, %u bytes spill stores, "
                "%u bytes spill loads\n",
                kernel->name, kernel->registers, kernel->shared, kernel->stack,
                kernel->spill_stores, kernel->spill_loads);
    }
    succeeded = succeeded && write_result(run, built.images[0].bytes);
    build_result_release(&built);
    return succeeded;
}

/* Offloading */

static bool keep_output(void *user, Str bytes)
{
    return blob_append(((Run *)user)->compiled, bytes);
}

static void report(void *user, const Diagnostic *diagnostic)
{
    if (diagnostic->severity != SEVERITY_REMARK || ((Run *)user)->options.is_verbose)
        show_diagnostic(diagnostic);
}

static bool compile_module(Run *run, Str source)
{
    const Options *options = &run->options;
    Pipeline pipeline = {0};
    char error[PIPELINE_MAX_ERROR];
    if (!pipeline_append(&pipeline, str_from(options->pipeline ? options->pipeline : "offload"),
                         error))
        return complain("%s", error);
    if (!pipeline_embeds_images(&pipeline))
        return complain("with an architecture, the pipeline must end in the offload preset");
    CompileJob job = {.source = source,
                      .file_name = str_from(is_file(options->input) ? options->input : "<stdin>"),
                      .pipeline = &pipeline,
                      .emit = EMIT_OFFLOAD,
                      .print_generic = true,
                      .print_debuginfo = true,
                      .write = keep_output,
                      .report = report,
                      .user = run};
    CompileStatus status = compile(&job);
    if (status == COMPILE_OUT_OF_MEMORY || status == COMPILE_WRITE_FAILED)
        complain("out of memory");
    if (status == COMPILE_INTERNAL_ERROR)
        complain("a pass left invalid IR; this is a fault in acckiln");
    return status == COMPILE_OK;
}

/* Leaves only the images to be printed. */
static bool print_without_images(const Run *run, OffloadParts *parts)
{
    Blob *module = offload_embed(parts, &(TargetList){0}, NULL);
    bool succeeded = module && blob_append(module, (Str){"", 1}) ? write_result(run, module)
                                                                 : complain("out of memory");
    blob_release(module);
    parts->before_images = parts->after_images = STR("");
    return succeeded;
}

static bool offload(Run *run, Str source)
{
    TargetList targets = {0};
    char error[TARGET_LIST_MAX_ERROR];
    if (!target_list_parse(&targets, str_from(run->options.architectures), error))
        return complain("%s", error);
    target_list_add_ptx(&targets);
    OffloadParts parts;
    if (!compile_module(run, source) || !offload_divide(blob_str(run->compiled), true, &parts) ||
        (run->options.has_images_last && !print_without_images(run, &parts)))
        return false;

    Str names[BUILD_MAX_TARGETS];
    target_list_names(&targets, names);
    BuildResult built = {0};
    const BuiltImage *images = parts.kernels.size ? built.images : NULL;
    if (images && !build(run, parts.kernels, names, targets.count, &built))
        return false;
    if (images && run->options.is_verbose)
        usage_report(parts.manifest, &targets, images, report, run);
    Blob *module = offload_embed(&parts, &targets, images);
    bool succeeded = write_result(run, module);
    blob_release(module);
    build_result_release(&built);
    return succeeded;
}

static bool describe(Toolchain *toolchain)
{
    ToolchainInfo info = toolchain_describe(toolchain);
    printf("flang: %s\nmlir: %s\nptxas: %s\narchitectures:", info.flang, info.mlir, info.ptxas);
    for (size_t i = 0; i < info.architecture_count; i++)
        printf(" %s", info.architectures[i]);
    printf("\nidentity: %s\n", digest_text(&info.identity).text);
    return !*info.shortfall || complain("%s", info.shortfall);
}

static bool carry_out(Run *run)
{
    const Options *options = &run->options;
    Str input;
    if (options->only_describe)
        return describe(run->toolchain);
    if (!input_read(options->input, options->output, &input))
        return complain("%s: %s", is_file(options->input) ? options->input : "standard input",
                        strerror(errno));
    return options->target ? build_image(run, input) : offload(run, input);
}

int main(int argc, char **argv)
{
    Run run = {.options = read_options(argc, argv)};
    run.toolchain = toolchain_open(&(ToolchainOptions){0});
    run.compiled = blob_new(BUFSIZ);
    bool succeeded = run.toolchain && run.compiled ? carry_out(&run) : complain("out of memory");
    toolchain_close(run.toolchain);
    blob_release(run.compiled);
    return !succeeded;
}
