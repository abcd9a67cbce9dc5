#include "service/environment.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

#include "service/config.h"
#include "service/log.h"
#include "service/node/node.h"

#define NAME_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-"

enum {
    MAX_TYPOS = 2
};

/* Patterns for NAME=VALUE, without the prefix. */
static const char *const others_variables[] = {
    /* acckiln-flang, and the programs that it builds */
    "@(URL|TOKEN|CA_FILE|PIPELINE|OFFLOAD_ARCH|REMARKS|STDPAR|MAX_REGISTERS|NO_OPENACC)=*",
    "@(BASE_DIR|DEBUG|STAGE|STAGE_*)=*",
    "@(TRACE|LEAST_WORK|EMU_*|GPU_HEAP_SIZE|GPU_STACK_SIZE)=*",
    /* Kubernetes, for each Service whose name starts with acckiln */
    "?(*_)SERVICE_@(HOST|PORT|PORT_*)=*",
    "?(*_)PORT=@(tcp|udp|sctp)://*",
    "?(*_)PORT_+([0-9])_@(TCP|UDP|SCTP)*",
};

/* One environment often serves every command, so each knows the variables of `acckiln serve`. */
static const FlagGroup serve_groups[] = {
    {serve_flags, NULL}, {toolchain_flags, NULL}, {http_flags, NULL}, {0}};

/* It ends at the first odd character, since a secret may follow a mistyped `=`. */
static VariableName name_of(const char *entry)
{
    VariableName name;
    entry = str_after_byte_order_mark(str_from(entry)).data;
    snprintf(name.text, sizeof name.text, "%.*s", (int)strspn(entry, NAME_CHARACTERS), entry);
    return name;
}

static bool has_our_prefix(const char *name)
{
    return strncasecmp(name, VARIABLE_PREFIX, strlen(VARIABLE_PREFIX)) == 0;
}

/* The flag that reads this NAME=VALUE, or NULL. */
static const Flag *reader_of(const FlagGroup *groups, const char *entry)
{
    for (; groups->flags; groups++)
        for (const Flag *flag = groups->flags; flag->name; flag++)
            if (str_is((Str){entry, strcspn(entry, "=")}, flag_variable(flag).text))
                return flag;
    return NULL;
}

static bool is_known(const Subcommand *command, const char *entry)
{
    if (!str_starts_with(str_from(entry), STR(VARIABLE_PREFIX)))
        return false;
    for (size_t i = 0; i < COUNT_OF(others_variables); i++)
        if (fnmatch(others_variables[i], entry + strlen(VARIABLE_PREFIX), FNM_EXTMATCH) == 0)
            return true;
    return reader_of(command->groups, entry) || reader_of(serve_groups, entry);
}

/* The prefix is left out of the comparison, or all short names would be near each other. */
static const Flag *nearest_flag(const FlagGroup *groups, VariableName name)
{
    char *word = name.text + strlen(VARIABLE_PREFIX);
    for (char *at = word; (at = strchr(at, '_'));)
        *at = '-';
    Suggestion suggestion = {.word = str_from(word)};
    const Flag *nearest = NULL;
    for (; groups->flags; groups++)
        for (const Flag *flag = groups->flags; flag->name; flag++) {
            suggestion_offer(&suggestion, flag->name);
            nearest = suggestion.best == flag->name ? flag : nearest;
        }
    return nearest;
}

void environment_warn_of_unknown(const Subcommand *command)
{
    for (char **entry = environ; *entry; entry++) {
        VariableName name = name_of(*entry);
        if (!has_our_prefix(name.text) || is_known(command, *entry))
            continue;
        const Flag *nearest = nearest_flag(command->groups, name);
        if (nearest)
            log_line("warning: the unknown variable %s is ignored; did you mean %s?", name.text,
                     flag_variable(nearest).text);
        else
            log_line("warning: the unknown variable %s is ignored; see 'acckiln %s --help'",
                     name.text, command->name);
    }
}

/* The comparison of whole names also finds a mistyped prefix. */
static bool is_about_tokens(const char *name)
{
    Suggestion suggestion = {.word = str_from(name)};
    suggestion_offer(&suggestion, "ACCKILN_TOKENS");
    suggestion_offer(&suggestion, "ACCKILN_TOKENS_FILE");
    suggestion_offer(&suggestion, "ACCKILN_READ_TOKENS");
    suggestion_offer(&suggestion, "ACCKILN_READ_TOKENS_FILE");
    return (has_our_prefix(name) && strcasestr(name, "TOKEN")) ||
           (suggestion.best && suggestion.distance <= MAX_TYPOS);
}

/* Why this NAME=VALUE gave the server no token, though it seems meant to; or NULL. */
static const char *lost_tokens(const Subcommand *command, const char *entry)
{
    if (!is_about_tokens(name_of(entry).text))
        return NULL;
    if (reader_of((const FlagGroup[]){{http_flags, NULL}, {0}}, entry))
        return "is empty";
    return reader_of(command->groups, entry) ? NULL : "is not read by this server";
}

static bool check_access(const Subcommand *command, const HttpConfig *config)
{
    if (config->tokens || config->tokens_file || config->read_tokens || config->read_tokens_file)
        return true;
    for (char **entry = environ; *entry; entry++) {
        const char *fault = lost_tokens(command, *entry);
        if (fault && config->allow_anonymous)
            return LOG_FAILURE("%s %s, so there is no token, and --allow-anonymous would let "
                               "anyone compile; put the tokens in ACCKILN_TOKENS, or unset the "
                               "variable if the server is meant to be open",
                               name_of(*entry).text, fault);
        if (fault)
            log_line("warning: %s %s, so the server asks for no token; its own are in "
                     "ACCKILN_TOKENS",
                     name_of(*entry).text, fault);
    }
    return true;
}

bool environment_check(const Subcommand *command, const HttpConfig *config, int *exit_status)
{
    environment_warn_of_unknown(command);
    *exit_status = EXIT_FAILURE;
    return check_access(command, config);
}
