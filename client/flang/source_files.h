/* A job's source and the files that it may include, found without starting flang. Conditionals are
 * not evaluated, and an included name is tried in every directory where flang might look. */
#pragma once

#include <sys/types.h>

#include "client/flang/job.h"

enum {
    MAX_SOURCE_FILES = 256
};

typedef struct SourceFile {
    const char *path;
    Str text;
    dev_t device;
    ino_t inode;
} SourceFile;

typedef struct SourceFiles {
    SourceFile items[MAX_SOURCE_FILES];
    size_t count;
    bool is_partial; /* flang may read more: a pipe, a hidden name, or files past the limit */
} SourceFiles;

/* `files` starts as zeros. */
void source_files_read(SourceFiles *files, const Job *job);
void source_files_free(SourceFiles *files);

/* Prints an error for each file that is saved in a way that flang misreads. */
bool source_files_are_legible(const SourceFiles *files);
