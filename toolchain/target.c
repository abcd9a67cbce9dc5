#include "toolchain/target.h"

#include <stdio.h>

static bool parse_gpu(Str name, Str prefix, TargetKind kind, Target *target)
{
    size_t digits = name.size - prefix.size;
    if (!str_starts_with(name, prefix) || digits < 2 || digits > 3 || name.data[prefix.size] == '0')
        return false;
    *target = (Target){.kind = kind};
    for (size_t i = prefix.size; i < name.size; i++) {
        if (name.data[i] < '0' || name.data[i] > '9')
            return false;
        target->capability = target->capability * 10 + (unsigned)(name.data[i] - '0');
    }
    snprintf(target->architecture, sizeof target->architecture, "sm_%u", target->capability);
    return true;
}

bool target_parse(Str name, Target *target)
{
    *target = (Target){TARGET_EMU, 0, "emu"};
    return str_is(name, "emu") || parse_gpu(name, STR("sm_"), TARGET_CUBIN, target) ||
           parse_gpu(name, STR("compute_"), TARGET_PTX, target);
}

bool targets_parse(const BuildRequest *request, Target targets[static BUILD_MAX_TARGETS],
                   BuildResult *result)
{
    if (build_is_for_source(request))
        return true;
    if (!request->target_count || request->target_count > BUILD_MAX_TARGETS)
        return build_fail(result, BUILD_UNSUPPORTED, "a build takes from 1 to %d targets",
                          BUILD_MAX_TARGETS);
    for (size_t i = 0; i < request->target_count; i++) {
        Str name = request->targets[i];
        if (!target_parse(name, &targets[i]))
            return build_fail(result, BUILD_UNSUPPORTED,
                              "a target is sm_N, compute_N or emu, not '%.*s'",
                              name.size < 80 ? (int)name.size : 80, name.data);
    }
    return true;
}
