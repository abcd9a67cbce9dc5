/* A Fortran scalar with no data clause is firstprivate in a parallel or serial construct, and a DO
 * variable is private in any compute construct. flang says neither. Only a scalar that the
 * construct may change needs the copy; what only a reduction changes is shared, so that its result
 * gets out. */
#include "core/pass/emit/host_link.h"
#include "core/pass/lower/lowering.h"

void privatize_implicit_scalars(Lowering *lowering, Builder *builder, Op *construct)
{
    Captures captures =
        captures_with_host_variables(&lowering->visible, lowering->scratch, construct, false);
    VEC_FOR_EACH (capture, &captures.list) {
        Cleanup cleanup = {0};
        Value *value = (*capture)->variable;
        if (!(*capture)->written || !op_is_declare(value->def) ||
            current_copy(lowering, value) != value ||
            !is_unshared_scalar(&lowering->visible, construct, *capture) ||
            !variable_of(value, &cleanup.variable))
            continue;
        warn_if_sum_is_lost(lowering->context, lowering->scratch, &lowering->sums, construct,
                            *capture);
        bind_fortran_copy(lowering, builder, &cleanup.variable,
                          emit_fortran_copy(lowering, builder, &cleanup, true));
    }
}
