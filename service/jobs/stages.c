/* Each function hands the job to one above it, so the way of a request reads from the end. */
#include "service/jobs/stages.h"

#include "api/result.h"
#include "api/source_request.h"
#include "service/builders/wire.h"
#include "service/jobs/files.h"
#include "service/jobs/reports.h"
#include "toolchain/source_job.h"
#include "toolchain/usage.h"

static void fail(Stages *stages, Reply problem)
{
    stages->outcome.problem = problem;
    stages->done(stages->user);
}

/* Only results are stored: a failure may be a passing one. */
static void store(Stages *stages, Product product)
{
    if (product.problem.status) {
        fail(stages, product.problem);
        return;
    }
    if (product.output && result_complete(product.output, product.diagnostics))
        stages->outcome.result = blob_retain(product.output);
    product_release(&product);
    if (!stages->outcome.result) {
        fail(stages, reply_out_of_memory());
        return;
    }
    stages->outcome.cache = CACHE_STATE_MISS;
    stages->entry = (CacheEntry){stages->outcome.key, blob_str(stages->outcome.result)};
    stages->deposit = (Deposit){
        .entries = &stages->entry, .count = 1, .done = stages->done, .user = stages->user};
    keeper_submit(stages->plant->keeper, &stages->deposit);
}

static void build(Stages *stages, Str input, const TargetList *targets,
                  void (*done)(void *stages, const BuildResult *result))
{
    stages->order = (BuildOrder){input, targets, done, stages, stages->ticket, NULL};
    builds_submit(stages->plant->builds, &stages->order);
}

/* flang's back stage */

static const TargetList flang_target = {{SOURCE_TARGET}, 1};

/* Returns the report, or NULL after ending the request, when `stages` may be gone. */
static Blob *take_report(Stages *stages, const BuildResult *result)
{
    if (result->status != BUILD_OK) {
        fail(stages, wire_write_failure(result));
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
        fail(stages, reply_out_of_memory());
        return;
    }
    build(stages, blob_str(order), &flang_target, done);
}

static void take_back_report(void *user, const BuildResult *result)
{
    Stages *stages = user;
    Blob *report = take_report(stages, result);
    if (report)
        store(stages, reports_product(stages, blob_str(stages->source.back = report)));
}

/* Takes what the passes have made of any request. */
static void take_product(void *user, Product product)
{
    Stages *stages = user;
    const CompileRequest *request = &stages->request;
    if (product.problem.status || !product.output || request->artifact != ARTIFACT_OBJECT) {
        store(stages, reports_complete(stages, product));
        return;
    }
    stages->source.diagnostics = product.diagnostics;
    Blob *order =
        source_back_order(request, blob_str(stages->source.plan), blob_str(product.output));
    blob_release(product.output);
    submit(stages, order, take_back_report);
}

/* The passes and the device build */

static bool has_host_module(const CompileRequest *request)
{
    return request->artifact == ARTIFACT_MLIR || request->artifact == ARTIFACT_OBJECT;
}

/* Makes the result of what the worker gave and the images, which are NULL with no device code. */
static void finish_device_code(Stages *stages, const BuiltImage *images)
{
    Product product = {.diagnostics = stages->device_code.diagnostics};
    stages->device_code.diagnostics = NULL;
    product.output = !images || has_host_module(&stages->request)
                         ? offload_embed(&stages->parts, &stages->request.targets, images)
                         : blob_copy(blob_str(images[0].bytes));
    take_product(stages, product);
}

static void add_remark(void *remarks, const Diagnostic *remark)
{
    json_append_diagnostic(remarks, remark);
}

static void take_images(void *user, const BuildResult *result)
{
    Stages *stages = user;
    stages->source.device_time = clock_now() - stages->source.device_time;
    if (result->status != BUILD_OK) {
        fail(stages, wire_write_failure(result));
        return;
    }
    stages->outcome.key = key_with_toolchain(&stages->key, &result->identity);
    usage_report(stages->parts.manifest, &stages->request.targets, result->images, add_remark,
                 stages->device_code.diagnostics);
    finish_device_code(stages, result->images);
}

static void take_kernels(void *user, Product product)
{
    Stages *stages = user;
    bool has_host = has_host_module(&stages->request);
    if (product.problem.status) {
        take_product(stages, product);
        return;
    }
    stages->device_code = product;
    if (!offload_divide(blob_str(product.output), has_host, &stages->parts)) {
        fail(stages, reply_problem(HTTP_INTERNAL_ERROR, "the worker sent a part of its result"));
    } else if (!stages->parts.kernels.size && has_host) {
        finish_device_code(stages, NULL);
    } else if (!stages->parts.kernels.size) {
        fail(stages, reply_problem(HTTP_UNPROCESSABLE,
                                   "the module has no device code: after the pipeline it has no "
                                   "compute construct, and defines no routine"));
    } else {
        stages->source.device_time = clock_now();
        build(stages, stages->parts.kernels, &stages->request.targets, take_images);
    }
}

/* The same job may have finished between this request's miss and its submission. */
static bool is_still_missing(void *user)
{
    Stages *stages = user;
    Lookup found = catalog_find(stages->plant->catalog, &stages->key, CACHE_PLAIN, SIZE_MAX);
    if (!found.value)
        return true;
    stages->outcome = (Outcome){.result = found.value, .key = found.key, .cache = CACHE_STATE_HIT};
    stages->done(stages->user);
    return false;
}

static Emit emit_for(const CompileRequest *request)
{
    if (request->targets.count)
        return has_host_module(request) ? EMIT_OFFLOAD : EMIT_KERNELS_AND_MANIFEST;
    return request->artifact == ARTIFACT_KERNELS    ? EMIT_KERNELS
           : request->artifact == ARTIFACT_MANIFEST ? EMIT_MANIFEST
                                                    : EMIT_MODULE;
}

static void run_passes(Stages *stages, Str ir)
{
    const CompileRequest *request = &stages->request;
    Emit emit = emit_for(request);
    Assignment assignment = {
        .source = ir,
        .pipeline = request_pipeline(request),
        .file_name = request_file_name(request),
        .emit = emit,
        .generic = request->generic && emit != EMIT_KERNELS_AND_MANIFEST,
        .debuginfo = request->debuginfo,
    };
    stages->work = (Work){.assignment = assignment,
                          .is_still_wanted = is_still_missing,
                          .done = request->targets.count ? take_kernels : take_product,
                          .user = stages,
                          .ticket = stages->ticket};
    workers_submit(stages->plant->workers, &stages->work);
}

/* flang's plan and front stage */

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
        run_passes(stages, ir);
    else
        store(stages, reports_product(stages, blob_str(report)));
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
        store(stages, reports_product(stages, plan));
    else if (request->language == LANGUAGE_MLIR)
        run_passes(stages, blob_str(request->source));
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

void stages_begin(Stages *stages)
{
    stages->outcome.key = stages->key;
    if (stages->request.language == LANGUAGE_JOB)
        stages->source.uploads = blob_str(stages->request.source);
    if (stages->request.language == LANGUAGE_MLIR && stages->request.artifact != ARTIFACT_OBJECT)
        run_passes(stages, blob_str(stages->request.source));
    else
        store_uploads(stages);
}

void stages_release(Stages *stages)
{
    blob_release(stages->source.order);
    blob_release(stages->source.plan);
    blob_release(stages->source.front);
    blob_release(stages->source.back);
    cJSON_Delete(stages->source.diagnostics);
    request_release(&stages->request);
    outcome_release(&stages->outcome);
    product_release(&stages->device_code);
}
