#include "service/cache_command.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "service/config.h"
#include "service/environment.h"
#include "service/log.h"
#include "storage/admin.h"

enum {
    SECONDS_A_DAY = 24 * 60 * 60
};

typedef struct Options {
    const char *cache;
    uint64_t keep;
    uint64_t unused_days;
} Options;

typedef struct Action {
    const char *command;
    const char *summary;
    const Flag *flags; /* beside --cache */
    /* Returns why it failed, or NULL. */
    const char *(*run)(const char *path, const Options *options);
} Action;

static const Flag file_flags[] = {
    {"cache", FLAG_TEXT(Options, cache, "FILE"), NULL, "The cache, as for 'acckiln serve'"},
    {0},
};

static const Flag prune_flags[] = {
    {"keep", FLAG_SIZE(Options, keep, "0", "256T"), NULL,
     "Evict the least recently used entries until the rest fit; 0 empties the cache"},
    {"unused-days", FLAG_COUNT(Options, unused_days, "1", "36500"), NULL,
     "Evict the entries that have had no hit for this long"},
    {0},
};

static void print_number(const char *name, int64_t value)
{
    printf("%-15s %" PRId64 "\n", name, value);
}

static void print_time(const char *name, time_t seconds)
{
    char text[32] = "unknown";
    if (seconds)
        strftime(text, sizeof text, "%FT%TZ", gmtime(&seconds));
    printf("%-15s %s\n", name, text);
}

static const char *show_stats(const char *path, const Options *options)
{
    (void)options;
    CacheStats stats;
    const char *reason = admin_stats(path, &stats);
    if (reason)
        return reason;
    printf("%-15s %s\n", "file", path);
    print_number("schema_version", stats.schema_version);
    print_number("entries", stats.entries);
    print_number("disk_bytes", stats.disk_bytes);
    print_number("free_bytes", stats.free_bytes);
    print_time("oldest_use", stats.oldest_use);
    print_time("newest_use", stats.newest_use);
    return NULL;
}

static void report_damaged(const Digest *key)
{
    log_line("entry %s is damaged", digest_text(key).text);
}

static const char *verify(const char *path, const Options *options)
{
    (void)options;
    CacheCheck check;
    const char *reason = admin_verify(path, &check, report_damaged);
    if (reason)
        return reason;
    print_number("sound", check.sound);
    print_number("damaged", check.damaged);
    print_number("stored_bytes", check.stored_bytes);
    print_number("result_bytes", check.result_bytes);
    return check.damaged ? "a server recompiles each damaged entry when it is next asked for"
                         : NULL;
}

static const char *prune(const char *path, const Options *options)
{
    uint64_t evicted = 0;
    const char *reason =
        admin_prune(path, options->keep, (int64_t)options->unused_days * SECONDS_A_DAY, &evicted);
    if (reason)
        return reason;
    print_number("evicted", (int64_t)evicted);
    return show_stats(path, options);
}

static const Action actions[] = {
    {"cache stats", "Shows the cache's size and age.", NULL, show_stats},
    {"cache verify", "Checks every entry, and changes nothing.", NULL, verify},
    {"cache prune", "Evicts entries, and gives free space back to the disk.", prune_flags, prune},
};

static int run(const Action *action, int argc, char **argv)
{
    Options options = {.keep = UINT64_MAX};
    const FlagGroup groups[] = {{file_flags, &options}, {action->flags, &options}, {0}};
    int status = EXIT_SUCCESS;
    const Subcommand command = {action->command, action->summary, groups};
    if (!flags_read(&command, argc, argv, &status))
        return status;
    environment_warn_of_unknown(&command);
    char path[PATH_MAX];
    if (!config_cache_path(options.cache, path))
        return EXIT_FAILURE;
    const char *reason = action->run(path, &options);
    if (reason)
        log_line("%s: %s", path, reason);
    return reason ? EXIT_FAILURE : EXIT_SUCCESS;
}

int cache_main(int argc, char **argv)
{
    const char *name = argc > 1 ? argv[1] : "";
    for (const Action *action = actions; action < actions + COUNT_OF(actions); action++)
        if (strcmp(name, action->command + strlen("cache ")) == 0)
            return run(action, argc - 1, argv + 1);

    bool wants_help = strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0;
    FILE *out = wants_help ? stdout : stderr;
    if (*name && !wants_help)
        log_line("unknown command 'cache %s'", name);
    fputs("Usage: acckiln cache COMMAND [FLAG...]\n\nEach is safe beside a running server.\n\n",
          out);
    for (const Action *action = actions; action < actions + COUNT_OF(actions); action++)
        fprintf(out, "  %-14s %s\n", action->command, action->summary);
    return wants_help ? EXIT_SUCCESS : EXIT_USAGE;
}
