#include "service/config.h"

#include <stdio.h>
#include <stdlib.h>

#include "service/log.h"

static const Flag flags[] = {
    HTTP_LISTEN_FLAG(Config, http.listen, "127.0.0.1:8080"),
    {"cache", FLAG_TEXT(Config, cache, "FILE"), NULL,
     "The cache; by default acckiln/cache.db in $XDG_CACHE_HOME or ~/.cache"},
    {"cache-size", FLAG_SIZE(Config, cache_size, "1M", "256T"), "10G", "Disk space for the cache"},
    {"workers", FLAG_COUNT(Config, workers, "1", "1024"), NULL,
     "Jobs that run at once; by default one for each processor"},
    {"queue", FLAG_COUNT(Config, queue, "0", "1000000"), "1024", "Jobs that may wait for a worker"},
    {"max-output", FLAG_SIZE(Config, max_output, "1", "4G"), "1G", "The largest result"},
    {"job-memory", FLAG_SIZE(Config, job_memory, "1M", "1T"), "4G",
     "Memory for one job, beside its source"},
    {"job-timeout", FLAG_TIME(Config, job_timeout, "1ms"), "60s", "Time for one job"},
    {0},
};

bool config_read(Config *config, int argc, char **argv, int *exit_status)
{
    *config = (Config){.workers = processor_count()};
    const FlagGroup groups[] = {{flags, config}, {http_flags, &config->http}, {0}};
    const Command command = {"serve", "Compiles OpenACC MLIR over HTTP.", groups};
    return flags_read(&command, argc, argv, exit_status);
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
