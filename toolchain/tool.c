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

/* Then acckiln-flang reserves terabytes, and reads its own memory map. */
#ifdef ACCKILN_SANITIZE
#define IS_SANITIZED true
#else
#define IS_SANITIZED false
#endif

typedef struct CommandLine {
    const char *words[1 + LIMIT_COUNT + CONFINE_MAX_FILES + 3 + JOB_MAX_WORDS];
    size_t count;
    char limits[LIMIT_COUNT][24];
} CommandLine;

static ToolPart part_named(const char *word)
{
    ToolPart part = 0;
    while (part < PART_COUNT && word != part_names[part])
        part++;
    return part;
}

static void add_limits(CommandLine *line, const Session *session, uint64_t address_space)
{
    /* The deadline is enforced from outside. CPU time backs it up, should we be stopped. */
    uint64_t timeout = session->deadline->timeout;
    const uint64_t limits[LIMIT_COUNT] = {(uint64_t)getpid(), address_space,
                                          session->options->max_output,
                                          timeout ? timeout / 1000 + 2 : 0};
    for (size_t i = 0; i < LIMIT_COUNT; i++) {
        snprintf(line->limits[i], sizeof line->limits[i], "%" PRIu64, limits[i]);
        line->words[line->count++] = line->limits[i];
    }
}

bool tool_require(const Session *session, unsigned parts)
{
    for (ToolPart part = 0; part < PART_COUNT; part++)
        if (parts & 1U << part && !snapshot_require(session->snapshot, part, session->result))
            return false;
    return true;
}

static bool add_sandbox(CommandLine *line, const Session *session, unsigned parts)
{
    const Snapshot *snapshot = session->snapshot;
    if (!tool_require(session, parts))
        return false;
    line->words[line->count++] = snapshot->locations.paths[PART_CONFINE];
    bool is_sanitized = IS_SANITIZED && parts & 1U << PART_DRIVER;
    add_limits(line, session, is_sanitized ? UINT64_MAX : session->options->memory + MAPPED_CODE);
    for (size_t i = 0; i < snapshot->file_count; i++)
        if (snapshot->files[i].parts & parts)
            line->words[line->count++] = snapshot->files[i].path;
    if (is_sanitized)
        line->words[line->count++] = "/proc";
    return true;
}

static bool write_command_line(CommandLine *line, const Session *session, const Command *command)
{
    const Locations *locations = &session->snapshot->locations;
    unsigned parts = 1U << command->program | 1U << PART_CONFINE;
    for (const char *const *word = command->words; *word; word++)
        parts |= 1U << part_named(*word);
    if (!add_sandbox(line, session, parts))
        return false;
    line->words[line->count++] = "--";
    line->words[line->count++] = locations->paths[command->program];
    for (const char *const *word = command->words; *word; word++) {
        ToolPart part = part_named(*word);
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

/* The tools give one exit status for bad input and for trouble that may pass. An input that makes
 * them quote these words is only tried again. */
static bool tells_of_trouble(Str words)
{
    static const char *const troubles[] = {
        "IO failure",           "out of memory",       "Memory allocation failure",
        "Cannot allocate",      "Too many open files", "Input/output error",
        "No space left",        "could not be opened", "Could not open",
        "Resource temporarily", "Text file busy",      "Internal error",
        "Internal Compiler",    "Unable to load",
    };
    for (size_t i = 0; i < COUNT_OF(troubles); i++)
        if (str_contains(words, str_from(troubles[i])))
            return true;
    return false;
}

static BuildStatus classify(int wait_status, Str words)
{
    if (tells_of_trouble(words))
        return BUILD_FAILED;
    /* LLVM aborts when it meets what it cannot compile, but says so first. */
    if (WIFSIGNALED(wait_status))
        return WTERMSIG(wait_status) == SIGABRT && str_starts_with(words, STR("LLVM ERROR: "))
                   ? BUILD_REJECTED
                   : BUILD_FAILED;
    if (WEXITSTATUS(wait_status) == CONFINE_FAILED || WEXITSTATUS(wait_status) == LOADER_FAILED)
        return BUILD_UNAVAILABLE;
    bool has_reason = str_contains(words, STR("error")) || str_contains(words, STR("ERROR")) ||
                      str_contains(words, STR("fatal"));
    return has_reason ? BUILD_REJECTED : BUILD_FAILED;
}

/* Indented lines quote the source, which may have any words. */
static bool says(const char *messages, const char *words)
{
    for (const char *end; *messages; messages = end + (*end != '\0')) {
        end = strchrnul(messages, '\n');
        if (*messages != ' ' && str_contains(str_between(messages, end), str_from(words)))
            return true;
    }
    return false;
}

/* The limit also binds the files in which acckiln-flang passes on what flang writes. */
static bool has_met_output_limit(const Session *session, const Finished *finished)
{
    return finished->output->size >= session->options->max_output ||
           says(finished->messages->data, strsignal(SIGXFSZ));
}

/* A tool that is refused memory may say so, or just crash. */
static bool may_lack_memory(const Finished *finished)
{
    const char *words = finished->messages->data;
    return WIFSIGNALED(finished->wait_status) || strcasestr(words, "memory") ||
           strstr(words, "alloc") || strstr(words, "ended with a signal");
}

static bool judge(const Session *session, const char *name, const Finished *finished,
                  bool may_reject)
{
    int wait_status = finished->wait_status;
    if (WIFEXITED(wait_status) && WEXITSTATUS(wait_status) == 0)
        return true;
    BuildResult *result = session->result;
    if (has_met_output_limit(session, finished))
        return build_fail(result, BUILD_FAILED,
                          "%s met the limit of %" PRIu64 " bytes of output (--tool-output)", name,
                          session->options->max_output);
    Str words = complaint(finished->messages);
    BuildStatus status = classify(wait_status, words);
    if (status == BUILD_REJECTED && !may_reject)
        status = BUILD_FAILED;
    char event[64];
    if (status != BUILD_FAILED)
        snprintf(event, sizeof event,
                 status == BUILD_REJECTED ? "refused the kernels" : "did not start");
    else if (WIFSIGNALED(wait_status))
        snprintf(event, sizeof event, "ended by signal %d (%s)", WTERMSIG(wait_status),
                 strsignal(WTERMSIG(wait_status)));
    else
        snprintf(event, sizeof event, "failed with status %d", WEXITSTATUS(wait_status));
    char limit[96] = "";
    if (status == BUILD_FAILED && may_lack_memory(finished))
        snprintf(limit, sizeof limit, ", perhaps at the limit of %" PRIu64 " bytes (--tool-memory)",
                 session->options->memory);
    return build_fail(result, status, "%s %s%s%s%.*s", name, event, limit, words.size ? ": " : "",
                      STR_ARGS(words));
}

bool tool_run(const Session *session, Command command, Str input, Finished *finished)
{
    CommandLine line = {0};
    Invocation invocation = {part_names[command.program], line.words, (const char *[]){NULL}, input,
                             session->deadline};
    *finished = (Finished){0};
    if (write_command_line(&line, session, &command) &&
        process_complete(&invocation, finished, session->result) &&
        judge(session, invocation.name, finished, true))
        return true;
    finished_release(finished);
    return false;
}

/* acckiln-flang gives the status 1 for errors in the source, and also after a crash of flang. */
static bool has_found_errors(const Finished *finished)
{
    static const char *const troubles[] = {"ended with a signal", "out of memory",
                                           " in the sandbox: ", "acckiln-flang: error: cannot"};
    for (size_t i = 0; i < COUNT_OF(troubles); i++)
        if (says(finished->messages->data, troubles[i]))
            return false;
    return WIFEXITED(finished->wait_status) && WEXITSTATUS(finished->wait_status) == 1 &&
           strstr(finished->messages->data, "error");
}

bool tool_run_job(const Session *session, const char *const *words, Str order, Finished *finished)
{
    CommandLine line = {0};
    Invocation invocation = {part_names[PART_FLANG], line.words, (const char *[]){NULL}, order,
                             session->deadline};
    *finished = (Finished){0};
    if (!add_sandbox(&line, session, JOB_PARTS))
        return false;
    line.words[line.count++] = CONFINE_JOB;
    while (*words)
        line.words[line.count++] = *words++;
    if (process_complete(&invocation, finished, session->result) &&
        (has_found_errors(finished) || judge(session, invocation.name, finished, false)))
        return true;
    finished_release(finished);
    return false;
}
