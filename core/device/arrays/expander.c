#include "core/device/arrays/expander.h"

Expander expander_for(Analysis analysis, Op *module, Op *host)
{
    return (Expander){.context = analysis.context,
                      .scratch = analysis.arena,
                      .analysis = analysis,
                      .module = module,
                      .host = host,
                      .records = {.arena = analysis.arena}};
}

void give_up(Expander *expander, const char *what, ...)
{
    va_list args;
    va_start(args, what);
    if (!expander->obstacle)
        expander->obstacle = arena_vformat(expander->scratch, what, args).data;
    va_end(args);
}

void replace_op(Op *op, Value *value)
{
    value_replace_uses(op_result(op, 0), value);
    op_erase(op);
}

Builder builder_at_entry(const Builder *builder)
{
    Region *region = builder->block->region;
    for (; !op_has(region->op, TRAIT_ISOLATED); region = region->op->block->region)
        if (op_has(region->op, TRAIT_ACC_COMPUTE))
            return *builder;
    return builder_at_start(builder->context, region->first, builder->origin);
}
