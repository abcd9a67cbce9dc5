#include "core/pass/emit/overlaps.h"

#include "core/ir/builder.h"

void show_overlaps(Analysis *analysis, Op *statement)
{
    Effects effects = effects_of(analysis, statement, true);
    VEC_FOR_EACH (access, &effects.accesses) {
        Value *address = access->address;
        if (!address || access->writes || op_is(address->def, OP_FIR_NO_REASSOC) ||
            !place_is_target(&access->place) || !effects_may_write(&effects, &access->place))
            continue;
        Builder builder = builder_before(analysis->context, access->op);
        FOR_EACH_OPERAND (use, op_all_operands(access->op))
            if (use->value == address)
                use_set(use,
                        build_value(&builder, OP_FIR_NO_REASSOC, VALUES(address), address->type));
    }
}
