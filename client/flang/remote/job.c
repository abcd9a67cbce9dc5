#include "client/flang/remote/job.h"

#include <stdio.h>
#include <stdlib.h>
#include <sysexits.h>

#include "client/flang/base_directory.h"
#include "client/flang/remote/absent.h"
#include "client/flang/remote/history.h"
#include "client/flang/remote/inputs.h"
#include "client/flang/remote/outputs.h"
#include "client/flang/remote/own_tools.h"
#include "client/flang/remote/verdict.h"
#include "toolchain/flang_build.h"
#include "toolchain/json_fields.h"
#include "toolchain/process.h"
#include "toolchain/source_flags.h"
#include "toolchain/source_job.h"

#define ANY_OUTPUT "acckiln.out" /* only a dependency file tells the real name */

enum {
    MAX_ROUNDS = 8,  /* of adding the files that flang has missed */
    MAX_UPLOADS = 3, /* while the cache keeps losing files */
};

typedef struct SourceJob {
    Connection *connection;
    bool wants_remarks;
    uint64_t began;
    Words arguments; /* for the service, but for the output */
    const char *action;
    Inputs inputs;
    Outputs outputs;
    Blob *text;
    bool has_missed;
} SourceJob;

static int go_local(const SourceJob *job, Fate fate, const char *detail)
{
    statistics_add(fate, job->inputs.source, detail, 0);
    return EX_TEMPFAIL;
}

static bool names_processor(const char *word)
{
    return has_prefix(word, "-march=") || has_prefix(word, "-mcpu=") || has_prefix(word, "-mtune=");
}

/* Returns false if flang cannot tell what `native` is. */
static bool add_processor(SourceJob *job, const Words *options)
{
    bool is_native = false;
    for (size_t i = 0; i < options->count; i++)
        is_native |= strstr(options->items[i], "=native") != NULL;
    if (is_native)
        return add_own_processor(&job->arguments, options);
    words_append(&job->arguments, options);
    return true;
}

static void name_outputs(SourceJob *job, bool has_rule)
{
    Outputs *outputs = &job->outputs;
    const char *name = basename(job->inputs.source);
    bool is_text = strcmp(job->action, "-E") == 0;
    if (!outputs->path)
        outputs->path = default_output(job->action, job->inputs.source);
    outputs->name_in_job = has_rule && !is_text ? outputs->path : ANY_OUTPUT;
    if (has_rule && !outputs->rule)
        outputs->rule = with_suffix(is_text ? name : outputs->path, ".d");
    if (!outputs->module_folder)
        outputs->module_folder = ".";
}

static bool is_named(const SourceFlag *flag, const char *name)
{
    return flag->name && strcmp(flag->name, name) == 0;
}

/* Returns why the job cannot be sent, or NULL. */
static const char *read_arguments(SourceJob *job, const char *const words[])
{
    Inputs *inputs = &job->inputs;
    Words processor = {0}, later = {0}; /* flang searches the -I folders first */
    bool has_rule = false;
    for (SourceFlag flag; *words; words += flag.size) {
        source_flag_read(words, &flag);
        if (names_processor(*words)) {
            words_push(&processor, *words);
            continue;
        }
        if (flag.role == ROLE_OUTPUT) {
            job->outputs.path = flag.value;
            continue;
        }
        words_add_some(&job->arguments, words, flag.size);
        if (flag.role == ROLE_SOURCE)
            inputs->source = flag.value;
        else if (is_named(&flag, "-J") || is_named(&flag, "-module-dir"))
            job->outputs.module_folder = flag.value;
        else if (flag.role == ROLE_FOLDER)
            words_push(is_named(&flag, "-I") ? &inputs->folders : &later, flag.value);
        else if (is_named(&flag, "-D"))
            words_push(&inputs->macros, flag.value);
        else if (is_named(&flag, "-MF"))
            job->outputs.rule = flag.value;
        else if (flag.role == ROLE_ACTION)
            job->action = flag.name;
        has_rule |= is_named(&flag, "-MD") || is_named(&flag, "-MMD");
        inputs->has_debug_information |= has_prefix(*words, "-g");
    }
    if (!inputs->source || !job->action)
        die("a job needs a source and an action");
    if (job->outputs.module_folder)
        words_push(&inputs->folders, job->outputs.module_folder);
    words_append(&inputs->folders, &later);
    words_push(&inputs->folders, beside_program("include"));
    name_outputs(job, has_rule);
    inputs->needs_modules = has_rule || strcmp(job->action, "-E") != 0;
    bool has_processor = add_processor(job, &processor);
    words_free(&processor);
    words_free(&later);
    if (strcmp(job->outputs.name_in_job, "-") == 0 || (has_rule && !strcmp(job->outputs.rule, "-")))
        return "a dependency file beside the standard output";
    if (strcmp(job->outputs.name_in_job, "/dev/null") == 0)
        return "a dependency file for /dev/null";
    return has_processor ? NULL : "flang does not tell what 'native' is";
}

static void add_argument(SourceJob *job, const char *word)
{
    bundle_add(&job->text, RECORD_ARGUMENT, str_from(word));
}

static void write_job(SourceJob *job, const char *directory, const FlangBuild *flang)
{
    const Inputs *inputs = &job->inputs;
    blob_release(job->text);
    job->text = blob_new(4096);
    bundle_add(&job->text, RECORD_DIRECTORY, str_from(directory));
    bundle_add(&job->text, RECORD_FLANG, str_from(flang->text));
    if (variable(OWN_OPTIONS_VARIABLE))
        bundle_add(&job->text, RECORD_OPTIONS, str_from(variable(OWN_OPTIONS_VARIABLE)));
    Words settings = {0};
    add_source_settings(&settings);
    for (size_t i = 0; i < settings.count; i++)
        bundle_add(&job->text, RECORD_SETTING, str_from(settings.items[i]));
    words_free(&settings);
    for (size_t i = 0; i < job->arguments.count; i++)
        add_argument(job, job->arguments.items[i]);
    if (inputs->names_own_folder) {
        add_argument(job, "-fintrinsic-modules-path");
        add_argument(job, inputs->folders.items[inputs->folders.count - 1]);
    }
    add_argument(job, "-o");
    add_argument(job, job->outputs.name_in_job);
    for (const JobInput *file = inputs->files; file < inputs->files + inputs->count; file++)
        bundle_add_named(&job->text, RECORD_FILE, str_from(file->path),
                         str_from(file->digest.text));
    if (!job->text)
        die("out of memory");
}

/* Marks the files that the last reply asks for. Returns whether any is new among them. */
static bool mark_missing(SourceJob *job)
{
    bool has_new = false;
    cJSON *problem = parse_reply(job->connection);
    const cJSON *list = json_field(problem, "missing");
    for (const cJSON *digest = list ? list->child : NULL; digest; digest = digest->next) {
        JobInput *file = job->inputs.files, *end = file + job->inputs.count;
        while (file < end &&
               (!cJSON_IsString(digest) || strcmp(file->digest.text, digest->valuestring) != 0))
            file++;
        if (file < end && !file->is_asked_for)
            has_new = file->is_asked_for = true;
    }
    cJSON_Delete(problem);
    return has_new;
}

static void ask(SourceJob *job)
{
    Connection *connection = job->connection;
    const Inputs *inputs = &job->inputs;
    connection_ask(connection, blob_str(job->text));
    for (size_t i = 0; i < inputs->count; i++)
        inputs->files[i].is_asked_for = false;
    for (int i = 0; i < MAX_UPLOADS && connection->status == 404 && is_from_our_build(connection) &&
                    mark_missing(job);
         i++) {
        Blob *body = blob_copy(blob_str(job->text));
        for (const JobInput *file = inputs->files; file < inputs->files + inputs->count; file++)
            if (file->is_asked_for)
                bundle_add_named(&body, RECORD_UPLOAD, str_from(file->digest.text),
                                 blob_str(file->contents));
        if (!body)
            die("out of memory");
        connection_post(connection, blob_str(body));
        blob_release(body);
    }
    const char *cache = reply_header(connection, "X-Cache");
    job->has_missed = !cache || strcmp(cache, "HIT") != 0;
}

/* Returns the time that the service took over it. */
static int64_t replay_messages(const SourceJob *job, Str result)
{
    int64_t milliseconds = 0;
    for (Record record; bundle_next(&result, &record);) {
        if (str_is(record.name, RECORD_MESSAGES)) {
            fwrite(record.value.data, 1, record.value.size, stderr);
        } else if (str_is(record.name, RECORD_DIAGNOSTICS)) {
            cJSON *list = cJSON_ParseWithLength(record.value.data, record.value.size);
            print_diagnostics(list, job->wants_remarks);
            cJSON_Delete(list);
        } else if (str_is(record.name, RECORD_MILLISECONDS)) {
            milliseconds += strtol(format("%.*s", STR_ARGS(record.value)), NULL, 10);
        }
    }
    return milliseconds;
}

static int take_result(const SourceJob *job)
{
    Str result = job->connection->body, release = bundle_find(result, RECORD_IMAGES_FOR);
    const char *fault =
        release.data ? other_tools(job->connection, format("%.*s", STR_ARGS(release))) : NULL;
    if (fault) {
        go_local(job, LOCAL_TOOLS, fault);
        return give_up(fault);
    }
    if ((fault = outputs_write(&job->outputs, result)))
        return go_local(job, LOCAL_FILES, fault);
    int64_t saved = replay_messages(job, result) - (int64_t)(milliseconds_now() - job->began);
    const char *source = job->inputs.source;
    const char *cause =
        history_exchange(format("%s %s", job->action, basename(source)), blob_str(job->text),
                         job->connection->parameters, job->has_missed && is_debugging());
    statistics_add(job->has_missed ? FATE_MISS : FATE_HIT, source, cause,
                   !job->has_missed && saved > 0 ? saved : 0);
    return EXIT_SUCCESS;
}

/* A service that cannot run flang for this job may still run its passes, so that gets no warning.
 */
static int conclude(const SourceJob *job)
{
    const Connection *connection = job->connection;
    const char *fault = reply_fault(connection);
    long status = connection->status;
    if (!fault && status == 200)
        return take_result(job);
    if (!fault && status == 422)
        return go_local(
            job, str_contains(connection->body, STR(CLOCK_ERROR)) ? LOCAL_CLOCK : LOCAL_ERRORS,
            NULL);
    if (is_from_our_build(connection) && status != 200 && status != 401 && status != 403) {
        const char *summary = reply_summary(connection);
        bool has_run = status == 500 || status == 504;
        return go_local(job, !has_run && strstr(summary, "flang") ? LOCAL_TOOLS : LOCAL_REFUSED,
                        summary);
    }
    go_local(job, is_outage(connection) ? LOCAL_OUTAGE : LOCAL_REFUSED, fault);
    return give_up(fault);
}

static int run(SourceJob *job, const char *const arguments[])
{
    const char *obstacle = read_arguments(job, arguments), *directory = compiler_directory();
    FlangBuild flang = flang_build(ACCKILN_FLANG);
    Inputs *inputs = &job->inputs;
    if (obstacle)
        return go_local(job, LOCAL_ARGUMENTS, obstacle);
    if (!*flang.text)
        return go_local(job, LOCAL_TOOLS, "this machine's flang has no build ID to compare");
    inputs_add(inputs, inputs->source);
    if (!directory || (!inputs->count && !inputs->detail))
        return go_local(job, LOCAL_FILES, "the source or the directory does not exist");
    for (int round = 0; round < MAX_ROUNDS; round++) {
        if (inputs->detail)
            return go_local(job, inputs->fate, inputs->detail);
        write_job(job, directory, &flang);
        ask(job);
        if (reply_fault(job->connection) ||
            !add_absent_files(inputs, job->connection, &job->arguments))
            return conclude(job);
    }
    return go_local(job, LOCAL_FILES, "flang keeps asking for more files");
}

int compile_job(Connection *connection, const char *const arguments[], bool wants_remarks)
{
    SourceJob job = {connection, wants_remarks, milliseconds_now(), .text = NULL};
    int status = run(&job, arguments);
    words_free(&job.arguments);
    inputs_free(&job.inputs);
    blob_release(job.text);
    return status;
}
