#include "client/flang/whole.h"

#include <stdlib.h>
#include <sysexits.h>

#include "client/flang/offload_options.h"
#include "client/flang/plan.h"
#include "client/flang/process.h"
#include "client/flang/statistics.h"
#include "toolchain/source_flags.h"

typedef struct Command {
    const Words *arguments;
    LocalDriver *local;
    Words options; /* that each source gets, with the action */
    Words sources;
    const char *action; /* NULL for a link */
    const char *output;
    bool has_rule;        /* an -M option */
    const char *for_link; /* some word that only a link takes */
    const char *obstacle; /* why the service cannot have it */
} Command;

/* In words; 0 for one that may matter to a compilation. */
static size_t link_option_size(const char *const words[])
{
    static const char *const flags[] = {"-shared", "-rdynamic", "-pie", "-no-pie", "-s", NULL};
    static const char *const prefixes[] = {"-l", "-L", "-Wl,", "-static", "-fuse-ld="};
    if (is_one_of(words[0], (const char *const[]){"-l", "-L", "-Xlinker", NULL}))
        return words[1] ? 2 : 0;
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (has_prefix(words[0], prefixes[i]))
            return 1;
    return !strchr("-@", *words[0]) || is_one_of(words[0], flags);
}

/* The service refuses `native`, so acckiln-remote spells it out. */
static bool read_flag(const char *const words[], SourceFlag *flag)
{
    if (!is_one_of(words[0],
                   (const char *const[]){"-march=native", "-mcpu=native", "-mtune=native", NULL}))
        return source_flag_read(words, flag);
    *flag = (SourceFlag){ROLE_OPTION, words[0], NULL, 1};
    return true;
}

/* Returns how many words it has taken. */
static size_t read_argument(Command *command, const char *const words[])
{
    SourceFlag flag;
    if (!read_flag(words, &flag)) {
        size_t size = link_option_size(words);
        if (size)
            command->for_link = words[0];
        else if (!command->obstacle)
            command->obstacle = format("the argument '%s'", words[0]);
        return size ? size : 1;
    }
    if (flag.role == ROLE_SOURCE) {
        words_push(&command->sources, flag.value);
    } else if (flag.role == ROLE_OUTPUT) {
        command->output = flag.value;
    } else if (flag.role == ROLE_ACTION) {
        if (command->action && strcmp(command->action, flag.name) != 0)
            command->obstacle = "more than one of -c, -S and -E";
        command->action = flag.name;
    } else {
        command->has_rule |= flag.role == ROLE_RULE;
        words_add_some(&command->options, words, flag.size);
    }
    return flag.size;
}

static const char *find_obstacle(const Command *command)
{
    if (command->obstacle)
        return command->obstacle;
    if (command->action && command->for_link)
        return format("'%s', in a command that does not link", command->for_link);
    if (command->action && command->output && command->sources.count > 1)
        return "one -o for several sources";
    if (!command->action && command->has_rule)
        return "an -M option in a command that links";
    return hidden_options();
}

static Words source_arguments(const Command *command, const char *source, const char *output)
{
    Words arguments = {0};
    /* With -c, flang warns of the one option here that is for the link. */
    for (size_t i = 0; i < command->options.count; i++)
        if (command->action || strcmp(command->options.items[i], "-pthread") != 0)
            words_push(&arguments, command->options.items[i]);
    WORDS_ADD(&arguments, command->action ? command->action : "-c", source, output ? "-o" : NULL,
              output);
    return arguments;
}

static bool try_service(const Words *arguments)
{
    if (!variable("ACCKILN_URL"))
        return false;
    Words remote = remote_command(true);
    words_push(&remote, "--");
    words_append(&remote, arguments);
    int status = process_run(&remote, STDIN_FILENO, STDOUT_FILENO);
    words_free(&remote);
    /* The local compilation would only ask again, for its passes. */
    if (status != EXIT_SUCCESS && status != EX_TEMPFAIL)
        unsetenv("ACCKILN_URL");
    return status == EXIT_SUCCESS;
}

typedef struct LocalRun {
    LocalDriver *local;
    Words arguments;
} LocalRun;

static int run_locally(void *user)
{
    LocalRun *run = user;
    return run->local(&run->arguments);
}

static int compile_source(const Command *command, const char *source, const char *output)
{
    LocalRun run = {command->local, source_arguments(command, source, output)};
    const char *url = variable("ACCKILN_URL");
    url = url ? format("%s", url) : NULL;
    int status = try_service(&run.arguments) ? EXIT_SUCCESS : process_call(run_locally, &run);
    if (url)
        setenv("ACCKILN_URL", url, true);
    words_free(&run.arguments);
    return status;
}

/* As flang does, this goes on after a source with errors. */
static int compile_each(const Command *command, const Words *outputs)
{
    int status = EXIT_SUCCESS;
    for (size_t i = 0; i < command->sources.count; i++)
        if (compile_source(command, command->sources.items[i], outputs ? outputs->items[i] : NULL))
            status = EXIT_FAILURE;
    return status;
}

static int compile_and_link(void *user)
{
    const Command *command = user;
    const char *scratch = variable("TMPDIR");
    if (!scratch || !is_scratch_path(scratch))
        return command->local(command->arguments);
    Words objects = {0}, link = {0};
    words_push(&link, "-Qunused-arguments");
    for (size_t i = 0; i < command->arguments->count; i++) {
        const char *word = command->arguments->items[i];
        if (objects.count < command->sources.count &&
            word == command->sources.items[objects.count]) {
            word = format("%s/%zu-%s", scratch, objects.count, with_suffix(basename(word), ".o"));
            words_push(&objects, word);
        }
        words_push(&link, word);
    }
    int status = compile_each(command, &objects);
    if (status == EXIT_SUCCESS)
        status = command->local(&link);
    words_free(&objects);
    words_free(&link);
    return status;
}

static bool carry_out(Command *command, int *status)
{
    const char *obstacle = find_obstacle(command);
    if (obstacle) {
        for (size_t i = 0; i < command->sources.count; i++)
            statistics_add(LOCAL_ARGUMENTS, command->sources.items[i], obstacle, 0);
        return false;
    }
    if (command->action && command->sources.count == 1) {
        Words arguments = source_arguments(command, command->sources.items[0], command->output);
        bool is_done = try_service(&arguments);
        words_free(&arguments);
        *status = EXIT_SUCCESS;
        return is_done;
    }
    *status = command->action ? compile_each(command, NULL)
                              : process_call_in_scratch(compile_and_link, command);
    return true;
}

bool compile_on_service(const Words *arguments, LocalDriver *local, int *status)
{
    if (!variable("ACCKILN_URL"))
        return false;
    Command command = {arguments, local, .action = NULL};
    for (size_t i = 0; i < arguments->count;)
        i += read_argument(&command, arguments->items + i);
    bool is_done = command.sources.count && carry_out(&command, status);
    words_free(&command.options);
    words_free(&command.sources);
    return is_done;
}
