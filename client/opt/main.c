/* acckiln-opt: the core without the service. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "client/opt/expectations.h"
#include "client/opt/input.h"
#include "client/opt/options.h"
#include "client/show_diagnostic.h"
#include "core/compile.h"

#define SPLIT_MARKER "// -----"

typedef struct Run {
    Options options;
    int output; /* -1 until there is something to write, so that a rejected input harms no file */
    Expectations expectations;
    bool surprised;
} Run;

static bool write_output(void *user, Str bytes)
{
    Run *run = user;
    if (run->output < 0)
        run->output = open(run->options.output, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    while (run->output >= 0 && bytes.size) {
        ssize_t count = write(run->output, bytes.data, bytes.size);
        if (count < 0 && errno != EINTR)
            break;
        if (count > 0)
            bytes = (Str){bytes.data + count, bytes.size - (size_t)count};
    }
    if (run->output < 0 || bytes.size)
        fprintf(stderr, "acckiln-opt: cannot write '%s': %s\n", run->options.output,
                strerror(errno));
    return run->output >= 0 && !bytes.size;
}

static bool write_dump(void *user, Str bytes)
{
    (void)user;
    return fwrite(bytes.data, 1, bytes.size, stderr) == bytes.size;
}

static void report(void *user, const Diagnostic *diagnostic)
{
    Run *run = user;
    if (run->options.no_remarks && diagnostic->severity == SEVERITY_REMARK)
        return;
    if (run->options.verify_diagnostics && expectations_match(&run->expectations, diagnostic))
        return;
    run->surprised = true;
    show_diagnostic(diagnostic);
}

static bool compile_part(Run *run, Str source, uint32_t first_line)
{
    const Options *options = &run->options;
    CompileJob job = {
        .source = source,
        .file_name = str_from(strcmp(options->input, "-") != 0 ? options->input : "<stdin>"),
        .first_line = first_line,
        .pipeline = &options->pipeline,
        .emit = options->emit,
        .print_generic = options->generic,
        .print_debuginfo = options->debuginfo,
        .first_error_only = options->verify_diagnostics,
        .memory_limit = options->memory_limit,
        .verify_each = options->verify_each,
        .write = write_output,
        .write_dump = options->print_after_all ? write_dump : NULL,
        .report = report,
        .user = run,
    };
    if (options->verify_diagnostics)
        run->expectations = expectations_read(source, first_line);
    run->surprised = false;

    CompileStatus status = compile(&job);
    if (status == COMPILE_OUT_OF_MEMORY)
        fprintf(stderr, "acckiln-opt: out of memory; the limit is %zu MiB (--memory-limit)\n",
                options->memory_limit >> 20);
    if (status == COMPILE_INTERNAL_ERROR)
        fprintf(stderr, "acckiln-opt: a pass left invalid IR; this is a fault in acckiln\n");
    if (!options->verify_diagnostics)
        return status == COMPILE_OK;
    return expectations_finish(&run->expectations, job.file_name) && !run->surprised &&
           (status == COMPILE_OK || status == COMPILE_REJECTED);
}

static bool compile_parts(Run *run, Str rest)
{
    bool succeeded = true;
    for (uint32_t line = 0;;) {
        const char *marker = memmem(rest.data, rest.size, SPLIT_MARKER, strlen(SPLIT_MARKER));
        Str part = marker ? str_between(rest.data, marker) : rest;
        char *padded = calloc(1, part.size + COMPILE_SOURCE_PADDING);
        if (!padded)
            abort();
        succeeded &=
            compile_part(run, (Str){memcpy(padded, part.data, part.size), part.size}, line);
        free(padded);
        if (!marker)
            return succeeded;

        succeeded &= write_output(run, STR(SPLIT_MARKER "\n"));
        for (size_t i = 0; i < part.size; i++)
            line += part.data[i] == '\n';
        rest = str_between(marker + strcspn(marker, "\n"), rest.data + rest.size);
    }
}

int main(int argc, char **argv)
{
    Run run = {0};
    options_read(&run.options, argc, argv);
    run.output = strcmp(run.options.output, "-") != 0 ? -1 : STDOUT_FILENO;

    Str source;
    if (!input_read(run.options.input, run.options.output, &source)) {
        fprintf(stderr, "acckiln-opt: cannot read '%s': %s\n", run.options.input, strerror(errno));
        return EXIT_FAILURE;
    }
    bool succeeded =
        run.options.split ? compile_parts(&run, source) : compile_part(&run, source, 0);

    /* Half a result must not look like a whole one to make. */
    struct stat status;
    if (!succeeded && run.output > STDERR_FILENO && lstat(run.options.output, &status) == 0 &&
        S_ISREG(status.st_mode))
        unlink(run.options.output);
    return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
