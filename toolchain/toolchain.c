#include "toolchain/toolchain.h"

#include <libgen.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "toolchain/program.h"
#include "toolchain/route.h"
#include "toolchain/source.h"
#include "toolchain/survey.h"

#define DEFAULT_MEMORY ((uint64_t)4 << 30)

enum {
    DEFAULT_MAX_OUTPUT = 256 << 20,
    SURVEY_TIMEOUT = 60000,
    MAX_ATTEMPTS = 3, /* while the tools keep changing */
};

struct Toolchain {
    ToolchainOptions options;
    char support[PATH_MAX + sizeof SUPPORT_DIR];

    pthread_mutex_t lock; /* for the rest */
    Snapshot *snapshot;
    bool is_surveyed;
    ToolchainInfo info;
};

Toolchain *toolchain_open(const ToolchainOptions *options)
{
    Toolchain *toolchain = calloc(1, sizeof *toolchain);
    if (!toolchain)
        return NULL;
    pthread_mutex_init(&toolchain->lock, NULL);
    char folder[PATH_MAX];
    if (program_own_folder(folder))
        snprintf(toolchain->support, sizeof toolchain->support, "%s/" SUPPORT_DIR, dirname(folder));
    toolchain->options = (ToolchainOptions){
        .ptxas = options->ptxas,
        .libdevice = options->libdevice,
        .support = options->support ? options->support : toolchain->support,
        .memory = options->memory ? options->memory : DEFAULT_MEMORY,
        .max_output = options->max_output ? options->max_output : DEFAULT_MAX_OUTPUT,
    };
    return toolchain;
}

void toolchain_close(Toolchain *toolchain)
{
    if (!toolchain)
        return;
    snapshot_release(toolchain->snapshot);
    pthread_mutex_destroy(&toolchain->lock);
    free(toolchain);
}

static bool refresh(Toolchain *toolchain, bool needs_survey, const Deadline *deadline,
                    BuildResult *result)
{
    const ToolchainOptions *options = &toolchain->options;
    if (!toolchain->snapshot || !snapshot_is_current(toolchain->snapshot, options)) {
        snapshot_release(toolchain->snapshot);
        toolchain->is_surveyed = false;
        if (!(toolchain->snapshot = snapshot_take(options, deadline, result)))
            return false;
    }
    if (needs_survey && !toolchain->is_surveyed)
        toolchain->is_surveyed = survey_tools(
            &(Session){options, toolchain->snapshot, deadline, result}, &toolchain->info);
    return !needs_survey || toolchain->is_surveyed;
}

/* The tools as they are now, described too unless `info` is NULL. NULL after failing the result.
 * The work serves every caller, so it has a time limit of its own. */
static Snapshot *current_tools(Toolchain *toolchain, ToolchainInfo *info, int cancel,
                               BuildResult *result)
{
    Snapshot *snapshot = NULL;
    Deadline deadline;
    pthread_mutex_lock(&toolchain->lock);
    if (deadline_start(&deadline, SURVEY_TIMEOUT, cancel, result) &&
        refresh(toolchain, info != NULL, &deadline, result)) {
        snapshot = snapshot_retain(toolchain->snapshot);
        if (info)
            *info = toolchain->info;
    }
    pthread_mutex_unlock(&toolchain->lock);
    deadline_end(&deadline);
    return snapshot;
}

ToolchainInfo toolchain_describe(Toolchain *toolchain)
{
    ToolchainInfo info = {0};
    BuildResult result = {0};
    Snapshot *snapshot = current_tools(toolchain, &info, -1, &result);
    if (!snapshot)
        snprintf(info.shortfall, sizeof info.shortfall, "%.*s", (int)sizeof info.shortfall - 1,
                 result.message);
    snapshot_release(snapshot);
    return info;
}

/* Returns false if the tools changed meanwhile, which makes any outcome doubtful. */
static bool attempt(Toolchain *toolchain, const BuildRequest *request, bool is_identified,
                    const Deadline *deadline, BuildResult *result)
{
    ToolchainInfo info = {0};
    *result = (BuildResult){0};
    Snapshot *snapshot =
        current_tools(toolchain, is_identified ? &info : NULL, request->cancel, result);
    if (!snapshot)
        return true;
    result->identity = info.identity;
    Session session = {&toolchain->options, snapshot, deadline, result};
    bool is_offered = !is_identified || toolchain_check_targets(&info, request, result);
    if (is_offered && build_is_for_source(request))
        source_run(&session, request->kernels);
    else if (is_offered)
        route_build(&session, request);
    bool is_steady = result->status == BUILD_TIMED_OUT || result->status == BUILD_CANCELLED ||
                     snapshot_is_current(snapshot, &toolchain->options);
    snapshot_release(snapshot);
    return is_steady || build_fail(result, BUILD_FAILED, "the tools changed during the build");
}

static BuildResult build(Toolchain *toolchain, const BuildRequest *request, bool is_identified)
{
    BuildResult result = {0};
    Deadline deadline;
    if (deadline_start(&deadline, request->timeout, request->cancel, &result))
        for (int i = 0; i < MAX_ATTEMPTS; i++)
            if (attempt(toolchain, request, is_identified, &deadline, &result))
                break;
    deadline_end(&deadline);
    return result;
}

/* A survey takes longer than a small build, so here it only serves to explain a failure. */
BuildResult toolchain_build(Toolchain *toolchain, const BuildRequest *request)
{
    BuildResult result = build(toolchain, request, false);
    if (result.status == BUILD_REJECTED || result.status == BUILD_UNSUPPORTED ||
        result.status == BUILD_FAILED) {
        ToolchainInfo info = toolchain_describe(toolchain);
        if (!*info.shortfall)
            toolchain_check_targets(&info, request, &result);
    }
    return result;
}

BuildResult toolchain_build_identified(Toolchain *toolchain, const BuildRequest *request)
{
    return build(toolchain, request, true);
}
