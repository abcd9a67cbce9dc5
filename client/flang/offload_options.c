#include "client/flang/offload_options.h"

#include <stdlib.h>

#include "client/flang/job.h"
#include "client/flang/nvfortran_flags.h"
#include "toolchain/target_list.h"

#define ARCH_OPTION "--offload-arch"
#define ARCH_VARIABLE "ACCKILN_OFFLOAD_ARCH"
#define REMARKS_VARIABLE "ACCKILN_REMARKS"
#define STDPAR_VARIABLE "ACCKILN_STDPAR"
#define REGISTERS_VARIABLE "ACCKILN_MAX_REGISTERS"
#define NO_OPENACC_VARIABLE "ACCKILN_NO_OPENACC"
/* With the PTX of the last, these serve every GPU that we build for. */
#define USUAL_GPUS "sm_75,sm_80,sm_90"
#define CORES "multicore"

/* Returns the rest of the list, or NULL if there is none. The cores need no image. */
static const char *without_cores(const char *list, bool *has_cores)
{
    const char *kept = NULL;
    *has_cores = false;
    for (char *rest = list ? format("%s", list) : NULL, *name; (name = strsep(&rest, ","));) {
        if (str_is(str_trim(str_from(name)), CORES))
            *has_cores = true;
        else
            kept = kept ? format("%s,%s", kept, name) : name;
    }
    return kept;
}

static void check_architectures(const char *list)
{
    char error[TARGET_LIST_MAX_ERROR];
    list = without_cores(list, &(bool){false});
    if (list && !target_list_parse(&(TargetList){0}, str_from(list), error))
        die(ARCH_OPTION ": %s", error);
}

static bool is_on(const char *name)
{
    return variable(name) && strcmp(variable(name), "1") == 0;
}

static void set_variable(const char *name, const char *value_or_null)
{
    if (value_or_null)
        setenv(name, value_or_null, true);
}

/* Returns all that they list, or NULL. */
static const char *take_architectures(Words *arguments)
{
    const char *list = NULL;
    size_t kept = 0;
    for (size_t i = 0; i < arguments->count; i++) {
        const char *word = arguments->items[i];
        if (has_prefix(word, ARCH_OPTION "=")) {
            const char *more = word + strlen(ARCH_OPTION "=");
            list = list ? format("%s,%s", list, more) : more;
        } else {
            arguments->items[kept++] = word;
            if (is_forwarder(word) && i + 1 < arguments->count)
                arguments->items[kept++] = arguments->items[++i];
        }
    }
    if (list)
        arguments->items[arguments->count = kept] = NULL;
    return list;
}

/* Empty for the host, and NULL to leave the choice to the environment. */
static const char *implied_architectures(const NvfortranChoices *choices)
{
    if (choices->device == DEVICE_UNSAID)
        return NULL;
    if (choices->device == DEVICE_HOST || choices->device == DEVICE_CORES)
        return choices->device == DEVICE_HOST ? "" : CORES;
    const char *gpus = choices->architectures    ? choices->architectures
                       : offload_architectures() ? variable(ARCH_VARIABLE)
                                                 : USUAL_GPUS;
    return choices->device == DEVICE_GPU ? gpus : format("%s," CORES, gpus);
}

bool take_offload_options(Words *arguments)
{
    NvfortranChoices choices = {0};
    bool translated = translate_nvfortran_flags(arguments, &choices);
    const char *list = take_architectures(arguments);
    set_variable(ARCH_VARIABLE, list ? list : implied_architectures(&choices));
    set_variable(REMARKS_VARIABLE, choices.remarks ? "1" : NULL);
    set_variable(STDPAR_VARIABLE, choices.stdpar ? "1" : NULL);
    set_variable(NO_OPENACC_VARIABLE, choices.no_openacc ? "1" : NULL);
    set_variable(REGISTERS_VARIABLE, choices.max_registers);
    if (list || is_offloading())
        check_architectures(getenv(ARCH_VARIABLE));
    return translated || list;
}

void add_offload_options(Words *options)
{
    if (is_offloading())
        words_push(options, format(ARCH_OPTION "=%s", variable(ARCH_VARIABLE)));
    if (offload_architectures() && variable(REGISTERS_VARIABLE))
        words_push(options, format("-gpu=maxregcount:%s", variable(REGISTERS_VARIABLE)));
    if (is_on(STDPAR_VARIABLE))
        words_push(options, "-stdpar");
    if (!wants_openacc())
        words_push(options, "-noacc");
}

bool is_offloading(void)
{
    return variable(ARCH_VARIABLE);
}

bool offloads_to_cores(void)
{
    bool has_cores;
    without_cores(variable(ARCH_VARIABLE), &has_cores);
    return has_cores;
}

const char *offload_architectures(void)
{
    return without_cores(variable(ARCH_VARIABLE), &(bool){false});
}

const char *pipeline_to_run(void)
{
    const char *pipeline = variable("ACCKILN_PIPELINE"), *registers = variable(REGISTERS_VARIABLE);
    if (!is_offloading())
        return pipeline ? pipeline : "host-fallback";
    const char *usual = !offload_architectures() ? "multicore"
                        : offloads_to_cores()    ? "acc-lower-to-openmp,offload"
                                                 : "offload";
    return format("%s%s%s", is_on(STDPAR_VARIABLE) ? "acc-stdpar," : "",
                  registers && offload_architectures()
                      ? format("acc-limit-registers{count=%s},", registers)
                      : "",
                  pipeline ? pipeline : usual);
}

bool wants_openacc(void)
{
    return !is_on(NO_OPENACC_VARIABLE);
}

bool wants_remarks(void)
{
    return is_on(REMARKS_VARIABLE);
}

Words remote_command(bool is_job)
{
    Words command = {0};
    WORDS_ADD(&command, beside_program(SUPPORT_DIR "/acckiln-remote"), is_job ? "--job" : NULL);
    if (is_offloading())
        words_push(&command, wants_remarks() ? "--remarks" : "--warnings");
    if (offload_architectures())
        words_push(&command, format("arch=%s", offload_architectures()));
    WORDS_ADD(&command, format("pipeline=%s", pipeline_to_run()),
              is_job ? "lang=job" : "generic=true", is_job ? "emit=obj" : "debuginfo=true");
    return command;
}
