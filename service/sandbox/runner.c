#include "service/sandbox/runner.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>

#include "api/result.h"
#include "service/log.h"
#include "service/sandbox/channel.h"

enum {
    /* In bytes. Errors get twice this, so that remarks cannot crowd them out. */
    DIAGNOSTICS_BUDGET = 4 << 20,
    DIAGNOSTIC_OVERHEAD = 128,
    OUTPUT_HEADROOM = 4096,
};

typedef struct Run {
    const Config *config;
    Channel channel;
    Blob *output;
    cJSON *diagnostics;
    size_t diagnostics_size;
    size_t omitted;
    uint64_t status; /* a CompileStatus, if the worker is honest */
    Reply problem;   /* set when the server cuts the job short */
} Run;

static bool send_job(Run *run, const Assignment *job)
{
    JobHeader header = {
        .memory_limit = run->config->job_memory,
        .pipeline_size = job->pipeline.size,
        .file_name_size = job->file_name.size,
        .source_size = job->source.size,
        .emit = job->emit,
        .generic = job->generic,
        .debuginfo = job->debuginfo,
    };
    struct iovec parts[] = {part_of(&header, sizeof header), part_of_str(job->pipeline),
                            part_of_str(job->file_name), part_of_str(job->source)};
    return channel_send(&run->channel, (Pieces){parts, COUNT_OF(parts)});
}

static bool refuse_nonsense(Run *run)
{
    log_line("a worker sent a malformed reply");
    return REFUSE(&run->problem, HTTP_INTERNAL_ERROR, "the worker sent a malformed reply");
}

static bool receive_output(Run *run, uint64_t size)
{
    if (size > run->config->max_output - run->output->size)
        return REFUSE(&run->problem, HTTP_TOO_LARGE,
                      "the result is larger than the limit of %" PRIu64 " bytes (--max-output)",
                      run->config->max_output);
    char *room = blob_extend(run->output, size);
    if (!room)
        run->problem = reply_out_of_memory();
    return room && channel_receive(&run->channel, room, size);
}

static bool receive_diagnostic(Run *run)
{
    DiagnosticHeader header;
    if (!channel_receive(&run->channel, &header, sizeof header))
        return false;
    char texts[3 * MAX_DIAGNOSTIC_TEXT];
    size_t size = (size_t)header.file_size + header.message_size + header.source_line_size;
    if (header.severity > SEVERITY_NOTE || size > sizeof texts)
        return refuse_nonsense(run);
    if (!channel_receive(&run->channel, texts, size))
        return false;

    if (run->diagnostics_size > DIAGNOSTICS_BUDGET * (header.severity == SEVERITY_ERROR ? 2 : 1)) {
        run->omitted++;
        return true;
    }
    run->diagnostics_size += size + DIAGNOSTIC_OVERHEAD;
    Diagnostic diagnostic = {
        .severity = (Severity)header.severity,
        .file = {texts, header.file_size},
        .line = header.line,
        .column = header.column,
        .message = {texts + header.file_size, header.message_size},
        .source_line = {texts + size - header.source_line_size, header.source_line_size},
        .source_column = header.source_column,
    };
    json_append_diagnostic(run->diagnostics, &diagnostic);
    return true;
}

/* Returns true once the worker says that it is done. */
static bool receive_frames(Run *run)
{
    for (WorkerFrame frame; channel_receive(&run->channel, &frame, sizeof frame);) {
        if (frame.kind == FRAME_DONE) {
            run->status = frame.value;
            return true;
        }
        bool received = frame.kind == FRAME_OUTPUT       ? receive_output(run, frame.value)
                        : frame.kind == FRAME_DIAGNOSTIC ? receive_diagnostic(run)
                                                         : refuse_nonsense(run);
        if (!received)
            break;
    }
    return false;
}

static void note_omissions(Run *run, Str file_name)
{
    if (!run->omitted)
        return;
    char message[64];
    snprintf(message, sizeof message, "%zu more diagnostics are left out", run->omitted);
    Diagnostic note = {.severity = SEVERITY_NOTE, .file = file_name, .message = str_from(message)};
    json_append_diagnostic(run->diagnostics, &note);
}

static Product failure(Reply problem)
{
    return (Product){.problem = problem};
}

static Product success(Run *run)
{
    Product product = {.output = blob_retain(run->output), .diagnostics = run->diagnostics};
    run->diagnostics = NULL;
    return product;
}

static Product failure_with_diagnostics(Run *run, HttpStatus status)
{
    Reply problem = result_failure(status, run->diagnostics);
    run->diagnostics = NULL;
    return failure(problem);
}

static Product product_of_status(Run *run)
{
    switch (run->status) {
    case COMPILE_OK:
        return success(run);
    case COMPILE_REJECTED:
        return failure_with_diagnostics(run, HTTP_UNPROCESSABLE);
    case COMPILE_OUT_OF_MEMORY:
        return failure(reply_problem(HTTP_TOO_LARGE,
                                     "the job needs more memory than the limit of %" PRIu64
                                     " bytes (--job-memory)",
                                     run->config->job_memory));
    default:
        log_line("a job met an internal compiler error");
        return failure_with_diagnostics(run, HTTP_INTERNAL_ERROR);
    }
}

static Product product_of_death(int wait_status)
{
    char cause[64] = "was lost with its parent process";
    if (wait_status != ZYGOTE_LOST && WIFSIGNALED(wait_status)) {
        const char *name = sigabbrev_np(WTERMSIG(wait_status));
        snprintf(cause, sizeof cause, "was killed by SIG%s", name ? name : "RT");
    } else if (wait_status != ZYGOTE_LOST) {
        snprintf(cause, sizeof cause, "exited with status %d", WEXITSTATUS(wait_status));
    }
    log_line("a worker %s", cause);
    Product product = failure(
        reply_problem(HTTP_INTERNAL_ERROR, "the worker %s before it finished the job", cause));
    product.has_died = true;
    return product;
}

static Product product_of_interruption(const Run *run, int wait_status)
{
    if (run->problem.status)
        return failure(run->problem);
    if (run->channel.status == CHANNEL_CANCELLED)
        return failure(reply_stopping());
    if (run->channel.status == CHANNEL_CLOSED)
        return product_of_death(wait_status);
    log_line("a worker ran out of time");
    return failure(reply_problem(HTTP_TIMEOUT,
                                 "the job took longer than the limit of %g s (--job-timeout)",
                                 clock_seconds(run->config->job_timeout)));
}

Product runner_run(Runner *runner, const Assignment *job, bool *is_spent)
{
    Run run = {
        .config = runner->config,
        .channel = {runner->zygote.worker, runner->cancel,
                    clock_now() + runner->config->job_timeout, CHANNEL_OK},
        /* Most results are a little larger than their source. */
        .output = blob_new(job->source.size + job->source.size / 4 + OUTPUT_HEADROOM),
        .diagnostics = cJSON_CreateArray(),
    };
    Product product;
    *is_spent = false;
    if (!run.output || !run.diagnostics) {
        product = failure(reply_out_of_memory());
    } else if (send_job(&run, job) && receive_frames(&run)) {
        *is_spent = true;
        note_omissions(&run, job->file_name);
        product = product_of_status(&run);
    } else {
        product = product_of_interruption(&run, zygote_replace_worker(&runner->zygote));
    }
    blob_release(run.output);
    cJSON_Delete(run.diagnostics);
    return product;
}

bool runner_self_test(const WorkerImage *image)
{
    /* Not the operator's limits, which may be too tight even for this job. */
    static const Config limits = {.max_output = 1 << 20, .job_timeout = 10000};
    const Assignment job = {.source = STR("module {}"), .pipeline = STR(""), .file_name = STR("")};
    Runner runner = {&limits, -1, {.image = image}};
    Product product = {0};
    bool is_spent;
    if (zygote_ensure_worker(&runner.zygote))
        product = runner_run(&runner, &job, &is_spent);
    zygote_stop(&runner.zygote);

    bool passed = product.output != NULL;
    product_release(&product);
    return passed ||
           LOG_FAILURE("cannot run a worker in the sandbox, so the server will not start");
}

void product_release(Product *product)
{
    blob_release(product->output);
    cJSON_Delete(product->diagnostics);
    reply_release(&product->problem);
    *product = (Product){0};
}
