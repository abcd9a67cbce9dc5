#include "toolchain/source_flags.h"

#define PLAIN_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_.+=-"

const char *const source_settings[] = {"ACCKILN_OFFLOAD_ARCH", "ACCKILN_NO_OPENACC",
                                       "ACCKILN_STDPAR", NULL};

/* Each list is divided by blanks. A * stands for any plain characters. */

const char fortran_suffixes[] = "f F for FOR fpp FPP f90 F90 f95 F95 f03 F03 f08 F08";
static const char options[] =
    "-O* -g -g0 -g1 -g2 -g3 -gdwarf* -gline-tables-only -cpp -nocpp -P -w -W* -pedantic -std=* "
    "-fopenacc -pthread -Qunused-arguments -march=* -mcpu=* -mtune=* -m64 -mcmodel=* "
    "-mprefer-vector-width=* "
    "-mrecip*";

/* After -f or -fno-. */
static const char features[] =
    "PIC PIE pic pie alternative-parameter-statement approx-func associative-math automatic "
    "backslash builtin color-diagnostics complex-arithmetic=* convert=* d-lines-as-code "
    "d-lines-as-comments default-* diagnostics-color* do-concurrent-to-openmp=* fast-math "
    "fast-real-mod fat-lto-objects finite-math-only fixed-form fixed-line-length* fp-contract=* "
    "free-form hermetic-module-files honor-infinities honor-nans implicit-none* init-global-zero "
    "input-charset=* instrument-functions large-sizes logical-abbreviations loop-interchange lto "
    "lto=* omit-frame-pointer openmp openmp=libomp openmp-simd openmp-version=* "
    "realloc-lhs "
    "reciprocal-math repack-arrays* save-main-program signed-zeros slp-vectorize stack-arrays "
    "stack-repack-arrays strict-overflow tree-vectorize underscoring unroll-loops "
    "unsafe-cray-pointers unsigned veclib=* vectorize version-loops-for-stride wrapv* xor-operator";

static const struct {
    const char *name;
    FlagRole role;
    bool may_join;
} with_values[] = {
    {"-I", ROLE_FOLDER, true},          {"-J", ROLE_FOLDER, true},
    {"-module-dir", ROLE_FOLDER, true}, {"-fintrinsic-modules-path", ROLE_FOLDER, false},
    {"-D", ROLE_OPTION, true},          {"-U", ROLE_OPTION, true},
    {"-o", ROLE_OUTPUT, false},         {"-MF", ROLE_RULE, true},
    {"-MT", ROLE_RULE, true},           {"-MQ", ROLE_RULE, true},
};

/* No value may look like an option: acckiln-flang would take some out, and those after them would
 * pair up anew. A word that starts with @ would be read as a file of words. */
static bool is_value(const char *word)
{
    return word && !strchr("-@", *word);
}

/* The driver makes a word of its own of what follows an =. */
static bool is_plain(const char *word)
{
    return !word[strspn(word, PLAIN_CHARACTERS)] && !strstr(word, "=-");
}

static bool is_listed(const char *word, const char *list)
{
    while (*list) {
        size_t size = strcspn(list, "* ");
        if (strncmp(word, list, size) == 0 && (list[size] == '*' ? is_plain(word) : !word[size]))
            return true;
        list += size + strspn(list + size, "* ");
    }
    return false;
}

bool is_fortran_name(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && is_value(path) && is_listed(dot + 1, fortran_suffixes);
}

static bool is_option(const char *word)
{
    if (strncmp(word, "-f", 2) == 0 &&
        is_listed(word + (strncmp(word, "-fno-", 5) == 0 ? 5 : 2), features))
        return true;
    return is_listed(word, options) && !strstr(word, "=native");
}

/* How a client spells out what `native` means on its machine. A feature follows a comma, which LLVM
 * passes over, since it may start with a dash. */
static bool names_processor(const char *const words[])
{
    return strcmp(words[0], "-Xflang") == 0 && words[1] && words[2] && words[3] &&
           is_listed(words[1], "-target-cpu -tune-cpu -target-feature") &&
           strcmp(words[2], "-Xflang") == 0 && is_value(words[3]) &&
           is_plain(words[3] + (*words[3] == ',')) && !strstr(words[3], "native");
}

static bool read_with_value(const char *const words[], SourceFlag *flag)
{
    for (size_t i = 0; i < COUNT_OF(with_values); i++) {
        size_t size = strlen(with_values[i].name);
        if (strncmp(words[0], with_values[i].name, size) != 0)
            continue;
        bool is_joined = words[0][size];
        *flag = (SourceFlag){with_values[i].role, with_values[i].name,
                             is_joined ? words[0] + size : words[1], is_joined ? 1 : 2};
        bool is_written = flag->role == ROLE_OUTPUT || flag->role == ROLE_RULE;
        bool is_stream = is_written && flag->value && strcmp(flag->value, "-") == 0;
        return (!is_joined || with_values[i].may_join) && (is_stream || is_value(flag->value));
    }
    return false;
}

bool source_flag_read(const char *const words[], SourceFlag *flag)
{
    const char *word = words[0];
    if (*word != '-') {
        *flag = (SourceFlag){ROLE_SOURCE, NULL, word, 1};
        return is_fortran_name(word);
    }
    if (read_with_value(words, flag))
        return true;
    FlagRole role = is_listed(word, "-c -E -S")       ? ROLE_ACTION
                    : is_listed(word, "-MD -MMD -MP") ? ROLE_RULE
                                                      : ROLE_OPTION;
    *flag = (SourceFlag){role, word, NULL, names_processor(words) ? 4 : 1};
    return role != ROLE_OPTION || flag->size > 1 || is_option(word);
}
