/* What the parts of device_legalize share. A part that meets what it cannot handle calls `refuse`
 * and carries on, since the module is then thrown away. */
#pragma once

#include "core/ir/builder.h"
#include "core/ir/report.h"
#include "core/memory/assignment.h"

typedef struct Legalizer {
    Context *context;
    Arena *scratch;
    Op *module, *host;
    OpList ops;
    Analysis analysis;
    Map records, frames; /* what is known of derived types and of functions */
    uint32_t record_depth;
    Str last_refusal;
    const Op *last_refused;
    bool failed, has_refused_precision;
} Legalizer;

/* Reports that device code cannot use `what`, such as "input or output". */
PRINTF_LIKE(3) void refuse(Legalizer *legalizer, const Op *op, const char *what, ...);

/* Makes `value` stand for the op's one result, and erases the op. */
void replace_op(Op *op, Value *value);

/* A builder at the start of the function that `builder` is in. */
Builder builder_at_entry(const Builder *builder);

static inline Type *common_type(const Builder *builder, CommonType type)
{
    return builder->context->types[type];
}

/* Rewrites one op, or leaves it. What it builds is not visited by the same stage. */
typedef void Rewrite(Legalizer *legalizer, Op *op);

Rewrite erase_unused, refuse_unsupported, move_temporary_to_stack, expand_fortran, unfold_statement,
    evaluate_elemental, refuse_leftovers, place_storage, legalize_math, legalize_complex;

/* Erases the declarations, and the module's own functions and globals, that nothing uses. */
void prune_symbols(Legalizer *legalizer);
