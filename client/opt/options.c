#include "client/opt/options.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_FLAGS = 128,
    DEFAULT_MEMORY_MIB = 8192,
};

typedef enum Flag {
    FLAG_PIPELINE,
    FLAG_PASS_PIPELINE,
    FLAG_EMIT,
    FLAG_GENERIC,
    FLAG_DEBUGINFO,
    FLAG_PRINT_AFTER_ALL,
    FLAG_VERIFY_EACH,
    FLAG_SPLIT,
    FLAG_VERIFY_DIAGNOSTICS,
    FLAG_ALLOW_UNREGISTERED,
    FLAG_NO_REMARKS,
    FLAG_MEMORY_LIMIT,
    FLAG_VERSION,
    FLAG_HELP,
    FLAG_FIRST_PASS,
} Flag;

static const struct {
    const char *name, *value, *summary;
} flags[FLAG_FIRST_PASS] = {
    {"pipeline", "TEXT", "Run presets and passes, separated by commas"},
    {"pass-pipeline", "TEXT", "The same, usually as 'builtin.module(func.func(PASS{OPTIONS}))'"},
    {"emit", "WHAT", "Print the module (mlir), its device code (kernels), or their manifest"},
    {"mlir-print-op-generic", NULL, "Print the generic form"},
    {"mlir-print-debuginfo", NULL, "Print locations"},
    {"mlir-print-ir-after-all", NULL, "Print the module to standard error after each pass"},
    {"verify-each", NULL, "Verify the module after each pass, not only after the last"},
    {"split-input-file", NULL, "Process the parts between '// -----' lines separately"},
    {"verify-diagnostics", NULL, "Match diagnostics against 'expected-error' comments"},
    {"allow-unregistered-dialect", NULL, "Always on: other dialects pass through in generic form"},
    {"no-remarks", NULL, "Report only errors and warnings"},
    {"memory-limit", "MIB", "Give up past this much memory (default 8192)"},
    {"version", NULL, "Print the version"},
    {"help", NULL, "Print this help"},
};

static void print_pass_option(const PassOption *option)
{
    printf("      %s=", option->name);
    for (size_t i = 0; option->choices && option->choices[i]; i++)
        printf("%s%s", i ? "|" : "", option->choices[i]);
    if (option->choices)
        printf(" (default %s)\n", option->choices[option->default_value]);
    else
        printf("NUMBER (default %d)\n", option->default_value);
    printf("          %s\n", option->summary);
}

static void print_help(void)
{
    printf("usage: acckiln-opt [OPTION]... [FILE]\n"
           "Reads MLIR from FILE or standard input, runs passes, and prints the result.\n\n"
           "  %-30s %s\n",
           "-o FILE", "Write there instead of to standard output");
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        int width = printf("  --%s%s%s", flags[i].name, flags[i].value ? "=" : "",
                           flags[i].value ? flags[i].value : "");
        printf("%*s %s\n", 32 - width, "", flags[i].summary);
    }
    printf("\nPresets:\n");
    for (const Preset *preset = preset_registry; preset->name; preset++)
        printf("  %s\n      %s\n", preset->name, preset->summary);
    printf("\nPasses, as --PASS or --PASS='OPTION=VALUE ...':\n");
    for (const PassInfo *const *pass = pass_registry; *pass; pass++) {
        printf("  --%s\n      %s\n", (*pass)->name, (*pass)->summary);
        for (size_t i = 0; i < PASS_MAX_OPTIONS && (*pass)->options[i].name; i++)
            print_pass_option(&(*pass)->options[i]);
    }
}

static _Noreturn void refuse(const char *message)
{
    fprintf(stderr, "acckiln-opt: %s\n", message);
    exit(EXIT_USAGE);
}

static void add_passes(Options *options, const char *text)
{
    char error[PIPELINE_MAX_ERROR];
    if (!pipeline_append(&options->pipeline, str_from(text), error))
        refuse(error);
}

static void add_pass(Options *options, const char *name, const char *settings)
{
    char text[PIPELINE_MAX_TEXT];
    if (snprintf(text, sizeof text, "%s{%s}", name, settings ? settings : "") >= (int)sizeof text)
        refuse("a pass's options are too long");
    add_passes(options, text);
}

static size_t read_mebibytes(const char *text)
{
    char *end;
    unsigned long count = strtoul(text, &end, 10);
    if (*end || !count || count > SIZE_MAX >> 20)
        refuse("--memory-limit takes a positive number of MiB");
    return count << 20;
}

static Emit read_emit(const char *text)
{
    static const char *const names[] = {
        [EMIT_MODULE] = "mlir", [EMIT_KERNELS] = "kernels", [EMIT_MANIFEST] = "manifest"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(text, names[i]) == 0)
            return (Emit)i;
    refuse(
        "--emit takes mlir, kernels or manifest; acckiln-kernels makes PTX and cubins of kernels");
}

static void apply_flag(Options *options, int flag)
{
    options->generic |= flag == FLAG_GENERIC;
    options->debuginfo |= flag == FLAG_DEBUGINFO;
    options->print_after_all |= flag == FLAG_PRINT_AFTER_ALL;
    options->verify_each |= flag == FLAG_VERIFY_EACH;
    options->no_remarks |= flag == FLAG_NO_REMARKS;
    options->split |= flag == FLAG_SPLIT;
    options->verify_diagnostics |= flag == FLAG_VERIFY_DIAGNOSTICS;
    if (flag == FLAG_PIPELINE || flag == FLAG_PASS_PIPELINE)
        add_passes(options, optarg);
    else if (flag >= FLAG_FIRST_PASS)
        add_pass(options, pass_registry[flag - FLAG_FIRST_PASS]->name, optarg);
    else if (flag == FLAG_EMIT)
        options->emit = read_emit(optarg);
    else if (flag == FLAG_MEMORY_LIMIT)
        options->memory_limit = read_mebibytes(optarg);
    else if (flag == FLAG_VERSION)
        printf("acckiln-opt " ACCKILN_VERSION "\n");
    else if (flag == FLAG_HELP)
        print_help();
    if (flag == FLAG_VERSION || flag == FLAG_HELP)
        exit(EXIT_SUCCESS);
}

/* getopt has said what is wrong. */
static _Noreturn void refuse_flag(const struct option *known, const char *argument)
{
    argument += strspn(argument, "-");
    Suggestion suggestion = {.word = {argument, strcspn(argument, "=")}};
    for (; known->name; known++)
        suggestion_offer(&suggestion, known->name);
    if (suggestion.best && suggestion.distance)
        fprintf(stderr, "acckiln-opt: did you mean '--%s'?\n", suggestion.best);
    refuse("see --help");
}

void options_read(Options *options, int argc, char **argv)
{
    enum {
        LONG_FLAG = 256
    };
    struct option known[MAX_FLAGS] = {0};
    int count = 0;
    for (; count < FLAG_FIRST_PASS; count++)
        known[count] =
            (struct option){flags[count].name, flags[count].value ? required_argument : no_argument,
                            NULL, LONG_FLAG + count};
    for (const PassInfo *const *pass = pass_registry; *pass; pass++, count++)
        known[count] = (struct option){(*pass)->name, optional_argument, NULL, LONG_FLAG + count};

    *options =
        (Options){.input = "-", .output = "-", .memory_limit = (size_t)DEFAULT_MEMORY_MIB << 20};
    for (int flag; (flag = getopt_long_only(argc, argv, "o:", known, NULL)) != -1;) {
        if (flag == 'o')
            options->output = optarg + (optarg[0] == '=');
        else if (flag >= LONG_FLAG)
            apply_flag(options, flag - LONG_FLAG);
        else
            refuse_flag(known, argv[optind - 1]);
    }
    if (argc - optind > 1)
        refuse("give at most one input file");
    if (optind < argc)
        options->input = argv[optind];
}
