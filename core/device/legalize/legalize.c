#include "core/device/legalize/legalize.h"

#include "core/device/legalize/legalizer.h"

/* Visits the ops that the module has now, in the order of the text. */
static bool rewrite_all(Legalizer *legalizer, Rewrite *rewrite)
{
    OpList ops = {0};
    FOR_EACH_NESTED_OP (op, legalizer->module)
        VEC_PUSH(legalizer->scratch, &ops, op);
    VEC_FOR_EACH (op, &ops)
        if ((*op)->block)
            rewrite(legalizer, *op);
    return !legalizer->failed;
}

bool device_legalize(Pass *pass, Op *kernels)
{
    Legalizer legalizer = {pass->context, pass->scratch, .module = kernels};
    return rewrite_all(&legalizer, refuse_unsupported) && rewrite_all(&legalizer, legalize_math);
}

bool is_library_function(Str name)
{
    return str_starts_with(name, STR("_Fortran")) || str_starts_with(name, STR("llvm."));
}
