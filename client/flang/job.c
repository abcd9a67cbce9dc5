#include "client/flang/job.h"

#include <fnmatch.h>

#include "client/flang/offload_options.h"

static const char *const actions[] = {"-emit-obj", "-emit-llvm", "-emit-llvm-bc", "-S", NULL};
static const char *const dependency_flags[] = {"-M", "-MM", "-MD", "-MMD", "-MP", NULL};
static const char *const search_options[] = {"-I", "-module-dir", "-fintrinsic-modules-path", NULL};
/* Options whose value may look like another option. */
static const char *const free_text_options[] = {"-D", "-mllvm", "-mmlir", "-record-command-line",
                                                NULL};

size_t dependency_option_size(const char *const words[])
{
    const char *word = words[0];
    if (is_one_of(word, dependency_flags))
        return 1;
    if (!has_prefix(word, "-MF") && !has_prefix(word, "-MT") && !has_prefix(word, "-MQ"))
        return 0;
    if (!word[3] && !words[1])
        die("argument to '%s' is missing", word);
    return word[3] ? 1 : 2;
}

static void read_dependency_option(DependencyOptions *options, const char *const words[])
{
    const char *word = words[0];
    if (strcmp(word, "-MP") == 0) {
        options->phony_targets = true;
    } else if (is_one_of(word, dependency_flags)) {
        options->wanted = true;
        options->only |= !strchr(word, 'D');
    } else {
        const char *value = word[3] ? word + 3 : words[1];
        if (word[2] == 'F')
            options->file = value;
        else
            words_push(&options->targets, word[2] == 'Q' ? make_quoted(value) : value);
    }
}

/* A source job may name the folder of its client's own modules, which are no dependencies. */
static bool is_own_folder(const char *option, const char *folder)
{
    return strcmp(option, "-fintrinsic-modules-path") == 0 &&
           fnmatch("*/lib/acckiln/include", folder, 0) == 0;
}

/* Returns how many words the option takes up. There is a word after it, if only the input. */
static size_t read_option(Job *job, const char *const words[])
{
    const char *word = words[0], *value = words[1];
    size_t size = dependency_option_size(words);
    if (size) {
        read_dependency_option(&job->dependencies, words);
        return size;
    }
    if (strcmp(word, "-o") == 0 || strcmp(word, "-x") == 0) {
        *(word[1] == 'o' ? &job->output : &job->language) = value;
        return 2;
    }
    if (is_one_of(word, search_options) || is_one_of(word, free_text_options)) {
        if (is_one_of(word, search_options) && !is_own_folder(word, value))
            words_push(&job->search_path, value);
        if (strcmp(word, "-module-dir") == 0)
            job->module_directory = value;
        WORDS_ADD(&job->options, word, value);
        return 2;
    }
    if (is_one_of(word, actions))
        job->action = word;
    else if (strcmp(word, "-fopenacc") != 0)
        words_push(&job->options, word);
    if (has_prefix(word, "-I"))
        words_push(&job->search_path, word + 2);
    return 1;
}

Job job_parse(const Words *arguments)
{
    Job job = {0};
    size_t count = arguments->count, i = 1;
    if (count > 3 && strcmp(arguments->items[count - 2], "-o") == 0) { /* as people type it */
        job.output = arguments->items[count - 1];
        count -= 2;
    }
    job.input = arguments->items[count - 1];
    while (i + 1 < count)
        i += read_option(&job, arguments->items + i);
    if (i + 1 != count)
        die("the input file must come after the options of -fc1");
    return job;
}

void job_free(Job *job)
{
    words_free(&job->options);
    words_free(&job->search_path);
    words_free(&job->dependencies.targets);
}

bool job_is_fortran(const Job *job)
{
    return !job->language || has_prefix(job->language, "f95");
}

Words job_command(const Job *job, const char *const extra[])
{
    /* flang defines the macro only with -fopenacc. It comes first so that -U can undo it. */
    Words command = {0};
    WORDS_ADD(&command, ACCKILN_FLANG, "-fc1", wants_openacc() ? "-D_OPENACC=202211" : NULL);
    words_append(&command, &job->options);
    WORDS_ADD(&command, "-fintrinsic-modules-path", beside_program(SUPPORT_DIR "/include"));
    if (job->language)
        WORDS_ADD(&command, "-x", job->language);
    words_push(&command, job->input);
    words_add(&command, extra);
    return command;
}
