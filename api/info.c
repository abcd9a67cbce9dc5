#include "api/info.h"

#include "api/request.h"
#include "core/base/build_identity.h"
#include "core/pass/pipeline.h"
#include "toolchain/source_flags.h"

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

static void append_language(cJSON *array, Language language, const char *summary,
                            const char *suffixes)
{
    cJSON *object = append_named(array, language_names[language], summary);
    json_add_text(object, "filename", request_file_name(&(CompileRequest){.language = language}));
    cJSON *list = cJSON_AddArrayToObject(object, "suffixes");
    for (const char *at = suffixes; *at; at += strspn(at, " ")) {
        size_t size = strcspn(at, " ");
        json_append_text(list, (Str){at, size});
        at += size;
    }
}

static void add_languages(cJSON *info)
{
    cJSON *languages = cJSON_AddArrayToObject(info, "languages");
    append_language(languages, LANGUAGE_FORTRAN, "Fortran", fortran_suffixes);
    append_language(languages, LANGUAGE_MLIR, "MLIR", "mlir");
}

static void add_figures(cJSON *info, const char *name, const InfoFigure *figures)
{
    cJSON *object = cJSON_AddObjectToObject(info, name);
    for (; figures->name; figures++)
        cJSON_AddNumberToObject(object, figures->name, figures->value);
}

static void add_if_known(cJSON *object, const char *name, const char *text)
{
    if (*text)
        json_add_text(object, name, str_from(text));
}

static void add_toolchains(cJSON *root, const Info *info)
{
    cJSON *all = cJSON_AddArrayToObject(root, "architectures");
    cJSON *toolchains = cJSON_AddArrayToObject(root, "toolchains");
    for (size_t i = 0; i < info->toolchain_count; i++) {
        const ToolchainInfo *toolchain = &info->toolchains[i];
        cJSON *object = json_append_object(toolchains);
        cJSON_AddStringToObject(object, "identity", digest_text(&toolchain->identity).text);
        add_if_known(object, "flang", toolchain->flang);
        add_if_known(object, "mlir", toolchain->mlir);
        add_if_known(object, "ptxas", toolchain->ptxas);
        add_if_known(object, "shortfall", toolchain->shortfall);
        cJSON *own = cJSON_AddArrayToObject(object, "architectures");
        for (size_t j = 0; j < toolchain->architecture_count; j++) {
            json_append_once(own, toolchain->architectures[j]);
            json_append_once(all, toolchain->architectures[j]);
        }
    }
}

Reply info_reply(const Info *info)
{
    cJSON *root = cJSON_CreateObject();
    cJSON_AddStringToObject(root, "version", ACCKILN_VERSION);
    cJSON_AddStringToObject(root, "build", build_identity);
    cJSON_AddStringToObject(root, "compiler", digest_text(info->compiler).text);
    add_languages(root);
    add_presets(root);
    add_passes(root);
    cJSON *artifacts = cJSON_AddArrayToObject(root, "emit");
    for (Artifact artifact = 0; artifact < ARTIFACT_COUNT; artifact++)
        json_append_once(artifacts, artifact_names[artifact]);
    add_toolchains(root, info);
    add_figures(root, "limits", info->limits);
    add_figures(root, "jobs", info->jobs);
    add_figures(root, "cache", info->cache);
    return reply_json(root);
}
