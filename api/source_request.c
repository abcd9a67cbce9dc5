#include "api/source_request.h"

#include <stdlib.h>

#include "core/pass/pipeline.h"
#include "toolchain/source_flags.h"
#include "toolchain/source_job.h"

#define REFUSE_JOB(...) REFUSE(problem, HTTP_BAD_REQUEST, __VA_ARGS__)
#define BLANKS " \t\r\n"
#define NO_SOURCE "input.f90" /* the driver needs a Fortran file to make a back stage for */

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
        actions += flag.role == ROLE_OUTPUT && !word[2] && word[1] != 'o';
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
    return text.size && text.size <= SOURCE_MAX_WORD && !memchr(text.data, '\0', text.size);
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
               !str_starts_with(record.name, STR(RECORD_FILE "/acckiln/"));
    return str_is(record.name, RECORD_DIRECTORY) || str_is(record.name, RECORD_FLANG) ||
           str_is(record.name, RECORD_ARGUMENT) ||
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

static Blob *start_order(const CompileRequest *request, const char *stage)
{
    Blob *order = blob_new(4096);
    bundle_add(&order, RECORD_STAGE, str_from(stage));
    if (request->language == LANGUAGE_JOB) {
        bundle_copy(&order, blob_str(request->source), RECORD_DIRECTORY);
        bundle_copy(&order, blob_str(request->source), RECORD_SETTING);
    } else {
        bundle_add(&order, RECORD_DIRECTORY, STR("."));
    }
    return order;
}

/* Threads would only take address space: a node runs a job on each processor. */
static void add_own_arguments(Blob **order)
{
    bundle_add(order, RECORD_ARGUMENT, STR("-mmlir"));
    bundle_add(order, RECORD_ARGUMENT, STR("--mlir-disable-threading"));
}

static void add_command(Blob **order, const CompileRequest *request, Str name, Str source)
{
    add_own_arguments(order);
    Str word;
    for (const char *rest = request->flags ? request->flags : ""; next_word(&rest, &word);)
        bundle_add(order, RECORD_ARGUMENT, word);
    const Str words[] = {STR("-c"), name, STR("-o"), STR(SOURCE_OUTPUT)};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        bundle_add(order, RECORD_ARGUMENT, words[i]);
    bundle_add_named(order, RECORD_FILE, name, source);
}

Blob *source_front_order(const CompileRequest *request)
{
    Blob *order =
        start_order(request, request->artifact == ARTIFACT_OBJECT ? STAGE_FRONT : STAGE_IR);
    Str source = blob_str(request->source);
    if (request->language == LANGUAGE_JOB) {
        bundle_copy(&order, source, RECORD_FLANG);
        add_own_arguments(&order);
        bundle_copy(&order, source, RECORD_ARGUMENT);
        return order;
    }
    /* The front stage asks only whether there is a device, or the cores. */
    bool offloads = request->targets.count ||
                    str_contains(request_pipeline(request), STR(PASS_LOWER_TO_OPENMP));
    if (offloads && request->artifact == ARTIFACT_OBJECT)
        bundle_add(&order, RECORD_SETTING, STR("ACCKILN_OFFLOAD_ARCH=emu"));
    add_command(&order, request, request_file_name(request), source);
    return order;
}

Blob *source_back_order(const CompileRequest *request, Str report, Str ir)
{
    Blob *order = start_order(request, STAGE_BACK);
    bundle_copy(&order, report, RECORD_FLANG);
    Str words = bundle_find(report, RECORD_FILE STAGE_ARGUMENTS_FILE);
    for (const char *end; words.size && (end = memchr(words.data, '\0', words.size));) {
        bundle_add(&order, RECORD_ARGUMENT, str_between(words.data, end));
        words = str_between(end + 1, words.data + words.size);
    }
    if (!report.size)
        add_command(&order, request, STR(NO_SOURCE), STR(""));
    bundle_add(&order, RECORD_FILE STAGE_IR_FILE, ir);
    return order;
}
