#include "service/jobs/stages.h"

#include "api/result.h"
#include "service/builders/wire.h"
#include "service/jobs/source.h"
#include "toolchain/usage.h"

static void fail(Stages *stages, Reply problem)
{
    stages->outcome.problem = problem;
    stages->done(stages->user);
}

/* Only results are stored: a failure may be a passing one. */
void stages_store(Stages *stages, Product product)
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

static void take_product(void *stages, Product product)
{
    source_finish(stages, product);
}

static bool has_host_module(const CompileRequest *request)
{
    return request->artifact == ARTIFACT_MLIR || request->artifact == ARTIFACT_OBJECT;
}

void stages_build(Stages *stages, Str input, const TargetList *targets,
                  void (*done)(void *stages, const BuildResult *result))
{
    stages->order = (BuildOrder){input, targets, done, stages, stages->ticket, NULL};
    builds_submit(stages->plant->builds, &stages->order);
}

/* Makes the result of what the worker gave and the images, which are NULL with no device code. */
static void finish_device_code(Stages *stages, const BuiltImage *images)
{
    Product product = {.diagnostics = stages->device_code.diagnostics};
    stages->device_code.diagnostics = NULL;
    product.output = !images || has_host_module(&stages->request)
                         ? offload_embed(&stages->parts, &stages->request.targets, images)
                         : blob_copy(blob_str(images[0].bytes));
    source_finish(stages, product);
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
        source_finish(stages, product);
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
        stages_build(stages, stages->parts.kernels, &stages->request.targets, take_images);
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

void stages_run_passes(Stages *stages, Str ir)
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

void stages_begin(Stages *stages)
{
    stages->outcome.key = stages->key;
    if (stages->request.language == LANGUAGE_MLIR && stages->request.artifact != ARTIFACT_OBJECT)
        stages_run_passes(stages, blob_str(stages->request.source));
    else
        source_begin(stages);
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
