#include "core/device/legalize/legalize.h"

#include "core/device/legalize/legalizer.h"

/* Visits the ops that the module has now, in the order of the text or against it. */
static bool rewrite_all(Legalizer *legalizer, Rewrite *rewrite, bool backwards)
{
    OpList *ops = &legalizer->ops;
    ops->count = 0;
    FOR_EACH_NESTED_OP (op, legalizer->module)
        VEC_PUSH(legalizer->scratch, ops, op);
    for (uint32_t i = 0; i < ops->count; i++) {
        Op *op = ops->items[backwards ? ops->count - 1 - i : i];
        if (op->block)
            rewrite(legalizer, op);
    }
    return !legalizer->failed;
}

/* Math comes late, because an op with no effect says more about overlap than a call does. */
static const struct {
    Rewrite *rewrite;
    bool backwards;
} stages[] = {
    {erase_unused, true},    {refuse_unsupported, false}, {move_temporary_to_stack, false},
    {expand_fortran, false}, {expand_statement, false},   {expand_elemental, true},
    {erase_unused, true},    {refuse_leftovers, false},   {place_storage, false},
    {legalize_math, false},  {legalize_complex, false},
};

bool device_legalize(Pass *pass, Op *kernels, Op *host)
{
    Arena *scratch = pass->scratch;
    Legalizer legalizer = {.context = pass->context,
                           .scratch = scratch,
                           .module = kernels,
                           .host = host,
                           .expander =
                               expander_for(analysis_in(pass->context, scratch), kernels, host),
                           .frames = {.arena = scratch}};
    prune_symbols(&legalizer);
    for (size_t i = 0; i < COUNT_OF(stages); i++)
        if (!rewrite_all(&legalizer, stages[i].rewrite, stages[i].backwards))
            return false;
    prune_symbols(&legalizer);
    return true;
}
