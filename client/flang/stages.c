/*     front end --> passes -+- the host's module --> back end -+- object
 *                           +- kernels ------------> images ---+
 *
 * The IR passes between the stages in generic form, which covers the dialects that the core does
 * not know (omp, above all), and with locations, which diagnostics, debug information and the
 * Fortran runtime's messages all come from. Together they add about 5% to its size. */
#include "client/flang/stages.h"

#include <stdlib.h>
#include <sysexits.h>

#include "client/flang/back_end.h"
#include "client/flang/front_end.h"
#include "client/flang/offload_options.h"
#include "client/flang/process.h"

static Words local_command(void)
{
    const char *pipeline = format("--pipeline=%s", pipeline_to_run());
    Words command = {0};
    if (offload_architectures())
        WORDS_ADD(&command, beside_program("acckiln-kernels"), pipeline,
                  format("--arch=%s", offload_architectures()),
                  wants_remarks() ? "--verbose" : NULL);
    else
        WORDS_ADD(&command, beside_program("acckiln-opt"), pipeline, "--mlir-print-debuginfo",
                  "--mlir-print-op-generic",
                  is_offloading() && !wants_remarks() ? "--no-remarks" : NULL);
    return command;
}

/* These run the command, and free it. */

static int specialize_with(Words command, int ir, BackEnd *back)
{
    int file = memory_file(), status = process_run(&command, ir, file);
    Str module;
    if (status == 0 && map_file(file, &module)) {
        back_end_give_module(back, module);
        unmap_file(module);
    }
    close(file);
    words_free(&command);
    return status;
}

static int specialize_with_late_images(Words command, int ir, BackEnd *back)
{
    words_push(&command, "--images-last");
    int write_end;
    FILE *parts = open_pipe("r", &write_end);
    pid_t builder = process_start(&command, ir, write_end, STDERR_FILENO);
    close(write_end);
    char *text = NULL;
    size_t capacity = 0;
    ssize_t size = getdelim(&text, &capacity, '\0', parts);
    if (size > 0 && !text[size - 1])
        back_end_give_module(back, (Str){text, (size_t)size - 1});
    size = getdelim(&text, &capacity, '\0', parts);
    fclose(parts);
    int status = process_wait(builder, &command);
    if (status == 0)
        back_end_give_images(back, size > 0 ? (Str){text, (size_t)size} : STR(""));
    free(text);
    words_free(&command);
    return status;
}

static int specialize(int ir, BackEnd *back)
{
    if (variable("ACCKILN_URL")) {
        int status = specialize_with(remote_command(false), ir, back);
        if (status == EXIT_SUCCESS || status == EX_DATAERR)
            return status == EXIT_SUCCESS ? status : EXIT_FAILURE;
    }
    return back_end_takes_late_images(back) ? specialize_with_late_images(local_command(), ir, back)
                                            : specialize_with(local_command(), ir, back);
}

int compile_in_stages(const Job *job)
{
    if (!job->output)
        die("-fc1 %s needs -o", job->action);
    BackEnd back = back_end_start(job);
    int ir, status = run_front_end(job, &ir);
    if (status == 0) {
        status = specialize(ir, &back);
        close(ir);
    }
    if (status == 0)
        return back_end_finish(&back);
    back_end_cancel(&back);
    return status;
}
