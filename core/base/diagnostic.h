/* A message about the input, as it leaves the core. */
#pragma once

#include <stdint.h>

#include "core/base/str.h"

typedef enum Severity {
    SEVERITY_ERROR,
    SEVERITY_WARNING,
    SEVERITY_REMARK,
    SEVERITY_NOTE, /* adds to the diagnostic before it */
} Severity;

/* The strings quote the input, so they may hold any bytes, invalid UTF-8 included. */
typedef struct Diagnostic {
    Severity severity;
    Str file;
    uint32_t line;   /* from 1 */
    uint32_t column; /* from 1, in bytes */
    Str message;
    Str source_line;        /* without its line end; empty when `file` is not the input */
    uint32_t source_column; /* where `column` falls in `source_line`, which is cut when long */
} Diagnostic;

static inline const char *severity_name(Severity severity)
{
    static const char *const names[] = {"error", "warning", "remark", "note"};
    return names[severity];
}
