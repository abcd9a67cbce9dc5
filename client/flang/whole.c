#include "client/flang/whole.h"

#include <stdlib.h>
#include <sysexits.h>

#include "client/flang/offload_options.h"
#include "client/flang/plan.h"
#include "client/flang/process.h"
#include "client/flang/statistics.h"

static const char *find_obstacle(const CommandLine *command)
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

static Words source_arguments(const CommandLine *command, const char *source, const char *output)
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

typedef struct Work {
    const CommandLine *command;
    LocalDriver *local;
} Work;

typedef struct LocalRun {
    LocalDriver *local;
    Words arguments;
} LocalRun;

static int run_locally(void *user)
{
    LocalRun *run = user;
    return run->local(&run->arguments);
}

static int compile_source(const Work *work, const char *source, const char *output)
{
    LocalRun run = {work->local, source_arguments(work->command, source, output)};
    const char *url = variable("ACCKILN_URL");
    url = url ? format("%s", url) : NULL;
    int status = try_service(&run.arguments) ? EXIT_SUCCESS : process_call(run_locally, &run);
    if (url)
        setenv("ACCKILN_URL", url, true);
    words_free(&run.arguments);
    return status;
}

/* As flang does, this goes on after a source with errors. */
static int compile_each(const Work *work, const Words *outputs)
{
    const Words *sources = &work->command->sources;
    int status = EXIT_SUCCESS;
    for (size_t i = 0; i < sources->count; i++)
        if (compile_source(work, sources->items[i], outputs ? outputs->items[i] : NULL))
            status = EXIT_FAILURE;
    return status;
}

static int compile_and_link(void *user)
{
    const Work *work = user;
    const CommandLine *command = work->command;
    const char *scratch = variable("TMPDIR");
    if (!scratch || !is_scratch_path(scratch))
        return work->local(command->arguments);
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
    int status = compile_each(work, &objects);
    if (status == EXIT_SUCCESS)
        status = work->local(&link);
    words_free(&objects);
    words_free(&link);
    return status;
}

bool compile_on_service(const CommandLine *command, LocalDriver *local, int *status)
{
    if (!variable("ACCKILN_URL") || !command->sources.count)
        return false;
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
    Work work = {command, local};
    *status = command->action ? compile_each(&work, NULL)
                              : process_call_in_scratch(compile_and_link, &work);
    return true;
}
