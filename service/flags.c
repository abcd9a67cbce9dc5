#include "service/flags.h"

#include <assert.h>
#include <ctype.h>
#include <getopt.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "service/log.h"

enum {
    MAX_FLAGS = 64,
    HELP_COLUMN = 32,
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

typedef struct Binding {
    const Flag *flag;
    void *field;
    bool is_given; /* on the command line */
} Binding;

typedef struct Bindings {
    const Subcommand *command;
    Binding items[MAX_FLAGS];
    size_t count;
} Bindings;

VariableName flag_variable(const Flag *flag)
{
    VariableName name;
    snprintf(name.text, sizeof name.text, VARIABLE_PREFIX "%s", flag->name);
    for (char *at = name.text; *at; at++)
        *at = (char)(*at == '-' ? '_' : toupper((unsigned char)*at));
    return name;
}

static void show_help(const Bindings *bindings)
{
    printf("Usage: acckiln %s [FLAG...]\n\n%s Each flag has a variable; the flag wins.\n"
           "A SIZE is in bytes, or K, M, G or T (powers of 1024). A TIME is in seconds, or ms, s "
           "or m.\n",
           bindings->command->name, bindings->command->summary);
    for (size_t i = 0; i < bindings->count; i++) {
        const Flag *flag = bindings->items[i].flag;
        int width = flag->setting.kind == FLAG_KIND_SECRET
                        ? printf("\n  (no flag)")
                        : printf("\n  --%s %s", flag->name, flag->setting.argument);
        printf("%*s%s\n      %s", HELP_COLUMN - width, "", flag_variable(flag).text, flag->summary);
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
    const Unit *units = setting->kind == FLAG_KIND_SIZE   ? size_units
                        : setting->kind == FLAG_KIND_TIME ? time_units
                                                          : no_units;
    double number = read_quantity(value, units);
    if (number < read_quantity(setting->least, units) ||
        number > read_quantity(setting->most, units))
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

static bool add_items(FlagList *list, const char *value, const char *origin)
{
    static const char dividers[] = ", \t\r\n";
    while (*(value += strspn(value, dividers))) {
        if (list->count == FLAG_MAX_ITEMS)
            return LOG_FAILURE("%s takes at most %d values", origin, FLAG_MAX_ITEMS);
        size_t size = strcspn(value, dividers);
        const char *item = strndup(value, size);
        if (!item)
            return LOG_FAILURE("out of memory");
        list->items[list->count++] = item;
        value += size;
    }
    return true;
}

void flag_list_release(FlagList *list)
{
    while (list->count)
        free((char *)list->items[--list->count]);
}

static bool set(const Binding *binding, const char *value, const char *origin)
{
    switch (binding->flag->setting.kind) {
    case FLAG_KIND_SWITCH:
        return set_switch(binding->field, value, origin);
    case FLAG_KIND_LIST:
        return add_items(binding->field, value, origin);
    case FLAG_KIND_TEXT:
    case FLAG_KIND_SECRET:
        *(const char **)binding->field = value;
        return true;
    default:
        return set_number(binding->field, &binding->flag->setting, value, origin);
    }
}

static bool read_environment(const Bindings *bindings)
{
    for (const Binding *item = bindings->items; item < bindings->items + bindings->count; item++) {
        VariableName name = flag_variable(item->flag);
        const char *value = getenv(name.text);
        if (!value || !*value)
            value = item->flag->default_value;
        if (value && !item->is_given && !set(item, value, name.text))
            return false;
    }
    return true;
}

/* The value is left out: it may be a secret behind a mistyped name. */
static bool refuse_unknown(const Bindings *bindings, const char *word)
{
    Str name = {word, strcspn(word, "=")};
    Suggestion suggestion = {.word = str_between(word + strspn(word, "-"), word + name.size)};
    for (size_t i = 0; i < bindings->count; i++)
        if (bindings->items[i].flag->setting.kind != FLAG_KIND_SECRET)
            suggestion_offer(&suggestion, bindings->items[i].flag->name);
    if (suggestion.best)
        return LOG_FAILURE("unknown argument '%.*s'; did you mean --%s?", STR_ARGS(name),
                           suggestion.best);
    return LOG_FAILURE("unknown argument '%.*s'; see 'acckiln %s --help'", STR_ARGS(name),
                       bindings->command->name);
}

static bool apply_option(Bindings *bindings, int code, const char *word)
{
    if (code == ':')
        return LOG_FAILURE("%s needs a value", word);
    if (code < FIRST_FLAG_CODE || (size_t)(code - FIRST_FLAG_CODE) >= bindings->count)
        return refuse_unknown(bindings, word);
    Binding *binding = &bindings->items[code - FIRST_FLAG_CODE];
    const Flag *flag = binding->flag;
    if (flag->setting.kind == FLAG_KIND_SECRET)
        return LOG_FAILURE("other users can read a command line; set %s, or use --%s-file",
                           flag_variable(flag).text, flag->name);
    char origin[FLAG_MAX_NAME];
    snprintf(origin, sizeof origin, "--%s", flag->name);
    binding->is_given = true;
    return set(binding, optarg, origin);
}

static bool read_arguments(Bindings *bindings, int argc, char **argv, int *exit_status)
{
    struct option options[MAX_FLAGS + 2] = {{"help", no_argument, NULL, 'h'}};
    for (size_t i = 0; i < bindings->count; i++) {
        const Flag *flag = bindings->items[i].flag;
        options[i + 1] = (struct option){
            flag->name, *flag->setting.argument ? required_argument : optional_argument, NULL,
            FIRST_FLAG_CODE + (int)i};
    }
    while (optind < argc) {
        const char *word = argv[optind];
        int code = getopt_long(argc, argv, "+:h", options, NULL);
        if (code == 'h') {
            show_help(bindings);
            *exit_status = EXIT_SUCCESS;
            return false;
        }
        if (!apply_option(bindings, code, word))
            return false;
    }
    return true;
}

bool flags_read(const Subcommand *command, int argc, char **argv, int *exit_status)
{
    Bindings bindings = {.command = command};
    for (const FlagGroup *group = command->groups; group->flags; group++)
        for (const Flag *flag = group->flags; flag->name; flag++) {
            assert(bindings.count < MAX_FLAGS);
            bindings.items[bindings.count++] =
                (Binding){flag, (char *)group->values + flag->setting.offset, false};
        }
    *exit_status = EXIT_USAGE;
    return read_arguments(&bindings, argc, argv, exit_status) && read_environment(&bindings);
}

unsigned processor_count(void)
{
    cpu_set_t processors;
    if (sched_getaffinity(0, sizeof processors, &processors) != 0)
        return CPU_SETSIZE; /* the call fails only when there are more than that */
    return (unsigned)CPU_COUNT(&processors);
}
