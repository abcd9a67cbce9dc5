/* acckiln-kernels: builds a kernel module with this machine's tools, as a node would. */
#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

#include "toolchain/toolchain.h"

static const char usage[] =
    "usage: acckiln-kernels --target=TARGET [-v] [-o FILE] [KERNELS]\n"
    "       acckiln-kernels --describe\n"
    "Builds what `acckiln-opt --pipeline=device --emit=kernels` prints.\n"
    "  --target=TARGET  sm_N for a cubin, compute_N for PTX, or emu\n"
    "  -v, --verbose    print the registers, memory and spills of each kernel in a cubin\n"
    "  -o FILE          write to FILE, not to standard output\n"
    "  --describe       print the tools' versions, architectures and identity\n";

typedef struct Options {
    const char *target;
    const char *input;
    const char *output;
    bool is_verbose;
    bool only_describe;
} Options;

static Options read_options(int argc, char **argv)
{
    static const struct option known[] = {{"target", required_argument, NULL, 't'},
                                          {"verbose", no_argument, NULL, 'v'},
                                          {"describe", no_argument, NULL, 'd'},
                                          {"help", no_argument, NULL, 'h'},
                                          {0}};
    Options options = {0};
    int flag;
    while ((flag = getopt_long(argc, argv, "vho:", known, NULL)) != -1 && strchr("tovd", flag)) {
        options.target = flag == 't' ? optarg : options.target;
        options.output = flag == 'o' ? optarg : options.output;
        options.is_verbose |= flag == 'v';
        options.only_describe |= flag == 'd';
    }
    if (flag != -1 || argc - optind > 1 || options.only_describe == (options.target != NULL)) {
        fputs(usage, flag == 'h' ? stdout : stderr);
        exit(flag == 'h' ? 0 : 2);
    }
    options.input = argv[optind];
    return options;
}

static bool complain(const char *subject, const char *message)
{
    fprintf(stderr, "acckiln-kernels: %s: %s\n", subject, message);
    return false;
}

static bool is_file(const char *path)
{
    return path && strcmp(path, "-") != 0;
}

static bool read_input(const char *path, Blob *text)
{
    if (is_file(path) && !freopen(path, "rb", stdin))
        return complain(path, strerror(errno));
    char buffer[BUFSIZ];
    for (size_t size; (size = fread(buffer, 1, sizeof buffer, stdin));)
        if (!blob_append(text, (Str){buffer, size}))
            return complain("error", "out of memory");
    return !ferror(stdin) || complain(is_file(path) ? path : "standard input", strerror(errno));
}

static bool write_image(const Options *options, const BuiltImage *image)
{
    for (size_t i = 0; options->is_verbose && i < image->kernel_count; i++) {
        const KernelUsage *kernel = &image->kernels[i];
        fprintf(stderr,
                "%s: %u registers, %u bytes shared, %u bytes stack, %u bytes spill stores, "
                "%u bytes spill loads\n",
                kernel->name, kernel->registers, kernel->shared, kernel->stack,
                kernel->spill_stores, kernel->spill_loads);
    }
    const char *path = options->output;
    return ((!is_file(path) || freopen(path, "wb", stdout)) &&
            fwrite(image->bytes->data, 1, image->bytes->size, stdout) == image->bytes->size &&
            fflush(stdout) == 0) ||
           complain(is_file(path) ? path : "standard output", strerror(errno));
}

static bool build(Toolchain *toolchain, const Options *options)
{
    Blob *kernels = blob_new(BUFSIZ);
    bool is_built =
        kernels ? read_input(options->input, kernels) : complain("error", "out of memory");
    if (is_built) {
        Str target = str_from(options->target);
        BuildResult result =
            toolchain_build(toolchain, &(BuildRequest){blob_str(kernels), &target, 1, 0, -1});
        is_built = result.status == BUILD_OK ? write_image(options, &result.images[0])
                                             : complain("error", result.message);
        build_result_release(&result);
    }
    blob_release(kernels);
    return is_built;
}

static bool describe(Toolchain *toolchain)
{
    ToolchainInfo info = toolchain_describe(toolchain);
    printf("flang: %s\nmlir: %s\nptxas: %s\narchitectures:", info.flang, info.mlir, info.ptxas);
    for (size_t i = 0; i < info.architecture_count; i++)
        printf(" %s", info.architectures[i]);
    printf("\nidentity: %s\n", digest_text(&info.identity).text);
    return !*info.shortfall || complain("error", info.shortfall);
}

int main(int argc, char **argv)
{
    Options options = read_options(argc, argv);
    Toolchain *toolchain = toolchain_open(&(ToolchainOptions){0});
    if (!toolchain)
        return !complain("error", "out of memory");
    bool is_done = options.only_describe ? describe(toolchain) : build(toolchain, &options);
    toolchain_close(toolchain);
    return !is_done;
}
