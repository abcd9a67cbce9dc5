#include "toolchain/tool.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    LIMIT_COUNT = 4,
    MAPPED_CODE = 1 << 30, /* address space for the tool itself and its libraries */
    LOADER_FAILED = 127,
};

typedef struct CommandLine {
    const char *words[1 + LIMIT_COUNT + CONFINE_MAX_FILES + 2 + COMMAND_MAX_WORDS];
    size_t count;
    char limits[LIMIT_COUNT][24];
} CommandLine;

static Part part_named(const char *word)
{
    Part part = 0;
    while (part < PART_COUNT && word != part_names[part])
        part++;
    return part;
}

static void add_limits(CommandLine *line, const Session *session)
{
    /* The deadline is enforced from outside. CPU time backs it up, should we be stopped. */
    uint64_t timeout = session->deadline->timeout;
    const uint64_t limits[LIMIT_COUNT] = {
        (uint64_t)getpid(), session->options->memory + MAPPED_CODE, session->options->max_output,
        timeout ? timeout / 1000 + 2 : 0};
    for (size_t i = 0; i < LIMIT_COUNT; i++) {
        snprintf(line->limits[i], sizeof line->limits[i], "%" PRIu64, limits[i]);
        line->words[line->count++] = line->limits[i];
    }
}

static bool write_command_line(CommandLine *line, const Session *session, const Command *command)
{
    const Snapshot *snapshot = session->snapshot;
    const Locations *locations = &snapshot->locations;
    unsigned parts = 1U << command->program | 1U << PART_CONFINE;
    for (const char *const *word = command->words; *word; word++)
        parts |= 1U << part_named(*word);
    for (Part part = 0; part < PART_COUNT; part++)
        if (parts & 1U << part && !snapshot_require(snapshot, part, session->result))
            return false;

    line->words[line->count++] = locations->paths[PART_CONFINE];
    add_limits(line, session);
    for (size_t i = 0; i < snapshot->file_count; i++)
        if (snapshot->files[i].parts & parts)
            line->words[line->count++] = snapshot->files[i].path;
    line->words[line->count++] = "--";
    line->words[line->count++] = locations->paths[command->program];
    for (const char *const *word = command->words; *word; word++) {
        Part part = part_named(*word);
        line->words[line->count++] = part < PART_COUNT ? locations->paths[part] : *word;
    }
    return true;
}

static bool is_chatter(Str line)
{
    return str_starts_with(line, STR("ptxas info")) || str_starts_with(line, STR(" ")) ||
           str_contains(line, STR("[-Woverride-module]"));
}

/* What the tool said, without what it always says first and without LLVM's stack dump. */
static Str complaint(const Blob *messages)
{
    const char *start = messages->data;
    for (const char *end; (end = strchr(start, '\n')) && is_chatter(str_between(start, end));)
        start = end + 1;
    const char *dump = strstr(start, "PLEASE submit a bug report");
    return str_trim(dump ? str_between(start, dump) : str_from(start));
}

/* The tools give one exit status for bad input and for trouble of their own. An input that makes
 * them quote these words only loses its place in the cache. */
static bool blames_input(Str words)
{
    static const char *const troubles[] = {
        "IO failure",           "out of memory",       "Memory allocation failure",
        "Cannot allocate",      "Too many open files", "Input/output error",
        "No space left",        "could not be opened", "Could not open",
        "Resource temporarily", "Internal error",      "Internal Compiler",
        "Unable to load",
    };
    for (size_t i = 0; i < COUNT_OF(troubles); i++)
        if (str_contains(words, str_from(troubles[i])))
            return false;
    return str_contains(words, STR("error")) || str_contains(words, STR("ERROR")) ||
           str_contains(words, STR("fatal"));
}

static bool judge(const Session *session, const char *name, const Finished *finished)
{
    int status = finished->wait_status;
    if (WIFEXITED(status) && WEXITSTATUS(status) == 0)
        return true;
    BuildResult *result = session->result;
    Str words = complaint(finished->messages);
    if (finished->output->size >= session->options->max_output)
        return build_fail(result, BUILD_FAILED, "%s met the limit of %" PRIu64 " bytes of output",
                          name, session->options->max_output);
    /* LLVM aborts when it meets what it cannot compile, but says so first. */
    bool has_given_up = WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT &&
                        str_starts_with(words, STR("LLVM ERROR: ")) && blames_input(words);
    if (WIFSIGNALED(status) && !has_given_up)
        return build_fail(result, BUILD_FAILED, "%s ended by signal %d (%s)%s%.*s", name,
                          WTERMSIG(status), sigdescr_np(WTERMSIG(status)), words.size ? ": " : "",
                          STR_ARGS(words));
    if (WEXITSTATUS(status) == CONFINE_FAILED || WEXITSTATUS(status) == LOADER_FAILED)
        return build_fail(result, BUILD_UNAVAILABLE, "%s did not start: %.*s", name,
                          STR_ARGS(words));
    if (blames_input(words))
        return build_fail(result, BUILD_REJECTED, "%s refused the kernels: %.*s", name,
                          STR_ARGS(words));
    return build_fail(result, BUILD_FAILED, "%s failed with status %d%s%.*s", name,
                      WEXITSTATUS(status), words.size ? ": " : "", STR_ARGS(words));
}

bool tool_run(const Session *session, Command command, Str input, Finished *finished)
{
    CommandLine line = {0};
    Invocation invocation = {part_names[command.program], line.words, (const char *[]){NULL}, input,
                             session->deadline};
    *finished = (Finished){0};
    if (write_command_line(&line, session, &command) &&
        process_complete(&invocation, finished, session->result) &&
        judge(session, invocation.name, finished))
        return true;
    finished_release(finished);
    return false;
}
