/* A Fortran scalar with no data clause is firstprivate in a parallel or serial construct, and a DO
 * variable is private in any compute construct. flang says neither. Only a scalar that the
 * construct may change needs the copy; what only a reduction changes is shared, so that its result
 * gets out. */
#include "core/pass/lower/lowering.h"
#include "core/pass/query/captures.h"
#include "core/pass/query/storage.h"
#include "core/pass/query/symbol_uses.h"

/* The IR does not say whether a module in another file has a `declare` for its variable. Programs
 * rely on the results of writing to one that has, and hardly on losing those to one that has not.
 */
static bool may_be_declared_elsewhere(Context *context, const Capture *capture)
{
    const Op *global = symbol_used_by(context, storage_root(capture->variable)->def);
    return !capture->do_variable && op_is(global, OP_FIR_GLOBAL) && !op_region(global, 0)->first &&
           !op_attr(global, SLOT_initVal);
}

void privatize_implicit_scalars(Lowering *lowering, Builder *builder, Op *construct)
{
    Captures captures = captures_of(lowering->scratch, construct);
    VEC_FOR_EACH (capture, &captures.list) {
        Cleanup cleanup = {0};
        Value *value = (*capture)->variable;
        if ((*capture)->written && op_is_declare(value->def) &&
            current_copy(lowering, value) == value &&
            is_unshared_scalar(&lowering->visible, construct, *capture) &&
            !may_be_declared_elsewhere(lowering->context, *capture) &&
            variable_of(value, &cleanup.variable))
            bind_fortran_copy(lowering, builder, &cleanup.variable,
                              emit_fortran_copy(lowering, builder, &cleanup, true));
    }
}
