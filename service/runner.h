/* Runs one job in a waiting worker, and trusts nothing that comes back. */
#pragma once

#include "api/request.h"
#include "service/zygote.h"

/* How a job ended: with a result, or else with a problem. */
typedef struct Outcome {
    Blob *result;
    CacheState cache;
    Reply problem;
} Outcome;

typedef struct Runner {
    const Config *config;
    int cancel; /* becomes readable when the server stops */
    Zygote zygote;
} Runner;

/* Call after `zygote_ensure_worker`. If the worker is left as it finished, sets `*is_spent`, and
 * the caller replaces it once the outcome is on its way. */
Outcome runner_run(Runner *runner, const CompileRequest *request, bool *is_spent);

/* Has a worker compile a small module, which proves the program and the sandbox. Logs why not. */
bool runner_self_test(const WorkerImage *image);

Outcome outcome_stopping(void);
Outcome outcome_copy(const Outcome *outcome);
void outcome_release(Outcome *outcome);
