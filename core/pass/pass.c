#include "core/pass/pass.h"

#include "core/dialect/acckiln/acckiln.h"
#include "core/ir/symbol.h"

typedef struct Runner {
    Context *context;
    Arena *scratch;
    /* One module pass, or function passes that follow each other. */
    const PipelineStep *begin, *end;
} Runner;

static bool is_defined_function(const Op *op)
{
    return op->region_count && op_region(op, 0)->first && op_attr(op, SLOT_function_type);
}

/* The pass that the module records, and all that it needed; or NULL. */
static const Pipeline *done_passes(Context *context, const Op *module)
{
    for (const PassInfo *const *pass = pass_registry; module->extra && *pass; pass++) {
        if (!(*pass)->is_stage || !str_is(module_stage(module), (*pass)->name))
            continue;
        Pipeline *done = NEW(&context->arena, Pipeline);
        pipeline_append(done, module_stage(module), (char[PIPELINE_MAX_ERROR]){0});
        return done;
    }
    return NULL;
}

static bool run_steps(const Runner *runner, const Pipeline *done, Op *root)
{
    Context *context = runner->context;
    for (const PipelineStep *step = runner->begin; step != runner->end; step++) {
        const PassInfo *pass = step->pass;
        if (done && pipeline_find(done, pass->name))
            continue;
        symbol_restart_numbering(context);
        uint32_t errors = context->error_count;
        bool succeeded = pass->run(&(Pass){context, runner->scratch, step->options}, root);
        arena_reset(runner->scratch);
        if (!succeeded || context->error_count != errors)
            return false;
        if (pass->is_stage)
            root->extra = dict_set(context, root->extra, ACCKILN_STAGE,
                                   attr_string(context, str_from(pass->name)));
    }
    return true;
}

/* Runs on the functions or modules inside `module`, and then on it. The passes that are meant for
 * its kernels find them by themselves. */
static bool run_in_module(const Runner *runner, Op *module)
{
    bool on_functions = runner->begin->pass->scope == PASS_ON_FUNCTION, succeeded = true;
    const Pipeline *done = done_passes(runner->context, module);
    FOR_EACH_OP (op, op_region(module, 0)->first) {
        if (op_is(op, OP_BUILTIN_MODULE) && !is_kernel_module(op))
            succeeded &= run_in_module(runner, op);
        else if (on_functions && is_defined_function(op))
            succeeded &= run_steps(runner, done, op);
    }
    return succeeded && (on_functions || run_steps(runner, done, module));
}

bool run_passes(const PipelineStep *steps, size_t count, Context *context, Arena *scratch,
                Op *module)
{
    const PipelineStep *end = steps + count;
    for (Runner runner = {context, scratch, .end = steps}; runner.end != end;) {
        /* A function gets all of its passes while it is in the cache. */
        runner.begin = runner.end++;
        while (runner.end != end && runner.begin->pass->scope == PASS_ON_FUNCTION &&
               runner.end->pass->scope == PASS_ON_FUNCTION)
            runner.end++;
        if (!run_in_module(&runner, module))
            return false;
    }
    return true;
}
