/* The IR passes between the stages in generic form, which covers the dialects that the core does
 * not know (omp, above all), and with locations, which diagnostics, debug information and the
 * Fortran runtime's messages all come from. Together they add about 5% to its size. */
#include "client/flang/stages.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/sendfile.h>
#include <sysexits.h>

#include "client/flang/front_end.h"
#include "client/flang/offload_options.h"
#include "client/flang/process.h"
#include "client/flang/type_aliases.h"

/* An empty input would compile to an empty object, and that is what the back end would read if
 * this process died first. An alias is opened at once and closed with the IR, so it fails. */
#define INPUT_OPENING "#acckiln_complete ="
#define INPUT_CLOSING " true\n"

enum {
    PIPE_SIZE = 1 << 20
};

typedef struct BackEnd {
    Words command;
    pid_t process;
    int input;
} BackEnd;

/* Runs and frees the command. Unless it succeeds, `*output` is not set. */
static int run_stage(Words command, int input, int *output)
{
    int file = memory_file();
    int status = process_run(&command, input, file);
    words_free(&command);
    if (status == 0)
        *output = file;
    else
        close(file);
    return status;
}

static Words local_command(const char *pipeline, const char *architectures)
{
    Words command = {0};
    if (!architectures) {
        WORDS_ADD(&command, beside_program("acckiln-opt"), format("--pipeline=%s", pipeline),
                  "--mlir-print-debuginfo", "--mlir-print-op-generic",
                  is_offloading() && !wants_remarks() ? "--no-remarks" : NULL);
        return command;
    }
    WORDS_ADD(&command, beside_program("acckiln-kernels"), format("--pipeline=%s", pipeline),
              format("--arch=%s", architectures), wants_remarks() ? "--verbose" : NULL);
    return command;
}

static int specialize(int ir, int *result)
{
    if (variable("ACCKILN_URL")) {
        int status = run_stage(remote_command(false), ir, result);
        if (status != EX_UNAVAILABLE)
            return status;
    }
    return run_stage(local_command(pipeline_to_run(), offload_architectures()), ir, result);
}

/* The front end has acted on these. Given again, they would repeat a warning or name a file
 * after the standard input. */
static bool is_for_front_end_only(const char *option)
{
    return has_prefix(option, "-fopenmp-version=") || has_prefix(option, "-save-temps");
}

/* flang takes 25 ms to load, so the back end starts beside the front end and waits for its input.
 * It opens its output only after reading that. */
static BackEnd back_end_start(const Job *job)
{
    BackEnd back = {0};
    WORDS_ADD(&back.command, ACCKILN_FLANG, "-fc1", job->action);
    for (size_t i = 0; i < job->options.count; i++)
        if (!is_for_front_end_only(job->options.items[i]))
            words_push(&back.command, job->options.items[i]);
    WORDS_ADD(&back.command, "-o", job->output, "-x", "mlir", "-");

    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0 || write(ends[1], INPUT_OPENING, strlen(INPUT_OPENING)) < 0)
        die("cannot create a pipe: %s", strerror(errno));
    back.process = process_start(&back.command, ends[0], STDOUT_FILENO);
    back.input = ends[1];
    close(ends[0]);
    return back;
}

/* A back end that has failed stops reading, and its status tells why. */
static int back_end_finish(BackEnd *back, int ir)
{
    ir = with_type_aliases(ir);
    signal(SIGPIPE, SIG_IGN);
    fcntl(back->input, F_SETPIPE_SZ, PIPE_SIZE);
    ssize_t sent = write(back->input, INPUT_CLOSING, strlen(INPUT_CLOSING));
    for (off_t offset = 0; sent > 0;)
        sent = sendfile(back->input, ir, &offset, PIPE_SIZE);
    if (sent < 0 && errno != EPIPE) {
        int error = errno;
        process_cancel(back->process);
        die("cannot pass the IR to flang: %s", strerror(error));
    }
    close(back->input);
    close(ir);
    return process_wait(back->process, &back->command);
}

int run_back_end(const Job *job, int ir)
{
    BackEnd back = back_end_start(job);
    int status = back_end_finish(&back, ir);
    words_free(&back.command);
    return status;
}

int compile_in_stages(const Job *job)
{
    if (!job->output)
        die("-fc1 %s needs -o", job->action);
    BackEnd back = back_end_start(job);
    int ir, result;
    int status = run_front_end(job, &ir);
    if (status == 0) {
        status = specialize(ir, &result);
        close(ir);
    }
    if (status == 0)
        status = back_end_finish(&back, result);
    else
        process_cancel(back.process);
    words_free(&back.command);
    return status;
}
