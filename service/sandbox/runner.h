/* Runs the core once in a waiting worker, and trusts nothing that comes back. */
#pragma once

#include "api/reply.h"
#include "core/compile.h"
#include "service/sandbox/zygote.h"

/* A CompileJob, as it travels. */
typedef struct Assignment {
    Str source;
    Str pipeline;
    Str file_name;
    Emit emit;
    bool generic;
    bool debuginfo;
} Assignment;

/* Output and diagnostics, or else a problem. */
typedef struct Product {
    Blob *output;
    cJSON *diagnostics;
    Reply problem;
    bool has_died; /* the worker has */
} Product;

typedef struct Runner {
    const Config *config;
    int cancel; /* becomes readable when the job should be given up */
    Zygote zygote;
} Runner;

/* Call after `zygote_ensure_worker`. If the worker is left as it finished, sets `*is_spent`, and
 * the caller replaces it once the product is on its way. */
Product runner_run(Runner *runner, const Assignment *job, bool *is_spent);

/* Has a worker compile a small module, which proves the program and the sandbox. Logs why not. */
bool runner_self_test(const WorkerImage *image);

void product_release(Product *product);
