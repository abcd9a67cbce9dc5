/* The settings of `acckiln serve`. One table gives the flags, the ACCKILN_* variables, the defaults
 * and --help. */
#pragma once

#include <stdbool.h>

#include "service/clock.h"

/* Sizes are in bytes. */
typedef struct Config {
    const char *listen;
    bool allow_anonymous;
    const char *cache; /* NULL for the user's cache folder */
    uint64_t cache_size;
    uint64_t workers;
    uint64_t queue;
    uint64_t max_connections;
    uint64_t max_body;
    uint64_t max_output;
    uint64_t upload_memory;
    uint64_t reply_memory;
    uint64_t job_memory;
    Milliseconds job_timeout;
    Milliseconds request_timeout;
    Milliseconds stop_timeout;
} Config;

typedef enum ConfigStatus {
    CONFIG_READY,
    CONFIG_HELP_SHOWN,
    CONFIG_INVALID, /* the reason has been logged */
} ConfigStatus;

/* `argv[0]` is the command's name. A flag wins over its variable. */
ConfigStatus config_read(Config *config, int argc, char **argv);

/* The processors that this process may run on. */
unsigned config_processors(void);
