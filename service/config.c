#include "service/config.h"

#include <ctype.h>
#include <getopt.h>
#include <sched.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "core/base/str.h"
#include "service/log.h"

enum {
    MAX_NAME = 64,
    FIRST_FLAG_CODE = 256, /* above the letters that getopt returns */
};

typedef struct Unit {
    const char *suffix; /* NULL ends a list */
    double factor;
} Unit;

/* clang-format off */
static const Unit size_units[] = {
    {"", 1}, {"B", 1},
    {"K", 0x1p10}, {"KB", 0x1p10}, {"KiB", 0x1p10}, {"M", 0x1p20}, {"MB", 0x1p20}, {"MiB", 0x1p20},
    {"G", 0x1p30}, {"GB", 0x1p30}, {"GiB", 0x1p30}, {"T", 0x1p40}, {"TB", 0x1p40}, {"TiB", 0x1p40},
    {NULL, 0},
};
/* clang-format on */
static const Unit time_units[] = {{"", 1e3}, {"ms", 1}, {"s", 1e3}, {"m", 6e4}, {NULL, 0}};
static const Unit no_units[] = {{"", 1}, {NULL, 0}};

/* Where a flag's value goes and how it is read: as a bool without `argument`, as a uint64_t with
 * `units`, and otherwise as a string. */
typedef struct Setting {
    size_t offset;
    const char *argument;
    const Unit *units;
    const char *least, *most;
} Setting;

typedef struct Flag {
    const char *name;
    Setting setting;
    const char *default_value;
    const char *summary;
} Flag;

/* clang-format off */
#define SWITCH(field) {.offset = offsetof(Config, field)}
#define TEXT(field, what) {offsetof(Config, field), .argument = (what)}
#define SIZE(field, least, most) {offsetof(Config, field), "SIZE", size_units, least, most}
#define COUNT(field, least, most) {offsetof(Config, field), "N", no_units, least, most}
#define TIME(field, least) {offsetof(Config, field), "TIME", time_units, least, "1440m"}
/* clang-format on */

static const Flag flags[] = {
    {"listen", TEXT(listen, "HOST:PORT"), "127.0.0.1:8080",
     "Where to listen; port 0 picks a free port"},
    {"allow-anonymous", SWITCH(allow_anonymous), NULL,
     "Let anyone who can connect use the server: needed beyond loopback"},
    {"cache", TEXT(cache, "FILE"), NULL,
     "The cache; by default acckiln/cache.db in $XDG_CACHE_HOME or ~/.cache"},
    {"cache-size", SIZE(cache_size, "1M", "256T"), "10G", "Disk space for the cache"},
    {"workers", COUNT(workers, "1", "1024"), NULL,
     "Jobs that run at once; by default one for each processor"},
    {"queue", COUNT(queue, "0", "1000000"), "1024", "Jobs that may wait for a worker"},
    {"max-connections", COUNT(max_connections, "1", "1000000"), "4096", "Open connections"},
    {"max-body", SIZE(max_body, "1", "1G"), "256M", "The largest request body"},
    {"max-output", SIZE(max_output, "1", "4G"), "1G", "The largest result"},
    {"upload-memory", SIZE(upload_memory, "1", "256T"), "1G", "Memory for all request bodies"},
    {"reply-memory", SIZE(reply_memory, "1", "256T"), "1G", "Memory for all replies being sent"},
    {"job-memory", SIZE(job_memory, "1M", "1T"), "4G", "Memory for one job, beside its source"},
    {"job-timeout", TIME(job_timeout, "1ms"), "60s", "Time for one job"},
    {"request-timeout", TIME(request_timeout, "1ms"), "120s",
     "Time for each of: headers, upload, waiting for a worker, download"},
    {"stop-timeout", TIME(stop_timeout, "0s"), "10s",
     "Time for requests to finish after SIGTERM or SIGINT"},
};

typedef struct Name {
    char text[MAX_NAME];
} Name;

static Name variable_name(const Flag *flag)
{
    Name name;
    snprintf(name.text, sizeof name.text, "ACCKILN_%s", flag->name);
    for (char *at = name.text; *at; at++)
        *at = (char)(*at == '-' ? '_' : toupper((unsigned char)*at));
    return name;
}

static void show_help(void)
{
    puts("Usage: acckiln serve [FLAG...]\n\n"
         "Compiles OpenACC MLIR over HTTP. Each flag has a variable; the flag wins.\n"
         "A SIZE is in bytes, or K, M, G or T (powers of 1024). A TIME is in seconds, or ms, s or "
         "m.");
    for (const Flag *flag = flags; flag < flags + COUNT_OF(flags); flag++) {
        int width =
            printf("\n  --%s %s", flag->name, flag->setting.argument ? flag->setting.argument : "");
        printf("%*s%s\n      %s", 30 - width, "", variable_name(flag).text, flag->summary);
        if (flag->default_value)
            printf(" (default %s)", flag->default_value);
    }
    putchar('\n');
}

/* Returns a negative number for text that is not a quantity. */
static double read_quantity(const char *text, const Unit *units)
{
    char *suffix = NULL;
    double number = strtod(text, &suffix);
    size_t digits = strspn(text, units == no_units ? "0123456789" : "0123456789.");
    if (suffix == text || suffix != text + digits)
        return -1;
    for (suffix += *suffix == ' '; units->suffix; units++)
        if (strcasecmp(suffix, units->suffix) == 0)
            return number * units->factor;
    return -1;
}

static bool set_number(uint64_t *field, const Setting *setting, const char *value,
                       const char *origin)
{
    double number = read_quantity(value, setting->units);
    if (number < read_quantity(setting->least, setting->units) ||
        number > read_quantity(setting->most, setting->units))
        return LOG_FAILURE("%s takes a value from %s to %s, not '%s'", origin, setting->least,
                           setting->most, value);
    *field = (uint64_t)(number + 0.001); /* 1.001 * 1000 is just below 1001 */
    return true;
}

static bool set_switch(bool *field, const char *value, const char *origin)
{
    *field = !value || strcasecmp(value, "true") == 0 || strcmp(value, "1") == 0;
    return *field || strcasecmp(value, "false") == 0 || strcmp(value, "0") == 0 ||
           LOG_FAILURE("%s takes true or false, not '%s'", origin, value);
}

static bool set(Config *config, const Flag *flag, const char *value, const char *origin)
{
    void *field = (char *)config + flag->setting.offset;
    if (!flag->setting.argument)
        return set_switch(field, value, origin);
    if (flag->setting.units)
        return set_number(field, &flag->setting, value, origin);
    *(const char **)field = value;
    return true;
}

static bool read_environment(Config *config)
{
    for (const Flag *flag = flags; flag < flags + COUNT_OF(flags); flag++) {
        Name name = variable_name(flag);
        const char *value = getenv(name.text);
        if (!value || !*value)
            value = flag->default_value;
        if (value && !set(config, flag, value, name.text))
            return false;
    }
    return true;
}

static void report_unknown(const char *word)
{
    const char *name = word + strspn(word, "-");
    Suggestion suggestion = {.word = {name, strcspn(name, "=")}};
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        suggestion_offer(&suggestion, flags[i].name);
    if (suggestion.best)
        log_line("unknown argument '%s'; did you mean --%s?", word, suggestion.best);
    else
        log_line("unknown argument '%s'; see 'acckiln serve --help'", word);
}

static bool apply_option(Config *config, int code, const char *word)
{
    if (code == ':')
        return LOG_FAILURE("%s needs a value", word);
    if (code < FIRST_FLAG_CODE) {
        report_unknown(word);
        return false;
    }
    const Flag *flag = &flags[code - FIRST_FLAG_CODE];
    Name origin;
    snprintf(origin.text, sizeof origin.text, "--%s", flag->name);
    return set(config, flag, optarg, origin.text);
}

static ConfigStatus read_arguments(Config *config, int argc, char **argv)
{
    struct option options[COUNT_OF(flags) + 2] = {{"help", no_argument, NULL, 'h'}};
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        options[i + 1] = (struct option){
            flags[i].name, flags[i].setting.argument ? required_argument : optional_argument, NULL,
            FIRST_FLAG_CODE + (int)i};

    while (optind < argc) {
        const char *word = argv[optind];
        int code = getopt_long(argc, argv, "+:h", options, NULL);
        if (code == 'h') {
            show_help();
            return CONFIG_HELP_SHOWN;
        }
        if (!apply_option(config, code, word))
            return CONFIG_INVALID;
    }
    return CONFIG_READY;
}

unsigned config_processors(void)
{
    cpu_set_t processors;
    if (sched_getaffinity(0, sizeof processors, &processors) != 0)
        return CPU_SETSIZE; /* the call fails only when there are more than that */
    return (unsigned)CPU_COUNT(&processors);
}

ConfigStatus config_read(Config *config, int argc, char **argv)
{
    *config = (Config){.workers = config_processors()};
    return read_environment(config) ? read_arguments(config, argc, argv) : CONFIG_INVALID;
}
