#include "client/flang/remote/own_tools.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "client/flang/memo.h"
#include "toolchain/flang_build.h"
#include "toolchain/locate.h"
#include "toolchain/process.h"
#include "toolchain/source_flags.h"

enum {
    TOOL_TIMEOUT_MS = 60000
};

/* Empty if the text lacks the label. */
static Str after(Str text, Str label)
{
    const char *start = memmem(text.data, text.size, label.data, label.size);
    return start ? str_between(start + label.size, text.data + text.size) : STR("");
}

static const char *first_word(Str text)
{
    int size = 0;
    while ((size_t)size < text.size && !strchr(" \"\n", text.data[size]))
        size++;
    return format("%.*s", size, text.data);
}

const char *own_flang_release(Str ir)
{
    return first_word(after(after(ir, STR("llvm.ident = \"")), STR("flang version ")));
}

void add_source_settings(Words *settings)
{
    for (const char *const *name = source_settings; *name; name++)
        if (variable(*name))
            words_push(settings, format("%s=%s", *name, variable(*name)));
}

/* All that the program prints; empty if it does not run. */
static Str ask(const char *const command[])
{
    Words settings = {0};
    words_push(&settings, "LC_ALL=C");
    add_source_settings(&settings);
    Deadline deadline;
    Invocation invocation = {command[0], command, settings.items, STR(""), &deadline};
    BuildResult result = {0};
    Finished finished;
    const char *text = "";
    if (deadline_start(&deadline, TOOL_TIMEOUT_MS, -1, &result) &&
        process_complete(&invocation, &finished, &result)) {
        text = format("%s%s", finished.output->data, finished.messages->data);
        finished_release(&finished);
    }
    deadline_end(&deadline);
    words_free(&settings);
    return str_from(text);
}

/* ptxas takes 2 ms to answer, so the answer is kept until its file changes. */
static const char *find_ptxas_release(void)
{
    Locations tools;
    locate_parts(&(ToolchainOptions){.support = ""}, &tools);
    const char *stamp = file_stamp(tools.paths[PART_PTXAS]);
    if (!*tools.paths[PART_LIBDEVICE] || !*stamp)
        return "";
    const char *release = memo_get("ptxas-release", stamp);
    if (release)
        return release;
    release = first_word(
        after(ask((const char *[]){tools.paths[PART_PTXAS], "--version", NULL}), STR(", V")));
    if (*release)
        memo_set("ptxas-release", stamp, release);
    return release;
}

const char *own_ptxas_release(void)
{
    static const char *release;
    if (!release)
        release = find_ptxas_release();
    return release;
}

/* Of the first processor's model and features, which machines that share a home do not share. */
static const char *processor_memo_name(const Words *options)
{
    static const char *const passing[] = {"MHz", "bogomips", "BogoMIPS"};
    Hasher hasher = hasher_start();
    for (size_t i = 0; i < options->count; i++)
        hasher_add(&hasher, str_from(options->items[i]));
    FILE *file = fopen("/proc/cpuinfo", "re");
    if (!file)
        return NULL;
    for (char line[8192]; fgets(line, sizeof line, file) && *line != '\n';) {
        bool is_steady = true;
        for (size_t i = 0; i < COUNT_OF(passing); i++)
            is_steady &= !strstr(line, passing[i]);
        if (is_steady)
            hasher_add(&hasher, str_from(line));
    }
    fclose(file);
    Digest digest = hasher_finish(&hasher);
    return format("processor-%.32s", digest_text(&digest).text);
}

/* What the driver gives its compiler, as "cpu NAME feature +NAME ...". */
static const char *ask_for_processor(const Words *options)
{
    Words command = {0};
    WORDS_ADD(&command, ACCKILN_FLANG, "-###", "-c", "-x", "f95", "/dev/null");
    words_append(&command, options);
    char *line = format("%.*s", STR_ARGS(after(ask(command.items), STR("\"-fc1\""))));
    words_free(&command);
    const char *text = "";
    for (const char *word, *last = ""; (word = strtok_r(NULL, "\" \n", &line)); last = word) {
        if (strcmp(last, "-target-cpu") == 0 || strcmp(last, "-target-feature") == 0)
            text = format("%s%s %s ", text, last + strlen("-target-"), word);
        else if (strcmp(last, "-tune-cpu") == 0)
            text = format("%stune %s ", text, word);
    }
    return text;
}

bool add_own_processor(Words *arguments, const Words *options)
{
    FlangBuild flang = flang_build(ACCKILN_FLANG);
    const char *name = processor_memo_name(options);
    const char *text = name ? memo_get(name, flang.text) : NULL;
    if (!text && *(text = ask_for_processor(options)) && name)
        memo_set(name, flang.text, text);
    char *rest = format("%s", text);
    for (const char *kind, *value;
         (kind = strtok_r(NULL, " ", &rest)) && (value = strtok_r(NULL, " ", &rest));)
        WORDS_ADD(arguments, "-Xflang",
                  strcmp(kind, "tune") == 0 ? "-tune-cpu" : format("-target-%s", kind), "-Xflang",
                  *value == '-' ? format(",%s", value) : value);
    return *text;
}

const char *own_include_rules(const Words *arguments)
{
    Words command = {0};
    WORDS_ADD(&command, beside_program("flang"), "-M", "-MP");
    SourceFlag flag;
    for (const char **word = arguments->items; *word && source_flag_read(word, &flag);
         word += flag.size)
        if (flag.role != ROLE_ACTION && flag.role != ROLE_RULE)
            words_add_some(&command, word, flag.size);
    const char *text = ask(command.items).data;
    words_free(&command);
    return text;
}
