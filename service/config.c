#include "service/config.h"

#include <stdio.h>
#include <stdlib.h>

#include "service/environment.h"
#include "service/log.h"
#include "service/node/node.h"

enum {
    BUILDS_FOR_A_NODE = 16
};

const Flag serve_flags[] = {
    HTTP_LISTEN_FLAG(Config, http.listen, "127.0.0.1:8080"),
    {"cache", FLAG_TEXT(Config, cache, "FILE"), NULL,
     "The cache; by default acckiln/cache.db in $XDG_CACHE_HOME or ~/.cache"},
    {"cache-size", FLAG_SIZE(Config, cache_size, "1M", "256T"), "10G", "Disk space for the cache"},
    {"cache-memory", FLAG_SIZE(Config, cache_memory, "0", "256T"), "256M",
     "Memory for copies of recent hits"},
    {"workers", FLAG_COUNT(Config, workers, "1", "1024"), NULL,
     "Jobs that run at once; by default one for each processor"},
    {"queue", FLAG_COUNT(Config, queue, "0", "1000000"), "1024",
     "Jobs that one client may have waiting, and as many for device builds; all, twice that"},
    {"max-output", FLAG_SIZE(Config, max_output, "1", "4G"), "1G", "The largest result"},
    {"job-memory", FLAG_SIZE(Config, job_memory, "1M", "1T"), "4G",
     "Memory for one job, beside its source"},
    {"job-timeout", FLAG_TIME(Config, job_timeout, "1ms"), "60s", "Time for one job"},
    {"gpu-node", FLAG_LIST(Config, nodes, "URL"), NULL,
     "A node that builds device code; may be repeated. With none, this machine's tools do"},
    {"gpu-node-token", FLAG_SECRET(Config, node_token), NULL, "The bearer token for the nodes"},
    {"gpu-node-token-file", FLAG_TEXT(Config, node_token_file, "FILE"), NULL,
     "A file that holds it"},
    {"gpu-node-ca", FLAG_TEXT(Config, builders.ca_file, "FILE"), NULL,
     "Who may sign the nodes' certificates, in PEM; by default the system's list"},
    {"gpu-node-timeout", FLAG_TIME(Config, builders.patience, "1ms"), "10s",
     "Time for a node to answer a check, before its builds go elsewhere"},
    {"device-builds", FLAG_COUNT(Config, device_builds, "1", "1024"), NULL,
     "Device builds that run at once; by default 16 for each node, or one for each processor"},
    {"device-timeout", FLAG_TIME(Config, device_timeout, "1ms"), "5m", "Time for one device build"},
    {0},
};

bool config_read(Config *config, int argc, char **argv, int *exit_status)
{
    *config = (Config){.workers = processor_count()};
    const FlagGroup groups[] = {{serve_flags, config},
                                {toolchain_flags, &config->builders.local},
                                {http_flags, &config->http},
                                {0}};
    const Subcommand command = {"serve", "Compiles OpenACC MLIR over HTTP.", groups};
    bool is_read = flags_read(&command, argc, argv, exit_status) &&
                   environment_check(&command, &config->http, exit_status);
    if (!config->device_builds)
        config->device_builds =
            config->nodes.count ? BUILDS_FOR_A_NODE * config->nodes.count : processor_count();
    return is_read;
}

void config_release(Config *config)
{
    flag_list_release(&config->nodes);
    flag_list_release(&config->http.trusted_proxies);
}

bool config_cache_path(const char *named, char path[static PATH_MAX])
{
    const char *folder = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    int size = 0;
    if (named)
        size = snprintf(path, PATH_MAX, "%s", named);
    else if (folder && folder[0] == '/')
        size = snprintf(path, PATH_MAX, "%s/acckiln/cache.db", folder);
    else if (home && home[0])
        size = snprintf(path, PATH_MAX, "%s/.cache/acckiln/cache.db", home);
    return (size > 0 && size < PATH_MAX) ||
           LOG_FAILURE("there is no usable path for the cache; name a file with --cache");
}
