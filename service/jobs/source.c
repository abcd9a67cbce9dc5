#include "service/jobs/source.h"

#include <inttypes.h>
#include <stdlib.h>

#include "api/flang_messages.h"
#include "api/result.h"
#include "api/source_request.h"
#include "service/builders/wire.h"
#include "service/jobs/files.h"
#include "toolchain/source_job.h"

static const TargetList flang_target = {{SOURCE_TARGET}, 1};

static Str report_of(const Blob *report)
{
    return report ? blob_str(report) : STR("");
}

/* flang's own messages, around those of the passes. Takes those over. */
static cJSON *all_diagnostics(const Stages *stages, cJSON *of_passes)
{
    const CompileRequest *request = &stages->request;
    QuotedSource source = {request_file_name(request), blob_str(request->source)};
    cJSON *list = cJSON_CreateArray();
    flang_messages_read(list, bundle_find(report_of(stages->source.plan), RECORD_MESSAGES),
                        &source);
    FOR_EACH_RECORD (messages, report_of(stages->source.front), RECORD_MESSAGES)
        flang_messages_read(list, messages.value, &source);
    for (cJSON *item; list && (item = cJSON_DetachItemFromArray(of_passes, 0));)
        cJSON_AddItemToArray(list, item);
    cJSON_Delete(of_passes);
    FOR_EACH_RECORD (messages, report_of(stages->source.back), RECORD_MESSAGES)
        flang_messages_read(list, messages.value, &source);
    if (request->language == LANGUAGE_FORTRAN)
        flang_messages_quote(list, &source);
    return list;
}

/* A client compiles such a source itself, unless one of these paths shows what the job lacked. */
static Reply job_failure(const Stages *stages)
{
    cJSON *absent = cJSON_CreateArray();
    FOR_EACH_RECORD (path, report_of(stages->source.front), RECORD_ABSENT)
        json_append_text(absent, path.name);
    return reply_with_list(HTTP_UNPROCESSABLE, "the source does not compile", "absent", absent);
}

static void add_files(Blob **result, Str report)
{
    FOR_EACH_RECORD (file, report, RECORD_FILE)
        if (!str_starts_with(file.name, STR(STAGE_FOLDER)))
            bundle_add_named(result, RECORD_FILE, file.name, file.value);
}

/* A client takes images only from the release of flang that it has, which made the rest. */
static void add_release(Blob **result, const Stages *stages)
{
    Identities known = catalog_identities(stages->plant->catalog);
    const char *release = "unknown";
    for (size_t i = 0; i < known.count; i++)
        if (digest_equal(&known.items[i].identity, &stages->source.identity))
            release = known.items[i].flang;
    bundle_add(result, RECORD_IMAGES_FOR, str_from(release));
}

static Blob *job_result(const Stages *stages, const cJSON *diagnostics)
{
    Str front = report_of(stages->source.front), back = report_of(stages->source.back);
    Blob *result = blob_new(back.size ? back.size : front.size);
    bundle_copy(&result, front, RECORD_ABSENT);
    add_files(&result, front);
    add_files(&result, back);
    bundle_copy(&result, report_of(stages->source.plan), RECORD_MESSAGES);
    bundle_copy(&result, front, RECORD_MESSAGES);
    char *text = diagnostics ? cJSON_PrintUnformatted(diagnostics) : NULL;
    if (text)
        bundle_add(&result, RECORD_DIAGNOSTICS, str_from(text));
    free(text);
    bundle_copy(&result, back, RECORD_MESSAGES);
    bundle_copy(&result, report_of(stages->source.plan), RECORD_MILLISECONDS);
    bundle_copy(&result, front, RECORD_MILLISECONDS);
    bundle_copy(&result, back, RECORD_MILLISECONDS);
    if (stages->parts.kernels.size) {
        char time[24];
        snprintf(time, sizeof time, "%" PRIu64, stages->source.device_time);
        bundle_add(&result, RECORD_MILLISECONDS, str_from(time));
        add_release(&result, stages);
    }
    return result;
}

/* Ends a request whose last report has come. */
static void conclude(Stages *stages, Str report)
{
    cJSON *diagnostics = stages->source.diagnostics;
    stages->source.diagnostics = NULL;
    bool has_failed = bundle_find(report, RECORD_FAILED).data;
    Product product = {0};
    if (stages->request.language == LANGUAGE_JOB) {
        if (has_failed)
            product.problem = job_failure(stages);
        else
            product = (Product){.output = job_result(stages, diagnostics),
                                .diagnostics = cJSON_CreateArray()};
        cJSON_Delete(diagnostics);
    } else {
        Str object = bundle_find(report, RECORD_FILE SOURCE_OUTPUT);
        diagnostics = all_diagnostics(stages, diagnostics);
        if (has_failed || !object.data)
            product.problem = result_failure(HTTP_UNPROCESSABLE, diagnostics);
        else
            product = (Product){.output = blob_copy(object), .diagnostics = diagnostics};
    }
    stages_store(stages, product);
}

/* Returns the report, or NULL after ending the request, when `stages` may be gone. */
static Blob *take_report(Stages *stages, const BuildResult *result)
{
    if (result->status != BUILD_OK) {
        stages_store(stages, (Product){.problem = wire_write_failure(result)});
        return NULL;
    }
    /* Images, which may come between the two reports, depend on more of the tools. */
    if (!stages->parts.kernels.size)
        stages->outcome.key = key_with_toolchain(&stages->key, &result->identity);
    return blob_retain(result->images[0].bytes);
}

static void submit(Stages *stages, Blob *order, void (*done)(void *, const BuildResult *))
{
    blob_release(stages->source.order);
    if (!(stages->source.order = order)) {
        stages_store(stages, (Product){.problem = reply_out_of_memory()});
        return;
    }
    stages_build(stages, blob_str(order), &flang_target, done);
}

static void take_back_report(void *user, const BuildResult *result)
{
    Stages *stages = user;
    Blob *report = take_report(stages, result);
    if (report)
        conclude(stages, blob_str(stages->source.back = report));
}

/* The worker has put its errors in a problem, where only the lines of the source are lacking. */
static Reply with_source(Stages *stages, Reply problem)
{
    if (stages->request.language == LANGUAGE_JOB && problem.status == HTTP_UNPROCESSABLE) {
        reply_release(&problem);
        return job_failure(stages);
    }
    if (stages->request.language != LANGUAGE_FORTRAN || problem.status != HTTP_UNPROCESSABLE)
        return problem;
    cJSON *document = cJSON_ParseWithLength(problem.body.data, problem.body.size);
    cJSON *errors = cJSON_DetachItemFromObjectCaseSensitive(document, "diagnostics");
    cJSON_Delete(document);
    if (!cJSON_GetArraySize(errors)) {
        cJSON_Delete(errors);
        return problem;
    }
    reply_release(&problem);
    return result_failure(HTTP_UNPROCESSABLE, all_diagnostics(stages, errors));
}

void source_finish(Stages *stages, Product product)
{
    const CompileRequest *request = &stages->request;
    if (product.problem.status) {
        product.problem = with_source(stages, product.problem);
    } else if (product.output && request->artifact == ARTIFACT_OBJECT) {
        stages->source.diagnostics = product.diagnostics;
        Blob *order =
            source_back_order(request, blob_str(stages->source.plan), blob_str(product.output));
        blob_release(product.output);
        submit(stages, order, take_back_report);
        return;
    } else if (request->language == LANGUAGE_FORTRAN) {
        product.diagnostics = all_diagnostics(stages, product.diagnostics);
    }
    stages_store(stages, product);
}

static void take_front_report(void *user, const BuildResult *result)
{
    Stages *stages = user;
    Blob *report = take_report(stages, result);
    if (!report)
        return;
    stages->source.front = report;
    stages->source.identity = result->identity;
    Str ir = bundle_find(blob_str(report), RECORD_FILE STAGE_IR_FILE);
    if (ir.data)
        stages_run_passes(stages, ir);
    else
        conclude(stages, blob_str(report));
}

static void take_plan(void *user, const BuildResult *result)
{
    Stages *stages = user;
    CompileRequest *request = &stages->request;
    Blob *report = take_report(stages, result);
    if (!report)
        return;
    stages->source.plan = report;
    Str plan = blob_str(report);
    if (bundle_find(plan, RECORD_FAILED).data)
        conclude(stages, plan);
    else if (request->language == LANGUAGE_MLIR)
        stages_run_passes(stages, blob_str(request->source));
    else
        submit(stages, source_front_order(request, plan), take_front_report);
}

/* The uploads are stored first, so that the jobs beside this one need not send them too. */
static void store_uploads(void *user)
{
    Stages *stages = user;
    SourceStages *source = &stages->source;
    for (size_t i = 0; i < stages->deposit.count; i++)
        blob_release(source->values[i]);
    stages->deposit = (Deposit){.entries = source->entries, .done = store_uploads, .user = stages};
    Digest key;
    for (size_t *count = &stages->deposit.count;
         *count < DEPOSIT_MAX_ENTRIES && files_next_upload(stages->request.team, &source->uploads,
                                                           &key, &source->values[*count]);) {
        if (source->values[*count]) {
            source->entries[*count] = (CacheEntry){key, blob_str(source->values[*count])};
            ++*count;
        }
    }
    if (stages->deposit.count)
        keeper_submit(stages->plant->keeper, &stages->deposit);
    else
        submit(stages, source_plan_order(&stages->request), take_plan);
}

void source_begin(Stages *stages)
{
    if (stages->request.language == LANGUAGE_JOB)
        stages->source.uploads = blob_str(stages->request.source);
    store_uploads(stages);
}
