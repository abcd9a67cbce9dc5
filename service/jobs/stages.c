#include "service/jobs/stages.h"

#include "api/result.h"
#include "service/builders/wire.h"
#include "toolchain/remarks.h"

_Static_assert((int)BUILD_MAX_TARGETS <= (int)MAX_IMAGES &&
                   (int)TOOLCHAIN_MAX_NAME <= (int)MAX_ARCH_NAME,
               "a worker can take all that a build makes");

static void fail(Stages *stages, Reply problem)
{
    stages->outcome.problem = problem;
    stages->done(stages->user);
}

/* Only results are stored: a failure may be a passing one. */
static void store(void *user, Product product)
{
    Stages *stages = user;
    if (product.problem.status) {
        fail(stages, product.problem);
        return;
    }
    while (stages->remarks && stages->remarks->child)
        cJSON_AddItemToArray(product.diagnostics, cJSON_DetachItemFromArray(stages->remarks, 0));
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

/* The run of the core that gives the result. */
static Work last_work(Stages *stages)
{
    const CompileRequest *request = &stages->request;
    Assignment assignment = {
        .source = blob_str(request->source),
        .pipeline = request_pipeline(request),
        .file_name = request_file_name(request),
        .emit = request->artifact == ARTIFACT_KERNELS    ? EMIT_KERNELS
                : request->artifact == ARTIFACT_MANIFEST ? EMIT_MANIFEST
                                                         : EMIT_MODULE,
        .generic = request->generic,
        .debuginfo = request->debuginfo,
    };
    return (Work){.assignment = assignment, .done = store, .user = stages};
}

/* The second run repeats the first one's diagnostics, so those are dropped. With no device code
 * `built` is NULL, and empty images tell the runtime what the program is built for. */
static void embed(Stages *stages, const BuiltImage *built)
{
    const TargetList *targets = &stages->request.targets;
    product_release(&stages->device_code);
    for (size_t i = 0; i < targets->count; i++) {
        stages->image_bytes[i] = built ? blob_retain(built[i].bytes) : NULL;
        stages->images[i] =
            (DeviceImage){str_from(targets->names[i]), built ? blob_str(built[i].bytes) : STR("")};
    }
    stages->work = last_work(stages);
    stages->work.assignment.images = stages->images;
    stages->work.assignment.image_count = targets->count;
    workers_submit(stages->plant->workers, &stages->work);
}

static void add_remark(void *remarks, const Diagnostic *remark)
{
    json_append_diagnostic(remarks, remark);
}

static void gather_remarks(Stages *stages, const BuildResult *result)
{
    const TargetList *targets = &stages->request.targets;
    Str kernels, text;
    result_divide(stages->device_code.output, &kernels, &text);
    cJSON *manifest = cJSON_ParseWithLength(text.data, text.size);
    stages->remarks = cJSON_CreateArray();
    for (size_t i = 0; i < targets->count; i++)
        remarks_report(manifest, str_from(targets->names[i]), &result->images[i], add_remark,
                       stages->remarks);
    cJSON_Delete(manifest);
}

static void take_images(void *user, const BuildResult *result)
{
    Stages *stages = user;
    stages->plant->awaiting_builds--;
    if (result->status != BUILD_OK) {
        fail(stages, wire_write_failure(result));
        return;
    }
    stages->outcome.key = key_with_toolchain(&stages->key, &result->identity);
    gather_remarks(stages, result);
    if (stages->request.artifact == ARTIFACT_MLIR) {
        embed(stages, result->images);
        return;
    }
    Product product = {.output = blob_copy(blob_str(result->images[0].bytes)),
                       .diagnostics = stages->device_code.diagnostics};
    stages->device_code.diagnostics = NULL;
    store(stages, product);
}

static void take_kernels(void *user, Product product)
{
    Stages *stages = user;
    Str kernels, manifest;
    if (product.problem.status) {
        fail(stages, product.problem);
        return;
    }
    stages->device_code = product;
    if (!result_divide(product.output, &kernels, &manifest)) {
        fail(stages, reply_problem(HTTP_INTERNAL_ERROR, "the worker sent no manifest"));
    } else if (!kernels.size && stages->request.artifact == ARTIFACT_MLIR) {
        embed(stages, NULL);
    } else if (!kernels.size) {
        fail(stages, reply_problem(HTTP_UNPROCESSABLE,
                                   "the module has no device code: after the pipeline it has no "
                                   "compute construct, and defines no routine"));
    } else {
        stages->order = (BuildOrder){kernels, &stages->request.targets, take_images, stages, NULL};
        stages->plant->awaiting_builds++;
        builds_submit(stages->plant->builds, &stages->order);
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

void stages_begin(Stages *stages)
{
    stages->outcome.key = stages->key;
    stages->work = last_work(stages);
    stages->work.is_still_wanted = is_still_missing;
    if (stages->request.targets.count) {
        /* Positions would tie the images to every edit of the host's code. */
        stages->work.assignment.debuginfo &= stages->request.artifact != ARTIFACT_MLIR;
        stages->work.assignment.generic = false;
        stages->work.assignment.emit = EMIT_KERNELS_AND_MANIFEST;
        stages->work.done = take_kernels;
    }
    workers_submit(stages->plant->workers, &stages->work);
}

void stages_release(Stages *stages)
{
    request_release(&stages->request);
    outcome_release(&stages->outcome);
    product_release(&stages->device_code);
    for (size_t i = 0; i < BUILD_MAX_TARGETS; i++)
        blob_release(stages->image_bytes[i]);
    cJSON_Delete(stages->remarks);
}
