/* What a pass gets to work with. Its input is valid, and so must its output be. */
#pragma once

#include "core/ir/builder.h"
#include "core/ir/report.h"
#include "core/pass/pipeline.h"

typedef struct Pass {
    Context *context;
    Arena *scratch;         /* emptied after each function, or after the module */
    const int32_t *options; /* in the order of the PassInfo's */
} Pass;

/* Returns false if a pass reported an error. */
bool run_passes(const PipelineStep *steps, size_t count, Context *context, Arena *scratch,
                Op *module);
