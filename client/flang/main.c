/* acckiln-flang plays two parts. Called by a build, it hands the command line to flang's driver,
 * which keeps every option, default and link step as flang has them. acckiln-flang.cfg points that
 * driver at a link to this program in place of its compiler, so it calls back with `-fc1` for each
 * source file, and there the OpenACC pipeline goes in:
 *
 *     run_command -+- the service has the result (whole.h), or its node runs the job (lone_stage.h)
 *                  +- run_driver -+- flang's driver ------------+- run_job -+- flang
 *                                 +- what it said before (plan.h)           +- stages.h
 */
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "client/flang/base_directory.h"
#include "client/flang/dependencies.h"
#include "client/flang/front_end.h"
#include "client/flang/lone_stage.h"
#include "client/flang/offload_options.h"
#include "client/flang/plan.h"
#include "client/flang/process.h"
#include "client/flang/response_file.h"
#include "client/flang/sentinel.h"
#include "client/flang/stages.h"
#include "client/flang/statistics.h"
#include "client/flang/whole.h"
#include "toolchain/source_job.h"

static const char help[] =
    "acckiln-flang " ACCKILN_VERSION ": flang with OpenACC.\n"
    "It takes flang's options, listed below, and -M -MM -MD -MMD -MF -MT -MQ -MP.\n"
    "\n"
    "OFFLOADING:\n"
    "  --offload-arch=LIST   Run compute regions on GPUs (sm_90, say), on all of the\n"
    "                        host's cores (multicore), or on the emulated device (emu).\n"
    "                        Without it they run on one thread of the host\n"
    "  -Minfo=accel          Tell how each loop is mapped, and what each kernel uses\n"
    "  -stdpar               Run DO CONCURRENT loops on the device too\n"
    "  -acc, -gpu=, -noacc   These and most other flags of nvfortran are understood\n"
    "\n"
    "THE SERVICE:\n"
    "  --show-stats          Print the hits, misses and local compiles; --zero-stats resets them\n"
    "  -ffile-prefix-map=OLD=NEW  Write paths below OLD as if they were below NEW\n"
    "\n"
    "ENVIRONMENT:\n"
    "  ACCKILN_URL           The acckiln service to use. Without it, compile locally\n"
    "  ACCKILN_BASE_DIR      Paths below it are relative, so that checkouts share results\n"
    "  ACCKILN_DEBUG         1 tells of each source whether it hit, and why not\n"
    "  ACCKILN_PIPELINE      The passes to run (default: host-fallback, or offload)\n"
    "  ACCKILN_OFFLOAD_ARCH  The default for --offload-arch\n"
    "\n";

/* The job as flang's driver asked for it. */
static Words plain_command(const Job *job, bool with_openacc)
{
    Words command = job_command(job, (const char *const[]){job->action, NULL});
    if (job->output)
        WORDS_ADD(&command, "-o", job->output);
    if (with_openacc)
        words_push(&command, "-fopenacc");
    return command;
}

static int compile_job(const Job *job)
{
    SourceFiles files = {0};
    if (job_is_fortran(job))
        source_files_read(&files, job);
    bool is_legible = source_files_are_legible(&files);
    /* Preprocessing and checking keep the directives, and have nothing to specialize. */
    bool with_openacc = wants_openacc() && job_is_fortran(job) &&
                        (!job->action || is_lone_stage(STAGE_IR) || may_use_openacc(job, &files));
    source_files_free(&files);
    if (!is_legible)
        return EXIT_FAILURE;
    if (with_openacc && job->action)
        return is_in_source_job() ? run_front_stage(job) : compile_in_stages(job);
    if (with_openacc && is_front_end_job(job))
        return run_front_end_job(job);
    Words command = plain_command(job, with_openacc);
    if (!job->dependencies.wanted)
        process_become(&command);
    int status = process_run(&command, STDIN_FILENO, STDOUT_FILENO);
    words_free(&command);
    return status;
}

static int run_job(const Words *arguments)
{
    process_follow_parent();
    if (variable(OWN_OPTIONS_VARIABLE))
        setenv(OPTIONS_VARIABLE, variable(OWN_OPTIONS_VARIABLE), true);
    if (is_lone_stage(STAGE_PLAN))
        return run_plan_stage(arguments);
    Job job = job_parse(arguments);
    bool is_back = is_lone_stage(STAGE_BACK);
    int status = is_back ? run_back_stage(&job) : job.dependencies.only ? 0 : compile_job(&job);
    if (status == 0 && !is_back && job.dependencies.wanted && job_is_fortran(&job))
        status = write_dependencies(&job);
    job_free(&job);
    return status;
}

/* flang's driver refuses the -M options, but passes on what follows -Xflang. Returns whether there
 * were any. */
static bool forward_dependency_options(Words *command, const Words *arguments)
{
    bool found = false;
    for (size_t i = 0; i < arguments->count;) {
        const char *word = arguments->items[i];
        size_t size = dependency_option_size(arguments->items + i);
        found |= size > 0;
        if (!size) {
            words_push(command, arguments->items[i++]);
            if (is_forwarder(word) && i < arguments->count)
                words_push(command, arguments->items[i++]);
        }
        while (size--)
            WORDS_ADD(command, "-Xflang", arguments->items[i++]);
        if (strcmp(word, "-M") == 0 || strcmp(word, "-MM") == 0)
            words_push(command, "-E");
    }
    return found;
}

static bool may_link(const Words *command)
{
    return !words_contain(command, "-c") && !words_contain(command, "-S") &&
           !words_contain(command, "-E");
}

static bool is_static(const Words *arguments)
{
    return words_contain(arguments, "-static") || words_contain(arguments, "-static-pie");
}

/* It is in a package of its own, beside flang's libraries, and has no static version. */
static bool can_link_openmp(const Words *arguments)
{
    return access(ACCKILN_FLANG_INCLUDE "/../../lib/libomp.so", R_OK) == 0 && !is_static(arguments);
}

static int run_job_in_child(void *arguments)
{
    return run_job(arguments);
}

/* Does what flang's driver would do around the job. */
static int run_planned_job(Words *arguments)
{
    int status = process_call(run_job_in_child, arguments);
    Job job = job_parse(arguments);
    struct stat output;
    if (status != 0 && strcmp(job.output, "-") != 0 && stat(job.output, &output) == 0 &&
        S_ISREG(output.st_mode))
        unlink(job.output);
    job_free(&job);
    return status;
}

static int run_driver(const char *const given[], const Words *arguments, bool has_own_options)
{
    /* Without the link, flang would use its own compiler and ignore the directives. */
    const char *link = beside_program(SUPPORT_DIR "/flang");
    if (access(link, X_OK) != 0)
        die("the installation is incomplete: %s is missing", link);
    if (words_contain(arguments, "--help"))
        fputs(help, stdout);

    Words command = {0};
    words_push(&command, ACCKILN_FLANG);
    if (may_link(arguments) && can_link_openmp(arguments))
        words_push(&command, format("--config=%s", beside_program(SUPPORT_DIR "/cores.cfg")));
    else if (may_link(arguments) && is_static(arguments) && offloads_to_cores())
        die("a program for multicore cannot be linked with -static: OpenMP has no static library");
    if (words_contain(arguments, "-shared") || words_contain(arguments, "--shared"))
        words_push(&command, format("--config=%s", beside_program(SUPPORT_DIR "/shared.cfg")));
    words_push(&command, format("--config=%s", beside_program(SUPPORT_DIR "/acckiln-flang.cfg")));
    Words job = {0};
    bool is_planned = !is_in_source_job() && plan_job(&command, arguments, &job);
    size_t own_words = command.count;
    if (!forward_dependency_options(&command, arguments) && !has_own_options) {
        /* Response files stay folded: they may hold more than a command line can. */
        command.items[command.count = own_words] = NULL;
        words_add(&command, given);
    }
    if (!is_planned && !may_link(&command))
        process_become(&command);
    /* flang leaves its temporary objects behind when it is interrupted. */
    int status = is_planned ? run_planned_job(&job) : process_run_in_scratch(&command);
    words_free(&job);
    words_free(&command);
    return status;
}

static int run_locally(const Words *arguments)
{
    return run_driver(NULL, arguments, true);
}

/* flang would have COMPILER_OPTIONS return its driver's whole command. Ours goes into a job's key,
 * so it names no input or output, and its folders are those that checkouts share. */
static void note_options(const CommandLine *command)
{
    Words words = {0};
    words_push(&words, "acckiln-flang");
    words_append(&words, &command->code_options);
    add_offload_options(&words);
    setenv(OWN_OPTIONS_VARIABLE, format("%.*s", SOURCE_MAX_OPTIONS, words_joined(&words, ' ')),
           true);
    words_free(&words);
}

static int run_command(const char *const given[], Words *arguments, bool has_own_options)
{
    bool shows = words_contain(arguments, "--show-stats");
    bool zeroes = words_contain(arguments, "--zero-stats");
    if (shows)
        statistics_show();
    if (zeroes)
        statistics_zero();
    if (shows || zeroes)
        return 0;
    has_own_options |= apply_base_directory(arguments);
    CommandLine command = command_line_read(arguments);
    note_options(&command);
    int status;
    bool is_done = compile_on_service(&command, run_locally, &status);
    command_line_free(&command);
    return is_done ? status : run_driver(given, arguments, has_own_options);
}

int main(int argc, char **argv)
{
    process_prepare();
    Words arguments = {0};
    for (int i = 1; i < argc; i++)
        add_expanded(&arguments, argv[i]);
    bool has_own_options = take_offload_options(&arguments);
    bool is_job = arguments.count && strcmp(arguments.items[0], "-fc1") == 0;
    int status = is_job ? run_job(&arguments)
                        : run_command((const char *const *)argv + 1, &arguments, has_own_options);
    words_free(&arguments);
    return status;
}
