#include "toolchain/build.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "toolchain/source_job.h"
#include "toolchain/target.h"

void build_result_release(BuildResult *result)
{
    for (BuiltImage *image = result->images; image < result->images + BUILD_MAX_TARGETS; image++) {
        blob_release(image->bytes);
        for (size_t i = 0; i < image->kernel_count; i++)
            free(image->kernels[i].name);
        free(image->kernels);
        *image = (BuiltImage){0};
    }
}

bool build_fail(BuildResult *result, BuildStatus status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result->message, sizeof result->message, format, arguments);
    va_end(arguments);
    build_result_release(result);
    result->status = status;
    return false;
}

bool build_out_of_memory(BuildResult *result)
{
    return build_fail(result, BUILD_FAILED, "out of memory");
}

bool build_is_for_source(const BuildRequest *request)
{
    return request->target_count == 1 && str_is(request->targets[0], SOURCE_TARGET);
}

bool toolchain_offers(const ToolchainInfo *info, Str name)
{
    if (str_is(name, SOURCE_TARGET))
        return info->compiles_source;
    Target target;
    if (!target_parse(name, &target))
        return false;
    for (size_t i = 0; i < info->architecture_count; i++)
        if (strcmp(info->architectures[i], target.architecture) == 0)
            return true;
    return false;
}

static bool refuse_target(const ToolchainInfo *info, Str name, BuildResult *result)
{
    if (str_is(name, SOURCE_TARGET))
        return build_fail(result, BUILD_UNAVAILABLE, "cannot run flang: %s", info->shortfall);
    char offered[TOOLCHAIN_MAX_ARCHITECTURES * (TOOLCHAIN_MAX_NAME + 2)] = "nothing";
    char *end = offered;
    for (size_t i = 0; i < info->architecture_count; i++)
        end += sprintf(end, "%s%s", i ? ", " : "", info->architectures[i]);
    Target target;
    if (*info->shortfall && target_parse(name, &target))
        return build_fail(result, BUILD_UNAVAILABLE, "cannot build for %.*s: %s", STR_ARGS(name),
                          info->shortfall);
    name.size = name.size < 80 ? name.size : 80;
    return build_fail(result, BUILD_UNSUPPORTED, "cannot build for '%.*s': the tools offer %s",
                      STR_ARGS(name), offered);
}

bool toolchain_check_targets(const ToolchainInfo *info, const BuildRequest *request,
                             BuildResult *result)
{
    for (size_t i = 0; i < request->target_count; i++)
        if (!toolchain_offers(info, request->targets[i]))
            return refuse_target(info, request->targets[i], result);
    return true;
}
