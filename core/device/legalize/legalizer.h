/* What the parts of device_legalize share. */
#pragma once

#include "core/ir/builder.h"
#include "core/ir/report.h"

typedef struct Legalizer {
    Context *context;
    Arena *scratch;
    Op *module;
    bool failed;
} Legalizer;

/* Rewrites one op, or leaves it. What it builds is not visited by the same walk. */
typedef void Rewrite(Legalizer *legalizer, Op *op);

/* Reports that device code cannot use `what`, such as "input or output". */
PRINTF_LIKE(3) void refuse(Legalizer *legalizer, const Op *op, const char *what, ...);

/* The name that a direct call calls; empty for any other op. */
Str callee_name(const Op *op);

/* Calls a function of libdevice or of the device library, and declares it if need be. Returns its
 * result, or NULL if `result` is. */
Value *emit_library_call(Legalizer *legalizer, Builder *builder, Str name, Values arguments,
                         Type *result);

/* Makes `value` stand for the op's one result, and erases the op. */
void replace_op(Op *op, Value *value);

Rewrite refuse_unsupported, legalize_math;
