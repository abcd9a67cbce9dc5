/* acckiln-opt's command line, which follows mlir-opt's. */
#pragma once

#include "core/compile.h"

typedef struct Options {
    const char *input, *output; /* "-" for the standard streams */
    Pipeline pipeline;
    Emit emit;
    bool generic, debuginfo, print_after_all, verify_each, split, verify_diagnostics, no_remarks;
    size_t memory_limit;
} Options;

enum {
    EXIT_USAGE = 2
};

/* Exits after --help, --version or a mistake. */
void options_read(Options *options, int argc, char **argv);
