#include "api/source_request.h"

#include <stdio.h>
#include <stdlib.h>

#include "core/pass/pipeline.h"
#include "toolchain/source_flags.h"
#include "toolchain/source_job.h"

#define REFUSE_JOB(...) REFUSE(problem, HTTP_BAD_REQUEST, __VA_ARGS__)
#define BLANKS " \t\r\n"

enum {
    MAX_FLAGS_SIZE = 2048
};

typedef struct Arguments {
    char *words[SOURCE_MAX_ARGUMENTS + 1];
    size_t count;
} Arguments;

static bool add_argument(Arguments *arguments, Str word, Reply *problem)
{
    if (arguments->count == SOURCE_MAX_ARGUMENTS)
        return REFUSE_JOB("a job takes %d arguments at most", SOURCE_MAX_ARGUMENTS);
    if (!(arguments->words[arguments->count++] = strndup(word.data, word.size)))
        *problem = reply_out_of_memory();
    return arguments->words[arguments->count - 1];
}

static void arguments_release(Arguments *arguments)
{
    while (arguments->count)
        free(arguments->words[--arguments->count]);
}

static bool has_file(Str job, const char *path)
{
    FOR_EACH_RECORD (file, job, RECORD_FILE)
        if (str_is(file.name, path))
            return true;
    return false;
}

/* Without a job there are only options. A job has one source, which is among its files. */
static bool check_arguments(const Arguments *arguments, Str job, Reply *problem)
{
    size_t sources = 0, actions = 0;
    SourceFlag flag;
    for (size_t i = 0; i < arguments->count; i += flag.size) {
        const char *word = arguments->words[i];
        if (!source_flag_read((const char *const *)arguments->words + i, &flag) ||
            (!job.size && flag.role != ROLE_OPTION) ||
            (flag.role == ROLE_SOURCE && !has_file(job, word)))
            return REFUSE_JOB("the service does not take the argument '%.*s'",
                              QUOTED_ARGS(str_from(word)));
        sources += flag.role == ROLE_SOURCE;
        actions += flag.role == ROLE_ACTION;
    }
    return !job.size || (sources == 1 && actions == 1) ||
           REFUSE_JOB("a job needs one source, and one of -c, -S and -E");
}

static bool next_word(const char **text, Str *word)
{
    *text += strspn(*text, BLANKS);
    *word = (Str){*text, strcspn(*text, BLANKS)};
    *text += word->size;
    return word->size;
}

bool source_check_flags(Str text, Reply *problem)
{
    if (text.size > MAX_FLAGS_SIZE)
        return REFUSE_JOB("'flags' takes %d bytes at most", MAX_FLAGS_SIZE);
    char copy[MAX_FLAGS_SIZE + 1];
    *(char *)mempcpy(copy, text.data, text.size) = '\0';
    Arguments arguments = {0};
    bool is_sound = true;
    Str word;
    for (const char *rest = copy; is_sound && next_word(&rest, &word);)
        is_sound = add_argument(&arguments, word, problem);
    is_sound = is_sound && check_arguments(&arguments, STR(""), problem);
    arguments_release(&arguments);
    return is_sound;
}

static bool is_word(Str text)
{
    return text.size && !memchr(text.data, '\0', text.size);
}

static bool is_setting(Str text)
{
    for (const char *const *name = source_settings; *name; name++)
        if (str_starts_with(text, str_from(*name)) && text.data[strlen(*name)] == '=')
            return true;
    return false;
}

static bool is_sound_record(Record record)
{
    if (!is_word(record.name) || !is_word(record.value))
        return false;
    if (str_starts_with(record.name, STR(RECORD_FILE)))
        return digest_parse(record.value, &(Digest){0}) &&
               !str_starts_with(record.name, STR(RECORD_FILE STAGE_FOLDER));
    return str_is(record.name, RECORD_DIRECTORY) || str_is(record.name, RECORD_FLANG) ||
           str_is(record.name, RECORD_OPTIONS) || str_is(record.name, RECORD_ARGUMENT) ||
           (str_is(record.name, RECORD_SETTING) && is_setting(record.value));
}

static bool check_records(Str body, Str *job, Arguments *arguments, Reply *problem)
{
    Str rest = body;
    size_t files = 0, uploads = 0;
    *job = (Str){body.data, 0};
    for (Record record; bundle_next(&rest, &record);) {
        if (str_starts_with(record.name, STR(RECORD_UPLOAD))) {
            uploads++;
            continue;
        }
        int limit = str_is(record.name, RECORD_OPTIONS) ? SOURCE_MAX_OPTIONS : SOURCE_MAX_WORD;
        if (record.name.size > SOURCE_MAX_WORD || record.value.size > (size_t)limit)
            return REFUSE_JOB("the job's record '%.*s' is over the limit of %d bytes",
                              QUOTED_ARGS(record.name), limit);
        if (uploads || !is_sound_record(record))
            return REFUSE_JOB("the job's record '%.*s' is unknown, misplaced or has a bad value",
                              QUOTED_ARGS(record.name));
        if (str_is(record.name, RECORD_ARGUMENT) && !add_argument(arguments, record.value, problem))
            return false;
        files += str_starts_with(record.name, STR(RECORD_FILE));
        *job = str_between(body.data, rest.data);
    }
    if (files > SOURCE_MAX_FILES || uploads > files)
        return REFUSE(problem, HTTP_TOO_LARGE,
                      "a job has %d files at most, and no more uploads than files",
                      SOURCE_MAX_FILES);
    return (!rest.size && bundle_find(*job, RECORD_DIRECTORY).size) ||
           REFUSE_JOB("this is not a job, which is a list of records and names its directory");
}

bool source_check_job(Str body, Str *job, Reply *problem)
{
    Arguments arguments = {0};
    bool is_sound =
        check_records(body, job, &arguments, problem) && check_arguments(&arguments, *job, problem);
    arguments_release(&arguments);
    return is_sound;
}

static bool is_job(const CompileRequest *request)
{
    return request->language == LANGUAGE_JOB;
}

static Str job_of(const CompileRequest *request)
{
    return is_job(request) ? (Str){request->source->data, request->job_size} : STR("");
}

static void add_heading(Blob **order, const CompileRequest *request, const char *stage)
{
    bundle_add(order, RECORD_STAGE, str_from(stage));
    bundle_add(order, RECORD_DIRECTORY,
               is_job(request) ? bundle_find(job_of(request), RECORD_DIRECTORY) : STR("."));
    bundle_copy(order, job_of(request), RECORD_SETTING);
}

/* Gives a job's arguments, and returns where its source is among them. It has been checked. */
static size_t read_arguments(Str job, Arguments *arguments)
{
    Reply problem = {0};
    FOR_EACH_RECORD (argument, job, RECORD_ARGUMENT)
        if (!add_argument(arguments, argument.value, &problem))
            return SIZE_MAX;
    SourceFlag flag;
    size_t at = 0;
    while (source_flag_read((const char *const *)arguments->words + at, &flag) &&
           flag.role != ROLE_SOURCE)
        at += flag.size;
    return at;
}

/* The driver needs a file, and only its suffix matters. */
static void add_stand_in(Blob **order, const char *name)
{
    char stand_in[32];
    snprintf(stand_in, sizeof stand_in, "source%s", strrchr(name, '.'));
    bundle_add(order, RECORD_ARGUMENT, str_from(stand_in));
    bundle_add_named(order, RECORD_FILE, str_from(stand_in), STR(""));
}

static void add_job_command(Blob **order, Str job)
{
    Arguments arguments = {0};
    size_t source = read_arguments(job, &arguments);
    for (size_t i = 0; source != SIZE_MAX && i < arguments.count; i++) {
        if (i == source)
            add_stand_in(order, arguments.words[i]);
        else
            bundle_add(order, RECORD_ARGUMENT, str_from(arguments.words[i]));
    }
    arguments_release(&arguments);
}

static void add_words(Blob **order, const char *text)
{
    for (Str word; next_word(&text, &word);)
        bundle_add(order, RECORD_ARGUMENT, word);
}

Blob *source_plan_order(const CompileRequest *request)
{
    Blob *order = blob_new(4096);
    add_heading(&order, request, STAGE_PLAN);
    /* Threads would only take address space: a node runs a job on each processor. */
    add_words(&order, "-mmlir --mlir-disable-threading");
    if (is_job(request)) {
        bundle_copy(&order, job_of(request), RECORD_FLANG);
        add_job_command(&order, job_of(request));
        return order;
    }
    add_words(&order, request->flags ? request->flags : "");
    add_words(&order, "-c -o " SOURCE_OUTPUT);
    add_stand_in(&order,
                 request->language == LANGUAGE_FORTRAN ? request_file_name(request).data : ".f90");
    return order;
}

/* The input of -fc1 comes last. */
static void add_plan(Blob **order, Str plan, Str input)
{
    bundle_copy(order, plan, RECORD_FLANG);
    Str words = bundle_find(plan, RECORD_FILE STAGE_ARGUMENTS_FILE);
    for (const char *end; words.size && (end = memchr(words.data, '\0', words.size));) {
        Str word = str_between(words.data, end);
        words = str_between(end + 1, words.data + words.size);
        bundle_add(order, RECORD_ARGUMENT, words.size ? word : input);
    }
}

static void add_job_plan(Blob **order, Str plan, Str job)
{
    Arguments arguments = {0};
    size_t source = read_arguments(job, &arguments);
    if (source != SIZE_MAX)
        add_plan(order, plan, str_from(arguments.words[source]));
    arguments_release(&arguments);
}

Blob *source_front_order(CompileRequest *request, Str plan)
{
    Blob *order = is_job(request) ? request->files : blob_new(request->source->size);
    request->files = NULL;
    add_heading(&order, request, request->artifact == ARTIFACT_OBJECT ? STAGE_FRONT : STAGE_IR);
    if (is_job(request)) {
        bundle_add(&order, RECORD_OPTIONS, bundle_find(job_of(request), RECORD_OPTIONS));
        add_job_plan(&order, plan, job_of(request));
        return order;
    }
    bundle_add(&order, RECORD_OPTIONS, str_from(request->flags ? request->flags : ""));
    /* The front stage asks only whether there is a device, or the cores. */
    bool offloads = request->targets.count ||
                    str_contains(request_pipeline(request), STR(PASS_LOWER_TO_OPENMP));
    if (offloads && request->artifact == ARTIFACT_OBJECT)
        bundle_add(&order, RECORD_SETTING, STR("ACCKILN_OFFLOAD_ARCH=emu"));
    add_plan(&order, plan, request_file_name(request));
    bundle_add_named(&order, RECORD_FILE, request_file_name(request), blob_str(request->source));
    return order;
}

Blob *source_back_order(const CompileRequest *request, Str plan, Str ir)
{
    Blob *order = blob_new(plan.size + ir.size + 4096);
    add_heading(&order, request, STAGE_BACK);
    add_plan(&order, plan, STR(STAGE_IR_FILE));
    bundle_add(&order, RECORD_FILE STAGE_IR_FILE, ir);
    return order;
}
