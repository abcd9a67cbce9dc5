#include "api/plan.h"

#include "core/pass/pipeline.h"

static const char *const result_suffixes[ARTIFACT_COUNT] = {
    [ARTIFACT_MLIR] = "mlir", [ARTIFACT_KERNELS] = "mlir", [ARTIFACT_MANIFEST] = "json",
    [ARTIFACT_PTX] = "ptx",   [ARTIFACT_CUBIN] = "cubin",  [ARTIFACT_OBJECT] = "o",
};

static void append_step(cJSON *steps, const PipelineStep *step)
{
    cJSON *object = json_append_object(steps);
    cJSON_AddStringToObject(object, "pass", step->pass->name);
    char text[PIPELINE_MAX_TEXT];
    json_add_text(object, "text", pipeline_normal_form(&(Pipeline){1, {*step}}, text));
    cJSON *values = cJSON_AddObjectToObject(object, "options");
    for (size_t i = 0; i < PASS_MAX_OPTIONS && step->pass->options[i].name; i++) {
        const PassOption *option = &step->pass->options[i];
        if (option->choices)
            cJSON_AddStringToObject(values, option->name, option->choices[step->options[i]]);
        else
            cJSON_AddNumberToObject(values, option->name, step->options[i]);
    }
}

static void add_steps(cJSON *plan, Str normal_form)
{
    Pipeline pipeline = {0};
    pipeline_append(&pipeline, normal_form, (char[PIPELINE_MAX_ERROR]){0});
    cJSON *steps = cJSON_AddArrayToObject(plan, "steps");
    for (size_t i = 0; i < pipeline.count; i++)
        append_step(steps, &pipeline.steps[i]);
}

static void append_architectures(cJSON *array, Artifact artifact, const ToolchainInfo *toolchain)
{
    for (size_t i = 0; i < toolchain->architecture_count; i++) {
        const char *name = toolchain->architectures[i];
        Target target;
        if (target_parse(str_from(name), &target) &&
            (artifact != ARTIFACT_PTX || target.kind != TARGET_EMU))
            json_append_once(array, name);
    }
}

Reply plan_reply(const CompileRequest *request, const ToolchainInfo *toolchains, size_t count)
{
    cJSON *plan = cJSON_CreateObject();
    json_add_text(plan, "pipeline", request_pipeline(request));
    add_steps(plan, request_pipeline(request));
    cJSON_AddBoolToObject(plan, "needs_arch", request_needs_arch(request));
    cJSON *architectures = cJSON_AddArrayToObject(plan, "architectures");
    for (size_t i = 0; i < count; i++)
        append_architectures(architectures, request->artifact, &toolchains[i]);
    cJSON_AddBoolToObject(plan, "takes_flags", request_takes_flags(request));
    json_add_text(plan, "filename", request_file_name(request));
    cJSON_AddStringToObject(plan, "result_suffix", result_suffixes[request->artifact]);
    return reply_json(plan);
}
