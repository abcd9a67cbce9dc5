#include "service/node/node.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "service/environment.h"
#include "service/log.h"
#include "service/node/state.h"

const Flag toolchain_flags[] = {
    {"ptxas", FLAG_TEXT(ToolchainOptions, ptxas, "FILE"), NULL,
     "By default the one in $CUDA_HOME, on the PATH or in /usr/local/cuda"},
    {"libdevice", FLAG_TEXT(ToolchainOptions, libdevice, "FILE"), NULL,
     "By default the one in ptxas's toolkit"},
    {"tool-memory", FLAG_SIZE(ToolchainOptions, memory, "64M", "1T"), "4G",
     "Memory for one run of flang or ptxas"},
    {"tool-output", FLAG_SIZE(ToolchainOptions, max_output, "64K", "1G"), "256M",
     "The largest PTX or image"},
    {0},
};

static const Flag flags[] = {
    HTTP_LISTEN_FLAG(NodeConfig, http.listen, "127.0.0.1:8081"),
    {"workers", FLAG_COUNT(NodeConfig, workers, "1", "1024"), NULL,
     "Builds that run at once; by default one for each processor"},
    {"queue", FLAG_COUNT(NodeConfig, queue, "0", "1000000"), "256",
     "Builds that one client may have waiting; all together, twice that"},
    {"device-timeout", FLAG_TIME(NodeConfig, timeout, "1ms"), "10m",
     "Time for one build, if its service asks for no less"},
    {0},
};

/* A node with nothing to offer would only look like an outage, so it says why and stops. */
static bool has_tools(Builders *builders)
{
    ToolchainInfo list[BUILDERS_MAX_TOOLCHAINS];
    return builders_toolchains(builders, list) && list[0].architecture_count;
}

static bool serve(Front *front, const NodeConfig *config)
{
    GpuNode node = {.config = config,
                    .instance = arc4random(),
                    .stop = eventfd(0, EFD_CLOEXEC),
                    .lock = PTHREAD_MUTEX_INITIALIZER,
                    .quota = {"the node's queue", config->workers, .places = config->queue}};
    if (node.stop < 0)
        return LOG_FAILURE("cannot start the node: %s", strerror(errno));
    node.builders = builders_start(&(BuildersOptions){.local = config->tools});
    node.pool = pool_start(config->workers);
    Application application = node_application(&node);
    bool has_served =
        node.builders && node.pool && has_tools(node.builders) && front_serve(front, &application);
    pool_free(node.pool);
    builders_stop(node.builders);
    close(node.stop);
    return has_served;
}

int node_main(int argc, char **argv)
{
    NodeConfig config = {.workers = processor_count()};
    const FlagGroup groups[] = {
        {flags, &config}, {toolchain_flags, &config.tools}, {http_flags, &config.http}, {0}};
    const Subcommand command = {
        "gpu-node", "Builds kernels for `acckiln serve`, with flang and ptxas. Needs no GPU.",
        groups};
    int status;
    if (flags_read(&command, argc, argv, &status) &&
        environment_check(&command, &config.http, &status)) {
        Front *front =
            front_open(&config.http, BUILDERS_DESCRIPTORS_FOR_A_BUILD * (config.workers + 1));
        status = front && serve(front, &config) ? EXIT_SUCCESS : EXIT_FAILURE;
        front_close(front);
    }
    flag_list_release(&config.http.trusted_proxies);
    return status;
}
