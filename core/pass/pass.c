#include "core/pass/pass.h"

typedef struct Runner {
    Context *context;
    Arena *scratch;
    const PipelineStep *begin,
        *end; /* one module pass, or function passes that follow each other */
} Runner;

static bool is_defined_function(const Op *op)
{
    return op->region_count && op_region(op, 0)->first && op_attr(op, SLOT_function_type);
}

static bool run_steps(const Runner *runner, Op *root)
{
    bool succeeded = true;
    for (const PipelineStep *step = runner->begin; succeeded && step != runner->end; step++) {
        succeeded = step->pass->run(&(Pass){runner->context, runner->scratch, step->options}, root);
        arena_reset(runner->scratch);
    }
    return succeeded;
}

/* Runs on the functions or modules inside `module`, and then on it. */
static bool run_in_module(const Runner *runner, Op *module)
{
    bool on_functions = runner->begin->pass->scope == PASS_ON_FUNCTION, succeeded = true;
    FOR_EACH_OP (op, op_region(module, 0)->first) {
        if (op_is(op, OP_BUILTIN_MODULE))
            succeeded &= run_in_module(runner, op);
        else if (on_functions && is_defined_function(op))
            succeeded &= run_steps(runner, op);
    }
    return succeeded && (on_functions || run_steps(runner, module));
}

bool pipeline_run(const Pipeline *pipeline, Context *context, Arena *scratch, Op *module)
{
    const PipelineStep *end = pipeline->steps + pipeline->count;
    for (Runner runner = {context, scratch, .end = pipeline->steps}; runner.end != end;) {
        /* A function gets all of its passes while it is in the cache. */
        runner.begin = runner.end++;
        while (runner.end != end && runner.begin->pass->scope == PASS_ON_FUNCTION &&
               runner.end->pass->scope == PASS_ON_FUNCTION)
            runner.end++;
        if (!run_in_module(&runner, module))
            return false;
        /* What follows outlining shapes only the host's module. */
        if (context->program && context->emit != EMIT_MODULE)
            break;
    }
    return true;
}
