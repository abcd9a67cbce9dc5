/* Reads the constant tables with which compiled code describes clauses and launches: see abi.h. */
#pragma once

#include <stdarg.h>

#include "runtime/offload/directive.h"

typedef struct TableReader {
    const char *at;
    va_list given;
} TableReader;

void acckiln_read_words(Directive *directive, TableReader *reader, uint64_t *words);
