/* Expands array statements, and what else flang would leave to its runtime, into loops and plain
 * operations. The scheduler asks for what it can run in parallel, and the legalizer for the rest.
 */
#pragma once

#include "core/ir/builder.h"
#include "core/ir/report.h"
#include "core/memory/assignment.h"

typedef struct Expander {
    Context *context;
    Arena *scratch;
    Analysis analysis;
    Op *module; /* of the code */
    Op *host;   /* the module that describes derived types */
    Map records;
    uint32_t record_depth;
    /* Whether emit_fitting_target may reallocate, and what must then be freed after the loops. */
    bool reallocates;
    Value *old_memory;
    /* The first thing that could not be expanded, such as "a reduction of strings". The code that
     * was built is then of no use. */
    const char *obstacle;
} Expander;

Expander expander_for(Analysis analysis, Op *module, Op *host);

/* Sets the obstacle. The caller carries on. */
PRINTF_LIKE(2) void give_up(Expander *expander, const char *what, ...);

/* Makes `value` stand for the op's one result, and erases the op. */
void replace_op(Op *op, Value *value);

/* Where stack slots go: at the start of the function, unless the builder is in a construct. */
Builder builder_at_entry(const Builder *builder);

static inline Type *common_type(const Builder *builder, CommonType type)
{
    return builder->context->types[type];
}
