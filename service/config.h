/* The settings of `acckiln serve`. */
#pragma once

#include <limits.h>

#include "service/builders/builders.h"
#include "service/http/config.h"

/* Sizes are in bytes. */
typedef struct Config {
    HttpConfig http;
    const char *cache; /* NULL for the user's cache folder */
    uint64_t cache_size;
    uint64_t cache_memory;
    uint64_t workers;
    uint64_t queue;
    uint64_t max_output;
    uint64_t job_memory;
    Milliseconds job_timeout;
    FlagList nodes;
    const char *node_token, *node_token_file;
    uint64_t device_builds;
    Milliseconds device_timeout;
    BuildersOptions builders; /* but for the nodes and the token */
} Config;

/* Beside `toolchain_flags` and `http_flags`. */
extern const Flag serve_flags[];

/* As `flags_read`. Release the config either way. */
bool config_read(Config *config, int argc, char **argv, int *exit_status);
void config_release(Config *config);

/* The file that --cache names, or the default one if that is NULL. Logs why it fails. */
bool config_cache_path(const char *named, char path[static PATH_MAX]);
