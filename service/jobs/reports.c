#include "service/jobs/reports.h"

#include <inttypes.h>
#include <stdlib.h>

#include "api/flang_messages.h"
#include "api/result.h"
#include "api/source_request.h"
#include "toolchain/source_job.h"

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
    Str front = report_of(stages->source.front);
    FOR_EACH_RECORD (path, front, RECORD_ABSENT)
        json_append_text(absent, path.name);
    const char *detail =
        bundle_find(front, RECORD_CLOCK).size ? CLOCK_ERROR : "the source does not compile";
    return reply_with_list(HTTP_UNPROCESSABLE, detail, "absent", absent);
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

Product reports_product(Stages *stages, Str last)
{
    cJSON *diagnostics = stages->source.diagnostics;
    stages->source.diagnostics = NULL;
    bool has_failed = bundle_find(last, RECORD_FAILED).data;
    Product product = {0};
    if (stages->request.language == LANGUAGE_JOB) {
        if (has_failed)
            product.problem = job_failure(stages);
        else
            product = (Product){.output = job_result(stages, diagnostics),
                                .diagnostics = cJSON_CreateArray()};
        cJSON_Delete(diagnostics);
    } else {
        Str object = bundle_find(last, RECORD_FILE SOURCE_OUTPUT);
        diagnostics = all_diagnostics(stages, diagnostics);
        if (has_failed || !object.data)
            product.problem = result_failure(HTTP_UNPROCESSABLE, diagnostics);
        else
            product = (Product){.output = blob_copy(object), .diagnostics = diagnostics};
    }
    return product;
}

/* The worker has put its errors in a problem, where only the lines of the source are lacking. */
static Reply with_source(const Stages *stages, Reply problem)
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

Product reports_complete(const Stages *stages, Product of_passes)
{
    if (of_passes.problem.status)
        of_passes.problem = with_source(stages, of_passes.problem);
    else if (stages->request.language == LANGUAGE_FORTRAN)
        of_passes.diagnostics = all_diagnostics(stages, of_passes.diagnostics);
    return of_passes;
}
