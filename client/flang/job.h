/* One `flang -fc1` command line: flang's driver makes one for each source file, with the user's
 * options in a normal form and the input last. */
#pragma once

#include "client/flang/support.h"

/* What the -M options ask for. */
typedef struct DependencyOptions {
    bool wanted;
    bool only; /* -M or -MM: no compilation */
    bool phony_targets;
    const char *file;
    Words targets; /* quoted for Make */
} DependencyOptions;

typedef struct Job {
    Words options;        /* all but those that the fields below stand for */
    const char *action;   /* the option that asks for LLVM IR or machine code, or NULL */
    const char *language; /* of -x, or NULL */
    const char *input;
    const char *output; /* or NULL */
    DependencyOptions dependencies;

    /* These are in `options` too. */
    Words search_path; /* where flang looks for included files and modules */
    const char *module_directory;
} Job;

/* `arguments` starts with "-fc1". */
Job job_parse(const Words *arguments);
void job_free(Job *job);

bool job_is_fortran(const Job *job);

/* flang with the job's options and input, and then the words of `extra`, ended by NULL. */
Words job_command(const Job *job, const char *const extra[]);

/* How many words the -M option at `words[0]` takes up: 0 if it is not one. */
size_t dependency_option_size(const char *const words[]);
