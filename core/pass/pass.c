#include "core/pass/pass.h"

static bool is_defined_function(const Op *op)
{
    return op->region_count && op_region(op, 0)->first && op_attr(op, SLOT_function_type);
}

/* Runs on the functions or modules inside `module`, and then on it. */
static bool run_in_module(const PipelineStep *step, Pass *pass, Op *module)
{
    bool succeeded = true;
    FOR_EACH_OP (op, op_region(module, 0)->first) {
        if (op_is(op, OP_BUILTIN_MODULE)) {
            succeeded &= run_in_module(step, pass, op);
        } else if (step->pass->scope == PASS_ON_FUNCTION && is_defined_function(op)) {
            succeeded &= step->pass->run(pass, op);
            arena_reset(pass->scratch);
        }
    }
    if (step->pass->scope == PASS_ON_MODULE && succeeded) {
        succeeded = step->pass->run(pass, module);
        arena_reset(pass->scratch);
    }
    return succeeded;
}

bool pipeline_run(const Pipeline *pipeline, Context *context, Arena *scratch, Op *module)
{
    for (size_t i = 0; i < pipeline->count; i++) {
        Pass pass = {context, scratch, pipeline->steps[i].options};
        if (!run_in_module(&pipeline->steps[i], &pass, module))
            return false;
    }
    return true;
}
