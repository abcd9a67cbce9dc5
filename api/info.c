#include "api/info.h"

#include "core/pass/pipeline.h"

static cJSON *append_named(cJSON *array, const char *name, const char *summary)
{
    cJSON *object = json_append_object(array);
    cJSON_AddStringToObject(object, "name", name);
    cJSON_AddStringToObject(object, "summary", summary);
    return object;
}

static void append_option(cJSON *array, const PassOption *option)
{
    cJSON *object = append_named(array, option->name, option->summary);
    if (!option->choices) {
        cJSON_AddNumberToObject(object, "default", option->default_value);
        return;
    }
    cJSON_AddStringToObject(object, "default", option->choices[option->default_value]);
    cJSON *choices = cJSON_AddArrayToObject(object, "choices");
    for (const char *const *choice = option->choices; choices && *choice; choice++)
        cJSON_AddItemToArray(choices, cJSON_CreateString(*choice));
}

static void add_passes(cJSON *info)
{
    cJSON *passes = cJSON_AddArrayToObject(info, "passes");
    for (const PassInfo *const *pass = pass_registry; *pass; pass++) {
        cJSON *object = append_named(passes, (*pass)->name, (*pass)->summary);
        cJSON *options = cJSON_AddArrayToObject(object, "options");
        for (size_t i = 0; i < PASS_MAX_OPTIONS && (*pass)->options[i].name; i++)
            append_option(options, &(*pass)->options[i]);
    }
}

static void add_presets(cJSON *info)
{
    cJSON *presets = cJSON_AddArrayToObject(info, "presets");
    for (const Preset *preset = preset_registry; preset->name; preset++)
        cJSON_AddStringToObject(append_named(presets, preset->name, preset->summary), "passes",
                                preset->passes);
}

static void add_figures(cJSON *info, const char *name, const InfoFigure *figures)
{
    cJSON *object = cJSON_AddObjectToObject(info, name);
    for (; figures->name; figures++)
        cJSON_AddNumberToObject(object, figures->name, figures->value);
}

Reply info_reply(const Digest *compiler, const InfoFigure *limits, const InfoFigure *jobs)
{
    cJSON *info = cJSON_CreateObject();
    cJSON_AddStringToObject(info, "version", ACCKILN_VERSION);
    cJSON_AddStringToObject(info, "compiler", digest_text(compiler).text);
    add_presets(info);
    add_passes(info);
    cJSON_AddRawToObject(info, "emit", "[\"mlir\"]");
    cJSON_AddArrayToObject(info, "architectures");
    add_figures(info, "limits", limits);
    add_figures(info, "jobs", jobs);
    return reply_json(info);
}
