/* A look at the user's text tells whether it may need a repair. If not, flang reads it as it is.
 *
 *   flang -E --> evident repairs --> flang --> IR
 *                      ^               | it fails
 *                      +-- repairs of refusals, with flang's messages and its table of symbols
 */
#include "client/flang/front_end.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "client/flang/process.h"
#include "client/flang/repair/messages.h"
#include "client/flang/repair/repairs.h"
#include "client/flang/repair/symbols.h"

enum {
    MAX_ROUNDS = 8, /* flang stops at its first refusal, and each round cures a kind */
    AS_GIVEN = -1,  /* for a file: the job's own input */
};

static const char *const own_actions[] = {"-emit-hlfir", "-emit-fir", "-emit-mlir", "-fsyntax-only",
                                          NULL};

typedef struct FrontEnd {
    Job job; /* with no action among its options */
    const char *const *action;
    int piped; /* the input, if it was the standard one */
    Original original;
    Source source;
    bool is_read;
} FrontEnd;

typedef struct Run {
    bool has_succeeded;
    int output;
    const char *messages;
} Run;

/* `text` is a repaired source, which is closed, or AS_GIVEN. */
static Run run_flang(const FrontEnd *front, int text, const char *const action[])
{
    Job job = front->job;
    if (text != AS_GIVEN) {
        job.input = "-";
        job.language = "f95";
    }
    Words command = job_command(&job, (const char *const[]){"-fopenacc", "-o", "-", NULL});
    words_add(&command, action);
    if (text != AS_GIVEN)
        WORDS_ADD(&command, "-nocpp", "-ffixed-line-length=0",
                  front->source.is_fixed_form ? "-ffixed-form" : "-ffree-form");
    if (front->source.keeps_plain_loops)
        WORDS_ADD(&command, "-mmlir", "--openacc-do-loop-to-acc-loop=false");

    Captured flang = process_capture(&command, text == AS_GIVEN ? front->piped : text);
    words_free(&command);
    if (text != AS_GIVEN)
        close(text);
    /* After some errors of its own flang goes on, and exits with 0. */
    return (Run){flang.status == 0 && !has_failed_inside(flang.messages), flang.output,
                 flang.messages};
}

/* NULL if flang fails. */
static const char *ask_flang(const FrontEnd *front, int text, const char *action,
                             const char *option)
{
    Run run = run_flang(front, text, (const char *const[]){action, option, NULL});
    const char *answer = read_file(run.output);
    return run.has_succeeded ? answer : NULL;
}

static Run compile(const FrontEnd *front)
{
    return run_flang(front, front->source.edits ? write_source(&front->source) : AS_GIVEN,
                     front->action);
}

/* The value of the last option that begins with `prefix`, or NULL. */
static const char *option_value(const Job *job, const char *prefix)
{
    for (size_t i = job->options.count; i--;)
        if (has_prefix(job->options.items[i], prefix))
            return job->options.items[i] + strlen(prefix);
    return NULL;
}

static bool is_fixed_form(const Job *job)
{
    static const char *const suffixes[] = {".f",   ".F",   ".for", ".FOR", ".fpp",
                                           ".FPP", ".f77", ".ff",  NULL};
    for (size_t i = job->options.count; i--;)
        if (is_one_of(job->options.items[i],
                      (const char *const[]){"-ffixed-form", "-ffree-form", NULL}))
            return strcmp(job->options.items[i], "-ffixed-form") == 0;
    const char *suffix = strrchr(job->input, '.');
    return suffix && is_one_of(suffix, suffixes);
}

/* flang reads the input more than once, so what comes from a pipe is kept. NULL for a named one. */
static const char *read_input(FrontEnd *front)
{
    struct stat status;
    if (strcmp(front->job.input, "-") == 0) {
        front->piped = memory_file();
        char buffer[BUFSIZ];
        for (ssize_t size; (size = read(STDIN_FILENO, buffer, sizeof buffer)) > 0;)
            if (write(front->piped, buffer, (size_t)size) != size)
                die("cannot write a file in memory");
        return read_file(dup(front->piped));
    }
    if (stat(front->job.input, &status) != 0 || !S_ISREG(status.st_mode))
        return NULL;
    int file = open(front->job.input, O_RDONLY | O_CLOEXEC);
    return file < 0 ? NULL : read_file(file);
}

static void read_as_written(const Job *job, const char *text, Arena *arena, Original *original)
{
    const char *length = option_value(job, "-ffixed-line-length=");
    source_start(&original->source, arena, is_fixed_form(job));
    read_original(original, &(TextOrigin){job->input, text, &job->search_path,
                                          length ? (unsigned)strtoul(length, NULL, 10) : 72});
    for (size_t i = 0; i < job->options.count; i++) {
        const char *option = job->options.items[i];
        if (i && strcmp(job->options.items[i - 1], "-D") == 0)
            define_macro(original, str_from(option));
        else if (has_prefix(option, "-D") && option[2])
            define_macro(original, str_from(option + 2));
    }
}

/* The repairs are tried on the text as it is written, which costs no run of flang. */
static bool may_need_repair(const Job *job, const char *text, Arena *arena)
{
    Original trial = {0};
    read_as_written(job, text, arena, &trial);
    return trial.is_unclear || may_have_faults(&trial.source);
}

/* Returns false for a source that is too far from Fortran to be repaired. */
static bool read_for_repair(FrontEnd *front, const char *text)
{
    read_as_written(&front->job, text, front->source.arena, &front->original);
    const char *preprocessed = ask_flang(front, AS_GIVEN, "-E", "-fpreprocess-include-lines");
    if (preprocessed)
        read_preprocessed(&front->source, preprocessed, &front->original);
    front->is_read =
        preprocessed && outline(&front->source) && repair_evident_faults(&front->source);
    return front->is_read;
}

/* Returns whether the source has changed. */
static bool repair_after(FrontEnd *front, const char *failure)
{
    Source *source = &front->source;
    unsigned edits = source->edits;
    source->failure = failure;
    front->is_read = !failure || repair_complaints(source);
    if (source->edits != edits)
        return true;
    const char *symbols = ask_flang(front, write_questions(source), "-fdebug-dump-symbols", "-w");
    if (!symbols)
        return false;
    read_answers(source, symbols);
    front->is_read = repair_refusals(source);
    return source->edits != edits;
}

static bool crashes_with(FrontEnd *front, uint32_t directive_count)
{
    bool hides = false;
    uint32_t seen = 0;
    FOR_EACH_STATEMENT (statement, &front->source) {
        bool is_end = statement->kind >= DIRECTIVE_END && !is_executable_directive(statement);
        if (is_acc(statement) && !is_end)
            statement->is_hidden = hides = seen++ >= directive_count;
        else if (is_end)
            statement->is_hidden =
                statement->kind == DIRECTIVE_END_ATOMIC ? hides : statement->parent->is_hidden;
    }
    Run run = run_flang(front, write_source(&front->source), front->action);
    close(run.output);
    return is_unlocated_crash(run.messages);
}

/* The first directive with which flang crashes, or NULL if it crashes with none. */
static const Statement *find_culprit(FrontEnd *front)
{
    VEC(Statement *) directives = {0};
    FOR_EACH_STATEMENT (statement, &front->source)
        if (is_executable_directive(statement) ||
            (is_acc(statement) && statement->kind < DIRECTIVE_END))
            VEC_PUSH(front->source.arena, &directives, statement);
    uint32_t low = 0, high = directives.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (crashes_with(front, middle))
            high = middle;
        else
            low = middle + 1;
    }
    return low ? directives.items[low - 1] : NULL;
}

static void print_reports(const FrontEnd *front)
{
    VEC_FOR_EACH (report, &front->source.reports)
        if (!words_contain(&front->job.options, "-w") || !strstr(*report, ": warning: "))
            write_with_own_names(str_from(*report), STDERR_FILENO);
}

static Run compile_with_repairs(FrontEnd *front)
{
    Source *source = &front->source;
    const char *text = read_input(front);
    bool is_tried = text && may_need_repair(&front->job, text, source->arena);
    if (is_tried && read_for_repair(front, text) && source->needs_symbols)
        repair_after(front, NULL);
    Run run = compile(front);
    if (!run.has_succeeded && text && !is_tried && read_for_repair(front, text) && source->edits) {
        close(run.output);
        run = compile(front);
    }
    for (int round = 0; !run.has_succeeded && front->is_read && !source->has_error &&
                        round < MAX_ROUNDS && repair_after(front, run.messages);
         round++) {
        close(run.output);
        run = compile(front);
    }
    if (run.has_succeeded && is_tried && !front->is_read)
        report(source, (SourcePosition){front->job.input, 1, 1},
               "warning: the ends of this file's constructs could not be matched, so flang's "
               "faults are not repaired in it");
    print_reports(front);
    bool is_lost = front->is_read && !source->has_error && is_unlocated_crash(run.messages);
    if (!source->has_error)
        print_messages(run.messages, &front->original, front->job.input,
                       is_lost ? find_culprit(front) : NULL);
    run.has_succeeded &= !source->has_error;
    return run;
}

static Budget budget;

static bool is_optimized(const Job *job)
{
    const char *level = option_value(job, "-O");
    return level && strcmp(level, "0") != 0;
}

bool has_faults_without_directives(const Job *job)
{
    budget = (Budget){.left = SIZE_MAX};
    if (setjmp(budget.escape))
        die("out of memory");
    Arena arena = {.budget = &budget};
    int file = open(job->input, O_RDONLY | O_CLOEXEC);
    Original trial = {0};
    read_as_written(job, file < 0 ? "" : read_file(file), &arena, &trial);
    bool has_faults = has_plain_faults(&trial, &job->search_path, is_optimized(job));
    budget_release(&budget);
    return has_faults;
}

static int run_action(const Job *job, const char *const action[], int *output)
{
    budget = (Budget){.left = SIZE_MAX};
    if (setjmp(budget.escape))
        die("out of memory");
    Arena arena = {.budget = &budget};
    FrontEnd front = {.job = *job, .action = action, .piped = STDIN_FILENO};
    front.job.options = (Words){0};
    for (size_t i = 0; i < job->options.count; i++)
        if (!is_one_of(job->options.items[i], own_actions))
            words_push(&front.job.options, job->options.items[i]);
    source_start(&front.source, &arena, is_fixed_form(job));
    source_start(&front.original.source, &arena, false);
    setenv("LLVM_DISABLE_SYMBOLIZATION", "1", true); /* of a stack that nobody will see */

    Run run = compile_with_repairs(&front);
    if (run.has_succeeded && front.source.made_up_names) {
        Str text;
        map_file(run.output, &text);
        write_with_own_names(text, *output = memory_file());
        unmap_file(text);
    } else if (run.has_succeeded) {
        *output = dup(run.output);
    }
    close(run.output);
    words_free(&front.job.options);
    budget_release(&budget);
    return run.has_succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}

int run_front_end(const Job *job, int *ir)
{
    static const char *const action[] = {
        "-emit-hlfir", "-mmlir", "--mlir-print-debuginfo", "-mmlir", "--mlir-print-op-generic",
        NULL};
    return run_action(job, action, ir);
}

static const char *own_action(const Job *job)
{
    for (size_t i = 0; i < job->options.count; i++)
        if (is_one_of(job->options.items[i], own_actions))
            return job->options.items[i];
    return NULL;
}

bool is_front_end_job(const Job *job)
{
    return !job->action && own_action(job);
}

int run_front_end_job(const Job *job)
{
    if (job->input[0] == '-' && job->input[1])
        die("the input file must come after the options of -fc1");
    const char *action = own_action(job), *slash = strrchr(job->input, '/');
    int ir, status = run_action(job, (const char *const[]){action, NULL}, &ir);
    if (status != 0)
        return status;
    const char *text = read_file(ir), *path = job->output;
    if (!path)
        path = strcmp(job->input, "-") == 0 ? "-"
                                            : with_suffix(slash ? slash + 1 : job->input, ".mlir");
    if (strcmp(action, "-fsyntax-only") == 0)
        return status;
    FILE *stream = strcmp(path, "-") == 0 ? stdout : fopen(path, "w");
    if (!stream || fputs(text, stream) < 0 || fclose(stream) != 0)
        die("cannot write %s: %s", path, strerror(errno));
    return status;
}
