#include "client/flang/plan.h"

#include <glob.h>
#include <sys/stat.h>

#include "client/flang/job.h"
#include "client/flang/memo.h"
#include "client/flang/process.h"
#include "client/flang/response_file.h"
#include "core/base/build_identity.h"
#include "toolchain/flang_build.h"
#include "toolchain/source_flags.h"

#define MEMO_FOLDER "plans"

enum {
    MAX_COMMAND_SIZE = 32 << 10 /* the driver puts a long command in a response file */
};

typedef struct Compilation {
    Words question; /* the driver's command, without the files and the -M options */
    Words dependency_options;
    const char *action, *source, *output;
} Compilation;

const char *hidden_options(void)
{
    if (variable("FCC_OVERRIDE_OPTIONS") || variable("CCC_OVERRIDE_OPTIONS"))
        return "a variable overrides flang's options";
    glob_t found;
    bool has_file = glob(ACCKILN_FLANG_INCLUDE "/../../bin/*.cfg", GLOB_NOSORT, NULL, &found) == 0;
    globfree(&found);
    return has_file ? "flang has a configuration file" : NULL;
}

/* The driver, whose messages are caught, cannot see the terminal. */
static bool wants_colors(void)
{
    const char *terminal = variable("TERM");
    return terminal && strcmp(terminal, "dumb") != 0 && !variable("NO_COLOR") &&
           isatty(STDERR_FILENO);
}

static bool read_compilation(Compilation *compilation, const Words *arguments)
{
    size_t sources = 0, actions = 0, size = 0;
    SourceFlag flag;
    for (size_t i = 0; i < arguments->count; i += flag.size) {
        const char *const *words = arguments->items + i;
        if (!source_flag_read(words, &flag) || (flag.value && strchr(flag.value, '\n')))
            return false;
        Words *list =
            flag.role == ROLE_RULE ? &compilation->dependency_options : &compilation->question;
        if (flag.role == ROLE_SOURCE)
            compilation->source = flag.value;
        else if (flag.role == ROLE_OUTPUT)
            compilation->output = flag.value;
        else
            words_add_some(list, words, flag.size);
        if (flag.role == ROLE_ACTION)
            compilation->action = flag.name;
        sources += flag.role == ROLE_SOURCE;
        actions += flag.role == ROLE_ACTION;
        size += strlen(*words) + (flag.size > 1 ? strlen(words[1]) : 0);
    }
    struct stat status;
    return compilation->source && sources == 1 && actions == 1 && size < MAX_COMMAND_SIZE &&
           stat(compilation->source, &status) == 0 && S_ISREG(status.st_mode);
}

/* The command that -### prints. Empty if the driver warns, and NULL if it fails. */
static const char *ask_driver(const Compilation *compilation)
{
    Words command = {0};
    words_append(&command, &compilation->question);
    WORDS_ADD(&command, "-###", compilation->source);
    Captured driver = process_capture(&command, STDIN_FILENO);
    words_free(&command);
    close(driver.output);
    const char *line = strstr(driver.messages, "\n \"");
    if (driver.status != 0 || !line)
        return NULL;
    Str before = str_between(driver.messages, line);
    return str_contains(before, STR("warning: ")) || str_contains(before, STR("error: ")) ? ""
                                                                                          : line;
}

/* Of the source, only the suffix matters. */
static const char *plan_for(const Compilation *compilation, const char *flang)
{
    const char *key =
        format("%s %s %s\n%s\n\n", build_identity, flang, strrchr(compilation->source, '.'),
               words_joined(&compilation->question, '\n'));
    const char *kept = memo_read(MEMO_FOLDER, key);
    if (has_prefix(kept, key))
        return kept + strlen(key);
    const char *plan = ask_driver(compilation);
    if (plan)
        memo_write(MEMO_FOLDER, key, str_from(format("%s%s", key, plan)));
    return plan;
}

/* A plan is: PROGRAM -fc1 OPTION... -o OUTPUT -x LANGUAGE SOURCE. */
static bool fill_in(const Compilation *compilation, const char *plan, Words *job)
{
    Words words = {0};
    add_quoted_words(&words, format("%s", plan));
    const char **end = words.count >= 7 ? words.items + words.count - 5 : NULL;
    bool is_sound = end && strcmp(words.items[1], "-fc1") == 0 && strcmp(end[0], "-o") == 0 &&
                    strcmp(end[2], "-x") == 0;
    if (is_sound) {
        const char *output = compilation->output;
        words_add_some(job, words.items + 1, words.count - 6);
        words_append(job, &compilation->dependency_options);
        WORDS_ADD(job, "-o",
                  output ? output : default_output(compilation->action, compilation->source), "-x",
                  end[3], compilation->source);
    }
    words_free(&words);
    return is_sound;
}

bool plan_job(const Words *driver, const Words *arguments, Words *job)
{
    Compilation compilation = {0};
    words_append(&compilation.question, driver);
    if (wants_colors())
        words_push(&compilation.question, "-fcolor-diagnostics");
    const char *plan = NULL;
    if (read_compilation(&compilation, arguments) && !hidden_options()) {
        FlangBuild flang = flang_build(ACCKILN_FLANG);
        plan = *flang.text ? plan_for(&compilation, flang.text) : NULL;
    }
    bool is_planned = plan && fill_in(&compilation, plan, job);
    words_free(&compilation.question);
    words_free(&compilation.dependency_options);
    return is_planned;
}
