/* Both lists come from flang's prescanner, so they follow conditionals and macros, and need no
 * module to have been built yet. */
#include "client/flang/dependencies.h"

#include <errno.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>

#include "client/flang/offload_options.h"
#include "client/flang/process.h"

typedef struct Rule {
    const Job *job;
    Words files;   /* that the source is made of */
    Words defined; /* module files, without their directory */
    Words used;
} Rule;

/* The prescanner has joined lines and lowered the case. In fixed form it has dropped blanks. */
#define NAME "([a-z][a-z0-9_$]*)"
#define USE_STATEMENT "^[ 0-9]*use *((, *non_intrinsic *)?:: *)?" NAME " *(,|$)"
#define MODULE_STATEMENT "^ *module( *)" NAME " *$"
#define SUBMODULE_STATEMENT "^ *submodule *\\( *" NAME " *(: *" NAME " *)?\\) *" NAME " *$"

enum {
    MAX_GROUPS = 5
};

static void add_once(Words *words, const char *word)
{
    if (!words_contain(words, word))
        words_push(words, word);
}

/* What flang prints for `action`, or NULL if it fails. Warnings are left to the compilation. */
static char *prescan(const Job *job, const char *action, const char *option)
{
    /* The job's own action, if it is among the options, would clash with this one. */
    Job scan = *job;
    scan.options = (Words){0};
    for (size_t i = 0; i < job->options.count; i++)
        if (!is_one_of(job->options.items[i], (const char *const[]){"-E", "-fsyntax-only", NULL}))
            words_push(&scan.options, job->options.items[i]);
    Words command = job_command(
        &scan, (const char *const[]){"-fpreprocess-include-lines", action, option, NULL});
    if (wants_openacc())
        words_push(&command, "-fopenacc");
    Captured flang = process_capture(&command, STDIN_FILENO);
    char *text = read_file(flang.output);
    if (flang.status != 0)
        fputs(flang.messages, stderr);
    words_free(&command);
    words_free(&scan.options);
    return flang.status == 0 ? text : NULL;
}

static void find_files(Rule *rule, char *provenance)
{
    for (char *line; (line = strsep(&provenance, "\n"));) {
        if (!has_prefix(line, "SourceFile '"))
            continue;
        line[strlen(line) - 1] = '\0';
        add_once(&rule->files, without_dots(line + strlen("SourceFile '")));
    }
}

/* Cuts off the next statement, or returns NULL. */
static char *next_statement(char **text)
{
    char *start = *text, *at = start, quote = 0;
    for (; *at && *at != '\n' && (quote || *at != ';'); at++) {
        if (*at == quote)
            quote = 0;
        else if (!quote && (*at == '"' || *at == '\''))
            quote = *at;
    }
    if (!*start)
        return NULL;
    *text = *at ? at + 1 : at;
    *at = '\0';
    return start;
}

static bool match(const regex_t *pattern, const char *statement, Str groups[MAX_GROUPS])
{
    regmatch_t found[MAX_GROUPS];
    if (regexec(pattern, statement, MAX_GROUPS, found, 0) != 0)
        return false;
    for (size_t i = 0; i < MAX_GROUPS; i++)
        groups[i] = found[i].rm_so < 0
                        ? STR("")
                        : str_between(statement + found[i].rm_so, statement + found[i].rm_eo);
    return true;
}

static const char *module_file(Str module, Str submodule)
{
    return format("%.*s%s%.*s.mod", STR_ARGS(module), submodule.size ? "-" : "",
                  STR_ARGS(submodule));
}

/* Without blanks, MODULE PROCEDURE P and MODULE SUBROUTINE S look like MODULE statements. */
static bool is_module_procedure(Str blanks, Str name)
{
    return !blanks.size &&
           (str_starts_with(name, STR("procedure")) || str_starts_with(name, STR("subroutine")));
}

static void find_modules(Rule *rule, char *source)
{
    regex_t use, module, submodule;
    if (regcomp(&use, USE_STATEMENT, REG_EXTENDED) != 0 ||
        regcomp(&module, MODULE_STATEMENT, REG_EXTENDED) != 0 ||
        regcomp(&submodule, SUBMODULE_STATEMENT, REG_EXTENDED) != 0)
        die("out of memory");
    for (const char *statement; (statement = next_statement(&source));) {
        Str groups[MAX_GROUPS];
        if (match(&use, statement, groups)) {
            add_once(&rule->used, module_file(groups[3], STR("")));
        } else if (match(&submodule, statement, groups)) {
            add_once(&rule->used, module_file(groups[1], groups[3]));
            add_once(&rule->defined, module_file(groups[1], groups[4]));
        } else if (match(&module, statement, groups) &&
                   !is_module_procedure(groups[1], groups[2])) {
            add_once(&rule->defined, module_file(groups[2], STR("")));
        }
    }
    regfree(&use);
    regfree(&module);
    regfree(&submodule);
}

static const char *in_directory(const char *directory, const char *name)
{
    if (!directory || strcmp(directory, ".") == 0)
        return name;
    return format("%s/%s", directory, name);
}

static bool exists(const char *path)
{
    return access(path, F_OK) == 0;
}

/* NULL for a module of the compiler. One that is not built yet is expected in the -J directory. */
static const char *locate_module(const Job *job, const char *name)
{
    if (exists(name))
        return name;
    for (size_t i = 0; i < job->search_path.count; i++)
        if (exists(in_directory(job->search_path.items[i], name)))
            return in_directory(job->search_path.items[i], name);
    if (exists(in_directory(ACCKILN_FLANG_INCLUDE, name)) ||
        exists(in_directory(beside_program(SUPPORT_DIR "/include"), name)))
        return NULL;
    return in_directory(job->module_directory, name);
}

static const char *object_name(const Job *job)
{
    bool is_final = job->action && job->output && !is_scratch_path(job->output);
    return is_final ? job->output : with_suffix(basename(job->input), ".o");
}

static void print_rule(FILE *out, const Rule *rule)
{
    const Job *job = rule->job;
    const Words *targets = &job->dependencies.targets;
    for (size_t i = 0; i < targets->count; i++)
        fprintf(out, "%s%s", i ? " " : "", targets->items[i]);
    if (!targets->count) {
        fputs(make_quoted(object_name(job)), out);
        for (size_t i = 0; i < rule->defined.count; i++)
            fprintf(out, " %s",
                    make_quoted(in_directory(job->module_directory, rule->defined.items[i])));
    }
    fputc(':', out);
    for (size_t i = 0; i < rule->files.count; i++)
        fprintf(out, " %s", make_quoted(rule->files.items[i]));
    for (size_t i = 0; i < rule->used.count; i++) {
        const char *name = rule->used.items[i];
        const char *path = words_contain(&rule->defined, name) ? NULL : locate_module(job, name);
        if (path)
            fprintf(out, " %s", make_quoted(path));
    }
    fputc('\n', out);
    for (size_t i = 1; job->dependencies.phony_targets && i < rule->files.count; i++)
        fprintf(out, "%s:\n", make_quoted(rule->files.items[i]));
}

static void save_rule(const Rule *rule)
{
    const Job *job = rule->job;
    const char *path = job->dependencies.file;
    if (!path && !job->dependencies.only)
        path = with_suffix(object_name(job), ".d");
    if (!path)
        path = job->output ? job->output : "-";
    FILE *out = strcmp(path, "-") == 0 ? stdout : fopen(path, "w");
    if (out)
        print_rule(out, rule);
    if (!out || fclose(out) != 0)
        die("cannot write %s: %s", path, strerror(errno));
}

int write_dependencies(const Job *job)
{
    if (strcmp(job->input, "-") == 0)
        die("the -M options need a source file, not the standard input");
    char *provenance = prescan(job, "-fdebug-dump-provenance", NULL);
    char *source = provenance ? prescan(job, "-E", "-fno-reformat") : NULL;
    if (!source)
        return EXIT_FAILURE;
    Rule rule = {.job = job};
    add_once(&rule.files, without_dots(job->input));
    find_files(&rule, provenance);
    find_modules(&rule, source);
    save_rule(&rule);
    words_free(&rule.files);
    words_free(&rule.defined);
    words_free(&rule.used);
    return EXIT_SUCCESS;
}
