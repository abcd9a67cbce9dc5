#include "toolchain/source.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/base/build_identity.h"
#include "toolchain/flang_build.h"

/* A list that owns its words, and ends in NULL. */
typedef struct Line {
    char *words[JOB_MAX_WORDS + 1];
    size_t count;
    bool is_short; /* a word did not fit */
} Line;

__attribute__((format(printf, 2, 3))) static void add(Line *line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (line->count < JOB_MAX_WORDS && vasprintf(&line->words[line->count], format, arguments) >= 0)
        line->count++;
    else
        line->is_short = true;
    va_end(arguments);
}

static void add_environment(Line *line, const Session *session, Str order)
{
    const char *view = session->snapshot->locations.paths[PART_VIEW], *slash = strrchr(view, '/');
    /* LD_PRELOAD would split a path at its blanks. */
    add(line, "LD_LIBRARY_PATH=%.*s", slash ? (int)(slash - view) : 0, view);
    add(line, "LD_PRELOAD=%s", part_names[PART_VIEW]);
#ifdef ACCKILN_SANITIZE
    add(line, "ASAN_OPTIONS=verify_asan_link_order=0:detect_leaks=0:disable_coredump=0");
#endif
    add(line, STAGE_BUILD_VARIABLE "=%s", build_identity);
    add(line, STAGE_VARIABLE "=%.*s", STR_ARGS(bundle_find(order, RECORD_STAGE)));
    add(line, DIRECTORY_VARIABLE "=%.*s", STR_ARGS(bundle_find(order, RECORD_DIRECTORY)));
    FOR_EACH_RECORD (options, order, RECORD_OPTIONS)
        add(line, OPTIONS_VARIABLE "=%.*s", STR_ARGS(options.value));
    FOR_EACH_RECORD (setting, order, RECORD_SETTING)
        if (str_starts_with(setting.value, STR("ACCKILN_")))
            add(line, "%.*s", STR_ARGS(setting.value));
}

static void write_line(Line *line, const Session *session, Str order)
{
    add_environment(line, session, order);
    add(line, "--");
    add(line, "%s", session->snapshot->locations.paths[PART_DRIVER]);
    FOR_EACH_RECORD (argument, order, RECORD_ARGUMENT)
        add(line, "%.*s", STR_ARGS(argument.value));
}

/* Only the records that the view writes are taken from the sandbox. */
static Blob *write_report(const Finished *finished, const FlangBuild *flang, uint64_t milliseconds)
{
    Str written = blob_str(finished->output), messages = blob_str(finished->messages);
    bool wants_clock = bundle_find(written, RECORD_CLOCK).size;
    char time[24];
    snprintf(time, sizeof time, "%ju", (uintmax_t)milliseconds);
    Blob *report = blob_new(written.size + messages.size + 256);
    if (finished->wait_status || wants_clock)
        bundle_add(&report, RECORD_FAILED, STR(""));
    else
        bundle_copy(&report, written, RECORD_FILE);
    bundle_copy(&report, written, RECORD_ABSENT);
    bundle_copy(&report, written, RECORD_CLOCK);
    if (wants_clock)
        bundle_add(&report, RECORD_MESSAGES,
                   STR("error: " CLOCK_ERROR ", since its result is cached\n"));
    bundle_add(&report, RECORD_MESSAGES, messages);
    bundle_add(&report, RECORD_FLANG, str_from(flang->text));
    bundle_add(&report, RECORD_MILLISECONDS, str_from(time));
    return report;
}

static bool run(const Session *session, const Line *line, Str order, const FlangBuild *flang)
{
    BuildResult *result = session->result;
    if (line->is_short)
        return build_fail(result, BUILD_REJECTED, "the order has too many arguments");
    Finished finished;
    uint64_t start = milliseconds_now();
    if (!tool_run_job(session, (const char *const *)line->words, order, &finished))
        return false;
    result->images[0].bytes = write_report(&finished, flang, milliseconds_now() - start);
    finished_release(&finished);
    return result->images[0].bytes || build_out_of_memory(result);
}

bool source_run(const Session *session, Str order)
{
    FlangBuild flang = flang_build(session->snapshot->locations.paths[PART_FLANG]);
    Str wanted = bundle_find(order, RECORD_FLANG);
    if (wanted.size && !str_is(wanted, flang.text))
        return build_fail(session->result, BUILD_UNSUPPORTED,
                          "the job needs the build %.*s of flang, and the tools have %.12s",
                          wanted.size < 12 ? (int)wanted.size : 12, wanted.data, flang.text);
    if (!bundle_find(order, RECORD_STAGE).size || !bundle_find(order, RECORD_DIRECTORY).size)
        return build_fail(session->result, BUILD_REJECTED, "this is not an order for flang");
    Line line = {0};
    write_line(&line, session, order);
    bool has_run = run(session, &line, order, &flang);
    while (line.count)
        free(line.words[--line.count]);
    return has_run;
}
