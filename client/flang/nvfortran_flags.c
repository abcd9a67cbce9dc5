/* Each flag, and each word of a list such as -gpu=cc80,lineinfo, is a row of one table. */
#include "client/flang/nvfortran_flags.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>

#include "client/flang/job.h"

enum {
    OLDEST_GPU = 75,
    MOST_REGISTERS = 255,
};

typedef enum Effect {
    REPLACE,            /* with the words of `text`, if any */
    REPLACE_FIRST,      /* the same, before all other options, which can then override it */
    REPLACE_WITH_VALUE, /* the next word is its value, which goes too unless there is `text` */
    WARN,               /* that it is ignored, because of `text` */
    REFUSE,             /* because of `text` */
    LIST,               /* its value is words with commas between, whose rows start with `text` */
    ON_HOST,
    ON_CORES,
    ON_GPU,
    ARCHITECTURE,
    MAX_REGISTERS,
    NO_OPENACC,
    STDPAR,
    NO_STDPAR,
    REMARKS,
} Effect;

static const char no_managed_memory[] =
    "acckiln has no managed or unified memory; place the data with OpenACC's directives";
static const char no_traps[] = "flang sets no traps; call ieee_set_halting_mode";

/* The patterns are fnmatch's, and the first that matches counts. */
static const struct {
    const char *pattern;
    Effect effect;
    const char *text;
} flags[] = {
    {"-@(acc|gpu)=*", LIST, NULL},
    {"-ta[=:]*", LIST, "-gpu="},
    {"-acc?(=gpu)", ON_GPU, NULL},
    {"-@(acc|gpu|target)=host", ON_HOST, NULL},
    {"-@(gpu|target)=@(gpu|tesla|nvidia)", ON_GPU, NULL},
    {"-@(acc|gpu|target|stdpar)=multicore", ON_CORES, NULL},
    {"-acc=@(?(no)autopar|?(no)routineseq|?(no)wait|legacy|strict|verystrict)", REPLACE, NULL},
    {"-@(noacc|fno-openacc)", NO_OPENACC, NULL},
    {"-stdpar?(=gpu)", STDPAR, NULL},
    {"-nostdpar", NO_STDPAR, NULL},
    {"-gpu=@(cc|sm_)+([0-9])", ARCHITECTURE, NULL},
    {"-gpu=cc@(all|all-major|native)", ON_GPU, NULL},
    {"-gpu=maxregcount:+([0-9])", MAX_REGISTERS, NULL},
    {"-gpu=?(mem:)@(managed|unified)?(:*)", REFUSE, no_managed_memory},
    {"-gpu=deepcopy", REFUSE, "acckiln makes no deep copies; name the components in clauses"},
    {"-gpu=@(autocompare|redundant|zeroinit)", REFUSE, "acckiln has no such mode"},
    {"-gpu=@(nomanaged|nounified|mem:separate?(:*)|pinned|cuda+([0-9.])|?(no)lineinfo|?(no)debug|"
     "?(no)rdc|?(no)fma|?(no)flushz|fastmath|?(no)unroll|loadcache:*|keep|ptxinfo|time|?(no)lto)",
     REPLACE, NULL},
    {"-@(cuda|Mcuda)?(=*)", REFUSE, "acckiln does not compile CUDA Fortran"},
    {"-?(M)cudalib?(=*)", REFUSE,
     "name CUDA's libraries with -L and -l, and declare their routines"},
    {"-mp=gpu", REFUSE, "acckiln does not offload OpenMP"},

    {"-Minfo?(=?(*,)@(accel|all|stdpar)?(,*))", REMARKS, NULL},
    {"-fast?(sse)", REPLACE_FIRST, "-O2"},
    {"-@(r8|Mr8)", REPLACE, "-fdefault-real-8 -fdefault-double-8"},
    {"-i8", REPLACE, "-fdefault-integer-8"},
    {"-mp?(=@(multicore|?(no)numa|?(no)align|allcores|bind))", REPLACE, "-fopenmp"},
    {"-@(nomp|Mnoopenmp)", REPLACE, "-fno-openmp"},
    {"-module", REPLACE_WITH_VALUE, "-module-dir"},
    {"-M@(preprocess|cpp)", REPLACE, "-cpp"},
    {"-M@(free?(form)|nofixed)", REPLACE, "-ffree-form"},
    {"-M@(fixed|nofree?(form))", REPLACE, "-ffixed-form"},
    {"-Mextend", REPLACE, "-ffixed-line-length=132"},
    {"-Mbackslash", REPLACE, "-fno-backslash"},
    {"-Mnobackslash", REPLACE, "-fbackslash"},
    {"-Mdclchk", REPLACE, "-fimplicit-none"},
    {"-Msave", REPLACE, "-fno-automatic"},
    {"-Mstack_arrays", REPLACE, "-fstack-arrays"},
    {"-?(M)byteswapio", REPLACE, "-fconvert=swap"},
    {"-Mnofma", REPLACE, "-ffp-contract=off"},
    {"-Mstandard", REPLACE, "-pedantic"},
    {"-Mallocatable=95", REPLACE, "-fno-realloc-lhs"},
    {"-O4", REPLACE, "-O3"},
    {"-gopt", REPLACE, "-g"},
    {"-Kpic", REPLACE, "-fPIC"},
    {"-M@(bounds|chkptr|chkstk)", WARN, "flang has no such check"},
    {"-Ktrap=*", WARN, no_traps},
    /* Tuning, and what flang does anyway. */
    {"-@(r4|i4|K?(no)ieee|?(no)traceback|tp=*|static-nvidia|acclibs|Mnomain|Minform=*)", REPLACE,
     NULL},
    {"-M?(no)@(info|neginfo|inline|ipa|vect|unroll|lre|pre|prefetch|fprelaxed|flushz|daz|frame|"
     "cache_align|large_arrays|recursive|reentrant|contiguous|autoinline|fma|save|stack_arrays|"
     "bounds|list|smartalloc|uniform|movnt|zerotrip|dalign|llvm|dwarf?([0-9])|signextend)?(=*)",
     REPLACE, NULL},
    {"-tp", REPLACE_WITH_VALUE, NULL},
    {"-Mallocatable=03", REPLACE, NULL},
    {"-@(acc|gpu|stdpar)=*", REFUSE, "acckiln does not know it"},

    /* gfortran's, where flang refuses them. */
    {"-foffload=disable", ON_HOST, NULL},
    {"-foffload=@(default|?(*,)nvptx*)", ON_GPU, NULL},
    {"-foffload@(=-*|-options=*)", REPLACE, NULL},
    {"-foffload=*", REFUSE, "acckiln builds only for NVIDIA's GPUs"},
    {"-fopt-info*-omp*", REMARKS, NULL},
    {"-fopenacc-dim=*", WARN, "use the clauses num_gangs, num_workers and vector_length"},
    {"-f@(check=*|bounds-check|check-array-temporaries|stack-protector*)", WARN,
     "flang has no such check"},
    {"-ffpe-trap=?*", WARN, no_traps},
    {"-finit-@(local-zero|real=zero|integer=0|logical=false)", REFUSE,
     "flang sets no local variable; give each its first value in the source"},
    {"-finit-@(real=*|integer=*|logical=*|character=*|derived)", WARN,
     "flang sets no local variable"},
    {"-fno-sign-zero", WARN, "flang prints the sign of a zero"},
    {"-Og", REPLACE, "-O1"},
    {"-ggdb?([1-3])", REPLACE, "-g"},
    /* Tuning, messages, and what flang does anyway. */
    {"-f@(free-line-length-*|allow-argument-mismatch|allow-invalid-boz|cray-pointer|recursive|"
     "dollar-ok|all-intrinsics|no-range-check|no-second-underscore|record-marker=4|"
     "max-@(errors|stack-var-size|identifier-length|array-constructor)=*|?(no-)backtrace|"
     "fpe-summary=*|opt-info*|?(no-)protect-parens|?(no-)inline?(-functions|-limit=*)|"
     "?(no-)frontend-optimize|no-math-errno|no-trapping-math|finite-math-only|"
     "unroll-all-loops|prefetch-loop-arrays|external-blas)",
     REPLACE, NULL},
    {"-@(pipe|mavx*|mfma|msse*|std=@(gnu|legacy|f95|f2003|f2008?(ts)))", REPLACE, NULL},
    {"-W?(no-)?(error=)@(all|extra|pedantic|aliasing|ampersand|argument-mismatch|"
     "array-temporaries|c-binding-type|character-truncation|compare-reals|conversion?(-extra)|"
     "do-subscript|implicit-@(interface|procedure)|integer-division|intrinsic-shadow|"
     "intrinsics-std|line-truncation|?(maybe-)uninitialized|realloc-lhs?(-all)|surprising|tabs|"
     "underflow|use-without-only|unused?(-dummy-argument|-function|-label|-parameter|-value))",
     REPLACE, NULL},
    {"-Wno-error?(=*)", REPLACE, NULL},
};

typedef struct Translation {
    Words first, rest;
    NvfortranChoices *choices;
} Translation;

static void add_split(Words *words, const char *text, const char *separators)
{
    char *rest = format("%s", text ? text : "");
    for (const char *word; (word = strtok_r(rest, separators, &rest));)
        words_push(words, word);
}

static void ignore(const char *flag, const char *reason)
{
    fprintf(stderr, "acckiln-flang: warning: ignoring %s: %s\n", flag, reason);
}

static void add_architecture(NvfortranChoices *choices, const char *flag)
{
    const char *number = strpbrk(flag, "0123456789"), *list = choices->architectures;
    if (strtol(number, NULL, 10) < OLDEST_GPU)
        ignore(flag, format("the oldest GPU that acckiln builds for is cc%d", OLDEST_GPU));
    else
        choices->architectures = format("%s%ssm_%s", list ? list : "", list ? "," : "", number);
}

static const char *register_count(const char *flag)
{
    long count = strtol(strchr(flag, ':') + 1, NULL, 10);
    if (count < 1 || count > MOST_REGISTERS)
        die("%s: the count must be from 1 to %d", flag, MOST_REGISTERS);
    return format("%ld", count);
}

static size_t translate(Translation *translation, const char *flag, const char *next, bool is_item);

/* -ta=tesla:cc80,host has a colon too. A program for a GPU also runs on the host. */
static void translate_list(Translation *translation, const char *flag, const char *prefix)
{
    NvfortranChoices *choices = translation->choices;
    char *value = format("%s", strpbrk(flag, "=:") + 1), *colon = strchr(value, ':');
    if (colon && (has_prefix(value, "tesla:") || has_prefix(value, "nvidia:")))
        *colon = ',';
    prefix = prefix ? prefix : format("%.*s", (int)strcspn(flag, "=") + 1, flag);
    Words items = {0};
    add_split(&items, value, ",");
    bool names_gpu = false;
    for (size_t i = 0; i < items.count; i++) {
        translate(translation, format("%s%s", prefix, items.items[i]), NULL, true);
        names_gpu |= is_one_of(items.items[i], (const char *[]){"gpu", "tesla", "nvidia", NULL});
    }
    if (words_contain(&items, "multicore"))
        choices->device = names_gpu ? DEVICE_GPU_OR_CORES : DEVICE_CORES;
    else if (names_gpu || choices->device == DEVICE_UNSAID)
        choices->device = DEVICE_GPU;
    words_free(&items);
}

/* Returns how many words the flag takes up: 0 if it is not nvfortran's. */
static size_t translate(Translation *translation, const char *flag, const char *next, bool is_item)
{
    size_t row = 0;
    while (row < COUNT_OF(flags) && ((is_item && flags[row].effect == LIST) ||
                                     fnmatch(flags[row].pattern, flag, FNM_EXTMATCH) != 0))
        row++;
    if (row == COUNT_OF(flags))
        return 0;
    NvfortranChoices *choices = translation->choices;
    const char *text = flags[row].text;
    switch (flags[row].effect) {
    case REPLACE:
        add_split(&translation->rest, text, " ");
        break;
    case REPLACE_FIRST:
        add_split(&translation->first, text, " ");
        break;
    case WARN:
        ignore(flag, text);
        break;
    case REFUSE:
        die("cannot follow %s: %s", flag, text);
    case LIST:
        translate_list(translation, flag, text);
        break;
    case REPLACE_WITH_VALUE:
        if (!next)
            die("argument to '%s' is missing", flag);
        WORDS_ADD(&translation->rest, text, next);
        return 2;
    case ON_HOST:
    case ON_CORES:
    case ON_GPU:
        choices->device = flags[row].effect == ON_GPU     ? DEVICE_GPU
                          : flags[row].effect == ON_CORES ? DEVICE_CORES
                                                          : DEVICE_HOST;
        choices->stdpar |= has_prefix(flag, "-stdpar");
        choices->no_openacc &= !has_prefix(flag, "-acc");
        break;
    case ARCHITECTURE:
        add_architecture(choices, flag);
        break;
    case MAX_REGISTERS:
        choices->max_registers = register_count(flag);
        break;
    case NO_OPENACC:
        choices->no_openacc = true;
        break;
    case STDPAR:
    case NO_STDPAR:
        choices->stdpar = flags[row].effect == STDPAR;
        break;
    case REMARKS:
        choices->remarks = true;
        break;
    }
    return 1;
}

bool translate_nvfortran_flags(Words *arguments, NvfortranChoices *choices)
{
    Translation translation = {.choices = choices};
    bool found = false;
    for (size_t i = 0; i < arguments->count;) {
        const char *word = arguments->items[i];
        size_t size =
            *word == '-' ? translate(&translation, word, arguments->items[i + 1], false) : 0;
        found |= size > 0;
        i += size;
        if (size)
            continue;
        choices->no_openacc &= strcmp(word, "-fopenacc") != 0;
        words_push(&translation.rest, arguments->items[i++]);
        if (is_forwarder(word) && i < arguments->count)
            words_push(&translation.rest, arguments->items[i++]);
    }
    if (choices->stdpar && choices->device == DEVICE_UNSAID)
        choices->device = DEVICE_GPU;
    /* nvfortran's builds give the link all their flags, and it says nothing. */
    if (found && strcmp(arguments->items[0], "-fc1") != 0)
        words_push(&translation.first, "-Qunused-arguments");
    words_append(&translation.first, &translation.rest);
    words_free(&translation.rest);
    words_free(arguments);
    *arguments = translation.first;
    return found;
}
