/* Located diagnostics. Those that return a bool return false, for `return op_error(...)`. */
#pragma once

#include "core/ir/op.h"

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* Reports at a place in the source. If `location` names a file and line, that comes first, and
 * for an error a note gives the place in the source. */
void report_at(Context *context, Severity severity, uint32_t offset, const Attr *location,
               Str message);

typedef struct SourcePlace {
    Str file;
    uint32_t line, column;
} SourcePlace;

/* Where a diagnostic about the op would point first. */
SourcePlace op_source_place(Context *context, const Op *op);
/* Its file alone, for which no lines are counted. */
Str op_source_file(const Context *context, const Op *op);

/* The message follows "'dialect.name' op ". */
PRINTF_LIKE(3) bool op_error(Context *context, const Op *op, const char *format, ...);
/* The message stands alone. */
PRINTF_LIKE(3) bool error_at_op(Context *context, const Op *op, const char *format, ...);
PRINTF_LIKE(4)
void report_at_op(Context *context, Severity severity, const Op *op, const char *format, ...);
