/* A build's command, sorted into its sources, its outputs and its kinds of options. */
#pragma once

#include "client/flang/support.h"

typedef struct CommandLine {
    const Words *arguments;
    Words options;      /* that the service takes for each source, beside the action */
    Words code_options; /* known or not: all but those of the outputs, the rules and the link */
    Words sources;
    const char *action; /* NULL for a link */
    const char *output;
    bool has_rule;        /* an -M option */
    const char *for_link; /* some word that only a link takes */
    const char *obstacle; /* why the service cannot have it */
} CommandLine;

CommandLine command_line_read(const Words *arguments);
void command_line_free(CommandLine *command);
