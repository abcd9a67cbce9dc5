#include "client/flang/back_end.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>

#include "client/flang/object.h"
#include "client/flang/offload_options.h"
#include "client/flang/process.h"
#include "client/flang/type_aliases.h"
#include "toolchain/offload.h"

/* An empty input would compile to an empty object, and that is what the back end would read if
 * this process died first. An alias is opened at once and closed with the IR, so it fails. */
#define INPUT_OPENING "#acckiln_complete ="
#define INPUT_CLOSING " true\n"

/* The front end has acted on these. Given again, they would repeat a warning or name a file
 * after the standard input. */
static bool is_for_front_end_only(const char *option)
{
    return has_prefix(option, "-fopenmp-version=") || has_prefix(option, "-save-temps");
}

/* Assembly and LLVM IR, also within an object, must have the images from the start. */
static bool can_add_images(const Job *job)
{
    return offload_architectures() && strcmp(job->action, "-emit-obj") == 0 &&
           !words_contain(&job->options, "-ffat-lto-objects");
}

BackEnd back_end_start(const Job *job)
{
    BackEnd back = {job, .messages = memory_file(),
                    .object = can_add_images(job) ? memory_file() : -1};
    bool is_late = back_end_takes_late_images(&back);
    WORDS_ADD(&back.command, ACCKILN_FLANG, "-fc1", job->action);
    for (size_t i = 0; i < job->options.count; i++)
        if (!is_for_front_end_only(job->options.items[i]))
            words_push(&back.command, job->options.items[i]);
    WORDS_ADD(&back.command, "-o", is_late ? "-" : job->output, "-x", "mlir", "-");

    int read_end;
    back.input = open_pipe("w", &read_end);
    fputs(INPUT_OPENING, back.input);
    fflush(back.input);
    back.process = process_start(&back.command, read_end, is_late ? back.object : STDOUT_FILENO,
                                 back.messages);
    close(read_end);
    return back;
}

/* A back end that has failed stops reading, and its status tells why. */
void back_end_give_module(BackEnd *back, Str ir)
{
    OffloadParts parts;
    Blob *bare = NULL;
    if (back_end_takes_late_images(back) && offload_find_table(ir, &parts)) {
        back_end_give_images(back, ir);
        if (!(bare = offload_embed(&parts, &(TargetList){0}, NULL)))
            die("out of memory");
    }
    signal(SIGPIPE, SIG_IGN);
    fputs(INPUT_CLOSING, back->input);
    print_with_type_aliases(bare ? blob_str(bare) : ir, back->input);
    fclose(back->input);
    back->input = NULL;
    blob_release(bare);
}

void back_end_give_images(BackEnd *back, Str ir)
{
    blob_release(back->images);
    if (!(back->images = offload_read_table(ir)))
        die("cannot read the table of images");
}

static void release(BackEnd *back)
{
    if (back->input)
        fclose(back->input);
    if (back->object >= 0)
        close(back->object);
    close(back->messages);
    blob_release(back->images);
    words_free(&back->command);
}

static void write_object(const BackEnd *back)
{
    Str bare;
    map_file(back->object, &bare);
    Blob *whole = back->images ? object_with_images(bare, blob_str(back->images)) : NULL;
    if (!write_output(back->job->output, whole ? blob_str(whole) : bare))
        die("cannot write %s: %s", back->job->output, strerror(errno));
    blob_release(whole);
    unmap_file(bare);
}

int back_end_finish(BackEnd *back)
{
    int status = process_wait(back->process, &back->command);
    fputs(read_file(dup(back->messages)), stderr);
    if (status == 0 && back_end_takes_late_images(back))
        write_object(back);
    release(back);
    return status;
}

void back_end_cancel(BackEnd *back)
{
    process_cancel(back->process);
    release(back);
}
