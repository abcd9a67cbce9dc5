#include "client/flang/front_end.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>

#include "client/flang/concurrent_loops.h"
#include "client/flang/process.h"
#include "client/flang/source_repairs.h"

/* A run of flang whose output and messages are kept. */
typedef struct Run {
    Words command;
    pid_t process;
    int output, messages;
} Run;

static Words ir_command(const Job *job)
{
    const char *const options[] = {"-fopenacc", "-emit-hlfir",
                                   "-o",        "-",
                                   "-mmlir",    "--mlir-print-debuginfo",
                                   "-mmlir",    "--mlir-print-op-generic",
                                   NULL};
    return job_command(job, options);
}

static Run run_start(Words command)
{
    Run run = {.command = command, .output = memory_file(), .messages = memory_file()};
    int errors = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
    dup2(run.messages, STDERR_FILENO);
    run.process = process_start(&run.command, STDIN_FILENO, run.output);
    dup2(errors, STDERR_FILENO);
    close(errors);
    return run;
}

/* Returns whether it has succeeded. */
static bool run_end_quietly(Run *run)
{
    int status;
    words_free(&run->command);
    close(run->messages);
    return waitpid(run->process, &status, 0) > 0 && status == 0;
}

static int run_end(Run *run)
{
    waitid(P_PID, (id_t)run->process, &(siginfo_t){0}, WEXITED | WNOWAIT);
    fputs(read_file(run->messages), stderr);
    int status = process_wait(run->process, &run->command);
    words_free(&run->command);
    return status;
}

static bool is_fixed_form(const Job *job)
{
    static const char *const suffixes[] = {".f",   ".F",   ".for", ".FOR", ".fpp",
                                           ".FPP", ".f77", ".ff",  NULL};
    const char *suffix = strrchr(job->input, '.');
    return !words_contain(&job->options, "-ffree-form") && suffix && is_one_of(suffix, suffixes);
}

static int run_on_repaired(const Job *job, int source, int output)
{
    Job again = *job;
    again.input = "-";
    again.language = "f95";
    Words command = ir_command(&again);
    WORDS_ADD(&command, "-nocpp", "-ffixed-line-length=0",
              is_fixed_form(job) ? "-ffixed-form" : NULL);
    int status = process_run(&command, source, output);
    words_free(&command);
    close(source);
    return status;
}

/* Few sources need a repair, so the front end does not wait for the answer. */
static int run_with_repairs(const Job *job, int *ir)
{
    Run first = run_start(ir_command(job));
    Run preprocessor =
        run_start(job_command(job, (const char *const[]){"-fopenacc", "-E", "-o", "-", NULL}));
    int source = -1;
    Repaired repaired =
        run_end_quietly(&preprocessor)
            ? repair_source(preprocessor.output, !words_contain(&job->options, "-w"), &source)
            : REPAIRED_NOTHING;
    if (repaired == REPAIRED_NOTHING) {
        *ir = first.output;
        return run_end(&first);
    }
    run_end_quietly(&first);
    close(first.output);
    *ir = memory_file();
    return repaired == REPAIRED_SOURCE ? run_on_repaired(job, source, *ir) : EXIT_FAILURE;
}

int run_front_end(const Job *job, int *ir)
{
    int file, status;
    if (may_need_repairs(job->input)) {
        status = run_with_repairs(job, &file);
    } else {
        Words command = ir_command(job);
        status = process_run(&command, STDIN_FILENO, file = memory_file());
        words_free(&command);
    }
    if (status == 0 && !repair_concurrent_loops(file))
        status = EXIT_FAILURE;
    if (status == 0)
        *ir = file;
    else
        close(file);
    return status;
}
