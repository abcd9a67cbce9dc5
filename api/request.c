#include "api/request.h"

#include <ctype.h>
#include <stdlib.h>
#include <sys/param.h>

#include "api/coding.h"
#include "api/source_request.h"
#include "core/pass/pipeline.h"
#include "toolchain/source_flags.h"
#include "toolchain/source_job.h"

#define REFUSE_FIELD(...) REFUSE(problem, HTTP_BAD_REQUEST, __VA_ARGS__)

enum {
    LONG_LINE = 80,
    TELLING_SIZE = 4096, /* of the start of a body, which shows what it is */
};

const char *const artifact_names[ARTIFACT_COUNT] = {"mlir", "kernels", "manifest",
                                                    "ptx",  "cubin",   "obj"};
const char *const language_names[LANGUAGE_COUNT] = {"mlir", "fortran", "job"};

typedef struct Field {
    const char *name;
    bool is_flag;
    bool (*set)(CompileRequest *request, Str value, Reply *problem);
} Field;

static bool keep_text(char **place, Str text, Reply *problem)
{
    *place = strndup(text.data, text.size);
    if (!*place)
        *problem = reply_out_of_memory();
    return *place != NULL;
}

static bool set_pipeline(CompileRequest *request, Str value, Reply *problem)
{
    Pipeline pipeline = {0};
    char error[PIPELINE_MAX_ERROR];
    if (!pipeline_append(&pipeline, value, error))
        return REFUSE_FIELD("%s", error);
    request->embeds_images = pipeline_embeds_images(&pipeline);
    char text[PIPELINE_MAX_TEXT];
    return keep_text(&request->pipeline, pipeline_normal_form(&pipeline, text), problem);
}

static bool set_emit(CompileRequest *request, Str value, Reply *problem)
{
    for (request->artifact = 0; request->artifact < ARTIFACT_COUNT; request->artifact++)
        if (str_is(value, artifact_names[request->artifact]))
            return true;
    return REFUSE_FIELD("'emit' takes mlir, kernels, manifest, ptx, cubin or obj, not '%.*s'",
                        QUOTED_ARGS(value));
}

static bool set_language(CompileRequest *request, Str value, Reply *problem)
{
    for (request->language = 0; request->language < LANGUAGE_COUNT; request->language++)
        if (str_is(value, language_names[request->language]))
            return true;
    return REFUSE_FIELD("'lang' takes mlir, fortran or job, not '%.*s'", QUOTED_ARGS(value));
}

static bool set_flags(CompileRequest *request, Str value, Reply *problem)
{
    return source_check_flags(value, problem) && keep_text(&request->flags, value, problem);
}

static bool set_arch(CompileRequest *request, Str value, Reply *problem)
{
    char error[TARGET_LIST_MAX_ERROR];
    return target_list_parse(&request->targets, value, error) || REFUSE_FIELD("%s", error);
}

static bool read_flag(const char *name, Str value, bool *flag, Reply *problem)
{
    *flag = !value.size || str_is(value, "true") || str_is(value, "1");
    return *flag || str_is(value, "false") || str_is(value, "0") ||
           REFUSE_FIELD("'%s' takes true or false, not '%.*s'", name, QUOTED_ARGS(value));
}

static bool set_generic(CompileRequest *request, Str value, Reply *problem)
{
    return read_flag("generic", value, &request->generic, problem);
}

static bool set_debuginfo(CompileRequest *request, Str value, Reply *problem)
{
    return read_flag("debuginfo", value, &request->debuginfo, problem);
}

static bool set_file_name(CompileRequest *request, Str value, Reply *problem)
{
    if (value.size == 0 || value.size > REQUEST_MAX_FILE_NAME)
        return REFUSE_FIELD("'filename' takes 1 to %d bytes", REQUEST_MAX_FILE_NAME);
    return keep_text(&request->file_name, value, problem);
}

static bool set_digest(CompileRequest *request, Str value, Reply *problem)
{
    request->has_digest = digest_parse(value, &request->digest);
    return request->has_digest || REFUSE_FIELD("'sha256' takes 64 hexadecimal digits");
}

static const Field fields[] = {
    {"pipeline", false, set_pipeline},  {"emit", false, set_emit},
    {"arch", false, set_arch},          {"generic", true, set_generic},
    {"debuginfo", true, set_debuginfo}, {"filename", false, set_file_name},
    {"sha256", false, set_digest},      {"lang", false, set_language},
    {"flags", false, set_flags},
};

const char *request_field_name(size_t index)
{
    return index < COUNT_OF(fields) ? fields[index].name : NULL;
}

static const Field *find_field(Str name, const char *kind, Reply *problem)
{
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        if (str_is(name, fields[i].name))
            return &fields[i];
    Suggestion suggestion = {.word = name};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        suggestion_offer(&suggestion, fields[i].name);
    if (suggestion.best)
        *problem = reply_problem(HTTP_BAD_REQUEST, "unknown %s '%.*s'; did you mean '%s'?", kind,
                                 QUOTED_ARGS(name), suggestion.best);
    else
        *problem = reply_problem(HTTP_BAD_REQUEST, "unknown %s '%.*s'", kind, QUOTED_ARGS(name));
    return NULL;
}

static bool set_field(CompileRequest *request, const Field *field, Str value, Reply *problem)
{
    unsigned bit = 1U << (field - fields);
    if (request->given & bit)
        return REFUSE_FIELD("'%s' is given twice%s", field->name,
                            field->set == set_arch ? "; divide architectures by commas" : "");
    request->given |= bit;
    return field->set(request, value, problem);
}

bool request_set_parameter(CompileRequest *request, Str name, Str value, Reply *problem)
{
    const Field *field = find_field(name, "parameter", problem);
    if (!field)
        return false;
    if (!value.data && !field->is_flag)
        return REFUSE_FIELD("'%s' needs a value", field->name);
    return set_field(request, field, value, problem);
}

static bool read_json_source(CompileRequest *request, cJSON *item, Reply *problem)
{
    if (request->source)
        return REFUSE_FIELD("'ir' is given twice");
    if (!cJSON_IsString(item))
        return REFUSE_FIELD("'ir' takes a string");
    request->source = blob_adopt(item->valuestring);
    item->valuestring = NULL;
    if (!request->source)
        *problem = reply_out_of_memory();
    return request->source != NULL;
}

static bool read_json_field(CompileRequest *request, cJSON *item, Reply *problem)
{
    if (strcmp(item->string, "ir") == 0)
        return read_json_source(request, item, problem);
    const Field *field = find_field(str_from(item->string), "field", problem);
    if (!field)
        return false;
    if (cJSON_IsNull(item))
        return true;
    if (field->is_flag && cJSON_IsBool(item))
        return set_field(request, field, cJSON_IsTrue(item) ? STR("true") : STR("false"), problem);
    if (!field->is_flag && cJSON_IsString(item))
        return set_field(request, field, str_from(item->valuestring), problem);
    return REFUSE_FIELD("'%s' takes %s", field->name,
                        field->is_flag ? "true or false" : "a string");
}

bool request_read_json(CompileRequest *request, Str body, Reply *problem)
{
    char error[JSON_MAX_ERROR];
    cJSON *object = json_parse_flat_object(body, error);
    if (!object)
        return REFUSE_FIELD("the body is labelled as JSON but is not a valid request: %s", error);
    cJSON *item = object->child;
    while (item && read_json_field(request, item, problem))
        item = item->next;
    bool complete = !item;
    cJSON_Delete(object);

    if (!complete)
        return false;
    if (!request->source)
        return REFUSE_FIELD("the field 'ir' is missing");
    return request_set_source(request, request->source, digest_of(blob_str(request->source)),
                              problem);
}

/* No IR starts this way. */
static bool looks_like_json(Str text)
{
    text.size = MIN(text.size, TELLING_SIZE);
    text = str_trim(str_after_byte_order_mark(text));
    return str_starts_with(text, STR("{")) &&
           str_starts_with(str_trim((Str){text.data + 1, text.size - 1}), STR("\""));
}

/* What curl sends for `--data-binary FILE`, and for `--data-raw @FILE`. */
static bool looks_like_file_name(Str text)
{
    char name[REQUEST_MAX_FILE_NAME + 1];
    if (text.size > REQUEST_MAX_FILE_NAME || memchr(text.data, '\n', text.size) ||
        str_contains(text, STR("//")))
        return false;
    *(char *)mempcpy(name, text.data, text.size) = '\0';
    const char *suffix = strrchr(name, '.');
    return suffix && (strcmp(suffix, ".mlir") == 0 || is_fortran_name(suffix));
}

/* `curl -d @FILE` drops the line ends, so the first comment swallows the ops after it, and what is
 * left may well compile. Such ops have a symbol; if nothing is left, the parser says so. */
static bool looks_like_joined_lines(Str text)
{
    if (memchr(text.data, '\n', text.size))
        return false;
    bool in_string = false;
    for (size_t i = 0; i + 1 < text.size; i++) {
        if (in_string && text.data[i] == '\\')
            i++;
        else if (text.data[i] == '"')
            in_string = !in_string;
        else if (!in_string && text.data[i] == '/' && text.data[i + 1] == '/')
            return i > 0 && memchr(text.data + i, '@', text.size - i);
    }
    return false;
}

/* Joined Fortran compiles only if all of it has become a comment or a preprocessor's line. */
static bool looks_like_joined_fortran(Str text)
{
    if (memchr(text.data, '\n', text.size) ||
        !(str_contains(text, STR("end")) || str_contains(text, STR("END")) ||
          str_contains(text, STR("End"))))
        return false;
    text = str_trim(str_after_byte_order_mark(text));
    return strchr("!*#", text.data[0]) ||
           (strchr("cC", text.data[0]) && !isalpha((unsigned char)text.data[1]));
}

bool request_set_source(CompileRequest *request, Blob *source, Digest digest, Reply *problem)
{
    request->source = source;
    bool is_ir = request->language == LANGUAGE_MLIR;
    if (!source->size)
        return REFUSE_FIELD("the %s is empty; with curl, send a file as --data-binary @FILE",
                            is_ir ? "IR" : "source");
    if (request->language == LANGUAGE_JOB) {
        Str job;
        if (!source_check_job(blob_str(source), &job, problem))
            return false;
        request->job_size = job.size;
        digest = digest_of(job);
    } else if (!is_ir && source->size > SOURCE_MAX_BYTES) {
        return REFUSE(problem, HTTP_TOO_LARGE, "a source may have %d MiB", SOURCE_MAX_BYTES >> 20);
    }
    if (looks_like_json(blob_str(source)))
        return REFUSE_FIELD(
            "this is JSON, not IR; a JSON request needs the header 'Content-Type: " MEDIA_TYPE_JSON
            "'");
    if (looks_like_file_name(blob_str(source)))
        return REFUSE_FIELD("this is the name of a file, not its text; with curl, send a file as "
                            "--data-binary @FILE");
    if (coding_detect(blob_str(source)))
        return REFUSE_FIELD("this is compressed; name the format, as in 'Content-Encoding: gzip' "
                            "or 'Content-Encoding: zstd'");
    if (request->language != LANGUAGE_JOB &&
        (is_ir ? looks_like_joined_lines : looks_like_joined_fortran)(blob_str(source)))
        return REFUSE_FIELD("the %s has no line end, so a comment hides the rest of it; with curl, "
                            "send a file as --data-binary @FILE, not -d",
                            is_ir ? "IR" : "source");
    if (request->has_digest && !digest_equal(&digest, &request->digest))
        return REFUSE_FIELD("'sha256' does not match the IR, whose digest is %s",
                            digest_text(&digest).text);
    request->digest = digest;
    request->has_digest = true;
    return true;
}

Str request_pipeline(const CompileRequest *request)
{
    return str_from(request->pipeline ? request->pipeline : "");
}

Str request_file_name(const CompileRequest *request)
{
    return str_from(request->file_name                      ? request->file_name
                    : request->language == LANGUAGE_FORTRAN ? "input.f90"
                                                            : "input.mlir");
}

bool request_needs_tools(const CompileRequest *request)
{
    return request->targets.count || request->language != LANGUAGE_MLIR ||
           request->artifact == ARTIFACT_OBJECT;
}

/* One kernel module, and one manifest, serves every architecture. */
static bool ignores_arch(const CompileRequest *request)
{
    return request->artifact == ARTIFACT_KERNELS || request->artifact == ARTIFACT_MANIFEST;
}

static bool is_one_image(const CompileRequest *request)
{
    return request->artifact == ARTIFACT_PTX || request->artifact == ARTIFACT_CUBIN;
}

bool request_needs_arch(const CompileRequest *request)
{
    return is_one_image(request) || (request->embeds_images && !ignores_arch(request));
}

bool request_takes_flags(const CompileRequest *request)
{
    return request->language == LANGUAGE_FORTRAN ||
           (request->language == LANGUAGE_MLIR && request->artifact == ARTIFACT_OBJECT);
}

/* For PTX or a cubin. */
static bool choose_one_target(CompileRequest *request, Reply *problem)
{
    TargetList *targets = &request->targets;
    if (targets->count != 1)
        return REFUSE_FIELD("emit=%s needs one architecture, as in arch=sm_90",
                            artifact_names[request->artifact]);
    Target target;
    target_parse(str_from(targets->names[0]), &target);
    if (request->artifact == ARTIFACT_CUBIN)
        return target.kind != TARGET_PTX || REFUSE_FIELD("%s names PTX; for a cubin use arch=%s",
                                                         targets->names[0], target.architecture);
    if (target.kind == TARGET_EMU)
        return REFUSE_FIELD("the emulated device has no PTX; emit=cubin gives its image");
    target_list_add_ptx(targets);
    targets->count = 1; /* compute_N sorts before sm_N */
    return true;
}

static bool choose_targets(CompileRequest *request, Reply *problem)
{
    TargetList *targets = &request->targets;
    if (is_one_image(request))
        return choose_one_target(request, problem);
    if (ignores_arch(request)) {
        targets->count = 0;
        return true;
    }
    if (!request_needs_arch(request))
        return !targets->count ||
               REFUSE_FIELD("'arch' has no effect here; add emit=cubin or emit=ptx, or use "
                            "pipeline=offload");
    target_list_add_ptx(targets);
    return targets->count || REFUSE_FIELD("this pipeline embeds device code, so it needs "
                                          "architectures, as in arch=sm_80,sm_90 or arch=emu");
}

/* flang's back end takes no OpenACC, so an object has passes by default. */
bool request_choose_passes(CompileRequest *request, Reply *problem)
{
    const char *name = request_file_name(request).data;
    if (request->language == LANGUAGE_JOB &&
        (request->artifact != ARTIFACT_OBJECT || request->flags))
        return REFUSE_FIELD("lang=job needs emit=obj, and has its flags in the body");
    if (request->language == LANGUAGE_FORTRAN &&
        (!is_fortran_name(name) || strchr(name, '\n') || strlen(name) > SOURCE_MAX_WORD))
        return REFUSE_FIELD("with lang=fortran, 'filename' must end in a suffix such as .f90, .F90 "
                            "or .f, which gives the form of the source");
    if (request->flags && !request_takes_flags(request))
        return REFUSE_FIELD("'flags' has no effect here; add lang=fortran or emit=obj");
    if (request->artifact != ARTIFACT_OBJECT)
        return true;
    request->generic = request->debuginfo = true;
    return request->pipeline ||
           set_pipeline(request, request->targets.count ? STR("offload") : STR("host-fallback"),
                        problem);
}

bool request_complete(CompileRequest *request, const Digest *compiler, Digest *key, Reply *problem)
{
    if (!request_choose_passes(request, problem) || !choose_targets(request, problem))
        return false;
    /* The file name always counts: it is in the stored warnings and in printed locations. */
    const Str parts[] = {
        STR("acckiln " ACCKILN_VERSION),
        digest_str(compiler),
        digest_str(&request->digest),
        request_pipeline(request),
        request_file_name(request),
        request->generic ? STR("generic") : STR(""),
        request->debuginfo ? STR("debuginfo") : STR(""),
        str_from(artifact_names[request->artifact]),
        str_from(language_names[request->language]),
        str_from(request->flags ? request->flags : ""),
        target_list_bytes(&request->targets),
    };
    KeyKind kind = request->artifact == ARTIFACT_CUBIN || request->artifact == ARTIFACT_OBJECT
                       ? KEY_BINARY
                   : request->artifact == ARTIFACT_MANIFEST ? KEY_JSON
                                                            : KEY_TEXT;
    *key = key_make(request->team, parts, COUNT_OF(parts), kind, request_needs_tools(request));
    return true;
}

/* These bodies may be meant so, and are refused in advance only if they could wrongly compile. */
void request_explain(const CompileRequest *request, Reply *problem)
{
    const Blob *source = request->source;
    if (problem->status != HTTP_UNPROCESSABLE || request->language == LANGUAGE_JOB || !source)
        return;
    if (source->size > LONG_LINE && !memchr(source->data, '\n', source->size))
        reply_add_advice(problem, "the body has no line end: with curl, use --data-binary, not -d");
    /* IR has regions, and Fortran has no use for braces. */
    if (request->language == LANGUAGE_MLIR && !memchr(source->data, '{', source->size))
        reply_add_advice(problem, "if the body is Fortran, add lang=fortran");
}

void request_release(CompileRequest *request)
{
    free(request->pipeline);
    free(request->file_name);
    free(request->flags);
    blob_release(request->files);
    blob_release(request->source);
    *request = (CompileRequest){0};
}
